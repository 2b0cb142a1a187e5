// FP8 beside activations of 16 bits, as a Coding of weight_only/decoder.h. Each row of a panel has a float32
// scale, which serves scales by row and by block alike.
#pragma once

#include "gemm/decoding/panels.h"
#include "weight_only/pairs.h"

namespace ws::weight_only {

template <class Type>
struct Fp8 {
  using T = Type;
  using Codes = Words<2>;
  static constexpr int kScaleDepth = gemm::kPanelDepth;
  static constexpr float kUnit = 1;

  static WS_DEVICE uint32_t is_unusual(uint32_t) { return 0; }

  template <bool>
  static WS_DEVICE uint32_t decode(Codes codes, int i, uint32_t scale, int) {
    const auto two = static_cast<uint16_t>(codes[i / 2] >> i % 2 * 16);
    const auto scaled = [&](int half) { return e4m3_of(two, half) * bit_cast<float>(scale); };
    uint32_t pair = backend::narrow_pair(scaled(0), scaled(1), T{});
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
    asm volatile(
        ""
        : "+r"(pair));  // or it would be decoded between two wgmma instructions, which serialises them
#endif
    return pair;
  }
};

}  // namespace ws::weight_only
