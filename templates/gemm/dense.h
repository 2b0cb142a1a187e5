// GEMMs of bfloat16 or float16 operands, in any of the four layouts. docs/gemm.md is the manual.
#pragma once

#include "gemm/multiply.h"

namespace ws::gemm {

template <class T, bool kATransposed, bool kBTransposed>
struct DenseOperands : Operands<T> {};

template <Engine kEngine, class T>
struct DenseMath : tiled::Plain<T, float> {};

template <class T>
struct DenseMath<Engine::mma, T> : tiled::OnMatrixUnits {
  using Element = T;
  using Stored = T;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<4> words) { return bit_cast<Line>(words); }
  static WS_DEVICE void multiply(Sums& sums, const Factor& a, const Factor& b) {
    mma::multiply_add<T>(sums, a, b);
  }
};

template <Engine kEngine, class Tile, class T, bool kATransposed, bool kBTransposed>
struct MainloopOf<kEngine, Tile, DenseOperands<T, kATransposed, kBTransposed>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, DenseMath<kEngine, T>>;
};

#ifdef WS_TARGET_SM_90A
template <Engine kEngine, class Tile, class T, bool kATransposed, bool kBTransposed>
struct MainloopOf<kEngine, Tile, DenseOperands<T, kATransposed, kBTransposed>, IfUnswapped<kEngine>> {
  using Type = pipeline::FastAccumulation<pipeline::TmaLoads<Tile, T, T, 1, kATransposed, kBTransposed>>;
};
#endif

template <class Call, class T>
auto dense(const T* a, const T* b, int64_t m, int64_t n, int64_t k) {
  static_assert(kOneOf<T, bfloat16, float16>, "dense operands are of bfloat16 or float16");
  constexpr bool kA = Call::a_layout == ALayout::m_major, kB = Call::b_layout == BLayout::n_major;
  return DenseOperands<T, kA, kB>{{{a, kA ? m : k, kA}, {b, kB ? n : k, kB}}};
}

/// A and B, for the tile set DenseTiles. They lie densely, as the axes `a_layout` and `b_layout` say.
template <class Call, class T>
auto dense(const Call& call, const T* a, const T* b) {
  return dense<Call>(a, b, call.M, call.N, call.K);
}

// ws.linear on a plain weight.
template <class Call>
void linear(const Call& call, Launcher& launcher, Arena& arena) {
  const auto result = linear_result(call, [&](auto chain) { return with_bias(chain, {call.bias, call.N}); });
  multiply(call, ragged(call.offsets, call.E), dense(call, call.x, call.weight), result, launcher, arena);
}

}  // namespace ws::gemm
