// Where each slot goes. A slot is one of a token's k choices, and the GEMMs want their rows expert by
// expert.
//
// A few slots need no sort: each counts those before it. Otherwise a block for each expert first numbers that
// expert's slots, in any order. A row's result does not depend on its place, so the layer still repeats bit
// for bit.
#pragma once

#include "gemm/dependent_launch.h"
#include "gemm/groups.h"
#include "primitives/block.h"
#include "primitives/launcher.h"
#include "shared/moe.h"

namespace ws::moe {

struct Routes {
  OneOf<false, int32_t, int64_t> ids;
  int slots, top_k, experts;
  int32_t* offsets;  // where each expert's rows end
  int32_t* ranks;    // of each slot among its expert's, or null if there are few
  int32_t* rows;     // of each slot, or -1 if it names no expert

  // `experts` stands for none.
  WS_DEVICE int expert_of(int slot) const {
    int64_t id = 0;
    ids.visit([&](const auto* typed) { id = typed[slot]; });
    return static_cast<int>(min<uint64_t>(id, experts));
  }

  // By a whole block: how many slots have a lower expert, or that expert and a lower place.
  WS_DEVICE int count_before(int expert, int slot) const {
    int count = 0;
    for (int other = thread_index(); other < slots; other += thread_count()) {
      const int theirs = expert_of(other);
      count += theirs < expert || (theirs == expert && other < slot);
    }
    return block_sum(count);
  }

  WS_DEVICE int ranked_row_of(int slot) const {
    const int expert = expert_of(slot);
    return expert < experts ? offsets[expert] - 1 - ranks[slot] : -1;
  }
};

// No later kernel reads the rows past the last expert's, so the GEMMs need not clear them.
struct ExpertGroups : gemm::RaggedGroups {
  WS_DEVICE int busy_rows(const gemm::Shape& shape, int) const { return shape.m; }
};

template <int kThreads>
WS_KERNEL(kThreads) rank_slots(Routes routes) {
  constexpr int kAtOnce = 8;
  const int expert = static_cast<int>(block_index());
  int& ranked = static_shared<int>();
  if (thread_index() == 0) ranked = 0;
  sync_block();
  gemm::await_earlier_kernels();
  int end = 0;
  for (int first = thread_index(); first < routes.slots; first += kAtOnce * kThreads) {
    int experts[kAtOnce];
    WS_UNROLL
    for (int i = 0; i < kAtOnce; ++i)
      experts[i] =
          first + i * kThreads < routes.slots ? routes.expert_of(first + i * kThreads) : routes.experts;
    WS_UNROLL
    for (int i = 0; i < kAtOnce; ++i) {
      end += experts[i] <= expert;
      if (experts[i] == expert) routes.ranks[first + i * kThreads] = atomic_add(&ranked, 1);
    }
  }
  end = block_sum(end);
  if (thread_index() == 0) routes.offsets[expert] = end;
}

// The gathering kernel fills in the rest.
template <class Call>
Routes start_routing(const Call& call, Launcher& launcher, Arena& arena) {
  constexpr int kThreads = 1024;
  const Routes routes{
      call.layer.expert_ids,          static_cast<int>(call.slots),
      static_cast<int>(call.top_k),   static_cast<int>(call.E),
      arena.take<int32_t>(call.E),    arena.take<int32_t>(call.slots > kMostUnsorted ? call.slots : 0),
      arena.take<int32_t>(call.slots)};
  if (routes.ranks) launcher.launch<rank_slots<kThreads>>(gemm::as_dependent(Grid{call.E, kThreads}), routes);
  return routes;
}

}  // namespace ws::moe
