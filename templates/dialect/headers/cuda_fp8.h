// Stands in for CUDA's header of this name, in HIP and the simulator. It has the two scalar types, which
// saturate.
#pragma once

#include <cuda_bf16.h>

using __nv_fp8_storage_t = unsigned char;

enum __nv_saturation_t { __NV_SATFINITE = 1 };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

WS_DEVICE __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value, __nv_saturation_t,
                                                   __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? ws::saturate(value, ws::float8_e4m3fn{})
                             : ws::saturate(value, ws::float8_e5m2{});
}

#define WS_FP8_TYPE(T, Storage)                                                   \
  struct T {                                                                      \
    __nv_fp8_storage_t __x;                                                       \
    T() = default;                                                                \
    WS_DEVICE explicit T(float value) : __x(ws::saturate(value, Storage{})) {}    \
    WS_DEVICE explicit operator float() const { return ws::widen(Storage{__x}); } \
  }

WS_FP8_TYPE(__nv_fp8_e4m3, ws::float8_e4m3fn);
WS_FP8_TYPE(__nv_fp8_e5m2, ws::float8_e5m2);
