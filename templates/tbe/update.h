// One optimizer update for each distinct row (update_row.h). The work is bound by random reads and writes of
// rows, so each team prefetches its next row.
//
// In update_rows, a warp takes the runs that begin in its window of the grouped uses, as many at a time as it
// has teams for their width. Teams stay in step, so row-wise statistics are reduced by shuffles. A row of
// more lines than a warp has lanes is left to update_wide_rows, where a whole block is its team.
#pragma once

#include "primitives/warp.h"
#include "tbe/update_row.h"

namespace ws::tbe {

// Small blocks, because a block keeps its place until its busiest warp is done.
constexpr int kUpdateThreads = 64;
static_assert(kShortRun <= kUpdateThreads, "each thread loads one use beyond the block's own");

template <class T, class Rule, bool kWholeLines>
WS_RESIDENT_KERNEL(kUpdateThreads, (Rule::kElementStates ? 512 : 1024) / kUpdateThreads) update_rows(UpdateParams<T, kWholeLines> params) {
  struct Window {
    RunHead<T> heads[kUpdateThreads];
    Term terms[2 * kUpdateThreads];
    uint32_t keys[2 * kUpdateThreads];
  };
  auto& window = static_shared<Window>();
  const Grouped& grouped = params.grouped;
  const uint32_t first = static_cast<uint32_t>(block_index()) * kUpdateThreads, own = first + thread_index();
  const uint32_t key_before = grouped.use_at(own - 1).key;
  const Step step = *params.step;
  WS_UNROLL
  for (int ahead = 0; ahead <= kUpdateThreads; ahead += kUpdateThreads) {
    const Use use = grouped.use_at(own + ahead);
    window.keys[thread_index() + ahead] = use.key;
    window.terms[thread_index() + ahead] = {use.position, grouped.scale_at(own + ahead)};
  }
  sync_block();
  if (step.skipped) return;

  const uint32_t key = window.keys[thread_index()];
  const Table& table = grouped.tables[grouped.table_of(key)];
  const bool begins = key != key_before && key != grouped.no_key;
  const bool is_wide = lines_for<T>(static_cast<uint32_t>(table.dim)) > kWarpSize;
  if (params.wide_runs) {
    const uint32_t place = count_votes(params.wide_runs, begins && is_wide);
    if (begins && is_wide) params.wide_runs[1 + place] = own;
  }
  RunHead<T>* const heads = window.heads + warp_index() * kWarpSize;
  const LaneMask beginners = ballot(begins && !is_wide);
  if (begins && !is_wide) {
    heads[count_lanes(beginners & lanes_below())] =
        head_of_run(params, table, own, [&](uint32_t i) { return window.keys[thread_index() + i]; });
  }
  sync_warp();

  const int count = count_lanes(beginners);
  for (int next = 0; next < count;) {
    const int dim = heads[next].dim, lines = lines_for<T>(dim);
    int lane_bits = 0;
    while (1 << lane_bits < lines) ++lane_bits;
    const int teams = kWarpSize >> lane_bits, line = lane_index() & ((1 << lane_bits) - 1);
    const LaneMask alike = ballot(next + lane_index() < count && heads[next + lane_index()].dim == dim);
    const int end = next + count_lanes(alike & ~(alike + 1));
    for (; next < end; next += teams) {
      const int mine = next + (lane_index() >> lane_bits);
      const RunHead<T> head = heads[min(mine, end - 1)];
      if (mine + teams < end && !head.on_host)
        prefetch(heads[mine + teams].row + min(line, lines - 1) * kPerLine<T>);
      update_row<Rule>(
          params, step, head, line, mine < end && line < lines,
          [&](int i) { return window.terms[head.begin - first + i]; },
          [&](float value) {
            value = sum_over_lanes(value, 1 << lane_bits);
            return sync_warp(), value;
          });
    }
    next = end;
  }
}

template <class T>
constexpr int kMostLines = kWidestRow / kPerLine<T>;

// The order of `wide_runs` varies, and no result depends on it.
template <class T, class Rule, bool kWholeLines>
WS_RESIDENT_KERNEL(kMostLines<T>, (Rule::kElementStates ? 1 : 1024 / kMostLines<T>)) update_wide_rows(UpdateParams<T, kWholeLines> params) {
  constexpr uint32_t kAtOnce = 32;
  auto& heads = static_shared<Array<RunHead<T>, kAtOnce>>();
  const Grouped& grouped = params.grouped;
  const Step step = *params.step;
  const uint32_t count = params.wide_runs[0], blocks = static_cast<uint32_t>(block_count());
  for (uint32_t first = static_cast<uint32_t>(block_index()); first < count; first += kAtOnce * blocks) {
    const int taken = static_cast<int>(min((count - first + blocks - 1) / blocks, kAtOnce));
    if (thread_index() < taken) {
      const uint32_t begin = params.wide_runs[1 + first + thread_index() * blocks];
      const auto key_at = [&](uint32_t i) { return grouped.use_at(begin + i).key; };
      heads[thread_index()] = head_of_run(params, grouped.tables[grouped.table_of(key_at(0))], begin, key_at);
    }
    sync_block();
    for (int next = 0, line = thread_index(); next < taken; ++next) {
      const RunHead<T> head = heads[next];
      if (next + 1 < taken && !head.on_host && line * kPerLine<T> < heads[next + 1].dim)
        prefetch(heads[next + 1].row + line * kPerLine<T>);
      update_row<Rule>(
          params, step, head, line, line * kPerLine<T> < head.dim,
          [&](int i) {
            return Term{grouped.uses[head.begin + i].position, grouped.scale_at(head.begin + i)};
          },
          [](float value) { return block_sum(value); });
    }
    sync_block();
  }
}

}  // namespace ws::tbe
