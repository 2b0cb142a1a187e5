// Runs a grid one block at a time, and each warp as far as it can go before the next one starts.
// That is the schedule least kind to a missing barrier, in one direction; reversing it covers the other.
#pragma once

#include <stdlib.h>

#include "simulator/shared_memory.h"

namespace ws::simulator {

struct Span {
  uintptr_t begin;
  size_t size;
};

// Mirrored by _runtime/kernel.py.
struct Options {
  int64_t reverse;
  int64_t smem_per_block;
  int64_t tensor_count;
  const Span* tensors;
  Stack** stacks;  // one pointer for the whole process, which the first launch sets
};

inline Options options;

// The pieces that this call has taken from its Arena.
inline Span* scratch;
inline int scratch_count;

WS_UNWATCHED inline void add_scratch(Span piece) {
  memset(reinterpret_cast<void*>(piece.begin), SharedMemory::kPoison, piece.size);
  scratch = static_cast<Span*>(realloc(scratch, (scratch_count + 1) * sizeof(Span)));
  scratch[scratch_count++] = piece;
}

struct Kernel {
  void (*run)(const void* params);
  Span params;
};

inline Kernel kernel;

WS_UNWATCHED inline int64_t in_order(int64_t i, int64_t count) { return options.reverse ? count - 1 - i : i; }

WS_UNWATCHED inline void thread_body() {
  kernel.run(reinterpret_cast<const void*>(kernel.params.begin));
  stop_at(Stop::exit, {"the end of the kernel", 0});
}

// The first of `count` threads that stopped elsewhere than `leader`, or -1.
WS_UNWATCHED inline int find_straggler(const Thread& leader, int first, int count) {
  for (int i = first; i < first + count; ++i) {
    const Thread& other = block.threads[i];
    if (i >= block.grid.threads || other.stop != leader.stop || other.site.line != leader.site.line) return i;
    if (other.site.file != leader.site.file && strcmp(other.site.file, leader.site.file) != 0) return i;
  }
  return -1;
}

WS_UNWATCHED inline bool all_meet(const Thread& leader, int first, int count, const char* problem) {
  const int index = find_straggler(leader, first, count);
  if (index < 0) return true;
  const Thread& other = block.threads[index];
  if (index >= block.grid.threads || other.stop == Stop::exit) {
    fail("%s: thread %d waits at %s:%d, and thread %d %s", problem, leader.index, leader.site.file,
         leader.site.line, index, index >= block.grid.threads ? "does not exist" : "has exited");
  } else {
    fail("%s: thread %d waits at %s:%d, and thread %d at %s:%d", problem, leader.index, leader.site.file,
         leader.site.line, index, other.site.file, other.site.line);
  }
  return false;
}

// Until each lane has exited or reached a block barrier.
WS_UNWATCHED inline void run_warp(int first) {
  Warp& warp = block.warps[first / kWarpSize];
  while (true) {
    const Thread* waiting = nullptr;
    for (int i = 0; i < kWarpSize; ++i) {
      const int64_t index = first + in_order(i, kWarpSize);
      if (index >= block.grid.threads) continue;
      Thread& thread = block.threads[index];
      block.running = &thread;
      thread.fiber.resume();
      block.running = nullptr;
      if (block.error[0]) return;
      if (thread.stop == Stop::warp_exchange || thread.stop == Stop::warp_barrier) waiting = &thread;
    }
    if (!waiting ||
        !all_meet(*waiting, first, kWarpSize, "inactive lane in a shuffle, ballot or warp barrier"))
      return;
    if (waiting->stop == Stop::warp_barrier) warp.synchronised_at = ++block.clock;
    ++warp.exchanges;
    warp.ballot = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      warp.values[lane] = block.threads[first + lane].offered;
      warp.ballot |= uint64_t{warp.values[lane] != 0} << lane;
    }
  }
}

WS_UNWATCHED inline void run_block() {
  const int threads = block.grid.threads, warps = (threads + kWarpSize - 1) / kWarpSize;
  shared_memory.start_block();
  for (int i = 0; i < threads; ++i) {
    block.threads[i].index = i;
    if (!block.threads[i].fiber.restart((*options.stacks)[i], thread_body))
      return fail("no memory for a thread's stack");
  }
  while (true) {
    block.synchronised_at = ++block.clock;
    for (int i = 0; i < warps && !block.error[0]; ++i)
      run_warp(static_cast<int>(in_order(i, warps)) * kWarpSize);
    if (block.error[0]) return;
    int waiting = 0;
    while (waiting < threads && block.threads[waiting].stop == Stop::exit) ++waiting;
    if (waiting == threads) return shared_memory.check_guards();
    if (!all_meet(block.threads[waiting], 0, threads, "divergent barrier")) return;
  }
}

WS_UNWATCHED inline const char* run_grid(Grid grid, Kernel launched) {
  if (!*options.stacks) *options.stacks = new Stack[kMaxThreads]();
  kernel = launched;
  block.grid = grid;
  block.error[0] = 0;
  shared_memory.start_launch(options.smem_per_block);
  for (int64_t i = 0; i < grid.blocks && !block.error[0]; ++i) {
    block.index = in_order(i, grid.blocks);
    run_block();
  }
  return block.error[0] ? block.error : nullptr;
}

}  // namespace ws::simulator

WS_EXPORT void ws_configure_simulator(const char* options) {
  memcpy(&ws::simulator::options, options, sizeof(ws::simulator::Options));
  ws::simulator::scratch_count = 0;
}
