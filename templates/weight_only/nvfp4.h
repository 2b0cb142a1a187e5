// NVFP4 as a Coding of weight_only/decoder.h. Its codes lie as MXFP4's do, and each slice has an E4M3 scale.
// Their product is exact in both types. The epilogue applies the global scale.
#pragma once

#include "mx4/panel.h"
#include "weight_only/pairs.h"

namespace ws::weight_only {

template <class Type>
struct Nvfp4 {
  using T = Type;
  using Codes = uint32_t;
  static constexpr int kScaleDepth = 4 * gemm::kSliceDepth;
  // A scale takes as much of the codes' unit as leaves 448 finite.
  static constexpr float kUnit = kSame<T, bfloat16> ? 256 : 128;

  // Some byte is negative, a NaN, or has no exponent.
  static WS_DEVICE uint32_t is_unusual(uint32_t scales) {
    return (scales | (scales + 0x01010101) | ~(scales + 0x78787878)) & 0x80808080;
  }

  template <bool kUnusual>
  static WS_DEVICE uint32_t decode(Codes codes, int i, uint32_t scales, int slice) {
    uint32_t factors;
    if constexpr (kUnusual) {
      const float scale = e4m3_of(static_cast<uint16_t>(scales >> slice / 2 * 16), slice % 2);
      factors = twice<T>(scale * (mx4::kSpreadUnit<T> / kUnit));
    } else {  // it moves the bits into place, and adds to the exponent
      constexpr uint32_t kShift = kSame<T, bfloat16> ? 4 : 7, kBias = (kSame<T, bfloat16> ? 238 : 15)
                                                                      << 3 << kShift;
      factors = repeated((scales >> slice % 2 * 8 & 0x00FF00FF) * (1 << kShift) + kBias * 0x10001, slice / 2);
    }
    return multiply_add<T>(mx4::spread<T>(codes, i), factors);
  }
};

}  // namespace ws::weight_only
