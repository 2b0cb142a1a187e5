// From a batch's indices to rows, for all of a module's tables in one launch. A thread takes a position.
#pragma once

#include "keys/index.h"
#include "tbe/batch.h"

namespace ws::keys {

constexpr int kThreads = 256;

struct Indices {
  tbe::Bags bags;
  const void* data;
  bool are_wide, allow_holes;

  template <class Call>
  static Indices of(const Call& call, bool allow_holes = false) {
    return {tbe::bags_of(call, 0), call.batch.indices, sizeof(*call.batch.indices) == 8, allow_holes};
  }

  WS_DEVICE int64_t at(uint32_t position) const {
    return are_wide ? static_cast<const int64_t*>(data)[position]
                    : static_cast<const int32_t*>(data)[position];
  }

  // Or -1, if no bag holds the position. `nearby` is the feature that was found last, which saves a search.
  WS_DEVICE int feature_of(uint32_t position, tbe::Bags::Range& nearby) const {
    if (!nearby.holds(position)) {
      const auto all = bags.all_features();
      if (!all.holds(position)) return -1;
      nearby = bags.positions_of(bags.feature_with(position, all).low);
    }
    return static_cast<int>(nearby.low);
  }

  WS_DEVICE int feature_of(uint32_t position) const {
    tbe::Bags::Range none{};
    return feature_of(position, none);
  }

  WS_DEVICE int64_t row_of(const Map& map, const MappedTable& table, int64_t index) const {
    if (table.ids == Ids::keys) return Search(map, table, index).find();
    if (index == kNoRow) return allow_holes ? kNoRow : kBadMinusOne;
    if (table.ids == Ids::rows) return index;
    return index >= 0 && index < table.rows ? map.remappings[table.first_row + index] : kRefused;
  }
};

WS_KERNEL(kThreads) find_rows(Map map, Indices indices, int64_t* found) {
  const int64_t position = block_index() * kThreads + thread_index();
  if (position >= indices.bags.positions) return;
  const int64_t index = indices.at(static_cast<uint32_t>(position));
  const int feature = indices.feature_of(static_cast<uint32_t>(position));
  found[position] =
      feature < 0 ? kNoRow : indices.row_of(map, map.tables[map.table_of_feature[feature]], index);
}

template <class Call>
void find(const Call& call, Launcher& launcher) {
  launcher.launch<find_rows>({ceil_div(call.N, kThreads), kThreads}, Map::of(call),
                             Indices::of(call, call.allows_holes), call.found);
}

WS_KERNEL(kThreads) change_index(Map map, int64_t which, const int64_t* rows, int64_t count, bool enters) {
  const MappedTable& table = map.tables[which];
  const int64_t own = block_index() * kThreads + thread_index();
  if (own >= count) return;
  const int64_t row = rows ? rows[own] : own;
  if (row < 0 || row >= table.rows || !map.uses[table.first_row + row]) return;
  Search search(map, table, map.keys[table.first_row + row]);
  enters ? search.enter(static_cast<uint32_t>(row)) : search.take_out(static_cast<uint32_t>(row));
}

template <class Call>
void index_rows(const Call& call, Launcher& launcher) {
  const int64_t count = call.of_all_rows ? call.key_map.most_rows : call.count;
  launcher.launch<change_index>({ceil_div(count, kThreads), kThreads}, Map::of(call), call.table,
                                call.of_all_rows ? nullptr : call.rows, count, call.enters != 0);
}

}  // namespace ws::keys
