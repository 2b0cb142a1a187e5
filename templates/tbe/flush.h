// Writes the dirty rows back, and empties the cache.
#pragma once

#include "tbe/transfer.h"

namespace ws::tbe {

WS_KERNEL(kThreads) flush_kernel(Cache cache) { cache.clean(true); }

template <class Call>
void flush(const Call& call, Launcher& launcher) {
  launcher.launch<flush_kernel>(
      {min(ceil_div(call.slot_count, kThreads), 2 * launcher.multiprocessors()), kThreads}, cache_of(call));
}

}  // namespace ws::tbe
