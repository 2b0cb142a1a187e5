// The float32 GEMM in one TF32 product or three: a mainloop for each engine, on the kernels of gemm/.
//
// For tf32x3, each operand is split into a high and a low TF32 part, and all products of parts but the
// smallest are kept. Matrix units truncate their sums. So the three start from zero at every step, the small
// ones first, and are promoted to float32 registers. Hopper reads only K-major TF32 operands from shared
// memory, so any other is repacked first, unless tf32/swapped.h takes it through registers.
#pragma once

#include "gemm/multiply.h"
#include "tf32/repack.h"
#ifdef WS_TARGET_SM_90A
#include "tf32/swapped.h"
#include "tf32/three_products.h"
#endif

namespace ws::tf32 {

using gemm::Engine;

template <Engine kEngine, Precision kPrecision>
struct Math;

template <>
struct Math<Engine::mma, Precision::tf32> : gemm::tiled::OnMatrixUnits {
  using Element = float;
  using Stored = tfloat32;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<4> words) {
    WS_UNROLL
    for (int i = 0; i < 4; ++i) words[i] = rounded(bit_cast<float>(words[i]));
    return bit_cast<Line>(words);
  }

  static WS_DEVICE void multiply(Sums& sums, const Factor& a, const Factor& b) {
    mma::multiply_add<Stored>(sums, a, b);
  }
};

template <>
struct Math<Engine::mma, Precision::tf32x3> : gemm::tiled::OnMatrixUnits {
  using Element = float;
  using Stored = float;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<4> words) { return bit_cast<Line>(words); }

  static WS_DEVICE void multiply(Sums& sums, const Factor& a, const Factor& b) {
    const Split<mma::kFragmentWords> left(a), right(b);
    Sums part{};
    mma::multiply_add<tfloat32>(part, left.low, right.high);
    mma::multiply_add<tfloat32>(part, left.near, right.low);
    mma::multiply_add<tfloat32>(part, left.high, right.high);
    sums += part;
  }
};

// For thin GEMMs cuBLAS sums in a tree, whose accuracy a running float32 sum cannot match.
template <>
struct Math<Engine::plain, Precision::tf32x3> : gemm::tiled::Plain<float, double> {};

// Only the swapped engine cares whether B is row-major.
template <Precision kPrecision, bool kRowMajor = false>
struct Operands : gemm::Operands<float> {};

#ifdef WS_TARGET_SM_90A
// B arrives in two planes of parts. A is split in registers, by one warpgroup while the other has the tensor
// cores.
template <class Tile>
struct ThreeProducts : gemm::pipeline::TmaLoads<Tile, float, float, 2> {
  template <class Consumer, int kCount>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, int warp,
                                 Array<Array<float, kCount>, 1>& accumulators) {
    using namespace hopper;
    static_assert(kCount <= 64, "there are registers for 128 columns");
    const int row = warp * kWarpRows + lane_index() % 16;
    auto& sums = accumulators[0] = {};
    for (int step = 0; step < steps; ++step) {
      const auto& [a, b] = consumer.wait();
      Split<4> left[kSlices];
      WS_UNROLL
      for (int i = 0; i < kSlices; ++i)
        left[i] = Split<4>(load_matrices(a + swizzled(row, 2 * i + lane_index() / 16)));
      add_three_products(left, b[0], b[1], sums, consumer);
    }
  }
};
#endif

}  // namespace ws::tf32

namespace ws::gemm {

template <Engine kEngine, class Tile, tf32::Precision kPrecision>
struct MainloopOf<kEngine, Tile, tf32::Operands<kPrecision>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, tf32::Math<kEngine, kPrecision>>;
};

#ifdef WS_TARGET_SM_90A
template <class Tile, tf32::Precision kPrecision>
struct MainloopOf<Engine::wgmma, Tile, tf32::Operands<kPrecision>> {
  using Type = std::conditional_t<kPrecision == tf32::Precision::tf32x3, tf32::ThreeProducts<Tile>,
                                  pipeline::FastAccumulation<pipeline::TmaLoads<Tile, float, tfloat32>>>;
};

template <class Tile, tf32::Precision kPrecision, bool kRowMajor>
struct MainloopOf<Engine::wgmma_swapped, Tile, tf32::Operands<kPrecision, kRowMajor>> {
  using Type = tf32::ThroughRegisters<Tile, kPrecision, kRowMajor>;
};
#endif

}  // namespace ws::gemm

namespace ws::tf32 {

// In one launch, for each operand that has copies.
template <class Call>
gemm::Operands<float> repacked(const Call& call, gemm::Operands<float> given, int64_t a_copies,
                               int64_t b_copies, Launcher& launcher, Arena& arena) {
  const int64_t pitch = ceil_div(call.K, kPerLine<float>) * kPerLine<float>;
  const Jobs jobs{
      {given.a, arena.take<float>(a_copies * call.M * pitch), static_cast<int>(call.M), a_copies == 2},
      {given.b, arena.take<float>(b_copies * call.N * pitch), static_cast<int>(call.N), b_copies == 2},
      static_cast<int>(call.K),
      static_cast<int>(pitch)};
  const int64_t blocks = (jobs.a.bands() + jobs.b.bands()) * ceil_div(call.K, kSide);
  launcher.launch<repack<kRepackThreads>>(gemm::as_dependent({blocks, kRepackThreads}), jobs);
  if (jobs.a.to) given.a = {jobs.a.to, pitch};
  if (jobs.b.to) given.b = {jobs.b.to, pitch};
  return given;
}

template <bool kRowMajor, class Call>
void multiply(const Call& call, const gemm::Operands<float>& operands, Launcher& launcher, Arena& arena) {
  gemm::multiply(call, Operands<Call::precision, kRowMajor>{operands},
                 gemm::with_bias(gemm::accumulators(), call.bias).into(call.c), launcher, arena);
}

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  gemm::Operands<float> operands{{call.a, call.a_transposed ? call.M : call.K, call.a_transposed != 0},
                                 {call.b, call.b_pitch, !call.transpose_b}};
  if constexpr (Call::engine == Engine::wgmma_swapped) {
    operands = repacked(call, operands, call.swapped_copies, 0, launcher, arena);
    if constexpr (Call::precision == Precision::tf32x3) {
      if (call.transpose_b) return multiply<false>(call, operands, launcher, arena);
    }
    multiply<true>(call, operands, launcher, arena);
  } else {
    if constexpr (Call::engine == Engine::wgmma)
      operands = repacked(call, operands, call.a_copies, call.b_copies, launcher, arena);
    multiply<false>(call, operands, launcher, arena);
  }
}

}  // namespace ws::tf32
