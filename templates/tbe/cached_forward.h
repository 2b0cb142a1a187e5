// The forward pass of a module with a cache. The fill finds each position's slot and the batch's hit rate,
// which picks the lookup's code on the device.
#pragma once

#include "tbe/fill.h"
#include "tbe/forward.h"

namespace ws::tbe {

template <class Call>
void cached_forward(const Call& call, Launcher& launcher, Arena& arena) {
  const Filled filled{arena.take<int32_t>(call.N), arena.take<int32_t>(1)};
  fill_into(call, launcher, arena, filled, false);
  pool(call, launcher, arena, rows_of(call, filled.slots), filled.hit_rate, call.cache_hit_rate);
}

}  // namespace ws::tbe
