// The portability layer on a CPU, at either warp size.
#pragma once

#include <math.h>

#include "simulator/scheduler.h"
// After the scheduler, on which they build.
#include "simulator/undefined.h"
#ifdef WS_SANITIZE
#include "simulator/sanitizer.h"
#endif

#define WS_KERNEL(threads) void
#define WS_DEVICE inline
// What touches memory for a kernel is inlined, so that a report can name the kernel's own line.
#define WS_ACCESSOR __attribute__((always_inline)) inline
#define WS_DEVICE_OUTLINED
#define WS_DEVICE_CONSTANT const
#define WS_HOST_DEVICE inline
#define WS_UNROLL
#define WS_UNROLL_BY(count)

#include "primitives/minifloat.h"

namespace ws::simulator {

// What _core/jit/dialect.py puts in place of a `__shared__` declaration is made of these.
template <class T>
WS_UNWATCHED T& bytes_of(SharedMemory::Object& object) {
  return *reinterpret_cast<T*>(object.bytes);
}

WS_UNWATCHED inline Extent position_in(Extent extent, int64_t index) {
  return {index % extent.x, index / extent.x % extent.y, index / extent.x / extent.y};
}

WS_UNWATCHED inline Extent thread_position() { return position_in(block.dims.threads, block.running->index); }
WS_UNWATCHED inline Extent block_position() { return position_in(block.dims.blocks, block.index); }

// Threads are never preempted, so any update is atomic.
template <class T, class Update>
WS_REPORTS_ACCESS T update_atomically(T* address, Update update) {
#ifdef WS_SANITIZE
  check_access(address, sizeof(T), Access::atomic, WS_CALLER);
#endif
  const T old = *address;
  *address = update(old);
  return old;
}

// An update that changes nothing may be a spin lock's, whose holder must get its turn.
template <class T, class Update>
WS_ACCESSOR T update_or_wait(T* address, Update update, Site site = {}) {
  const T old = update_atomically(address, update), updated = update(old);
  if (memcmp(&old, &updated, sizeof(T)) == 0) let_others_run(site);
  return old;
}

template <class T>
WS_REPORTS_ACCESS void store_atomically(T* address, T value) {
#ifdef WS_SANITIZE
  check_access(address, sizeof(T), Access::write, WS_CALLER, true);
  *address = 0;  // so that it does not count as unset
  check_access(address, sizeof(T), Access::atomic, WS_CALLER);
#endif
  *address = value;
}

template <class T>
WS_ACCESSOR T compare_and_swap(T* address, T expected, T desired) {
#ifdef WS_SANITIZE
  races.forgive_guess(address);
#endif
  return update_atomically(address, [=](T old) { return old == expected ? desired : old; });
}

template <class T>
WS_REPORTS_ACCESS void copy_racily(T* to, const T* from, bool is_store) {
#ifdef WS_SANITIZE
  is_store ? check_access(to, sizeof(T), Access::write, WS_CALLER, true)
           : check_access(from, sizeof(T), Access::read, WS_CALLER, true);
#endif
  *to = *from;
}

}  // namespace ws::simulator

namespace ws {

WS_UNWATCHED inline int flat_thread_index() { return simulator::block.running->index; }
WS_UNWATCHED inline int thread_count() { return simulator::block.thread_count; }
WS_UNWATCHED inline int64_t block_count() { return simulator::block.dims.blocks.x; }

WS_UNWATCHED inline int thread_index() {
  const int index = flat_thread_index(), width = static_cast<int>(simulator::block.dims.threads.x);
  return index < width ? index : index % width;
}

WS_UNWATCHED inline int64_t block_index() {
  const int64_t index = simulator::block.index + simulator::rank_in_cluster();
  return index < block_count() ? index : index % block_count();
}

inline void sync_block(Site site = {}) { simulator::stop_at(simulator::Stop::block_barrier, site); }
inline void sync_warp(Site site = {}) { simulator::stop_at(simulator::Stop::warp_barrier, site); }
inline void trap(Site site = {}) { simulator::fail("trap at %s:%d", site.file, site.line); }
inline void fence_block() {}

inline void fence_device() {
#ifdef WS_SANITIZE
  simulator::races.fence();
#endif
}

template <class T>
WS_UNWATCHED T& static_shared(Site site = {}) {
  static auto& object = simulator::shared_memory.declare("a static_shared object", sizeof(T));
  return *static_cast<T*>(simulator::shared_memory.use(object, site));
}

template <class T>
WS_UNWATCHED T* dynamic_shared() {
  return reinterpret_cast<T*>(simulator::shared_memory.dynamic(simulator::rank_in_cluster()).bytes);
}

template <class T>
WS_ACCESSOR T atomic_add(T* address, T value) {
  return simulator::update_atomically(address, [=](T old) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<std::make_unsigned_t<T>>(old) + value);
    } else {
      return old + value;
    }
  });
}

