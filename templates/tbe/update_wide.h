// Updates the rows of more lines than a warp has lanes, which update_rows has listed. A whole block is the
// team of each, and every warp sums its own columns of a long run.
#pragma once

#include "primitives/block.h"
#include "tbe/update_row.h"

namespace ws::tbe {

WS_DEVICE bool block_is_last(uint32_t* counter, int count) {
  fence_device();
  sync_block();
  if (!block_sum(int{thread_index() == 0 && static_cast<int>(atomic_add(counter, 1u)) == count - 1}))
    return false;
  fence_device();
  return true;
}

template <class T>
constexpr int kMostLines = kWidestRow / kPerLine<T>;

// The dynamic shared memory of a block.
template <class T>
constexpr int wide_smem(int threads) {
  return threads * (sizeof(Floats<T>) + kTerms / kWarpSize * sizeof(Term));
}

template <class T, class Rule, bool kWholeLines>
WS_RESIDENT_KERNEL(kMostLines<T>, (Rule::kElementStates ? 1 : 1024 / kMostLines<T>)) update_wide_rows(UpdateParams<T, kWholeLines> params) {
  constexpr uint32_t kAtOnce = 32;
  auto& heads = static_shared<Array<RunHead<T>, kAtOnce>>();
  const Grouped& grouped = params.grouped;
  auto* const long_sums = dynamic_shared<Floats<T>>();
  Term* const terms = reinterpret_cast<Term*>(long_sums + thread_count()) + warp_index() * kTerms;
  const Step& step = *params.step;
  const uint32_t count = params.wide_runs.count(), blocks = static_cast<uint32_t>(block_count());
  for (uint32_t first = static_cast<uint32_t>(block_index()); first < count; first += kAtOnce * blocks) {
    const int taken = static_cast<int>(min((count - first + blocks - 1) / blocks, kAtOnce));
    if (thread_index() < taken) {
      const uint32_t own = first + thread_index() * blocks, begin = params.wide_runs.begin_of(own);
      const uint32_t key = grouped.uses[begin].key;
      int length = 0;
      while (!params.wide_runs.is_long(own) && grouped.use_at(begin + length).key == key) ++length;
      heads[thread_index()] = head_of_run(params, grouped.tables[grouped.table_of(key)], key, begin, length);
    }
    sync_block();
    for (int next = 0, line = thread_index(); next < taken; ++next) {
      if (next + 1 < taken && !heads[next + 1].on_host && line * kPerLine<T> < heads[next + 1].dim)
        prefetch(heads[next + 1].row + line * kPerLine<T>);
      if (heads[next].length == 0) {
        const int first_line = line - lane_index(),
                  lines = min(lines_for<T>(heads[next].dim) - first_line, kWarpSize);
        const auto is_last = [](uint32_t* counter, int all) { return block_is_last(counter, all); };
        sync_warp();
        if (!sum_long_run(params, step, heads[next], first_line, lines, terms, long_sums + first_line,
                          is_last))
          continue;
      }
      const RunHead<T> head = heads[next];
      const auto term_at = [&](int i) {
        return Term{grouped.uses[head.begin + i].position, grouped.scale_at(head.begin + i)};
      };
      update_row<Rule>(
          params, Step{step}, head, line, line * kPerLine<T> < head.dim,
          [&] { return head.length ? sum_short_run(params, step, head, line, term_at) : long_sums[line]; },
          [](float value) { return block_sum(value); });
    }
    sync_block();
  }
}

}  // namespace ws::tbe
