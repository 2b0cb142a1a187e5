// Split-K inside a cluster, whose blocks have the splits of one tile. The consumer warps are dealt out among
// the blocks. Each sends its accumulators to its owner's ring, which is idle by then, and the owner adds them
// in the order of the splits and runs the epilogue.
#pragma once

#include "gemm/pipeline/ring.h"

namespace ws::gemm::pipeline {

// Every thread of the cluster calls this once, after which every ring is idle.
WS_DEVICE void meet_before_sending() { sync_cluster(); }

template <class Accumulators>
struct SplitSums {
  static constexpr int kLines = sizeof(Accumulators) / sizeof(Line);
  Line lines[kLines * kWarpSize];

  // How many of these a block receives.
  static constexpr int count(int warps, int splits) {
    return static_cast<int>(ceil_div(warps, splits)) * splits;
  }

  // Says whether this warp has the tile's totals.
  static WS_DEVICE bool add_up(Accumulators& accumulators, void* ring, Barrier& arrived,
                               const Cluster& cluster, int warp) {
    const int owner = warp % cluster.splits, rank = rank_in_cluster();
    SplitSums* const received = static_cast<SplitSums*>(ring) + (warp - owner);
    float* const own = &accumulators[0][0];
    meet_before_sending();
    // Vectors fix which registers are even. With pairs in order, a promoted total would share a register bank
    // with the product that it adds, and each of those additions would take two cycles.
    const auto line = [&](int i) {
      return Array<float, 4>{{own[4 * i + 1], own[4 * i], own[4 * i + 3], own[4 * i + 2]}};
    };
    Line* const to = received[rank].lines + lane_index();
    if (owner != rank) {
      WS_UNROLL
      for (int i = 0; i < kLines; ++i) send_line(owner, to + i * kWarpSize, line(i), arrived);
      return false;
    }
    WS_UNROLL
    for (int i = 0; i < kLines; ++i) to[i * kWarpSize] = pack<float>(line(i));
    if (lane_index() == 0) arrived.arrive_expecting((cluster.splits - 1) * sizeof(SplitSums));
    arrived.wait(0);
    accumulators = {};
    WS_UNROLL_BY(1)
    for (int split = 0; split < cluster.splits; ++split) {
      WS_UNROLL
      for (int i = 0; i < kLines; ++i) {
        const auto part = unpack<float>(received[split].lines[i * kWarpSize + lane_index()]);
        WS_UNROLL
        for (int j = 0; j < 4; ++j) own[4 * i + j] += part[j ^ 1];
      }
    }
    return true;
  }
};

}  // namespace ws::gemm::pipeline
