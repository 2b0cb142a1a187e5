// The part of the portability layer that CUDA and HIP spell alike.
#pragma once

#define WS_KERNEL(threads) __global__ __launch_bounds__(threads) void
#define WS_DEVICE __device__ __forceinline__
#define WS_DEVICE_OUTLINED __device__ __attribute__((noinline))
#define WS_DEVICE_CONSTANT __device__ const
#define WS_HOST_DEVICE __host__ __device__ __forceinline__
#define WS_UNROLL _Pragma("unroll")
#define WS_PRAGMA(text) _Pragma(#text)
#define WS_UNROLL_BY(count) WS_PRAGMA(unroll count)

namespace ws {

WS_DEVICE int thread_index() { return threadIdx.x; }
WS_DEVICE int64_t block_index() { return blockIdx.x; }
WS_DEVICE int64_t block_count() { return gridDim.x; }
WS_DEVICE void sync_block() { __syncthreads(); }

// The block's one object of this type, uninitialised.
template <class T>
WS_DEVICE T& static_shared() {
  __shared__ T object;
  return object;
}

// The Grid::dynamic_smem bytes that the launch asked for.
template <class T>
WS_DEVICE T* dynamic_shared() {
  extern __shared__ Line dynamic_lines[];
  return reinterpret_cast<T*>(dynamic_lines);
}

// Returns the old value.
template <class T>
WS_DEVICE T atomic_add(T* address, T value) {
  return atomicAdd(address, value);
}

WS_DEVICE int64_t atomic_add(int64_t* address, int64_t value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(address), value);
}

// Stores `desired` only in place of `expected`, and says whether it did.
WS_DEVICE bool atomic_replace(uint32_t* address, uint32_t expected, uint32_t desired) {
  return atomicCAS(address, expected, desired) == expected;
}

}  // namespace ws
