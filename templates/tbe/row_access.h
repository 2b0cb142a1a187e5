// Reads or writes some rows of one table where they are now: in the cache if they are there, else at home. No
// row enters or leaves the cache. A warp takes a row.
#pragma once

#include "primitives/warp.h"
#include "tbe/stores.h"

namespace ws::tbe {

constexpr int kRowsPerBlock = kThreads / kWarpSize;

template <class T>
struct Access {
  Stores<T> stores;
  Directory directory;
  const Table* table;
  const int64_t* ids;
  int64_t count;
  Alarm alarm;

  WS_DEVICE static int64_t own() { return block_index() * kRowsPerBlock + warp_index(); }

  WS_DEVICE bool is_good(int64_t id) const {
    if (!has_row(*table, id) && lane_index() == 0) alarm.count(1);
    return has_row(*table, id);
  }
};

template <class T, class Call>
Access<T> access_of(const Call& call) {
  return {stores_of<T>(call), directory_of(call), call.tables.by_table + call.table,
          call.ids,           call.count,         {call.bad.total, call.bad.flag}};
}

template <class T>
WS_KERNEL(kThreads) read_rows_kernel(Access<const T> access, T* values) {
  const int64_t i = access.own(), dim = access.table->dim;
  if (i >= access.count) return;
  const auto row = static_cast<uint32_t>(access.ids[i]);
  const T* const from =
      access.is_good(access.ids[i])
          ? access.stores.row_at(*access.table, row, access.directory.find(*access.table, row))
          : nullptr;
  for (int column = lane_index(); column < dim; column += kWarpSize)
    values[i * dim + column] = from ? from[column] : T{};
}

template <class T>
struct Overwrite {
  const int64_t* sources;
  const T* values;
  uint32_t* marks;
  States states;
  int cleared_states;
  float* cleared_row_states;  // or null
};

template <class T>
WS_KERNEL(kThreads) write_rows_kernel(Access<T> access, Overwrite<T> with) {
  const Table& table = *access.table;
  const int64_t i = access.own();
  if (i >= access.count || !access.is_good(access.ids[i])) return;
  if (i + 1 < access.count && access.ids[i + 1] == access.ids[i]) return;
  const auto row = static_cast<uint32_t>(access.ids[i]);
  const int slot = access.directory.find(table, row);
  T* const to = access.stores.row_at(table, row, slot);
  const RowStates states =
      with.states.beside(to, access.stores, slot >= 0, table.location != Location::device);
  for (int column = lane_index(); column < table.dim; column += kWarpSize) {
    to[column] = with.values[with.sources[i] * table.dim + column];
    for (int s = 0; s < with.cleared_states; ++s) states.first[s * states.stride + column] = 0;
  }
  if (lane_index() != 0) return;
  if (slot >= 0) with.marks[slot] |= Mark::kDirty;
  if (with.cleared_row_states) with.cleared_row_states[table.first_key + row] = 0;
}

template <class T>
WS_KERNEL(kThreads) move_states_kernel(Access<T> access, States all, int count, float* values, uint32_t* marks,
                        bool writes) {
  const Table& table = *access.table;
  const int64_t i = access.own();
  if (i >= access.count || !access.is_good(access.ids[i])) return;
  const auto row = static_cast<uint32_t>(access.ids[i]);
  const int slot = access.directory.find(table, row);
  const RowStates states = all.beside(access.stores.row_at(table, row, slot), access.stores, slot >= 0,
                                      table.location != Location::device);
  for (int s = 0; s < count; ++s) {
    float *const held = states.first + s * states.stride, *const given =
                                                              values + (s * access.count + i) * table.dim;
    for (int column = lane_index(); column < table.dim; column += kWarpSize)
      (writes ? held : given)[column] = (writes ? given : held)[column];
  }
  if (writes && slot >= 0 && lane_index() == 0) marks[slot] |= Mark::kDirty;
}

template <class Call>
void move_states(const Call& call, Launcher& launcher) {
  using T = typename Call::dtype;
  launcher.launch<move_states_kernel<T>>(
      {ceil_div(call.count, kRowsPerBlock), kThreads}, access_of<T>(call), states_of(call), call.states,
      call.values, reinterpret_cast<uint32_t*>(call.cache_index.marks), call.writes != 0);
}

template <class Call>
void read_rows(const Call& call, Launcher& launcher) {
  using T = typename Call::dtype;
  launcher.launch<read_rows_kernel<T>>({ceil_div(call.count, kRowsPerBlock), kThreads},
                                       access_of<const T>(call), call.values);
}

template <class Call>
void write_rows(const Call& call, Launcher& launcher) {
  using T = typename Call::dtype;
  const Overwrite<T> with{call.sources,
                          call.values,
                          reinterpret_cast<uint32_t*>(call.cache_index.marks),
                          states_of(call),
                          call.clears_state ? static_cast<int>(call.states) : 0,
                          call.clears_state && call.stateful_rows ? call.state.row_states : nullptr};
  launcher.launch<write_rows_kernel<T>>({ceil_div(call.count, kRowsPerBlock), kThreads}, access_of<T>(call),
                                        with);
}

}  // namespace ws::tbe
