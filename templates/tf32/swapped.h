// Hopper's TF32 mainloop for a B that would be costly to repack, since A has few rows. The operands are
// swapped: B reaches the tensor cores through registers, which transposes a row-major one for free, and is
// split there for three products. Only A is then repacked, if anything is.
#pragma once

#include "gemm/pipeline/swapped.h"
#include "tf32/three_products.h"

namespace ws::tf32 {

template <class TileShape, Precision kPrecision, bool kRowMajor>
struct ThroughRegisters : gemm::pipeline::Swapped<TileShape> {
  using Team = gemm::pipeline::Swapped<TileShape>;
  using Arguments = gemm::Operands<float>;
  using Sums = typename Team::Accumulators;
  static constexpr bool kThree = kPrecision == Precision::tf32x3;
  static constexpr int kDepth = hopper::kRowBytes / sizeof(float), kPlanes = kThree ? 2 : 1;
  // A box of a row-major B has a row for each k, and as many columns. Otherwise its rows are the tile's
  // columns.
  static constexpr int kBoxRows = kRowMajor ? kDepth : TileShape::kN, kBoxes = TileShape::kN / kBoxRows;
  static_assert(Team::kOwnPanels == 1 && (!kThree || Team::kRows <= 128), "the registers hold no more");

  struct Stage {
    Line a[kPlanes][Team::kRows * hopper::kRowLines], b[kBoxes][kBoxRows * hopper::kRowLines];
  };

  struct Params {
    hopper::TensorMap a, b;
    int rows;  // of a box of A. The tile's others reach only dropped accumulators

    WS_DEVICE void prefetch() const { hopper::prefetch_map(a), hopper::prefetch_map(b); }
  };

  static Params describe(const gemm::Shape& shape, const Arguments& operands, Launcher& launcher) {
    using Loaded = std::conditional_t<kThree, float, tfloat32>;
    const int rows = min(Team::kRows, shape.m);
    const hopper::TensorExtent a{shape.k, operands.a.pitch, shape.m, kPlanes};
    const hopper::TensorExtent b{kRowMajor ? shape.n : shape.k, operands.b.pitch,
                                 kRowMajor ? shape.k : shape.n, 1};
    return {hopper::map_of<Loaded>(operands.a.data, a, rows, launcher),
            hopper::map_of<Loaded>(operands.b.data, b, kBoxRows, launcher), rows};
  }

  struct Loads {
    const Params& params;
    const gemm::Work& work;
    uint64_t b_policy;

    WS_DEVICE Loads(const Params& params, const gemm::Shape& shape, const gemm::Work& work)
        : params(params), work(work), b_policy(hopper::cache_policy(shape.m <= Team::kRows)) {}

    WS_DEVICE int bytes() const { return kPlanes * params.rows * hopper::kRowBytes + sizeof(Stage::b); }

    WS_DEVICE void start(Stage& stage, int step, hopper::Barrier& full) const {
      using namespace hopper;
      WS_UNROLL
      for (int i = 0; i < kBoxes; ++i) {
        const int k = step * kDepth, column = work.left + i * kBoxRows;
        load_box<false>(stage.b[i], params.b, kRowMajor ? Corner{column, k, 0} : Corner{k, column, 0}, full,
                        b_policy, 0);
      }
      WS_UNROLL
      for (int plane = 0; plane < kPlanes; ++plane)
        load_box<false>(stage.a[plane], params.a, {step * kDepth, work.top, plane}, full, cache_policy(false),
                        0);
    }
  };

  template <class Consumer>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Sums& sums) {
    using namespace hopper;
    const int column = Team::column_of(warp, 0);
    sums = {};
    if constexpr (kThree) {
      for (int step = 0; step < steps; ++step) {
        const Stage& stage = consumer.wait();
        Split<4> held[kSlices];
        WS_UNROLL
        for (int i = 0; i < kSlices; ++i) held[i] = Split<4>(fragment(stage, column, i));
        add_three_products(held, stage.a[0], stage.a[1], sums[0], consumer);
      }
    } else {
      // Steps take turns at two sets of registers, so that one is filled while the tensor cores read the
      // other.
      Fragment even[kSlices], odd[kSlices];
      const auto start = [&](Fragment(&held)[kSlices], bool is_first) {
        const Stage& stage = consumer.wait();
        WS_UNROLL
        for (int i = 0; i < kSlices; ++i) held[i] = fragment(stage, column, i);
        begin_products();
        WS_UNROLL
        for (int i = 0; i < kSlices; ++i)
          hopper::multiply(sums[0], held[i], descriptor(stage.a[0], i), true, tfloat32{});
        commit_products();
        wait_for_products<1>();
        if (!is_first) consumer.release();
      };
      for (int step = 0; step < steps; step += 2) {
        start(even, step == 0);
        if (step + 1 == steps) break;
        start(odd, false);
      }
      finish_products(sums[0]);
      consumer.release();
    }
  }

 private:
  static WS_DEVICE hopper::Fragment fragment(const Stage& stage, int column, int slice) {
    using hopper::swizzled;
    const int k = 8 * slice + lane_index() % 4;
    if constexpr (kRowMajor) {
      const auto pair_at = [&](int row) {
        const Line& line = stage.b[column / kDepth][swizzled(row, column % kDepth / 4)];
        return reinterpret_cast<const Words<2>*>(&line)[column / 2 % 2];
      };
      // Odd lanes read their later row first, which keeps the warp's reads in different banks.
      const bool odd = k % 2;
      const Words<2> first = pair_at(k + 4 * odd), second = pair_at(k + 4 * !odd);
      return {{odd ? second[0] : first[0], odd ? second[1] : first[1], odd ? first[0] : second[0],
               odd ? first[1] : second[1]}};
    } else {
      const auto at = [&](int row, int line) { return stage.b[0][swizzled(row, line)].words[k % 4]; };
      return {{at(column, 2 * slice), at(column + 1, 2 * slice), at(column, 2 * slice + 1),
               at(column + 1, 2 * slice + 1)}};
    }
  }
};

}  // namespace ws::tf32