WS_ACCESSOR bool atomic_replace(uint32_t* address, uint32_t expected, uint32_t desired) {
  return simulator::compare_and_swap(address, expected, desired) == expected;
}

WS_ACCESSOR bool atomic_replace(uint64_t* address, uint64_t expected, uint64_t desired) {
  return simulator::compare_and_swap(address, expected, desired) == expected;
}

template <class T>
WS_ACCESSOR T load_racy(const T* from) {
  T value;
  simulator::copy_racily(&value, from, false);
  return value;
}

template <class T>
WS_ACCESSOR void store_racy(T* to, T value) {
  simulator::copy_racily(to, &value, true);
}

namespace backend {

using ws::sync_block;

template <class T>
WS_ACCESSOR T atomic_max(T* address, T value) {
  return simulator::update_atomically(address, [=](T old) { return old < value ? value : old; });
}

template <class T>
WS_ACCESSOR T atomic_min(T* address, T value) {
  return simulator::update_atomically(address, [=](T old) { return value < old ? value : old; });
}

// Returns the lanes that came.
WS_UNWATCHED inline uint64_t exchange(uint32_t value, Site site,
                                      simulator::Party party = {simulator::Party::whole_warp, ~uint64_t{0}}) {
  if (!(party.lanes >> flat_thread_index() % kWarpSize & 1))
    simulator::fail("the mask at %s:%d leaves out the lane that gives it", site.file, site.line);
  simulator::block.running->offered = value;
  simulator::stop_at(simulator::Stop::warp_exchange, site, party);
  return simulator::block.running->party.lanes;
}

WS_UNWATCHED inline const uint32_t* exchanged() {
  return simulator::block.warps[flat_thread_index() / kWarpSize].values;
}

WS_UNWATCHED inline uint32_t shuffle(uint32_t value, int lane, Site site) {
  if (lane < 0 || lane >= kWarpSize) {
    simulator::fail("shuffle from lane %d of %d at %s:%d", lane, kWarpSize, site.file, site.line);
  }
  exchange(value, site);
  return exchanged()[lane];
}

inline uint32_t shuffle_xor(uint32_t value, int mask, Site site) {
  return shuffle(value, flat_thread_index() % kWarpSize ^ mask, site);
}

// What comes from a lane that takes no part is undefined, and so here it is poison.
WS_UNWATCHED inline uint32_t shuffle_among(LaneMask lanes, uint32_t value, int lane, Site site) {
  return exchange(value, site, {simulator::Party::masked, lanes}) >> lane & 1 ? exchanged()[lane] : ~0u;
}

WS_UNWATCHED inline LaneMask votes_of(uint64_t present) {
  return static_cast<LaneMask>(simulator::block.warps[flat_thread_index() / kWarpSize].votes & present);
}

inline LaneMask ballot(bool vote, Site site) { return votes_of(exchange(vote, site)); }

inline LaneMask ballot_among(LaneMask lanes, bool vote, Site site) {
  return votes_of(exchange(vote, site, {simulator::Party::masked, lanes}));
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

inline const char* clear(void* memory, int64_t bytes, Stream) { return memset(memory, 0, bytes), nullptr; }

// Static shared memory is counted as the kernel reaches it.
template <class... Params>
int64_t static_smem_of(void (*)(Params...)) {
  return 0;
}

template <class... Params>
const char* launch(void (*kernel)(Params...), const Dims& dims, Stream, Site site, Params... params) {
  const auto bound = [=] { kernel(params...); };
  const auto run = [](const void* erased) { (*static_cast<decltype(&bound)>(erased))(); };
  const char* const error = simulator::run_grid(dims, {run, &bound, sizeof(bound), site});
#ifdef WS_SANITIZE
  simulator::races.end_launch();
#endif
  return error;
}

}  // namespace backend
}  // namespace ws

#include "primitives/plain.h"
