// An MoE layer's routing, its gather and its weighted sum, as operators of their own.
//
// A weight's gradient adds its expert's rows up, so unlike moe/routing.h this keeps them in the order of
// their slots.
#pragma once

#include "moe/rows.h"

namespace ws::training {

constexpr int kSortThreads = 1024, kGatherThreads = 256;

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
      call.picks[row] = slot / routes.top_k;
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

// A warp takes a row, and has several lines of it in flight.
template <class Call, class T = typename Call::dtype>
WS_KERNEL(kGatherThreads) gather_rows(Call call) {
  constexpr int kAtOnce = 4, kStride = kWarpSize * moe::kWidth;
  const int columns = static_cast<int>(call.H),
            row = static_cast<int>(block_index()) * (kGatherThreads / kWarpSize) + warp_index();
  gemm::await_earlier_kernels();
  if (row >= call.slots) return;
  const moe::Matrix<const T> from{call.x, columns};
  const int token = min<uint32_t>(call.picks[row], static_cast<uint32_t>(call.tokens - 1));
  for (int first = lane_index() * moe::kWidth; first < columns; first += kAtOnce * kStride) {
    Line lines[kAtOnce];
    WS_UNROLL
    for (int i = 0; i < kAtOnce; ++i) {
      if (first + i * kStride < columns) lines[i] = from.line_at(token, first + i * kStride, columns);
    }
    WS_UNROLL
    for (int i = 0; i < kAtOnce; ++i) {
      if (first + i * kStride < columns)
        moe::Matrix<T>{call.y, columns}.store(row, first + i * kStride, columns, from.values_of(lines[i]));
    }
  }
}

template <class Call>
void gather(const Call& call, Launcher& launcher) {
  launcher.launch<gather_rows<Call>>(
      gemm::as_dependent(Grid{ceil_div(call.slots, kGatherThreads / kWarpSize), kGatherThreads}), call);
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
