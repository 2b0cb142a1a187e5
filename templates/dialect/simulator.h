// What nvcc and hipcc give every kernel, for the simulator: qualifiers, indices, vectors, barriers and
// atomics.
#pragma once

#include <assert.h>

#include "dialect/math.h"
#include "dialect/warp.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// _core/jit/dialect.py replaces each declaration with one that the sanitizer can watch. This serves editors.
#define __shared__ thread_local

#define WS_VECTORS(name, T)                                                     \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##1 make_##name##1(T x) { return {x}; }                            \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                    \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

// clang-format off
WS_VECTORS(char, signed char)   WS_VECTORS(uchar, unsigned char)
WS_VECTORS(short, short)        WS_VECTORS(ushort, unsigned short)
WS_VECTORS(int, int)            WS_VECTORS(uint, unsigned)
WS_VECTORS(long, long)          WS_VECTORS(ulong, unsigned long)
WS_VECTORS(longlong, long long) WS_VECTORS(ulonglong, unsigned long long)
WS_VECTORS(float, float)        WS_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 counts) : x(counts.x), y(counts.y), z(counts.z) {}
};
// clang-format on

// After the vectors, which it takes.
#include "dialect/intrinsics.h"

namespace ws::dialect {

inline uint3 as_uint3(Extent extent) { return {unsigned(extent.x), unsigned(extent.y), unsigned(extent.z)}; }

WS_UNWATCHED inline int count_over_block(bool vote, Site site) {
  static int count;
  sync_block(site);
  count = 0;
  sync_block(site);
  count += vote;
  sync_block(site);
  return count;
}

// The simulator takes only the types that its GPU's compiler has an overload for. HIP has more than CUDA.
template <class T, class... ForCuda>
#ifdef WS_SIMULATED__CUDACC__
constexpr bool kHasOverload = (... || std::is_same_v<T, ForCuda>);
#else
constexpr bool kHasOverload = std::is_arithmetic_v<T> && sizeof(T) >= 4;
#endif

}  // namespace ws::dialect

#define threadIdx (::ws::dialect::as_uint3(::ws::simulator::thread_position()))
#define blockIdx (::ws::dialect::as_uint3(::ws::simulator::block_position()))
#define blockDim (::dim3(::ws::dialect::as_uint3(::ws::simulator::block.dims.threads)))
#define gridDim (::dim3(::ws::dialect::as_uint3(::ws::simulator::block.dims.blocks)))

inline void __syncthreads(ws::Site site = {}) { ws::sync_block(site); }
inline int __syncthreads_count(int vote, ws::Site site = {}) {
  return ws::dialect::count_over_block(vote, site);
}
inline int __syncthreads_or(int vote, ws::Site site = {}) { return __syncthreads_count(vote, site) != 0; }
inline int __syncthreads_and(int vote, ws::Site site = {}) { return __syncthreads_count(!vote, site) == 0; }
inline void __threadfence_block() { ws::fence_block(); }
inline void __threadfence() { ws::fence_device(); }
inline void __threadfence_system() { ws::fence_device(); }
inline void __trap(ws::Site site = {}) { ws::trap(site); }

WS_HINTED_LOAD(__ldg)

#define WS_EXPECT_OVERLOAD(name, ...)                      \
  static_assert(ws::dialect::kHasOverload<T, __VA_ARGS__>, \
                #name " has no overload for this type, only for " #__VA_ARGS__)

template <class T>
WS_ACCESSOR T atomicAdd(T* address, ws::dialect::Given<T> value, ws::Site site = {}) {
  WS_EXPECT_OVERLOAD(atomicAdd, int, unsigned, unsigned long long, float, double);
  if (std::is_integral_v<T> && value == 0)
    ws::simulator::let_others_run(site);  // a read, which a loop may wait on
  return ws::atomic_add(address, value);
}

#define WS_ATOMIC(name, how, updated, ...)                                         \
  template <class T>                                                               \
  WS_ACCESSOR T name(T* address, ws::dialect::Given<T> value) {                    \
    WS_EXPECT_OVERLOAD(name, __VA_ARGS__);                                         \
    return ws::simulator::update_atomically(                                       \
        address, [=]([[maybe_unused]] T old) { return static_cast<T>(updated); }); \
  }

// clang-format off
WS_ATOMIC(atomicSub, update_atomically, std::make_unsigned_t<T>(old) - value, int, unsigned)
WS_ATOMIC(atomicMin, update_atomically, value < old ? value : old, int, unsigned, long long, unsigned long long)
WS_ATOMIC(atomicMax, update_atomically, old < value ? value : old, int, unsigned, long long, unsigned long long)
WS_ATOMIC(atomicAnd, update_atomically, old & value, int, unsigned, long long, unsigned long long)
WS_ATOMIC(atomicOr, update_or_wait, old | value, int, unsigned, long long, unsigned long long)
WS_ATOMIC(atomicXor, update_atomically, old ^ value, int, unsigned, long long, unsigned long long)
WS_ATOMIC(atomicInc, update_atomically, old >= value ? 0 : old + 1, unsigned)
WS_ATOMIC(atomicDec, update_atomically, old == 0 || old > value ? value : old - 1, unsigned)
WS_ATOMIC(atomicExch, update_or_wait, value, int, unsigned, unsigned long long, float)
// clang-format on

template <class T>
WS_ACCESSOR T atomicCAS(T* address, ws::dialect::Given<T> expected, ws::dialect::Given<T> desired,
                        ws::Site site = {}) {
  static_assert(
      std::is_same_v<T, unsigned short> || ws::dialect::kHasOverload<T, int, unsigned, unsigned long long>,
      "atomicCAS has no overload for this type, only for int and the unsigned short, int and long long");
  const T old = ws::simulator::compare_and_swap<T>(address, expected, desired);
  if (old != expected || old == desired) ws::simulator::let_others_run(site);  // it may be a spin lock's
  return old;
}

#define atomicAdd_block atomicAdd
#define atomicAdd_system atomicAdd
