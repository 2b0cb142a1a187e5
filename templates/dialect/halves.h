// CUDA's 16-bit types, for HIP and the simulator. They compute in float, which rounds +, -, * and /
// correctly.
#pragma once

#include "primitives/numeric.h"

namespace ws::dialect {

// Plain arithmetic, so that it serves host functions too.
template <class Storage>
WS_HOST_DEVICE float decode(uint16_t bits) {
  if (kSame<Storage, bfloat16>) return bit_cast<float>(uint32_t{bits} << 16);
#ifdef __HIP__
  return static_cast<float>(bit_cast<_Float16>(bits));
#else
  return widen(float16{bits});
#endif
}

template <class Storage>
WS_HOST_DEVICE uint16_t encode(float value) {
#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__)
  if (kSame<Storage, float16>) return bit_cast<uint16_t>(static_cast<_Float16>(value));
  const auto bits = bit_cast<uint32_t>(value);
  return static_cast<uint16_t>(value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
#else
  return narrow<Storage>(value).bits;
#endif
}

// The last bit marks an inexact result, so that rounding it again to 16 bits or fewer is as if from the
// number.
template <class Number>
WS_HOST_DEVICE float rounded_to_odd(Number number) {
  const auto nearest = static_cast<float>(number);
  const auto exact = static_cast<double>(number);
  if (nearest == exact || nearest != nearest) return nearest;
  const bool is_beyond = exact < 0 ? nearest < exact : nearest > exact;
  return bit_cast<float>((bit_cast<uint32_t>(nearest) - is_beyond) | 1);
}

// Neighbours share a word, and so the update is of all of that.
template <class T>
WS_DEVICE T add_atomically(T* address, T value) {
#ifdef WS_SIMULATOR
  return simulator::update_atomically(address, [=](T old) { return old + value; });
#else
  struct Word {
    T parts[4 / sizeof(T)];
  };
  const auto place = reinterpret_cast<uintptr_t>(address);
  for (auto* const word = reinterpret_cast<uint32_t*>(place - place % 4);;) {
    const uint32_t before = *static_cast<volatile uint32_t*>(word);
    auto after = bit_cast<Word>(before);
    const T old = after.parts[place % 4 / sizeof(T)];
    after.parts[place % 4 / sizeof(T)] = old + value;
    if (atomic_replace(word, before, bit_cast<uint32_t>(after))) return old;
  }
#endif
}

}  // namespace ws::dialect

// clang-format off
#define WS_HALF_ARITHMETIC(T, T2, op, name)                                                          \
  WS_HOST_DEVICE T operator op(const T& a, const T& b) { return float(a) op float(b); }              \
  WS_HOST_DEVICE T2 operator op(const T2& a, const T2& b) { return {a.x op b.x, a.y op b.y}; }       \
  WS_HOST_DEVICE T& operator op##=(T& a, const T& b) { return a = a op b; }                          \
  WS_HOST_DEVICE T2& operator op##=(T2& a, const T2& b) { return a = a op b; }                       \
  WS_HOST_DEVICE T name(T a, T b) { return a op b; }                                                 \
  WS_HOST_DEVICE T2 name##2(T2 a, T2 b) { return a op b; }

#define WS_HALF_COMPARISON(T, op, name)                                                              \
  WS_HOST_DEVICE bool operator op(const T& a, const T& b) { return float(a) op float(b); }           \
  WS_HOST_DEVICE bool name(T a, T b) { return a op b; }

#define WS_HALF_FUNCTION(T, T2, name, of_x)                                                          \
  WS_DEVICE T h##name(T value) { const float x = value; return of_x; }                               \
  WS_DEVICE T2 h2##name(T2 pair) { return {h##name(pair.x), h##name(pair.y)}; }

// `half` is how the names of CUDA's conversions spell the type T.
#define WS_HALF_TYPES(T, T2, Storage, half)                                                          \
  struct alignas(2) T {                                                                              \
    uint16_t bits;                                                                                   \
    T() = default;                                                                                   \
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>                  \
    WS_HOST_DEVICE T(Number value) : bits(ws::dialect::encode<Storage>(ws::dialect::rounded_to_odd(value))) {} \
    WS_HOST_DEVICE operator float() const { return ws::dialect::decode<Storage>(bits); }             \
  };                                                                                                 \
  struct alignas(4) T2 {                                                                             \
    T x, y;                                                                                          \
    T2() = default;                                                                                  \
    WS_HOST_DEVICE T2(T x, T y) : x(x), y(y) {}                                                      \
  };                                                                                                 \
  WS_HALF_ARITHMETIC(T, T2, +, __hadd) WS_HALF_ARITHMETIC(T, T2, -, __hsub)                          \
  WS_HALF_ARITHMETIC(T, T2, *, __hmul) WS_HALF_ARITHMETIC(T, T2, /, __hdiv)                          \
  WS_HALF_COMPARISON(T, ==, __heq) WS_HALF_COMPARISON(T, <, __hlt) WS_HALF_COMPARISON(T, <=, __hle)  \
  WS_HALF_COMPARISON(T, !=, __hneu) WS_HALF_COMPARISON(T, >, __hgt) WS_HALF_COMPARISON(T, >=, __hge) \
  WS_HALF_FUNCTION(T, T2, exp, expf(x)) WS_HALF_FUNCTION(T, T2, exp2, exp2f(x))                      \
  WS_HALF_FUNCTION(T, T2, log, logf(x)) WS_HALF_FUNCTION(T, T2, log2, log2f(x))                      \
  WS_HALF_FUNCTION(T, T2, sqrt, sqrtf(x)) WS_HALF_FUNCTION(T, T2, rsqrt, 1 / sqrtf(x))               \
  WS_HALF_FUNCTION(T, T2, sin, sinf(x)) WS_HALF_FUNCTION(T, T2, cos, cosf(x))                        \
  WS_HALF_FUNCTION(T, T2, tanh, tanhf(x)) WS_HALF_FUNCTION(T, T2, trunc, truncf(x))                  \
  WS_HALF_FUNCTION(T, T2, rcp, 1 / x) WS_HALF_FUNCTION(T, T2, rint, rintf(x))                        \
  WS_HALF_FUNCTION(T, T2, floor, floorf(x)) WS_HALF_FUNCTION(T, T2, ceil, ceilf(x))                  \
  WS_HOST_DEVICE T operator-(const T& a) { return -float(a); }                                       \
  WS_HOST_DEVICE T2 operator-(const T2& a) { return {-a.x, -a.y}; }                                  \
  WS_DEVICE T __hneg(T a) { return -a; }                                                             \
  WS_DEVICE T2 __hneg2(T2 a) { return -a; }                                                          \
  WS_DEVICE T __habs(T a) { return fabsf(a); }                                                       \
  WS_DEVICE T2 __habs2(T2 a) { return {__habs(a.x), __habs(a.y)}; }                                  \
  WS_DEVICE T __hmax(T a, T b) { return fmaxf(a, b); }                                               \
  WS_DEVICE T2 __hmax2(T2 a, T2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }                  \
  WS_DEVICE T __hmin(T a, T b) { return fminf(a, b); }                                               \
  WS_DEVICE T2 __hmin2(T2 a, T2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }                  \
  WS_DEVICE T __hfma(T a, T b, T c) { return fmaf(a, b, c); }                                        \
  WS_DEVICE T2 __hfma2(T2 a, T2 b, T2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }  \
  WS_DEVICE T2 __h2div(T2 a, T2 b) { return a / b; }                                                 \
  WS_DEVICE bool __hne(T a, T b) { return a < b || a > b; }                                          \
  WS_DEVICE bool __hisnan(T a) { return a != a; }                                                    \
  WS_DEVICE T __ldg(const T* from) { return *from; }                                                 \
  WS_DEVICE T2 __ldg(const T2* from) { return *from; }                                               \
  WS_DEVICE T atomicAdd(T* address, T value) { return ws::dialect::add_atomically(address, value); } \
  WS_DEVICE T2 atomicAdd(T2* address, T2 value) { return ws::dialect::add_atomically(address, value); } \
  WS_HOST_DEVICE float __##half##2float(T a) { return a; }                                           \
  WS_HOST_DEVICE T __float2##half(float a) { return a; }                                             \
  WS_HOST_DEVICE T __float2##half##_rn(float a) { return a; }                                        \
  WS_HOST_DEVICE T __double2##half(double a) { return a; }                                           \
  WS_DEVICE int __##half##2int_rn(T a) { return __float2int_rn(a); }                                 \
  WS_DEVICE int __##half##2int_rz(T a) { return __float2int_rz(a); }                                 \
  WS_HOST_DEVICE T2 __lows2##half##2(T2 a, T2 b) { return {a.x, b.x}; }                              \
  WS_HOST_DEVICE T2 __highs2##half##2(T2 a, T2 b) { return {a.y, b.y}; }                             \
  WS_HOST_DEVICE T2 __lowhigh2highlow(T2 a) { return {a.y, a.x}; }                                   \
  WS_HOST_DEVICE T __int2##half##_rn(int a) { return a; }                                            \
  WS_HOST_DEVICE float2 __##half##22float2(T2 a) { return make_float2(a.x, a.y); }                   \
  WS_HOST_DEVICE T2 __float22##half##2_rn(float2 a) { return {a.x, a.y}; }                           \
  WS_HOST_DEVICE T2 __floats2##half##2_rn(float a, float b) { return {a, b}; }                       \
  WS_HOST_DEVICE T2 __float2##half##2_rn(float a) { return {a, a}; }                                 \
  WS_HOST_DEVICE T2 __##half##2##half##2(T a) { return {a, a}; }                                     \
  WS_HOST_DEVICE T2 __halves2##half##2(T a, T b) { return {a, b}; }                                  \
  WS_HOST_DEVICE T2 make_##half##2(T a, T b) { return {a, b}; }                                      \
  WS_HOST_DEVICE float __low2float(T2 a) { return a.x; }                                             \
  WS_HOST_DEVICE float __high2float(T2 a) { return a.y; }                                            \
  WS_HOST_DEVICE T __low2##half(T2 a) { return a.x; }                                                \
  WS_HOST_DEVICE T __high2##half(T2 a) { return a.y; }                                               \
  WS_HOST_DEVICE unsigned short __##half##_as_ushort(T a) { return a.bits; }                         \
  WS_HOST_DEVICE short __##half##_as_short(T a) { return static_cast<short>(a.bits); }               \
  WS_HOST_DEVICE T __ushort_as_##half(unsigned short bits) { return ws::bit_cast<T>(bits); }         \
  WS_HOST_DEVICE T __short_as_##half(short bits) { return ws::bit_cast<T>(bits); }
// clang-format on
