// One optimizer update for each distinct row (update_row.h). The work is bound by random reads and writes of
// rows, so each team prefetches its next row.
//
// A block is one warp, which takes the runs that begin in its window of the grouped uses. It takes the short
// ones as many at a time as it has teams for their width. Teams stay in step, so row-wise statistics are
// reduced by shuffles. Then it sums each long one with all its lanes (grouping/long_runs.h). A row of more
// lines than that is only listed, for update_wide.h.
#pragma once

#include "primitives/warp.h"
#include "tbe/update_row.h"

namespace ws::tbe {

// The longest run that one team sums alone. The more teams a warp has, the more it costs to stop them all.
WS_DEVICE int longest_short_run(int lines) { return min(6 + 96 / lines, kWarpSize); }

// What a warp keeps in shared memory.
template <class T>
struct Window {
  RunHead<T> heads[kWarpSize];  // the short runs from the front, and the long ones from the back
  Term terms[kTerms];
  Floats<T> long_sums[kWarpSize];
};

struct RunCounts {
  int short_runs, long_runs;
};

// Fills the window, lists the wide rows that begin in it, and counts the others.
template <class T, bool kWholeLines>
WS_DEVICE RunCounts find_runs(const UpdateParams<T, kWholeLines>& params, uint32_t first, int share,
                              Window<T>& window) {
  const Grouped& grouped = params.grouped;
  const int lane = lane_index();
  const bool is_skipped = params.step->skipped;
  const uint32_t own = first + lane;
  const grouping::Sight use = grouping::read_window<kSpacing>(grouped, first, window.terms);
  const bool begins = use.begins && (lane << params.sharing_bits) / kWarpSize == share && !is_skipped;
  if (!ballot(begins)) return {};

  const Table& table = grouped.tables[grouped.table_of(use.key)];
  const int lines = lines_for<T>(static_cast<uint32_t>(table.dim));
  const bool is_wide = lines > kWarpSize;
  const bool is_long = use.is_cut || (use.length > 1 && use.length > longest_short_run(lines));
  if (params.wide_runs.counts) params.wide_runs.add(begins && is_wide, own, is_long);
  const LaneMask short_runs = ballot(begins && !is_wide && !is_long),
                 long_runs = ballot(begins && !is_wide && is_long);
  if (begins && !is_wide) {
    const int rank = count_lanes((is_long ? long_runs : short_runs) & lanes_below());
    window.heads[is_long ? kWarpSize - 1 - rank : rank] =
        head_of_run(params, table, use.key, own, is_long ? 0 : use.length);
  }
  sync_warp();
  return {count_lanes(short_runs), count_lanes(long_runs)};
}

WS_DEVICE float sum_over_team(float value, int lanes) {
  value = sum_over_lanes(value, lanes);
  return sync_warp(), value;
}

template <class Rule, class T, bool kWholeLines>
WS_DEVICE void update_short_runs(const UpdateParams<T, kWholeLines>& params, const Window<T>& window,
                                 uint32_t first, int count) {
  const Step step = *params.step;
  const RunHead<T>* const heads = window.heads;
  for (int next = 0; next < count;) {
    const int dim = heads[next].dim, lines = lines_for<T>(dim), lane_bits = grouping::lane_bits_for(lines);
    const int teams = kWarpSize >> lane_bits, line = lane_index() & ((1 << lane_bits) - 1);
    const int end =
        next + lanes_before(~ballot(next + lane_index() < count && heads[next + lane_index()].dim == dim));
    for (; next < end; next += teams) {
      const int mine = next + (lane_index() >> lane_bits);
      const RunHead<T> head = heads[min(mine, end - 1)];
      if (mine + teams < end && !head.on_host)
        prefetch(heads[mine + teams].row + min(line, lines - 1) * kPerLine<T>);
      const auto term_at = [&](int i) { return window.terms[head.begin - first + i]; };
      update_row<Rule>(
          params, step, head, line, mine < end && line < lines,
          [&] { return sum_short_run(params, step, head, line, term_at); },
          [&](float value) { return sum_over_team(value, 1 << lane_bits); });
    }
    next = end;
  }
}

template <class Rule, class T, bool kWholeLines>
WS_DEVICE void update_long_run(const UpdateParams<T, kWholeLines>& params, Window<T>& window,
                               const RunHead<T>& head) {
  const int line = lane_index(), lines = lines_for<T>(head.dim);
  if (!head.on_host && line < lines) prefetch(head.row + line * kPerLine<T>);
  const auto is_last = [](uint32_t* counter, int count) { return grouping::warp_is_last(counter, count); };
  if (!sum_long_run(params, *params.step, head, 0, lines, window.terms, window.long_sums, is_last)) return;
  update_row<Rule>(
      params, Step{*params.step}, RunHead<T>{head}, line, line < lines,
      [&] { return window.long_sums[line]; }, [](float value) { return sum_over_team(value, kWarpSize); });
  sync_warp();
}

// Launched and bounded as sum_windows is (grouping/segmented_sum.h).
template <class T, class Rule, bool kWholeLines>
WS_RESIDENT_KERNEL(2 * kWarpSize, (Rule::kElementStates ? 256 : 512) / kWarpSize) update_rows(UpdateParams<T, kWholeLines> params) {
  auto& window = static_shared<Window<T>>();
  const auto block = static_cast<uint32_t>(block_index());
  const uint32_t first = (block >> params.sharing_bits) * kWarpSize;
  const RunCounts counts = find_runs(params, first, block & ((1 << params.sharing_bits) - 1), window);
  update_short_runs<Rule>(params, window, first, counts.short_runs);
  sync_warp();
  for (int i = kWarpSize - counts.long_runs; i < kWarpSize; ++i)
    update_long_run<Rule>(params, window, window.heads[i]);
}

}  // namespace ws::tbe
