// A model of cp.async. A copy poisons its target at once, and lands only when its thread waits for it. So a
// missing wait shows as a wrong result, and a missing barrier as a race.
#pragma once

namespace ws::simulator {

// One with no bytes ends a committed group.
struct AsyncCopy {
  void* to;
  size_t bytes;
  uint8_t data[16];
};

struct AsyncCopies {
  uint64_t of_block;  // what an earlier block left behind never lands
  AsyncCopy* items;
  int count;
};

WS_UNWATCHED inline AsyncCopies& own_copies() {
  static AsyncCopies copies[kMaxThreads];
  AsyncCopies& own = copies[block.running->index];
  if (own.of_block != block.serial) own.of_block = block.serial, own.count = 0;
  return own;
}

WS_UNWATCHED inline AsyncCopy& add_copy() {
  AsyncCopies& own = own_copies();
  own.items = static_cast<AsyncCopy*>(realloc(own.items, ++own.count * sizeof(AsyncCopy)));
  return own.items[own.count - 1] = {};
}

}  // namespace ws::simulator

// The last `zeros` bytes are not read.
WS_REPORTS_ACCESS inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                                      size_t zeros = 0, ws::Site site = {}) {
  using namespace ws::simulator;
  const auto target = reinterpret_cast<uintptr_t>(to), source = reinterpret_cast<uintptr_t>(from);
  if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes || (target | source) % bytes ||
      !shared_memory.near(target)) {
    fail("the asynchronous copy at %s:%d must bring 4, 8 or 16 aligned bytes into shared memory", site.file,
         site.line);
  }
#ifdef WS_SANITIZE
  if (zeros < bytes) check_access(from, bytes - zeros, Access::read, WS_CALLER);
  check_access(to, bytes, Access::write, WS_CALLER);
#endif
  AsyncCopy& copy = add_copy();
  copy.to = to, copy.bytes = bytes;
  memcpy(copy.data, from, bytes - zeros);
  memset(to, kPoison, bytes);
}

inline void __pipeline_commit() { ws::simulator::add_copy(); }

WS_REPORTS_ACCESS inline void __pipeline_wait_prior(size_t pending) {
  using namespace ws::simulator;
  AsyncCopies& own = own_copies();
  size_t groups = 0;
  for (int i = 0; i < own.count; ++i) groups += !own.items[i].bytes;
  int landed = 0;
  for (; groups > pending; groups -= !own.items[landed++].bytes) {
    const AsyncCopy& copy = own.items[landed];
    if (!copy.bytes) continue;
#ifdef WS_SANITIZE
    check_access(copy.to, copy.bytes, Access::write, WS_CALLER);
#endif
    memcpy(copy.to, copy.data, copy.bytes);
  }
  if (landed) memmove(own.items, own.items + landed, (own.count -= landed) * sizeof(AsyncCopy));
}
