// The first weights of a key, which depend only on the module's seed, the table and the key. Eight lanes take
// a row, in the cache if it is there, so that a warp finds several rows with the same instructions.
#pragma once

#include "keys/index.h"
#include "primitives/philox.h"
#include "tbe/row_access.h"

namespace ws::keys {

constexpr int kColumnsAtOnce = 4, kRowLanes = 8, kRowsPerBlock = tbe::kThreads / kRowLanes;

// By Box and Muller, from 24 bits of each word. key_reference.py has a twin.
WS_DEVICE Array<float, kColumnsAtOnce> normals_of(Line bits) {
  Array<float, kColumnsAtOnce> values;
  WS_UNROLL
  for (int i = 0; i < kColumnsAtOnce; i += 2) {
    const float radius = sqrtf(-2 * logf(static_cast<float>((bits.words[i] >> 8) + 1) * 0x1p-24f));
    // The hardware's sine is exact to 2^-21 between -pi and pi.
    const float angle =
        static_cast<float>(static_cast<int32_t>(bits.words[i + 1]) >> 8) * (6.28318531f * 0x1p-24f);
    values[i] = radius * __cosf(angle), values[i + 1] = radius * __sinf(angle);
  }
  return values;
}

template <class T>
struct Start {
  tbe::Stores<T> stores;
  tbe::States states;
  tbe::Directory directory;
  uint32_t* marks;
  const tbe::Table* tables;
  const tbe::Progress* progress;
  float* row_states;  // or null
  int state_count;
};

template <class T>
WS_KERNEL(tbe::kThreads) start_granted(Start<T> start, const Grant* grants, const int32_t* count) {
  const int lane = thread_index() % kRowLanes;
  const uint64_t module_seed = start.progress->seed;
  for (int64_t i = block_index() * kRowsPerBlock + thread_index() / kRowLanes; i < *count;
       i += block_count() * kRowsPerBlock) {
    const Grant grant = grants[i];
    const tbe::Table& table = start.tables[grant.table];
    if (!tbe::has_row(table, grant.row)) continue;
    const auto row = static_cast<uint32_t>(grant.row);
    const int slot = start.directory.find(table, row), dim = static_cast<int>(table.dim);
    T* const to = start.stores.row_at(table, row, slot);
    const auto states =
        start.states.beside(to, start.stores, slot >= 0, table.location != tbe::Location::device);
    for (int left = lane * kColumnsAtOnce; left < dim; left += kRowLanes * kColumnsAtOnce) {
      const uint64_t seed = hash_of(module_seed ^ (grant.table * tbe::kWidestRow + left));
      const auto values = normals_of(philox_inline(seed, grant.key));
      Array<T, kColumnsAtOnce> weights;
      WS_UNROLL
      for (int j = 0; j < kColumnsAtOnce; ++j) weights[j] = narrow<T>(values[j]);
      const int valid = min(dim - left, kColumnsAtOnce);
      const auto part = bit_cast<tbe::Part<T, kColumnsAtOnce>>(weights);
      dim % kColumnsAtOnce ? tbe::store_part<false>(to + left, part, valid)
                           : tbe::store_part<true>(to + left, part, valid);
      for (int s = 0; s < start.state_count; ++s)
        tbe::store_part<false>(states.first + s * states.stride + left, Words<kColumnsAtOnce>{}, valid);
    }
    if (lane != 0) continue;
    if (slot >= 0) start.marks[slot] |= tbe::Mark::kDirty;
    if (start.row_states) start.row_states[table.first_key + row] = 0;
  }
}

template <class Call>
void start_rows(const Call& call, Launcher& launcher) {
  using T = typename Call::dtype;
  const Start<T> start{tbe::stores_of<T>(call),
                       tbe::states_of(call),
                       tbe::directory_of(call),
                       reinterpret_cast<uint32_t*>(call.cache_index.marks),
                       call.tables.by_table,
                       call.state.progress,
                       call.stateful_rows ? call.state.row_states : nullptr,
                       static_cast<int>(call.states)};
  const int64_t blocks = min(ceil_div(call.most_grants, kRowsPerBlock), 8 * launcher.multiprocessors());
  launcher.launch<start_granted<T>>({blocks, tbe::kThreads}, start, call.grants, call.grant_count);
}

}  // namespace ws::keys
