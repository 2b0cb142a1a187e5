// Hopper's mainloops that take both operands by TMA. Two blocks of a cluster that need the same rows of an
// operand each load half of them and multicast it, which halves that traffic from the L2 cache.
#pragma once

#include "gemm/pipeline/ring.h"
#include "gemm/scheduler.h"

namespace ws::gemm::pipeline {

// The producer's side of a mainloop. The operands' rows start on lines, and are not transposed. B has kPlanes
// slabs for each group.
template <class TileShape, class Element, class Loaded = Element, int kPlanes = 1>
struct TmaLoads {
  using Tile = TileShape;
  using Arguments = Operands<Element>;
  using Sums = hopper::Sums<Tile::kN>;
  static constexpr int kDepth = kStepBytes / sizeof(Loaded);
  static_assert(Tile::kN / Tile::kClusterM % 8 == 0, "each share of a box starts where the swizzle does");

  struct Stage {
    Line a[Tile::kM * kRowLines], b[kPlanes][Tile::kN * kRowLines];

    // The rows of that consumer warp's warpgroup.
    WS_DEVICE const Line* a_of(int warp) const {
      return a + warp / (kGroupThreads / kWarpSize) * kGroupRows * kRowLines;
    }
  };

  struct Params {
    TensorMap a, b;
    int a_rows;  // that a stage receives
  };

  static Params describe(const Shape& shape, const Arguments& operands, Launcher& launcher) {
    // The rows that a short A leaves out keep whatever shared memory held. They reach only rows that are
    // dropped.
    const int a_rows = Tile::kClusterN > 1 ? Tile::kM : min(Tile::kM, shape.m);
    const TensorExtent a{shape.k, operands.a.pitch, shape.m, shape.batches};
    const TensorExtent b{shape.k, operands.b.pitch, shape.n, int64_t{shape.groups} * kPlanes};
    return {map_of<Loaded>(operands.a.data, a, a_rows / Tile::kClusterN, launcher),
            map_of<Loaded>(operands.b.data, b, Tile::kN / Tile::kClusterM, launcher), a_rows};
  }

  static WS_DEVICE void prefetch(const Params& params) {
    prefetch_map(params.a);
    prefetch_map(params.b);
  }

  template <class Producer>
  static WS_DEVICE void load(const Params& params, const Shape&, const Work& work, Producer& producer) {
    constexpr uint16_t kAll = (1 << Tile::kCluster) - 1;
    const int a_first = cluster_rank<Tile>().column * (Tile::kM / Tile::kClusterN);
    const int b_first = cluster_rank<Tile>().row * (Tile::kN / Tile::kClusterM);
    const int bytes = params.a_rows * kRowBytes + sizeof(Stage::b);
    const uint64_t a_policy = cache_policy(false),
                   b_policy = cache_policy(work.rows.size() <= Tile::kM * Tile::kClusterM);
    for (int step = work.steps.begin; step < work.steps.end; ++step) {
      const auto [stage, full] = producer.acquire();
      if (!elected()) continue;
      full.arrive_expecting(bytes);
      WS_UNROLL
      for (int plane = 0; plane < kPlanes; ++plane) {
        const Corner corner{step * kDepth, work.left + b_first, work.group * kPlanes + plane};
        load_box<(Tile::kClusterM > 1)>(stage.b[plane] + b_first * kRowLines, params.b, corner, full,
                                        b_policy, kAll);
      }
      const Corner corner{step * kDepth, work.top + a_first, work.batch};
      load_box<(Tile::kClusterN > 1)>(stage.a + a_first * kRowLines, params.a, corner, full, a_policy, kAll);
    }
  }

  static WS_DEVICE bool is_idle(const Shape&, const Work& work, int warp) {
    return work.top + warp * kWarpRows / kGroupRows * kGroupRows >= work.rows.end;
  }

  static WS_DEVICE void prepare(const Params&, const Shape&, const Work&, int) {}
};

// Leaves the whole sum to the tensor cores, and keeps one step in flight.
template <class Tile, class Element, class Loaded = Element>
struct FastAccumulation : TmaLoads<Tile, Element, Loaded> {
  template <class Consumer>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Sums<Tile::kN>& sums) {
    WS_UNROLL_BY(2)
    for (int step = 0; step < steps; ++step) {
      const auto& stage = consumer.wait();
      begin_products();
      WS_UNROLL
      for (int slice = 0; slice < kSlices; ++slice) {
        hopper::multiply(sums, descriptor(stage.a_of(warp), slice), descriptor(stage.b[0], slice),
                         step || slice, Loaded{});
      }
      commit_products();
      wait_for_products<1>();
      if (step) consumer.release();
    }
    finish_products(sums);
    consumer.release();
  }
};

}  // namespace ws::gemm::pipeline
