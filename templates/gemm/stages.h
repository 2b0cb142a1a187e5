// The ring of shared-memory stages between the TMA producer and the wgmma consumers. Each stage has a `full`
// mbarrier that its bytes complete, and an `empty` one that every consumer warp of the cluster arrives at.
#pragma once

#include "gemm/problem.h"
#include "hopper/units.h"

namespace ws::gemm::pipeline {

using namespace ws::hopper;

static_assert(kStepBytes == kRowBytes);

// Blocks of a cluster that need the same rows of an operand each load a share of them for all.
template <int kRows, int kColumns, int kStageCount, int kDown, int kAcross>
struct Tile {
  static constexpr int kM = kRows, kN = kColumns, kStages = kStageCount;
  static constexpr int kClusterM = kDown, kClusterN = kAcross, kCluster = kDown * kAcross;
  static constexpr int kConsumerWarps = kM / kWarpRows, kThreads = kGroupThreads + kConsumerWarps * kWarpSize;
  static_assert(kM == kGroupRows || kM == 2 * kGroupRows, "one or two warpgroups multiply");
  static_assert(kN == 64 || kN == 128 || kN == 256, "hopper/wgmma.h has these widths");
  static_assert(kStages >= 2 && kCluster <= 2);
};

template <class Tile, int kPlanes>
struct Stage {
  Line a[Tile::kM * kRowLines], b[kPlanes][Tile::kN * kRowLines];
};

template <int kStages>
struct PipelineState {
  int stage = 0;
  uint32_t parity = 0;

  WS_DEVICE void advance() {
    if (++stage == kStages) stage = 0, parity ^= 1;
  }
};

template <class Tile>
struct StageBarriers {
  Barrier full[Tile::kStages], empty[Tile::kStages];

  WS_DEVICE void init() {
    for (int i = 0; i < Tile::kStages; ++i) {
      full[i].init(1);
      empty[i].init(Tile::kConsumerWarps * Tile::kCluster);
    }
  }
};

// A consumer warp's end of the ring. It releases stages in the order in which it took them.
template <class Tile, int kPlanes>
class Consumer {
 public:
  struct Boxes {
    const Line* a;  // this warpgroup's rows
    const Line (*b)[Tile::kN * kRowLines];
  };

  WS_DEVICE Consumer(const Stage<Tile, kPlanes>* stages, StageBarriers<Tile>& barriers, int group)
      : stages_(stages), barriers_(barriers), group_(group) {}

  WS_DEVICE Boxes wait() {
    barriers_.full[taken_.stage].wait(taken_.parity);
    const Stage<Tile, kPlanes>& stage = stages_[taken_.stage];
    taken_.advance();
    return {stage.a + group_ * kGroupRows * kRowLines, stage.b};
  }

  WS_DEVICE void release() {
    if constexpr (Tile::kCluster == 1) {
      if (lane_index() == 0) barriers_.empty[released_.stage].arrive();
    } else {
      if (lane_index() < Tile::kCluster) barriers_.empty[released_.stage].arrive_in(lane_index());
    }
    released_.advance();
  }

 private:
  const Stage<Tile, kPlanes>* stages_;
  StageBarriers<Tile>& barriers_;
  int group_;
  PipelineState<Tile::kStages> taken_, released_;
};

// The Math that leaves the whole sum to the tensor cores, and keeps one step in flight.
template <class T>
struct FastAccumulation {
  using Loaded = T;
  static constexpr int kPlanes = 1;

  template <class Consumer, int kCount>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, Array<float, kCount>& sums) {
    for (int step = 0; step < steps; ++step) {
      const auto [a, b] = consumer.wait();
      begin_products();
      WS_UNROLL
      for (int slice = 0; slice < kSlices; ++slice) {
        hopper::multiply(sums, descriptor(a, slice), descriptor(b[0], slice), step || slice, T{});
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
