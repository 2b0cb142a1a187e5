// Conversions between storage types and the types that arithmetic uses.
#pragma once

#include "primitives/platform.h"

namespace ws {

template <class T>
WS_HOST_DEVICE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
WS_HOST_DEVICE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

WS_HOST_DEVICE constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

template <class To, class From>
WS_HOST_DEVICE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

WS_DEVICE float widen(float16 value) { return backend::widen(value); }
WS_DEVICE float widen(bfloat16 value) { return bit_cast<float>(uint32_t{value.bits} << 16); }
WS_DEVICE float widen(float value) { return value; }
WS_DEVICE double widen(double value) { return value; }

// Rounds to nearest even.
template <class T, class Wide>
WS_DEVICE T narrow(Wide value) {
  if constexpr (sizeof(T) == 2) {
    return T{static_cast<uint16_t>(backend::narrow_pair(value, 0.0f, T{}))};
  } else {
    return static_cast<T>(value);
  }
}

template <class T, int N>
struct Array {
  T items[N];
  WS_HOST_DEVICE T& operator[](int i) { return items[i]; }
  WS_HOST_DEVICE const T& operator[](int i) const { return items[i]; }
};

template <class T>
constexpr int kPerLine = sizeof(Line) / sizeof(T);

WS_HOST_DEVICE bool is_line_aligned(const void* address) {
  return reinterpret_cast<uintptr_t>(address) % sizeof(Line) == 0;
}

// The elements of type T in a line, as Wide.
template <class T, class Wide = float>
WS_DEVICE Array<Wide, kPerLine<T>> unpack(Line line) {
  Array<Wide, kPerLine<T>> values;
  WS_UNROLL
  for (int i = 0; i < kPerLine<T>; ++i) {
    if constexpr (sizeof(T) == 2) {
      values[i] = widen(T{static_cast<uint16_t>(line.words[i / 2] >> (i % 2 * 16))});
    } else {
      values[i] = static_cast<Wide>(bit_cast<Array<T, kPerLine<T>>>(line)[i]);
    }
  }
  return values;
}

template <class T, class Wide>
WS_DEVICE Line pack(const Array<Wide, kPerLine<T>>& values) {
  if constexpr (sizeof(T) == 2) {
    Line line;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) line.words[i] = backend::narrow_pair(values[2 * i], values[2 * i + 1], T{});
    return line;
  } else {
    Array<T, kPerLine<T>> elements;
    WS_UNROLL
    for (int i = 0; i < kPerLine<T>; ++i) elements[i] = static_cast<T>(values[i]);
    return bit_cast<Line>(elements);
  }
}

}  // namespace ws
