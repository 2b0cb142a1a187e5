// Runs a grid one block at a time, and each warp as far as it can go before the next one starts.
// That is the schedule least kind to a missing barrier, in one direction; reversing it covers the other.
#pragma once

#include "simulator/global_memory.h"
#include "simulator/shared_memory.h"

namespace ws::simulator {

struct Kernel {
  void (*run)(const void* arguments);
  const void* arguments;
  size_t argument_bytes;
  Site launched_at;
};

inline Kernel kernel;

WS_UNWATCHED inline int64_t in_order(int64_t i, int64_t count) { return options.reverse ? count - 1 - i : i; }

WS_UNWATCHED inline void thread_body() {
  kernel.run(kernel.arguments);
  stop_at(Stop::exit, {"the end of the kernel", 0});
}

WS_UNWATCHED inline bool is_gone(int index) {
  return index >= block.thread_count || block.threads[index].stop == Stop::exit;
}

WS_UNWATCHED inline bool waits_with(const Thread& leader, int index) {
  const Thread& other = block.threads[index];
  if (is_gone(index) || other.stop != leader.stop || other.party.kind != leader.party.kind) return false;
  if (leader.party.kind == Party::masked) return other.party.lanes == leader.party.lanes;
  return other.site.line == leader.site.line &&
         (other.site.file == leader.site.file || strcmp(other.site.file, leader.site.file) == 0);
}

WS_UNWATCHED inline void report_straggler(const char* problem, const Thread& leader, int index) {
  const Thread& other = block.threads[index];
  if (is_gone(index)) {
    fail("%s: thread %d waits at %s:%d, and thread %d %s", problem, leader.index, leader.site.file,
         leader.site.line, index, index >= block.thread_count ? "does not exist" : "has exited");
  } else {
    fail("%s: thread %d waits at %s:%d, and thread %d at %s:%d", problem, leader.index, leader.site.file,
         leader.site.line, index, other.site.file, other.site.line);
  }
}

// Lets the leader's party go on if all of it has come. Returns a thread that it still waits for, or -1.
WS_UNWATCHED inline int release_party(const Thread& leader, int first) {
  const Party party = leader.party;
  uint64_t present = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (!(party.lanes >> lane & 1)) continue;
    if (waits_with(leader, first + lane)) {
      present |= uint64_t{1} << lane;
    } else if (party.kind == Party::whole_warp || (party.kind == Party::masked && !is_gone(first + lane))) {
      return first + lane;
    }
  }
  Warp& warp = block.warps[first / kWarpSize];
  warp.exchanged_at = ++block.clock;
  if (leader.stop == Stop::warp_barrier) warp.synchronised_at = block.clock;
  ++warp.exchanges;
  warp.votes &= ~present;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (!(present >> lane & 1)) continue;
    Thread& thread = block.threads[first + lane];
    warp.values[lane] = thread.offered;
    warp.votes |= uint64_t{thread.offered != 0} << lane;
    thread.party.lanes = present;
    thread.stop = Stop::none;
  }
  return -1;
}

// Until each lane has exited, reached a block barrier, or waits for another warp.
WS_UNWATCHED inline void run_warp(int first) {
  const int end = first + kWarpSize < block.thread_count ? first + kWarpSize : block.thread_count;
  for (bool released = true; released;) {
    for (int i = 0; i < end - first; ++i) {
      Thread& thread = block.threads[first + in_order(i, end - first)];
      if (thread.stop != Stop::none) continue;
      block.running = &thread;
      thread.fiber.resume();
      block.running = nullptr;
      if (block.error[0]) return;
    }
    released = false;
    const Thread* stuck = nullptr;
    int straggler = -1;
    for (Thread* thread = block.threads + first; thread < block.threads + end; ++thread) {
      if (thread->stop != Stop::warp_exchange && thread->stop != Stop::warp_barrier) continue;
      const int missing = release_party(*thread, first);
      released |= missing < 0;
      if (missing >= 0) stuck = thread, straggler = missing;
    }
    if (stuck && !released && block.threads[straggler].stop != Stop::polling)
      return report_straggler("inactive lane in a shuffle, ballot or warp barrier", *stuck, straggler);
  }
}

// Wakes the threads whose word has changed. Only if there is none does an asynchronous operation complete,
// which is as late as it can. False once no thread polls.
WS_UNWATCHED inline bool wake_pollers() {
  while (true) {
    const Thread* waiting = nullptr;
    bool woken = false;
    for (Thread* thread = block.threads; thread < block.threads + block.thread_count; ++thread) {
      if (thread->stop != Stop::polling) continue;
      waiting = thread;
      if (*thread->polled != thread->stale) thread->stop = Stop::none, woken = true;
    }
    if (woken || !waiting) return woken;
    if (block.units.complete_one && block.units.complete_one()) continue;
    fail("deadlock: thread %d waits at %s:%d, and nothing is left to release it", waiting->index,
         waiting->site.file, waiting->site.line);
    return false;
  }
}

WS_UNWATCHED inline void run_block() {
  const int threads = block.thread_count, warps = (threads + kWarpSize - 1) / kWarpSize;
  block.started_at = ++block.clock;
  ++block.serial, block.released = {}, block.spins = 0;
  shared_memory.start_block(kernel.launched_at);
  if (block.units.reset) block.units.reset();
  for (int i = 0; i < warps; ++i) block.warps[i] = {};
  for (int i = 0; i < threads; ++i) {
    block.threads[i].index = i;
    if (!block.threads[i].fiber.restart((*options.stacks)[i], thread_body))
      return fail("no memory for a thread's stack");
  }
  while (true) {
    block.synchronised_at = ++block.clock;
    for (int i = 0; i < threads; ++i) block.threads[i].stop = Stop::none;
    do {
      for (int i = 0; i < warps && !block.error[0]; ++i)
        run_warp(static_cast<int>(in_order(i, warps)) * kWarpSize);
    } while (!block.error[0] && wake_pollers());
    if (block.error[0]) return;
    int waiting = 0;
    while (waiting < threads && is_gone(waiting)) ++waiting;
    if (waiting == threads) return shared_memory.check_guards();
    for (int i = 0; i < threads; ++i) {
      if (!waits_with(block.threads[waiting], i))
        return report_straggler("divergent barrier", block.threads[waiting], i);
    }
  }
}

WS_UNWATCHED inline const char* run_grid(const Dims& dims, Kernel launched) {
  if (!*options.stacks) *options.stacks = new Stack[kMaxThreads]();
  kernel = launched;
  block.dims = dims;
  block.thread_count = static_cast<int>(dims.threads.count()) * block.cluster;
  block.clock = block.error[0] = 0;
  shared_memory.start_launch({options.smem_per_block, options.static_smem, options.smem_tier});
  for (int64_t i = 0, blocks = dims.blocks.count() / block.cluster; i < blocks && !block.error[0]; ++i) {
    block.index = in_order(i, blocks) * block.cluster;
    run_block();
  }
  fflush(stdout);  // a kernel's printf must not wait for the process to end
  return block.error[0] ? block.error : nullptr;
}

}  // namespace ws::simulator
