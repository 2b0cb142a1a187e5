// CUDA's mathematical functions and intrinsics beyond those of math.h, for the simulator. The fast ones are
// exact.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "primitives/bits.h"

namespace ws::dialect {

template <class T>
T reciprocal_root(T value) {
  return 1 / sqrt(value);
}

// As a GPU converts: what does not fit saturates, and a NaN is 0.
template <class Integer>
Integer saturated(double whole) {
  constexpr double kLowest = std::is_signed_v<Integer> ? -0x1p31 : 0, kHighest = kLowest + 0x1p32 - 1;
  return whole != whole ? 0 : static_cast<Integer>(fmin(fmax(whole, kLowest), kHighest));
}

}  // namespace ws::dialect

// The C library declares some of these names, for its own use or only in its newer releases.
#define rsqrtf ::ws::dialect::reciprocal_root<float>
#define rsqrt ::ws::dialect::reciprocal_root<double>
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

// clang-format off
#define WS_MIN_AND_MAX(A, B, T) \
  inline T min(A first, B second) { const T a = first, b = second; return b < a || a != a ? b : a; } \
  inline T max(A first, B second) { const T a = first, b = second; return a < b || a != a ? b : a; }
#define WS_MIN_AND_MAX_OF(A, B) \
  WS_MIN_AND_MAX(A, A, A) WS_MIN_AND_MAX(B, B, B) WS_MIN_AND_MAX(A, B, B) WS_MIN_AND_MAX(B, A, B)

WS_MIN_AND_MAX_OF(int, unsigned)
WS_MIN_AND_MAX_OF(long, unsigned long)
WS_MIN_AND_MAX_OF(long long, unsigned long long)
WS_MIN_AND_MAX_OF(float, double)

inline float normcdff(float x) { return erfcf(-x * 0.70710678f) / 2; }
inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return static_cast<float>(rsqrt(x)); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

inline int __float_as_int(float x) { return ws::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return ws::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return ws::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return ws::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return ws::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return ws::bit_cast<double>(x); }
inline int __float2int_rn(float x) { return ws::dialect::saturated<int>(rintf(x)); }
inline int __float2int_rz(float x) { return ws::dialect::saturated<int>(truncf(x)); }
inline int __float2int_rd(float x) { return ws::dialect::saturated<int>(floorf(x)); }
inline int __float2int_ru(float x) { return ws::dialect::saturated<int>(ceilf(x)); }
inline unsigned __float2uint_rn(float x) { return ws::dialect::saturated<unsigned>(rintf(x)); }
inline unsigned __float2uint_rz(float x) { return ws::dialect::saturated<unsigned>(truncf(x)); }
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __mulhi(int a, int b) { return static_cast<int>(int64_t{a} * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(uint64_t{a} * b >> 32); }
// clang-format on

inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= ((uint64_t{high} << 32 | low) >> (selectors >> 4 * i & 7) * 8 & 0xFF) << 8 * i;
  return result;
}
