// Arithmetic on a word that holds two values of bfloat16 or float16.
#pragma once

#include "primitives/numeric.h"

namespace ws::weight_only {

template <class T>
WS_DEVICE float half_of(uint32_t pair, int half) {
  return widen(T{static_cast<uint16_t>(pair >> 16 * half)});
}

template <class T>
WS_DEVICE uint32_t twice(float value) {
  return backend::narrow_pair(value, value, T{});
}

WS_DEVICE float e4m3_of(uint16_t two, int byte) {
#if __CUDA_ARCH__ >= 890 && !defined(WS_SIMULATOR)
  uint32_t pair;
  asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"(two));
  return half_of<float16>(pair, byte);
#else
  return widen(float8_e4m3fn{static_cast<uint8_t>(two >> 8 * byte)});
#endif
}

// One half of the word, in both.
WS_DEVICE uint32_t repeated(uint32_t pair, int half) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  uint32_t both;  // in this form, a product picks the half by itself
  if (half) {
    asm("{.reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {high, high};}" : "=r"(both) : "r"(pair));
  } else {
    asm("{.reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {low, low};}" : "=r"(both) : "r"(pair));
  }
  return both;
#else
  return (pair >> 16 * half & 0xFFFF) * 0x10001;
#endif
}

// a * b + c, rounded once. Adding negative zeros changes nothing.
template <class T>
WS_DEVICE uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c = 0x80008000) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  if constexpr (kSame<T, bfloat16>) {
    asm("fma.rn.bf16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
  } else {
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
  }
  return a;
#else
  const auto in = [&](int half) {
    return fmaf(half_of<T>(a, half), half_of<T>(b, half), half_of<T>(c, half));
  };
  return backend::narrow_pair(in(0), in(1), T{});
#endif
}

}  // namespace ws::weight_only
