// The state of the one block that is running. _core/runtime/simulated.py lets one launch in at a time.
// The blocks of a Hopper cluster run together, as one Block with all their threads.
#pragma once

#include <stdarg.h>

#include "simulator/fiber.h"

// The linker's names for the two ends of this library.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];

namespace ws::simulator {

constexpr int kMaxThreads = 1024, kMaxCluster = 4;
constexpr uint8_t kPoison = 0xFF;

enum class Stop { none, warp_exchange, warp_barrier, block_barrier, polling, exit };

// The lanes that meet at an exchange or a warp barrier.
struct Party {
  // The ws:: primitives need the whole warp at one site. CUDA's take those in a mask that have not exited.
  enum Kind { whole_warp, masked, converged } kind;
  uint64_t lanes;
};

struct Thread {
  Fiber fiber;
  int index;  // through all of the block's dimensions
  Stop stop;
  Site site;
  Party party;       // afterwards, the lanes that came
  uint32_t offered;  // to a warp exchange
  const uint32_t* polled;
  uint32_t stale;  // the value there that keeps it waiting
};

// For each warp, the time before which its accesses have been handed over through mbarriers.
struct WarpClocks {
  uint32_t of[kMaxThreads / kWarpSize];
};

struct Warp {
  uint32_t values[kWarpSize];  // of each lane's last exchange
  uint64_t votes;              // the lanes whose value is not zero
  uint32_t synchronised_at, exchanged_at;
  uint64_t exchanges;
  WarpClocks acquired;
};

// Null, but for a kernel of Hopper's.
struct AsynchronousUnits {
  void (*reset)();
  bool (*complete_one)();  // false if nothing is in flight
};

struct Block {
  Dims dims;
  int64_t index;    // through all of the grid's dimensions
  uint64_t serial;  // counts the blocks of all launches
  int thread_count;
  int cluster = 1;
  AsynchronousUnits units;
  Thread threads[kMaxThreads];
  Warp warps[kMaxThreads / kWarpSize];
  Thread* running;
  uint32_t clock;  // starts with each launch, and ticks at every barrier, exchange and fence
  uint32_t started_at, synchronised_at;
  WarpClocks released;  // by each warp's last atomic that releases
  int spins;
  char error[480];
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

inline jmp_buf abandoned;  // primitives/library.h sets it for each call

// As fail(), but a host function ends too.
template <class... Arguments>
[[noreturn]] WS_UNWATCHED void abandon(const char* format, Arguments... arguments) {
  if (block.running) fail(format, arguments...);
  snprintf(block.error, sizeof(block.error), format, arguments...);
  _longjmp(abandoned, 1);
}

// Where a call returns to, as an offset into this library. In a message, Python turns @0x… into a source
// line.
#define WS_CALLER \
  static_cast<uint32_t>(static_cast<const char*>(__builtin_return_address(0)) - __ehdr_start - 1)

#ifdef WS_SANITIZE
WS_UNWATCHED inline void end_turn();
#else
inline void end_turn() {}
#endif

WS_UNWATCHED inline void stop_at(Stop stop, Site site, Party party = {Party::whole_warp, ~uint64_t{0}}) {
  end_turn();
  block.running->stop = stop;
  block.running->site = site;
  block.running->party = party;
  block.running->fiber.suspend();
}

// Lets the other warps run, and goes on once the word has another value.
WS_UNWATCHED inline void poll(const uint32_t& word, uint32_t stale, Site site) {
  block.running->polled = &word;
  block.running->stale = stale;
  stop_at(Stop::polling, site);
}

// For a thread that may be waiting in a loop.
WS_UNWATCHED inline void let_others_run(Site site) {
  static const uint32_t kChanged = 1;
  if (++block.spins == 1 << 23)
    fail("deadlock: it still waits at %s:%d. Blocks run one after another here", site.file, site.line);
  poll(kChanged, 0, site);
}

// Within a block, an atomic that acquires comes after all that have released, whatever their addresses.
WS_UNWATCHED inline void release_to_block() {
  end_turn();
  block.released.of[block.running->index / kWarpSize] = ++block.clock;
}

WS_UNWATCHED inline void acquire_from_block() {
  uint32_t* known = block.warps[block.running->index / kWarpSize].acquired.of;
  for (const uint32_t time : block.released.of) *known = *known < time ? time : *known, ++known;
}

WS_UNWATCHED inline int rank_in_cluster() {
  return block.cluster == 1 ? 0 : block.running->index / (block.thread_count / block.cluster);
}

// _core/jit/dialect.py makes this the first statement of every kernel that has launch bounds.
WS_UNWATCHED inline void check_launch_bounds(Site site, int64_t threads, int = 0, int = 0) {
  if (block.thread_count > threads * block.cluster) {
    fail("the kernel at %s:%d allows %lld threads in a block, and is launched with %d", site.file, site.line,
         static_cast<long long>(threads), block.thread_count / block.cluster);
  }
}

}  // namespace ws::simulator
