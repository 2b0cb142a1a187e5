// Stands in for CUDA's header of this name, in HIP and the simulator. Every conversion saturates.
#pragma once

#include <cuda_bf16.h>

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_SATFINITE = 1 };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace ws::dialect {

// Of values from the lowest byte up.
template <class Number, class... Numbers>
WS_DEVICE uint32_t to_fp8(__nv_fp8_interpretation_t format, Number number, Numbers... others) {
  const float value = number != number ? __builtin_nanf("") : rounded_to_odd(number);
  const uint32_t byte =
      format == __NV_E4M3 ? saturate(value, float8_e4m3fn{}) : saturate(value, float8_e5m2{});
  if constexpr (sizeof...(Numbers) > 0) return byte | to_fp8(format, others...) << 8;
  return byte;
}

WS_DEVICE float from_fp8(__nv_fp8_interpretation_t format, uint32_t bytes, int index) {
  const auto byte = static_cast<uint8_t>(bytes >> 8 * index);
  return format == __NV_E4M3 ? widen(float8_e4m3fn{byte}) : widen(float8_e5m2{byte});
}

}  // namespace ws::dialect

WS_DEVICE __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value, __nv_saturation_t,
                                                   __nv_fp8_interpretation_t format) {
  return ws::dialect::to_fp8(format, value);
}

WS_DEVICE __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 pair, __nv_saturation_t,
                                                        __nv_fp8_interpretation_t format) {
  return ws::dialect::to_fp8(format, pair.x, pair.y);
}

WS_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t byte, __nv_fp8_interpretation_t format) {
  return {__half(ws::dialect::from_fp8(format, byte, 0)).bits};
}

WS_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bytes,
                                                 __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(bytes & 0xFF, format).x, __nv_cvt_fp8_to_halfraw(bytes >> 8, format).x};
}

// clang-format off
#define WS_FP8_TYPES(name, format)                                                                            \
  struct __nv_fp8_##name {                                                                                    \
    __nv_fp8_storage_t __x;                                                                                   \
    __nv_fp8_##name() = default;                                                                              \
    template <class Number, class = std::enable_if_t<std::is_convertible_v<Number, float>>>                   \
    WS_DEVICE explicit __nv_fp8_##name(Number value) : __x(ws::dialect::to_fp8(format, value)) {}             \
    WS_DEVICE explicit operator double() const { return float(*this); }                                       \
    WS_DEVICE explicit operator float() const { return ws::dialect::from_fp8(format, __x, 0); }               \
    WS_DEVICE explicit operator __half() const { return float(*this); }                                       \
    WS_DEVICE explicit operator __nv_bfloat16() const { return float(*this); }                                \
  };                                                                                                          \
  struct __nv_fp8x2_##name {                                                                                  \
    __nv_fp8x2_storage_t __x;                                                                                 \
    __nv_fp8x2_##name() = default;                                                                            \
    template <class Pair, class = std::enable_if_t<ws::kOneOf<Pair, float2, double2, __half2, __nv_bfloat162>>> \
    WS_DEVICE explicit __nv_fp8x2_##name(Pair pair) : __x(ws::dialect::to_fp8(format, pair.x, pair.y)) {}     \
    WS_DEVICE explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); }           \
    WS_DEVICE explicit operator float2() const { return __half22float2(__half2(*this)); }                     \
  };                                                                                                          \
  struct __nv_fp8x4_##name {                                                                                  \
    __nv_fp8x4_storage_t __x;                                                                                 \
    __nv_fp8x4_##name() = default;                                                                            \
    WS_DEVICE explicit __nv_fp8x4_##name(float4 all) : __x(ws::dialect::to_fp8(format, all.x, all.y, all.z, all.w)) {} \
    template <class Pair, class = std::enable_if_t<ws::kOneOf<Pair, __half2, __nv_bfloat162>>>                \
    WS_DEVICE explicit __nv_fp8x4_##name(Pair low, Pair high)                                                 \
        : __x(ws::dialect::to_fp8(format, low.x, low.y, high.x, high.y)) {}                                   \
    WS_DEVICE explicit operator float4() const {                                                              \
      const auto at = [&](int index) { return ws::dialect::from_fp8(format, __x, index); };                   \
      return make_float4(at(0), at(1), at(2), at(3));                                                         \
    }                                                                                                         \
  };

WS_FP8_TYPES(e4m3, __NV_E4M3)
WS_FP8_TYPES(e5m2, __NV_E5M2)
