// How the tiled kernel multiplies FP8, on each engine. A GPU without FP8 units widens the bytes to float16
// with a few bit operations, on their way into shared memory.
#pragma once

#include "gemm/tiled/mainloop.h"

namespace ws::fp8 {

using gemm::Engine;

template <Engine kEngine, class T>
struct Math;

// FP8 units keep about 14 bits of a sum, so each instruction's result is added outside them.
template <class T>
struct Math<Engine::mma, T> : gemm::tiled::OnMatrixUnits {
  using Element = T;
  using Stored = T;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<4> words) { return bit_cast<Line>(words); }

  static WS_DEVICE Sums product(const Factor& a, const Factor& b) {
    Sums part{};
    mma::multiply_add<T>(part, a, b);
    return part;
  }

  static WS_DEVICE void multiply(Sums& sums, const Factor& a, const Factor& b) { sums += product(a, b); }
};

// An FP8 byte's bits, moved under float16's sign, are its value over a power of two, denormals included.
template <class T>
struct Math<Engine::mma16, T> : gemm::tiled::OnMatrixUnits {
  using Element = T;
  using Stored = float16;
  static constexpr bool kFnuz = kSame<T, float8_e4m3fnuz>;
  static constexpr float kUnit = kFnuz ? 0x1p14f : 0x1p16f;

  // From the high byte of each half of the word.
  static WS_DEVICE uint32_t widen_pair(uint32_t word) {
    const uint32_t signs = word & 0x80008000, magnitudes = (word & 0x7F007F00) >> 1;
    const uint32_t nans =
        kFnuz ? (signs & ~(magnitudes + 0x7FFF7FFF)) / 0x8000 * 0x7E00 : (magnitudes + 0x800080) & 0x40004000;
    return signs | magnitudes | nans;
  }

  static WS_DEVICE Line store(Words<2> words) {
    return {
        {widen_pair(words[0] << 8), widen_pair(words[0]), widen_pair(words[1] << 8), widen_pair(words[1])}};
  }

  static WS_DEVICE void multiply(Sums& sums, const Factor& a, const Factor& b) {
    mma::multiply_add<float16>(sums, a, b);
  }
};

template <class T>
struct Math<Engine::plain, T> : gemm::tiled::Plain<T, float> {};

}  // namespace ws::fp8
