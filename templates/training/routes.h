// An MoE layer's routing, its gather and its weighted sum, as operators of their own.
//
// A weight's gradient adds its expert's rows up, so unlike moe/routing.h this keeps them in the order of
// their slots.
#pragma once

#include "moe/rows.h"

namespace ws::training {

constexpr int kSortThreads = 1024;

// A block for each expert, and one for the slots that name none. Each warp has a run of the slots.
template <class Call>
WS_KERNEL(kSortThreads) sort_slots(Call call, moe::Routes routes, gemm::Vectors gates) {
  constexpr int kWarps = kSortThreads / kWarpSize, kAtOnce = 8;
  const int expert = static_cast<int>(block_index()),
            run = static_cast<int>(ceil_div(routes.slots, kSortThreads)) * kWarpSize;
  const int begin = warp_index() * run, end = min(begin + run, routes.slots);
  const auto for_slots = [&](auto visit) {
    for (int first = begin + lane_index(); first - lane_index() < end; first += kAtOnce * kWarpSize) {
      int experts[kAtOnce];
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i)
        experts[i] =
            first + i * kWarpSize < end ? routes.expert_of(first + i * kWarpSize) : routes.experts + 1;
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i) visit(first + i * kWarpSize, experts[i]);
    }
  };
  int lower = 0, own = 0;
  for_slots([&](int, int theirs) { lower += theirs < expert, own += count_lanes(ballot(theirs == expert)); });
  auto& counts = static_shared<Array<int, kWarps>>();
  if (lane_index() == 0) counts[warp_index()] = own;
  int next = block_sum(lower);
  sync_block();
  for (int warp = 0; warp < warp_index(); ++warp) next += counts[warp];
  const bool is_routed = expert < routes.experts;
  if (thread_index() == kSortThreads - 1 && is_routed) routes.offsets[expert] = next + own;
  if (own == 0) return;
  for_slots([&](int slot, int theirs) {
    const LaneMask equal = ballot(theirs == expert);
    if (const int row = next + count_lanes(equal & lanes_below()); theirs == expert) {
      routes.rows[slot] = is_routed ? row : -1;
      call.row_gates[row] = is_routed ? gates.at(0, slot) : 0;
    }
    next += count_lanes(equal);
  });
}

template <class Call>
void route(const Call& call, Launcher& launcher) {
  const moe::Routes routes{call.layer.expert_ids,
                           static_cast<int>(call.slots),
                           static_cast<int>(call.top_k),
                           static_cast<int>(call.E),
                           call.offsets,
                           nullptr,
                           call.rows};
  launcher.launch<sort_slots<Call>>({call.E + 1, kSortThreads}, call, routes,
                                    gemm::Vectors(call.layer.gates));
}

// It reads each token once and scatters it, as the writes would push the tokens out of the L2 cache.
template <class Call, class T = typename Call::dtype>
WS_KERNEL(moe::kRowThreads) scatter_tokens(Call call) {
  const int columns = static_cast<int>(call.H), top_k = static_cast<int>(call.top_k);
  const auto block = static_cast<uint32_t>(block_index());
  const int token = block / moe::blocks_across(columns),
            first = (block % moe::blocks_across(columns) * moe::kRowThreads + thread_index()) * moe::kWidth;
  gemm::await_earlier_kernels();
  if (first >= columns) return;
  const moe::Matrix<const T> from{call.x, columns};
  const moe::Matrix<T> to{call.y, columns};
  const moe::Values values = from.values_of(from.line_at(token, first, columns));
  const int routed = call.offsets[call.E - 1];
  for (int slot = token * top_k; slot < (token + 1) * top_k; ++slot) {
    if (const int row = call.rows[slot]; row >= 0 && row < call.slots) to.store(row, first, columns, values);
    if (slot >= routed) to.store(slot, first, columns, {});
  }
}

template <class Call>
void gather(const Call& call, Launcher& launcher) {
  const Grid grid{call.tokens * moe::blocks_across(static_cast<int>(call.H)), moe::kRowThreads};
  launcher.launch<scatter_tokens<Call>>(gemm::as_dependent(grid), call);
}

template <class Call>
void combine(const Call& call, Launcher& launcher) {
  using T = typename Call::dtype;
  const int columns = static_cast<int>(call.H);
  const moe::Routes routes{{},      static_cast<int>(call.slots),   static_cast<int>(call.top_k), 0, nullptr,
                           nullptr, const_cast<int32_t*>(call.rows)};
  launcher.launch<moe::combine<T, const T>>(
      gemm::as_dependent(Grid{call.tokens * moe::blocks_across(columns), moe::kRowThreads}), routes,
      call.gates ? gemm::Vectors(call.gates, call.top_k) : gemm::Vectors(gemm::Scales{}),
      moe::Matrix<const T>{call.results, columns}, moe::Gained{}, call.y);
}

}  // namespace ws::training
