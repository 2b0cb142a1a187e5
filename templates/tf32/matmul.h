// The float32 product in one TF32 product or three: a mainloop for each engine, on the kernels of gemm/.
//
// For tf32x3, each operand is split into a high and a low TF32 part, and all products of parts but the
// smallest are kept. Matrix units truncate their sums. So the three start from zero at every step, the small
// ones first, and are promoted to float32 registers. Hopper takes only K-major TF32 operands, so any other is
// repacked first.
#pragma once

#include "gemm/multiply.h"
#include "tf32/repack.h"

namespace ws::tf32 {

using gemm::Engine;
using gemm::tiled::kPitch;

template <Engine kEngine, Precision kPrecision>
struct Math;

template <>
struct Math<Engine::mma, Precision::tf32> {
  using Element = float;
  using Stored = tfloat32;
  using Sums = mma::Sums;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<4> words) {
    WS_UNROLL
    for (int i = 0; i < 4; ++i) words[i] = rounded(bit_cast<float>(words[i]));
    return bit_cast<Line>(words);
  }

  static WS_DEVICE void multiply(Sums& sums, const uint32_t* a, const uint32_t* b) {
    mma::multiply_add<Stored>(sums, mma::load(a, kPitch), mma::load(b, kPitch));
  }
};

template <int kCount>
struct Split {
  Array<uint32_t, kCount> high, low, near;

  Split() = default;
  WS_DEVICE explicit Split(const Array<uint32_t, kCount>& words) {
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Parts parts = split(bit_cast<float>(words[i]));
      high[i] = parts.high, low[i] = parts.low, near[i] = parts.near;
    }
  }
};

template <>
struct Math<Engine::mma, Precision::tf32x3> {
  using Element = float;
  using Stored = float;
  using Sums = mma::Sums;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<4> words) { return bit_cast<Line>(words); }

  static WS_DEVICE void multiply(Sums& sums, const uint32_t* a, const uint32_t* b) {
    const Split<mma::kFragmentWords> left(mma::load(a, kPitch)), right(mma::load(b, kPitch));
    Sums part{};
    mma::multiply_add<tfloat32>(part, left.low, right.high);
    mma::multiply_add<tfloat32>(part, left.near, right.low);
    mma::multiply_add<tfloat32>(part, left.high, right.high);
    sums += part;
  }
};

// For thin products cuBLAS sums in a tree, whose accuracy a running float32 sum cannot match.
template <>
struct Math<Engine::plain, Precision::tf32x3> : gemm::tiled::Plain<float, double> {};

template <Engine kEngine, class Tile, Precision kPrecision>
struct Mainloop : gemm::tiled::Mainloop<Tile, Math<kEngine, kPrecision>> {};

#ifdef WS_TARGET_SM_90A
template <class Tile>
struct Mainloop<Engine::wgmma, Tile, Precision::tf32>
    : gemm::pipeline::FastAccumulation<Tile, float, tfloat32> {};

// B arrives in two planes of parts. A is split in registers, by one warpgroup while the other has the tensor
// cores.
template <class Tile>
struct Mainloop<Engine::wgmma, Tile, Precision::tf32x3> : gemm::pipeline::TmaLoads<Tile, float, float, 2> {
  template <class Consumer, int kCount>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Array<float, kCount>& sums) {
    using namespace hopper;
    static_assert(kCount <= 64, "there are registers for 128 columns");
    const int row = warp * kWarpRows + lane_index() % 16;
    sums = {};
    for (int step = 0; step < steps; ++step) {
      const auto& [a, b] = consumer.wait();
      Split<4> left[kSlices];
      WS_UNROLL
      for (int i = 0; i < kSlices; ++i)
        left[i] = Split<4>(load_matrices(a + swizzled(row, 2 * i + lane_index() / 16)));
      Array<float, kCount> part;
      begin_products();
      WS_UNROLL
      for (int i = 0; i < kSlices; ++i) {
        hopper::multiply(part, left[i].low, descriptor(b[0], i), i, tfloat32{});
        hopper::multiply(part, left[i].near, descriptor(b[1], i), true, tfloat32{});
      }
      WS_UNROLL
      for (int i = 0; i < kSlices; ++i)
        hopper::multiply(part, left[i].high, descriptor(b[0], i), true, tfloat32{});
      commit_products();
      finish_products(part);
      consumer.release();
      sums += part;
    }
  }
};
#endif

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  gemm::Operand<float> a{call.a, call.a_columns, call.transpose_a != 0},
      b{call.b, call.b_columns, !call.transpose_b};
  if constexpr (Call::engine == Engine::wgmma) {
    const Jobs jobs{
        {a, arena.take<float>(call.a_copies * call.M * call.pitch), static_cast<int>(call.M), false},
        {b, arena.take<float>(call.b_copies * call.N * call.pitch), static_cast<int>(call.N),
         Call::precision == Precision::tf32x3},
        static_cast<int>(call.K),
        static_cast<int>(call.pitch)};
    const int64_t blocks = (jobs.a.bands() + jobs.b.bands()) * ceil_div(call.K, kSide);
    launcher.launch<repack<kRepackThreads>>({blocks, kRepackThreads}, jobs);
    if (jobs.a.to) a = {jobs.a.to, call.pitch};
    if (jobs.b.to) b = {jobs.b.to, call.pitch};
  }
  const gemm::Result<float> result{call.c, {}, {}, {call.bias, 0}};
  gemm::multiply<Mainloop<Call::engine, gemm::TileOf<Call, Call::stages>, Call::precision>>(
      call, 1, gemm::PaddedGroups{}, {a, b}, result, launcher, arena);
}

}  // namespace ws::tf32
