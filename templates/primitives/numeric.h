// Conversions between storage types and the types that arithmetic uses.
#pragma once

#include <math.h>

#include "primitives/platform.h"

// After the platform, whose macros it uses.
#include "primitives/minifloat.h"

namespace ws {

/// The smaller.
template <class T>
WS_HOST_DEVICE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

/// The larger.
template <class T>
WS_HOST_DEVICE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

/// For a from 0 up, and b from 1.
WS_HOST_DEVICE constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// Exactly, from any floating-point dtype, int8 or uint8. A double stays one.
WS_DEVICE float widen(float16 value) { return backend::widen(value); }
WS_DEVICE float widen(bfloat16 value) { return bit_cast<float>(uint32_t{value.bits} << 16); }
WS_DEVICE float widen(tfloat32 value) { return bit_cast<float>(value.bits >> 13 << 13); }
WS_DEVICE float widen(float value) { return value; }
WS_DEVICE double widen(double value) { return value; }
WS_DEVICE float widen(float8_e5m2 value) { return widen(float16{static_cast<uint16_t>(value.bits << 8)}); }

template <class T, class = std::enable_if_t<std::is_integral_v<T> && sizeof(T) == 1>>
WS_DEVICE float widen(T value) {
  return value;
}

WS_DEVICE float widen(float8_e4m3fn value) {
  const float magnitude = value.bits % 0x80 == 0x7F ? NAN : minifloat::decode<3, 7>(value.bits % 0x80);
  return value.bits >> 7 ? -magnitude : magnitude;
}

WS_DEVICE float widen(float8_e4m3fnuz value) {
  const float magnitude = value.bits == 0x80 ? NAN : minifloat::decode<3, 8>(value.bits % 0x80);
  return value.bits >> 7 ? -magnitude : magnitude;
}

/// The byte of an FP8 value, rounded to nearest even. What is too large becomes the format's largest.
WS_DEVICE uint32_t saturate(float value, float8_e4m3fn) {
  const uint32_t sign = bit_cast<uint32_t>(value) >> 31 << 7;
  return sign | (value != value ? 0x7F : minifloat::encode<3, 7>(fminf(fabsf(value), 448)));
}

// The byte of a negative zero is this format's NaN.
WS_DEVICE uint32_t saturate(float value, float8_e4m3fnuz) {
  const uint32_t code = minifloat::encode<3, 8>(fminf(fabsf(value), 240));
  return value != value ? 0x80 : code | (code && value < 0 ? 0x80 : 0);
}

WS_DEVICE uint32_t saturate(float value, float8_e5m2) {
  const uint32_t sign = bit_cast<uint32_t>(value) >> 31 << 7;
  return sign | (value != value ? 0x7F : minifloat::encode<2, 15>(fminf(fabsf(value), 57344)));
}

/// Two such bytes, in one instruction where there is one.
template <class T>
WS_DEVICE uint32_t saturate_pair(float low, float high, T format) {
  return saturate(low, format) | saturate(high, format) << 8;
}

#if __CUDA_ARCH__ >= 890
WS_DEVICE uint32_t saturate_pair(float low, float high, float8_e4m3fn) {
  uint16_t pair;
  asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(high), "f"(low));
  return pair;
}
#endif

/// Rounds to nearest even. The e4m3 formats have no infinity, and saturate. So do integers of 8 and 16 bits,
/// for which a NaN is 0. Wider integers are cast.
template <class T, class Wide>
WS_DEVICE T narrow(Wide value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 2 && !std::is_same_v<T, bool>) {
    constexpr int kBits = 8 * sizeof(T) - std::is_signed_v<T>;
    constexpr float kLowest = std::is_signed_v<T> ? -(1 << kBits) : 0, kHighest = (1 << kBits) - 1;
    return value != value ? T{} : static_cast<T>(rintf(fminf(fmaxf(value, kLowest), kHighest)));
  } else if constexpr (std::is_same_v<T, float8_e5m2>) {
    return T{
        static_cast<uint8_t>(saturate(value, T{}) + (fabsf(value) >= 61440))};  // the next code is infinity
  } else if constexpr (sizeof(T) == 1) {
    return T{static_cast<uint8_t>(saturate(value, T{}))};
  } else if constexpr (sizeof(T) == 2) {
    return T{static_cast<uint16_t>(backend::narrow_pair(value, 0.0f, T{}))};
  } else {
    return static_cast<T>(value);
  }
}

/// A value type, with [] and +=.
template <class T, int N>
struct Array {
  T items[N];
  WS_HOST_DEVICE T& operator[](int i) { return items[i]; }
  WS_HOST_DEVICE const T& operator[](int i) const { return items[i]; }

  WS_DEVICE void operator+=(const Array& other) {
    WS_UNROLL
    for (int i = 0; i < N; ++i) items[i] += other[i];
  }
};

/// The two types are one.
template <class A, class B>
constexpr bool kSame = false;
template <class A>
constexpr bool kSame<A, A> = true;

/// N elements that move in as few instructions as their size allows.
template <class T, int N>
struct alignas(min(sizeof(T) * N, sizeof(Line))) Packed : Array<T, N> {};

/// Packed words.
template <int kCount>
using Words = Packed<uint32_t, kCount>;

/// T is one of these.
template <class T, class... Choices>
constexpr bool kOneOf = (kSame<T, Choices> || ...);

/// The elements in a Line.
template <class T>
constexpr int kPerLine = sizeof(Line) / sizeof(T);

/// It is a multiple of 16.
WS_HOST_DEVICE bool is_line_aligned(const void* address) {
  return reinterpret_cast<uintptr_t>(address) % sizeof(Line) == 0;
}

/// The elements of type T in a Line, as Wide.
template <class T, class Wide = float>
WS_DEVICE Array<Wide, kPerLine<T>> unpack(Line line) {
  Array<Wide, kPerLine<T>> values;
  WS_UNROLL
  for (int i = 0; i < kPerLine<T>; ++i) {
    if constexpr (sizeof(T) == 2 && !std::is_integral_v<T>) {
      values[i] = widen(T{static_cast<uint16_t>(line.words[i / 2] >> (i % 2 * 16))});
    } else {
      values[i] = static_cast<Wide>(widen(bit_cast<Array<T, kPerLine<T>>>(line)[i]));
    }
  }
  return values;
}

/// Narrows them into a Line.
template <class T, class Wide>
WS_DEVICE Line pack(const Array<Wide, kPerLine<T>>& values) {
  if constexpr (sizeof(T) == 2 && !std::is_integral_v<T>) {
    Line line;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) line.words[i] = backend::narrow_pair(values[2 * i], values[2 * i + 1], T{});
    return line;
  } else {
    Array<T, kPerLine<T>> elements;
    WS_UNROLL
    for (int i = 0; i < kPerLine<T>; ++i) elements[i] = narrow<T>(values[i]);
    return bit_cast<Line>(elements);
  }
}

}  // namespace ws
