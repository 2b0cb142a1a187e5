// Where a row is: in device memory, in host memory, or in the cache, whose copy takes the place of the
// host's.
#pragma once

#include "tbe/tables.h"

namespace ws::tbe {

constexpr uint32_t kNoTag = ~0u;

// What the cache knows of a slot, in one word, so that one atomic can claim it. An empty slot's is 0.
struct Mark {
  static constexpr uint32_t kDirty = 1, kOccupied = 2, kMaxUses = 63, kTickMask = 0xFFFFFF;

  uint32_t bits;

  WS_DEVICE static Mark of(uint32_t tick, uint32_t uses, bool dirty) {
    return {tick << 8 | (uses < kMaxUses ? uses : kMaxUses) << 2 | kOccupied | dirty};
  }

  WS_DEVICE bool dirty() const { return bits & kDirty; }
  WS_DEVICE uint32_t uses() const { return bits >> 2 & kMaxUses; }  // by forward passes
  WS_DEVICE uint32_t age(uint32_t tick) const { return (tick - (bits >> 8)) & kTickMask; }
};

// Which row each slot holds. _families/tbe/cache_reference.py has a twin.
struct Directory {
  const uint32_t* tags;
  uint32_t sets;

  // Each stretch of `sets` tags is rotated by a hash. Strided ids spread out, and no set gets more than its
  // share.
  WS_DEVICE uint32_t first_slot_of(uint32_t tag) const {
    const uint32_t set = tag % sets + static_cast<uint32_t>(uint64_t{tag / sets * 0x9E3779B1u} * sets >> 32);
    return (set < sets ? set : set - sets) * kWays;
  }

  // The slot, or -1.
  WS_DEVICE int find(uint32_t tag) const {
    constexpr int kAtOnce = 8;
    const uint32_t first = first_slot_of(tag);
    int slot = -1;
    WS_UNROLL_BY(1)
    for (uint32_t next = first; slot < 0 && next < first + kWays; next += kAtOnce) {
      const auto some = *reinterpret_cast<const Packed<uint32_t, kAtOnce>*>(tags + next);
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i) slot = some[i] == tag ? static_cast<int>(next + i) : slot;
    }
    return slot;
  }

  WS_DEVICE int find(const Table& table, uint32_t row) const {
    return table.location == Location::cached ? find(static_cast<uint32_t>(table.first_tag) + row) : -1;
  }
};

template <class Call>
Directory directory_of(const Call& call) {
  return {reinterpret_cast<const uint32_t*>(call.cache_index.tags),
          static_cast<uint32_t>(call.slot_count / kWays)};
}

// The weights. T may be const.
template <class T>
struct Stores {
  T *device, *host, *cache;
  uint32_t slot_width;

  WS_DEVICE T* home_of(const Table& table) const {
    return (table.location == Location::device ? device : host) + table.stored_line * kPerLine<T>;
  }

  WS_DEVICE T* in_slot(int slot) const { return cache + uint64_t{slot_width} * static_cast<uint32_t>(slot); }

  WS_DEVICE T* row_at(const Table& table, uint32_t row, int slot) const {
    return slot >= 0 ? in_slot(slot) : home_of(table) + uint64_t{row} * static_cast<uint32_t>(table.dim);
  }
};

template <class T, class Call>
Stores<T> stores_of(const Call& call) {
  static_assert(kIsWeight<typename Call::dtype>, "tables take a dtype of float32, float16 or bfloat16");
  return {call.weights.on_device, call.weights.on_host, call.weights.in_cache,
          static_cast<uint32_t>(call.slot_width)};
}

// The per-element optimizer states of one row, each `stride` floats after the one before.
struct RowStates {
  float* first;
  int64_t stride;
};

// The per-element states. Each is laid out like the weights of its store.
struct States {
  RowStates device, host, cache;

  template <class T>
  WS_DEVICE RowStates beside(const T* row, const Stores<T>& stores, bool in_cache, bool on_host) const {
    const auto within = [&](const T* weights, RowStates all) {
      return RowStates{all.first + (row - weights), all.stride};
    };
    return in_cache  ? within(stores.cache, cache)
           : on_host ? within(stores.host, host)
                     : within(stores.device, device);
  }
};

template <class Call>
States states_of(const Call& call) {
  return {{call.state.device_states, call.elements},
          {call.state.host_states, call.host_elements},
          {call.state.cache_states, call.slot_count * call.slot_width}};
}

}  // namespace ws::tbe
