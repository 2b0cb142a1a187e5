// The forward pass of tables that train (pooling.h). A lane keeps four 16-byte loads in flight and reads the
// next indices meanwhile; the bounds check and the cache lookup only select an address, so the loop has no
// branch (rows.h).
#pragma once

#include "tbe/pooling.h"

namespace ws::tbe {

template <class Call>
void forward(const Call& call, Launcher& launcher, Arena& arena) {
  using T = typename Call::dtype;
  if (!call.slot_count != !call.hit_rate || (call.N > 0 && !call.slot_count != !call.slots)) {
    return launcher.refuse("a cache, slots and hit_rate go together");
  }
  const Rows<T, typename Call::index_dtype, Call::whole_lines> rows{
      stores_of<const T>(call), call.batch.indices, call.batch.per_sample_weights, call.slots};
  pool(call, launcher, arena, rows, call.hit_rate, call.cache_hit_rate);
}

}  // namespace ws::tbe
