// Which row leaves the cache. No result depends on that, so threads may race for slots.
#pragma once

#include "shared/tbe.h"
#include "tbe/stores.h"

namespace ws::tbe {

struct Replacement {
  uint32_t* marks;
  uint32_t tick;
  CachePolicy policy;
  bool ahead;  // a prefetch: it is no use of a row, and spares those of the batch before, which is still
               // training

  // Keeps a slot for this batch. Says whether that is a hit: once for each row, and not if a prefetch missed
  // it.
  WS_DEVICE bool touch(int slot) const {
    const Mark old{load_racy(marks + slot)};
    if (old.age(tick) == 0) return false;
    const Mark fresh = Mark::of(tick, old.uses() + !ahead, old.dirty());
    return atomic_replace(marks + slot, old.bits, fresh.bits) && !ahead && old.uses() > 0;
  }

  // The highest goes first, and 0 stays. Under lfu, a row that was used n times lasts n times as long.
  WS_DEVICE float expendability(Mark mark) const {
    if (mark.bits == 0) return INFINITY;
    const float age = mark.age(tick) > ahead ? static_cast<float>(mark.age(tick)) : 0;
    return policy == CachePolicy::lru ? age : quick_divide(age, static_cast<float>(max(mark.uses(), 1u)));
  }

  // Takes a slot of this set, and leaves its former mark in `old`. Returns -1 if the batch needs them all.
  WS_DEVICE int claim(uint32_t first_slot, Mark& old) const {
    static_assert(kWays <= 32, "`lost` has a bit for each way");
    for (uint32_t lost = 0;;) {
      const auto set = load_racy(reinterpret_cast<const Packed<Mark, kWays>*>(marks + first_slot));
      int best = -1;
      float highest = 0;
      WS_UNROLL
      for (int way = 0; way < kWays; ++way) {
        const float rank = lost >> way & 1 ? 0 : expendability(set[way]);
        if (rank > highest) highest = rank, best = way, old = set[way];
      }
      if (best < 0) return -1;
      if (atomic_replace(marks + first_slot + best, old.bits, Mark::of(tick, !ahead, false).bits)) {
        return static_cast<int>(first_slot) + best;
      }
      lost |= 1u << best;
    }
  }
};

}  // namespace ws::tbe
