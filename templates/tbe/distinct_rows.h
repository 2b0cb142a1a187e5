// Numbers the runs of the grouped uses, which gives sparse gradients their indices and their places.
//
// It is a prefix sum in two launches: each block totals its share of the uses, and then adds the earlier
// blocks' totals to its own sums. The host needs only `ends`, in one copy.
#pragma once

#include "primitives/block.h"
#include "tbe/gradient.h"

namespace ws::tbe {

constexpr int kMostNumberingBlocks = 4 * kThreads;  // each reads the totals of the earlier ones

// Some rows, and their elements.
struct Tally {
  int64_t rows, elements;

  WS_DEVICE Tally operator+(Tally other) const { return {rows + other.rows, elements + other.elements}; }
};

struct DistinctParams {
  Grouped grouped;
  uint32_t per_block;
  Tally* totals;
  int64_t *row_ids, *places, *ends;

  WS_DEVICE Tally tally_at(uint32_t place) const {
    const uint32_t key = grouped.use_at(place).key;
    if (key == grouped.no_key || key == grouped.use_at(place - 1).key) return {};
    return {1, grouped.tables[grouped.table_of(key)].dim};
  }
};

static WS_KERNEL(kThreads) total_runs(DistinctParams params) {
  const auto block = static_cast<uint32_t>(block_index());
  for (int table = thread_index(); block == 0 && table < params.grouped.table_count; table += kThreads)
    params.ends[table] = 0;
  Tally total{};
  for (uint32_t i = thread_index(); i < params.per_block; i += kThreads)
    total = total + params.tally_at(block * params.per_block + i);
  total = block_sum(total);
  if (thread_index() == 0) params.totals[block] = total;
}

static WS_KERNEL(kThreads) number_runs(DistinctParams params) {
  const Grouped& grouped = params.grouped;
  const auto block = static_cast<uint32_t>(block_index());
  Tally earlier{};
  for (uint32_t i = thread_index(); i < block; i += kThreads) earlier = earlier + params.totals[i];
  earlier = block_sum(earlier);
  for (uint32_t i = thread_index(); i < params.per_block; i += kThreads) {
    const uint32_t place = block * params.per_block + i, key = grouped.use_at(place).key;
    const Tally own = params.tally_at(place);
    const Scan<Tally> scan = block_scan(own);
    const Tally before = earlier + scan.before;
    earlier = earlier + scan.total;
    if (place < grouped.count) params.places[place] = before.elements;
    if (key == grouped.no_key) continue;
    const int index = grouped.table_of(key);
    const Table& table = grouped.tables[index];
    if (own.rows) params.row_ids[before.rows] = key - table.first_key;
    if (!has_row(table, grouped.use_at(place + 1).key - table.first_key))
      params.ends[index] = before.rows + own.rows;
  }
}

template <class Call>
void distinct_rows(const Call& call, Launcher& launcher, Arena& arena) {
  const int64_t count = max<int64_t>(call.grouping.use_count, 1);
  const int64_t per_block = ceil_div(count, kMostNumberingBlocks * kThreads) * kThreads,
                blocks = ceil_div(count, per_block);
  const DistinctParams params{grouped_of(call),
                              static_cast<uint32_t>(per_block),
                              arena.take<Tally>(blocks),
                              call.row_ids,
                              call.places,
                              call.ends};
  launcher.launch<total_runs>({blocks, kThreads}, params);
  launcher.launch<number_runs>({blocks, kThreads}, params);
}

}  // namespace ws::tbe
