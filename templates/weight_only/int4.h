// INT4 as a Coding of weight_only/decoder.h. A weight is (code - zero) * scale, rounded once.
//
// A group's word is its scale as a float32, with its zero point in the lowest byte. So one kernel serves
// scales of both dtypes, with or without zero points.
#pragma once

#include "weight_only/pairs.h"

namespace ws::weight_only {

template <class Type, int kGroupSize>
struct Int4 {
  using T = Type;
  using Codes = uint32_t;  // the two of word i lie at bits 4i and 16 + 4i
  static constexpr int kScaleDepth = kGroupSize;
  static constexpr float kUnit = 1;

  // T does not hold the scale.
  static WS_DEVICE uint32_t is_unusual(uint32_t group) {
    if constexpr (kIsBfloat16) return group & 0xFF00;
    return bit_cast<uint32_t>(half_of<T>(twice<T>(scale_of(group)), 0)) ^ (group & ~0xFFu);
  }

  template <bool kUnusual>
  static WS_DEVICE uint32_t decode(Codes codes, int i, uint32_t group, int) {
    const uint32_t minus_zero = (group & 15) * 0x10001 + (kIntegers | 0x80008000);
    const uint32_t steps = multiply_add<T>(as_integers(codes >> 4 * i), kOnes, minus_zero);
    const float scale = scale_of(group);
    if constexpr (kIsBfloat16) {
      const uint32_t leading = repeated(group, 1);
      if constexpr (!kUnusual) return multiply_add<T>(steps, leading);
      // A float16 has three more bits, whose product with the steps is exact.
      const float rest = group & 0xFF00 ? scale - half_of<T>(group, 1) : 0;
      return multiply_add<T>(steps, leading, multiply_add<T>(steps, twice<T>(rest)));
    } else if constexpr (kUnusual) {
      return backend::narrow_pair(half_of<T>(steps, 0) * scale, half_of<T>(steps, 1) * scale, T{});
    } else {
      return multiply_add<T>(steps, twice<T>(scale));
    }
  }

 private:
  static constexpr bool kIsBfloat16 = kSame<T, bfloat16>;
  // 128 or 1024, whose last bit is worth 1.
  static constexpr uint32_t kIntegers = kIsBfloat16 ? 0x43004300 : 0x64006400;
  static constexpr uint32_t kOnes = kIsBfloat16 ? 0x3F803F80 : 0x3C003C00;

  static WS_DEVICE float scale_of(uint32_t group) { return bit_cast<float>(group & ~0xFFu); }

  static WS_DEVICE uint32_t as_integers(uint32_t codes) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
    // The compiler spends an instruction on each constant.
    asm("lop3.b32 %0, %0, 0x000F000F, %1, 0xEA;" : "+r"(codes) : "n"(kIntegers));
    return codes;
#else
    return (codes & 0x000F000F) | kIntegers;
#endif
  }
};

}  // namespace ws::weight_only
