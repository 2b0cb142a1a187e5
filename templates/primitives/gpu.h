// The part of the portability layer that CUDA and HIP spell alike.
#pragma once

/// Opens the definition of a kernel that is launched with at most this many threads in a block.
#define WS_KERNEL(threads) __global__ __launch_bounds__(threads) void
/// A function for kernels, inlined.
#define WS_DEVICE __device__ __forceinline__
/// A function for kernels that is never inlined.
#define WS_DEVICE_OUTLINED __device__ __attribute__((noinline))
/// A constant in device memory.
#define WS_DEVICE_CONSTANT __device__ const
/// A function for both kernels and host functions.
#define WS_HOST_DEVICE __host__ __device__ __forceinline__
/// Unrolls the loop that follows.
#define WS_UNROLL _Pragma("unroll")
#define WS_PRAGMA(text) _Pragma(#text)
/// Unrolls the loop that follows this many times.
#define WS_UNROLL_BY(count) WS_PRAGMA(unroll count)

namespace ws {

/// threadIdx.x.
WS_DEVICE int thread_index() { return threadIdx.x; }
/// The thread's place in its block, through all dimensions.
WS_DEVICE int flat_thread_index() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
/// The threads in the block, through all dimensions.
WS_DEVICE int thread_count() { return blockDim.x * blockDim.y * blockDim.z; }
/// blockIdx.x.
WS_DEVICE int64_t block_index() { return blockIdx.x; }
/// gridDim.x.
WS_DEVICE int64_t block_count() { return gridDim.x; }
/// Waits for every thread of the block. All must reach the same call.
WS_DEVICE void sync_block() { __syncthreads(); }
/// The block sees this thread's earlier writes before its later ones.
WS_DEVICE void fence_block() { __threadfence_block(); }
/// The whole GPU sees this thread's earlier writes before its later ones. With an atomic after it, it hands
/// data to another block.
WS_DEVICE void fence_device() { __threadfence(); }

/// The block's one object of this type, uninitialised: two calls give the same. `__shared__ float a[64],
/// b[64];` gives two.
template <class T>
WS_DEVICE T& static_shared() {
  __shared__ T object;
  return object;
}

/// The Grid::dynamic_smem bytes that the launch asked for.
template <class T>
WS_DEVICE T* dynamic_shared() {
  extern __shared__ Line dynamic_lines[];
  return reinterpret_cast<T*>(dynamic_lines);
}

/// For integers of 32 or 64 bits, float and double. Returns the old value.
template <class T>
WS_DEVICE T atomic_add(T* address, T value) {
  return atomicAdd(address, value);
}

WS_DEVICE int64_t atomic_add(int64_t* address, int64_t value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(address), value);
}

WS_DEVICE uint64_t atomic_add(uint64_t* address, uint64_t value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(address), value);
}

/// Stores `desired` only in place of `expected`, and says whether it did.
WS_DEVICE bool atomic_replace(uint32_t* address, uint32_t expected, uint32_t desired) {
  return atomicCAS(address, expected, desired) == expected;
}

/// The same for 64 bits.
WS_DEVICE bool atomic_replace(uint64_t* address, uint64_t expected, uint64_t desired) {
  return atomicCAS(reinterpret_cast<unsigned long long*>(address), expected, desired) == expected;
}

/// A plain load that is meant to race with other threads' writes, so the sanitizer lets it.
template <class T>
WS_DEVICE T load_racy(const T* from) {
  return *from;
}

/// A plain store that is meant to race, as load_racy is.
template <class T>
WS_DEVICE void store_racy(T* to, T value) {
  *to = value;
}

namespace backend {

WS_DEVICE void sync_block(Site) { __syncthreads(); }

// The built-in atomics know long long, but not long.
template <class T>
using Atomic = std::conditional_t<sizeof(T) == 4, T,
                                  std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>>;

template <class T>
WS_DEVICE T atomic_max(T* address, T value) {
  return atomicMax(reinterpret_cast<Atomic<T>*>(address), static_cast<Atomic<T>>(value));
}

template <class T>
WS_DEVICE T atomic_min(T* address, T value) {
  return atomicMin(reinterpret_cast<Atomic<T>*>(address), static_cast<Atomic<T>>(value));
}

inline dim3 as_dim3(Extent extent) { return {uint32_t(extent.x), uint32_t(extent.y), uint32_t(extent.z)}; }

}  // namespace backend
}  // namespace ws
