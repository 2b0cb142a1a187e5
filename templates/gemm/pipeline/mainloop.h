// Hopper's mainloops that take both operands from shared memory.
#pragma once

#include "gemm/pipeline/loader.h"

namespace ws::gemm::pipeline {

// The producer's side of a mainloop. The operands' rows start on 16 bytes. B has kPlanes slabs for each
// group.
template <class TileShape, class Element, class LoadedAs = Element, int kPlanes = 1,
          bool kAIsTransposed = false, bool kBIsTransposed = false>
struct TmaLoads {
  using Tile = TileShape;
  using Loaded = LoadedAs;
  using Arguments = Operands<Element>;
  static constexpr bool kATransposed = kAIsTransposed, kBTransposed = kBIsTransposed;
  using A = Loader<Loaded, Tile::kM, kATransposed, false>;
  using B = Loader<Loaded, Tile::kN, kBTransposed, Tile::kPaired>;

  // Each warpgroup takes one or two bands of 64 rows.
  static constexpr int kBands = Tile::kM / kGroupRows;
  static constexpr int kOwnBands = Tile::kTeams > 1 ? kBands
                                   : kBands == 4    ? 2
                                                    : 1,
                       kWarps = kBands / kOwnBands * kGroupWarps;
  static_assert(Tile::kM % kGroupRows == 0 && kBands <= 4 && kOwnBands * Tile::kN <= 416,
                "a tile has 64, 128, 192 or 256 rows, and a thread at most 208 accumulators");
  using Accumulators = Array<Sums<Tile::kN>, kOwnBands>;
  static constexpr int kHelperRegisters = 40;

  static constexpr int kDepth = A::kDepth, kRowAlignment = kATransposed ? kPerLine<Loaded> : 1;
  static constexpr int kMostClusterBlocks =
      most_cluster_blocks(kGroupThreads + Tile::kTeams * kWarps * kWarpSize);
  static constexpr int kPairedMultiple = kBTransposed ? 2 * kDepth : 16;
  static constexpr bool kMulticasts = true, kAlwaysPairs = !kBTransposed;

  static constexpr bool can_pair(const Shape& shape) {
    return kAlwaysPairs || (shape.pairing == Pairing::halves && shape.n / 2 % kPerLine<Loaded> == 0);
  }

  static WS_DEVICE int band_of(int warp, int own = 0) { return warp / kGroupWarps * kOwnBands + own; }

  struct Stage {
    Line a[Tile::kM * kRowLines], b[kPlanes][Tile::kN * kRowLines];

    WS_DEVICE const Line* a_of(int warp, int own = 0) const {
      return a + band_of(warp, own) * kGroupRows * kRowLines;
    }
  };

  struct Params {
    A a;
    B b;

    WS_DEVICE void prefetch() const { a.prefetch(), b.prefetch(); }
  };

  static Params describe(const Shape& shape, const Arguments& operands, Launcher& launcher) {
    // A ragged group's rows are not known here. Most have fewer than twice the mean.
    const bool is_ragged = shape.groups > shape.batches;
    const int last_rows =
        is_ragged ? min(shape.m / shape.groups / 8 * 16 + 16, Tile::kM / 2) : shape.m % Tile::kM;
    const Loadable<Element> a{operands.a, shape.m, shape.k, shape.batches, shape.cluster.across > 1,
                              last_rows};
    const Loadable<Element> b{
        operands.b,         shape.n,      shape.k, int64_t{shape.groups} * kPlanes, shape.cluster.down > 1,
        shape.n % Tile::kN, shape.pairing};
    return {A::describe(a, launcher), B::describe(b, launcher)};
  }

  class Loads {
   public:
    WS_DEVICE Loads(const Params& params, const Shape& shape, const Work& work)
        : work_(work),
          a_(params.a.tile({work.top, work.rows.end}, Share::of_a(shape.cluster))),
          b_(params.b.tile({work.left, shape.n}, Share::of_b(shape.cluster))),
          b_policy_(cache_policy(work.rows.size() <= Tile::kM * shape.cluster.down)) {}

    WS_DEVICE int bytes() const { return a_.bytes + kPlanes * b_.bytes; }

    WS_DEVICE void start(Stage& stage, int step, Barrier& full) const {
      WS_UNROLL
      for (int plane = 0; plane < kPlanes; ++plane)
        b_.load(stage.b[plane], step, work_.group * kPlanes + plane, full, b_policy_);
      a_.load(stage.a, step, work_.batch, full, cache_policy(false));
    }

   private:
    const Work& work_;
    typename A::Tile a_;
    typename B::Tile b_;
    uint64_t b_policy_;
  };

  static WS_DEVICE bool is_idle(const Shape& shape, const Work& work, int warp) {
    return work.left >= shape.n || work.top + band_of(warp) * kGroupRows >= work.rows.end;
  }

  static WS_DEVICE void prepare(const Params&, const Shape&, const Work&, int) {}
};

// Leaves the whole sum to the tensor cores, and keeps one step in flight.
template <class Loads>
struct FastAccumulation : Loads {
  template <class Consumer>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, int warp,
                                 typename Loads::Accumulators& accumulators) {
    constexpr bool kA = Loads::kATransposed, kB = Loads::kBTransposed;
    WS_UNROLL_BY(2)
    for (int step = 0; step < steps; ++step) {
      const auto& stage = consumer.wait();
      begin_products();
      WS_UNROLL
      for (int i = 0; i < kSlices * Loads::kOwnBands; ++i) {
        const int slice = i / Loads::kOwnBands, own = i % Loads::kOwnBands;
        hopper::multiply<kA, kB>(accumulators[own], descriptor<kA>(stage.a_of(warp, own), slice),
                                 descriptor<kB>(stage.b[0], slice), step || slice, typename Loads::Loaded{});
      }
      commit_products();
      wait_for_products<1>();
      if (step) consumer.release();
    }
    consumer.end_turn();
    WS_UNROLL
    for (int own = 0; own < Loads::kOwnBands; ++own) finish_products(accumulators[own]);
    consumer.release();
  }
};

}  // namespace ws::gemm::pipeline
