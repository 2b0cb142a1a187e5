// The portability layer on NVIDIA GPUs. PTX stands in for cuda_fp16.h and cuda_bf16.h, which are slow to
// parse.
#pragma once

#include <cuda_runtime.h>

#include "primitives/gpu.h"

/// WS_KERNEL, with registers limited so that this many blocks fit an SM.
#define WS_RESIDENT_KERNEL(threads, blocks) __global__ __launch_bounds__(threads, blocks) void

namespace ws {

static_assert(kWarpSize == 32, "NVIDIA warps have 32 lanes");

/// Waits for every lane of the warp, and orders their memory accesses.
WS_DEVICE void sync_warp() { __syncwarp(); }
/// Ends the launch with an error.
WS_DEVICE void trap() { __trap(); }

/// For memory that the kernel does not write, and reads once: it stays out of the L1 cache.
WS_DEVICE Line load_once(const Line* from) {
  Line line;
  asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(line.words[0]), "=r"(line.words[1]), "=r"(line.words[2]), "=r"(line.words[3])
      : "l"(from));
  return line;
}

/// For memory that the kernel does not write, and may read again.
WS_DEVICE Line load_cached(const Line* from) {
  const uint4 line = __ldg(reinterpret_cast<const uint4*>(from));
  return {{line.x, line.y, line.z, line.w}};
}

/// For an address that was itself loaded, which the compiler would not know to be in global memory.
WS_DEVICE Line load_global(const Line* from) {
  const uint4 line = __ldca(reinterpret_cast<const uint4*>(from));
  return {{line.x, line.y, line.z, line.w}};
}

/// Starts to bring an address into the L2 cache.
WS_DEVICE void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

/// For a result that the kernel will not read again.
WS_DEVICE void store_once(Line* to, Line line) {
  __stcs(reinterpret_cast<uint4*>(to), uint4{line.words[0], line.words[1], line.words[2], line.words[3]});
}

/// The larger of |a| and |b|, or a positive NaN if either is NaN.
WS_DEVICE float max_magnitude(float a, float b) {
  float larger;
  asm("max.NaN.f32 %0, %1, %2;" : "=f"(larger) : "f"(fabsf(a)), "f"(fabsf(b)));
  return larger;
}

/// Within two units in the last place.
WS_DEVICE float quick_sqrt(float value) {
  asm("sqrt.approx.f32 %0, %0;" : "+f"(value));
  return value;
}

/// a / b, within two units in the last place.
WS_DEVICE float quick_divide(float a, float b) {
  asm("div.full.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

/// Shifts `word` left, and fills it from the top of `source`. `count` is 1 to 31.
WS_DEVICE uint32_t shift_in(uint32_t word, uint32_t source, int count) {
  return __funnelshift_l(source, word, count);
}

// What numeric.h, warp.h and launcher.h build on.
namespace backend {

WS_DEVICE uint32_t shuffle(uint32_t value, int lane, Site) { return __shfl_sync(~0u, value, lane); }
WS_DEVICE uint32_t shuffle_xor(uint32_t value, int mask, Site) { return __shfl_xor_sync(~0u, value, mask); }
WS_DEVICE uint32_t shuffle_among(LaneMask lanes, uint32_t value, int lane, Site) {
  return __shfl_sync(lanes, value, lane);
}
WS_DEVICE LaneMask ballot(bool vote, Site) { return __ballot_sync(~0u, vote); }
WS_DEVICE int count_bits(LaneMask mask) { return __popc(mask); }

WS_DEVICE float widen(float16 value) {
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
  return wide;
}

WS_DEVICE uint32_t narrow_pair(float low, float high, float16) {
  uint32_t pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

WS_DEVICE uint32_t narrow_pair(float low, float high, bfloat16) {
  uint32_t pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

using Stream = cudaStream_t;

// Host functions return null, or what went wrong.
inline const char* describe(cudaError_t error) {
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

inline const char* clear(void* memory, int64_t bytes, Stream stream) {
  return describe(cudaMemsetAsync(memory, 0, bytes, stream));
}

template <class... Params>
int64_t static_smem_of(void (*kernel)(Params...)) {
  cudaFuncAttributes attributes{};
  // A failure here recurs, and is reported, at the launch.
  cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel));
  return attributes.sharedSizeBytes;
}

// Asking the driver takes a microsecond, so a thread asks once for each kernel and device. It asks for all
// that there is, so that no thread lowers the allowance under another's launch.
template <auto kKernel>
const char* allow_dynamic_smem() {
  thread_local int allowed_on = -1;
  int device, most;
  cudaError_t error = cudaGetDevice(&device);
  if (error || device == allowed_on) return describe(error);
  error = cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  if (!error) {
    error = cudaFuncSetAttribute(reinterpret_cast<const void*>(kKernel),
                                 cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 most - static_cast<int>(static_smem_of(kKernel)));
  }
  if (!error) allowed_on = device;
  return describe(error);
}

template <class... Params>
const char* launch(void (*kernel)(Params...), const Dims& dims, Stream stream, Site, Params... params) {
  void* arguments[] = {&params..., nullptr};
  cudaLaunchAttribute attributes[] = {{cudaLaunchAttributeProgrammaticStreamSerialization},
                                      {cudaLaunchAttributeClusterDimension}};
  attributes[0].val.programmaticStreamSerializationAllowed = int(dims.starts_early);
  attributes[1].val.clusterDim = {unsigned(dims.cluster), 1, 1};
  const cudaLaunchConfig_t config{as_dim3(dims.blocks),
                                  as_dim3(dims.threads),
                                  size_t(dims.dynamic_smem),
                                  stream,
                                  attributes,
                                  dims.cluster > 1 ? 2 : unsigned(dims.starts_early)};
  return describe(cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(kernel), arguments));
}

}  // namespace backend
}  // namespace ws

#include "primitives/cuda_batch.h"
