// The portability layer on a CPU, at either warp size.
#pragma once

#include <math.h>

#include "simulator/scheduler.h"
#ifdef WS_SANITIZE
#include "simulator/sanitizer.h"
#endif

#define WS_KERNEL(threads) void
#define WS_DEVICE inline
#define WS_DEVICE_OUTLINED
#define WS_DEVICE_CONSTANT const
#define WS_HOST_DEVICE inline
#define WS_UNROLL
#define WS_UNROLL_BY(count)

#include "primitives/minifloat.h"

namespace ws {

WS_UNWATCHED inline int thread_index() { return simulator::block.running->index; }
WS_UNWATCHED inline int64_t block_index() { return simulator::block.index; }
WS_UNWATCHED inline int64_t block_count() { return simulator::block.grid.blocks; }
inline void sync_block(Site site = {}) { simulator::stop_at(simulator::Stop::block_barrier, site); }
inline void sync_warp(Site site = {}) { simulator::stop_at(simulator::Stop::warp_barrier, site); }
inline void trap(Site site = {}) { simulator::fail("trap at %s:%d", site.file, site.line); }

template <class T>
T& static_shared() {
  static char tag;
  return *static_cast<T*>(simulator::shared_memory.object(&tag, sizeof(T)));
}

template <class T>
WS_UNWATCHED T* dynamic_shared() {
  return static_cast<T*>(simulator::shared_memory.object(nullptr, simulator::block.grid.dynamic_smem));
}

// Threads are never preempted, so any update is atomic.
template <class T>
WS_UNWATCHED T atomic_add(T* address, T value) {
#ifdef WS_SANITIZE
  simulator::check_access(address, sizeof(T), simulator::Access::atomic);
#endif
  const T old = *address;
  *address = old + value;
  return old;
}

inline bool atomic_replace(uint32_t* address, uint32_t expected, uint32_t desired) {
  if (atomic_add(address, 0u) != expected) return false;
  atomic_add(address, desired - expected);
  return true;
}

namespace backend {

WS_UNWATCHED inline const simulator::Warp& exchange(uint32_t value, Site site) {
  simulator::block.running->offered = value;
  simulator::stop_at(simulator::Stop::warp_exchange, site);
  return simulator::block.warps[thread_index() / kWarpSize];
}

WS_UNWATCHED inline uint32_t shuffle(uint32_t value, int lane, Site site) {
  if (lane < 0 || lane >= kWarpSize) {
    simulator::fail("shuffle from lane %d of %d at %s:%d", lane, kWarpSize, site.file, site.line);
  }
  return exchange(value, site).values[lane];
}

inline uint32_t shuffle_xor(uint32_t value, int mask, Site site) {
  return shuffle(value, thread_index() % kWarpSize ^ mask, site);
}

WS_UNWATCHED inline LaneMask ballot(bool vote, Site site) {
  return static_cast<LaneMask>(exchange(vote, site).ballot);
}

inline float widen(float16 value) {
  const uint32_t magnitude = value.bits & 0x7FFF;
  const float wide = magnitude < 0x7C00    ? minifloat::decode<10, 15>(magnitude)
                     : magnitude == 0x7C00 ? INFINITY
                                           : NAN;
  return value.bits >> 15 ? -wide : wide;
}

inline uint32_t narrow(float value, float16) {
  if (value != value) return 0x7FFF;
  return (signbit(value) ? 0x8000 : 0) | minifloat::encode<10, 15>(fminf(fabsf(value), 0x1p16f));
}

using Stream = void*;

// Static shared memory is counted as the kernel reaches it.
template <class Params>
int64_t static_smem_of(void (*)(Params)) {
  return 0;
}

template <class Params>
const char* launch(void (*kernel)(Params), Grid grid, Params params, Stream) {
  struct Bound {
    void (*kernel)(Params);
    Params params;
  } bound{kernel, params};
  const auto run = [](const void* erased) {
    const auto& bound = *static_cast<const Bound*>(erased);
    bound.kernel(bound.params);
  };
  return simulator::run_grid(grid, {run, {reinterpret_cast<uintptr_t>(&bound), sizeof(bound)}});
}

}  // namespace backend
}  // namespace ws

#include "primitives/plain.h"
