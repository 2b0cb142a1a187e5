// The state of the one block that is running. _runtime/kernel.py lets one launch in at a time.
#pragma once

#include <stdarg.h>

#include "simulator/fiber.h"

namespace ws::simulator {

constexpr int kMaxThreads = 1024;

enum class Stop { none, warp_exchange, warp_barrier, block_barrier, exit };

struct Thread {
  Fiber fiber;
  int index;
  Stop stop;
  Site site;
  uint32_t offered;  // to a warp exchange
};

struct Warp {
  uint32_t values[kWarpSize];  // of its last exchange
  uint64_t ballot;
  uint64_t synchronised_at;
  uint64_t exchanges;
};

struct Block {
  Grid grid;
  int64_t index;
  Thread threads[kMaxThreads];
  Warp warps[kMaxThreads / kWarpSize];
  Thread* running;
  uint64_t clock;  // ticks at every barrier
  uint64_t synchronised_at;
  char error[400];
};

inline Block block;

// Records the launch's first error. A thread that calls this never runs again.
WS_UNWATCHED __attribute__((format(printf, 1, 2))) inline void fail(const char* format, ...) {
  if (!block.error[0]) {
    const long long index = block.index;
    const int used = block.running
                         ? snprintf(block.error, 64, "block %lld, thread %d: ", index, block.running->index)
                         : snprintf(block.error, 64, "block %lld: ", index);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(block.error + used, sizeof(block.error) - used, format, arguments);
    va_end(arguments);
  }
  if (block.running) block.running->fiber.suspend();
}

WS_UNWATCHED inline void stop_at(Stop stop, Site site) {
  block.running->stop = stop;
  block.running->site = site;
  block.running->fiber.suspend();
}

}  // namespace ws::simulator
