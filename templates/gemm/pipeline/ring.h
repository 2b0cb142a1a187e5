// The ring of shared-memory stages between the producer and the wgmma consumers. Each stage has a `full`
// mbarrier that its loads complete, and an `empty` one that its consumer warps in every multicasting block
// arrive at.
#pragma once

#include "gemm/problem.h"
#include "hopper/units.h"

namespace ws::gemm::pipeline {

using namespace ws::hopper;

static_assert(kStepBytes == kRowBytes, "a step is one row of a box");

template <int kStages>
struct PipelineState {
  int stage = 0;
  uint32_t parity = 0;

  // By at most one lap.
  WS_DEVICE void advance(int steps = 1) {
    if ((stage += steps) >= kStages) stage -= kStages, parity ^= 1;
  }

  WS_DEVICE void advance_by(uint32_t steps) {
    parity ^= (stage + steps) / kStages % 2;
    stage = (stage + steps) % kStages;
  }
};

template <int kStages, int kTeams>
struct RingBarriers {
  Barrier full[kStages], empty[kStages];
  Barrier turns[kTeams];  // at the tensor cores

  WS_DEVICE void init(int team_warps, int blocks) {
    WS_UNROLL
    for (int i = 0; i < kStages; ++i) full[i].init(1), empty[i].init(team_warps * blocks);
    if constexpr (kTeams > 1) turns[0].init(team_warps), turns[1].init(team_warps);
  }
};

// A consumer warp's end of the ring. It releases stages in the order in which it took them. Two teams take
// tiles in turn, so each passes over the other's stages.
template <class Stage, int kStageCount, int kTeams, bool kMulticasts>
class Consumer {
 public:
  static constexpr int kStages = kStageCount;

  WS_DEVICE Consumer(const Stage* stages, RingBarriers<kStages, kTeams>& barriers, int team,
                     const Cluster& cluster)
      : stages_(stages),
        barriers_(barriers),
        team_(team),
        rank_(lane_index() >= cluster.multicasting() ? -1
              : cluster.splits > 1                   ? rank_in_cluster()
                                                     : lane_index()) {}

  // Every tile of a kernel with two teams has this many steps.
  WS_DEVICE void begin_turn(int steps, uint32_t earlier_turns) {
    if constexpr (kTeams > 1) {
      if (earlier_turns || team_) taken_.advance_by(steps);
      released_ = taken_;
      barriers_.turns[team_].wait((earlier_turns ^ team_ ^ 1) & 1);
    }
  }

  WS_DEVICE void end_turn() {
    if (kTeams > 1 && lane_index() == 0) barriers_.turns[kTeams - 1 - team_].arrive();
  }

  WS_DEVICE const Stage& wait() {
    barriers_.full[taken_.stage].wait(taken_.parity);
    const Stage& stage = stages_[taken_.stage];
    taken_.advance();
    return stage;
  }

  WS_DEVICE void release() {
    if constexpr (kMulticasts) {
      barriers_.empty[released_.stage].arrive_in(rank_);
    } else if (lane_index() == 0) {
      barriers_.empty[released_.stage].arrive();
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
    end_turn();
  }

 private:
  const Stage* stages_;
  RingBarriers<kStages, kTeams>& barriers_;
  int team_;
  int rank_;  // of the block in which this lane releases a stage, or -1
  PipelineState<kStages> taken_, released_;
};

}  // namespace ws::gemm::pipeline
