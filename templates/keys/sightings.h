// How often keys without a row have been seen. A set keeps the eight that it has seen last.
#pragma once

#include "keys/index.h"
#include "primitives/atomics.h"

namespace ws::keys {

// An entry has the time above 24 bits of the key's hash, and those above the count. So the latest is the
// largest.
class Sightings {
 public:
  WS_DEVICE Sightings(const Map& map, const MappedTable& table, int64_t key)
      : set_(map.sightings + (table.first_set + place_among(hash_of(key), table.sets)) * kSetWays),
        print_(static_cast<uint32_t>(hash_of(key)) & ~kCountBits) {}

  WS_DEVICE uint32_t count() const {
    uint32_t count = 0;
    for (int way = 0; way < kSetWays; ++way)
      count = is_own(set_[way]) ? max(count, static_cast<uint32_t>(set_[way]) & kCountBits) : count;
    return count;
  }

  WS_DEVICE void forget() const {
    for (int way = 0; way < kSetWays; ++way) {
      if (is_own(load_racy(set_ + way))) store_racy(set_ + way, uint64_t{0});
    }
  }

  // Each way keeps the largest that reaches it, and passes the other on. That leaves the same entries in the
  // same ways, in whatever order threads come.
  WS_DEVICE void note(uint32_t count, int64_t tick) const {
    uint64_t entry = static_cast<uint64_t>(tick / kTicksAtOnce & INT32_MAX) << 32 | print_ | count;
    for (int way = 0; way < kSetWays && entry; ++way) entry = min(entry, atomic_max(set_ + way, entry));
  }

 private:
  static constexpr uint32_t kCountBits = 0xFF, kTicksAtOnce = 16;

  WS_DEVICE bool is_own(uint64_t entry) const {
    return (static_cast<uint32_t>(entry) & ~kCountBits) == print_;
  }

  uint64_t* set_;
  uint32_t print_;
};

}  // namespace ws::keys
