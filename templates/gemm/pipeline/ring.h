// The ring of shared-memory stages between the producer and the wgmma consumers. Each stage has a `full`
// mbarrier that its loads complete, and an `empty` one that every consumer warp of the cluster arrives at.
#pragma once

#include "gemm/problem.h"
#include "hopper/units.h"

namespace ws::gemm::pipeline {

using namespace ws::hopper;

static_assert(kStepBytes == kRowBytes);

template <class Tile>
constexpr int kConsumerWarps = Tile::kM / kWarpRows;

template <int kStages>
struct PipelineState {
  int stage = 0;
  uint32_t parity = 0;

  WS_DEVICE void advance() {
    if (++stage == kStages) stage = 0, parity ^= 1;
  }
};

template <int kStages>
struct StageBarriers {
  Barrier full[kStages], empty[kStages];

  WS_DEVICE void init(int consumer_warps) {
    for (int i = 0; i < kStages; ++i) {
      full[i].init(1);
      empty[i].init(consumer_warps);
    }
  }
};

// The producer warp's end of the ring. One of its lanes must arrive at the `full` barrier of each stage.
template <class Stage, int kStages>
class Producer {
 public:
  struct Slot {
    Stage& stage;
    Barrier& full;
  };

  WS_DEVICE Producer(Stage* stages, StageBarriers<kStages>& barriers)
      : stages_(stages), barriers_(barriers) {}

  WS_DEVICE Slot acquire() {
    barriers_.empty[state_.stage].wait(state_.parity ^ 1);
    const Slot slot{stages_[state_.stage], barriers_.full[state_.stage]};
    state_.advance();
    return slot;
  }

 private:
  Stage* stages_;
  StageBarriers<kStages>& barriers_;
  PipelineState<kStages> state_;
};

// A consumer warp's end of the ring. It releases stages in the order in which it took them.
template <class Stage, int kStages, int kCluster>
class Consumer {
 public:
  WS_DEVICE Consumer(const Stage* stages, StageBarriers<kStages>& barriers)
      : stages_(stages), barriers_(barriers) {}

  WS_DEVICE const Stage& wait() {
    barriers_.full[taken_.stage].wait(taken_.parity);
    const Stage& stage = stages_[taken_.stage];
    taken_.advance();
    return stage;
  }

  WS_DEVICE void release() {
    if constexpr (kCluster == 1) {
      if (lane_index() == 0) barriers_.empty[released_.stage].arrive();
    } else {
      if (lane_index() < kCluster) barriers_.empty[released_.stage].arrive_in(lane_index());
    }
    released_.advance();
  }

  WS_DEVICE void skip(int steps) {
    WS_UNROLL_BY(1)
    for (int step = 0; step < steps; ++step) {
      wait();
      sync_warp();  // or a slow lane could miss the phase
      release();
    }
  }

 private:
  const Stage* stages_;
  StageBarriers<kStages>& barriers_;
  PipelineState<kStages> taken_, released_;
};

}  // namespace ws::gemm::pipeline
