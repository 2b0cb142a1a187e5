// The portability layer on AMD GPUs.
#pragma once

#include <hip/hip_runtime.h>

#include "primitives/gpu.h"

namespace ws {

#if defined(__GFX8__) || defined(__GFX9__)
static_assert(kWarpSize == 64, "gfx9 has 64 lanes");
#elif defined(__HIP_DEVICE_COMPILE__)
static_assert(kWarpSize == 32, "RDNA has 32 lanes");
#endif

// Lanes run in lockstep, so this only has to order their memory accesses.
WS_DEVICE void sync_warp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

WS_DEVICE void trap() { __builtin_trap(); }

namespace backend {

WS_DEVICE uint32_t shuffle(uint32_t value, int lane, Site) { return __shfl(value, lane, kWarpSize); }
WS_DEVICE uint32_t shuffle_xor(uint32_t value, int mask, Site) { return __shfl_xor(value, mask, kWarpSize); }
// Lanes run in lockstep, so those that reach an exchange are the ones that take part.
WS_DEVICE uint32_t shuffle_among(LaneMask, uint32_t value, int lane, Site) {
  return __shfl(value, lane, kWarpSize);
}
WS_DEVICE LaneMask ballot_among(LaneMask lanes, bool vote, Site) {
  return static_cast<LaneMask>(__ballot(vote)) & lanes;
}
WS_DEVICE LaneMask ballot(bool vote, Site) { return static_cast<LaneMask>(__ballot(vote)); }

WS_DEVICE float widen(float16 value) { return static_cast<float>(__builtin_bit_cast(_Float16, value.bits)); }

WS_DEVICE uint32_t narrow(float value, float16) {
#ifdef __HIP_DEVICE_COMPILE__
  // Some Clangs fuse a product into the conversion, as v_fma_mix with an addend of +0, which turns -0 into
  // +0.
  asm("" : "+v"(value));
#endif
  return __builtin_bit_cast(uint16_t, static_cast<_Float16>(value));
}

using Stream = hipStream_t;

inline const char* describe(hipError_t error) {
  return error == hipSuccess ? nullptr : hipGetErrorString(error);
}

inline const char* clear(void* memory, int64_t bytes, Stream stream) {
  return describe(hipMemsetAsync(memory, 0, bytes, stream));
}

template <class... Params>
int64_t static_smem_of(void (*kernel)(Params...)) {
  hipFuncAttributes attributes{};
  // A failure here recurs, and is reported, at the launch.
  (void)hipFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel));
  return static_cast<int64_t>(attributes.sharedSizeBytes);
}

template <class... Params>
const char* launch(void (*kernel)(Params...), const Dims& dims, Stream stream, Site, Params... params) {
  void* arguments[] = {&params..., nullptr};
  const hipError_t error = hipLaunchKernel(reinterpret_cast<const void*>(kernel), as_dim3(dims.blocks),
                                           as_dim3(dims.threads), arguments, dims.dynamic_smem, stream);
  return describe(error);
}

}  // namespace backend
}  // namespace ws

#include "primitives/plain.h"
