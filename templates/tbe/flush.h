// Writes the dirty rows back and empties the cache. Each lane inspects a slot, and its warp moves the dirty
// ones.
#pragma once

#include "tbe/transfer.h"

namespace ws::tbe {

WS_KERNEL(kTransferThreads) flush_kernel(Cache cache) { cache.clean(true); }

template <class Call>
void flush(const Call& call, Launcher& launcher) {
  static_assert(kIsWeight<typename Call::dtype>, "tables take a dtype of float32, float16 or bfloat16");
  launcher.launch<flush_kernel>(
      {min(ceil_div(call.slot_count, kTransferThreads), 2 * launcher.multiprocessors()), kTransferThreads},
      cache_of(call));
}

}  // namespace ws::tbe
