// Generated from specs/fp8_moe.yaml by build.py. Do not edit.
// fp8_moe: A mixture-of-experts layer on FP8 weights, for ws.moe.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/moe.h"
#include "moe/fp8.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::moe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, class kFp8Dtype, Accumulation kAccumulation, Engine kEngine, int kTileM, int kTileN, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  using fp8_dtype = kFp8Dtype;
  static constexpr Accumulation accumulation = kAccumulation;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int smem_tier = kSmemTier;

  ::ws::moe::Layer<> layer;
  const dtype* x;  // [tokens, H]
  const fp8_dtype* up;  // [E, 2 * inner, H]
  const fp8_dtype* down;  // [E, H, inner]
  const float* up_scale;  // [up_scales...]
  const float* down_scale;  // [down_scales...]
  dtype* y;  // [tokens, H]
  int64_t H;
  int64_t tokens;
  int64_t E;
  int64_t inner;
  int64_t up_scales;
  int64_t down_scales;
  int64_t top_k;
  int64_t slots;
};

WS_HOST_FUNCTION(ws::moe::fp8_layer);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("bfloat16 float8_e4m3fn promoted wgmma 128 256 1 2 227KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 128, 256, 1, 2, 232448>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled wgmma 128 256 1 2 227KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 128, 256, 1, 2, 232448>),
    WS_VARIANT("float16 float8_e4m3fn promoted wgmma 128 256 1 2 227KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 128, 256, 1, 2, 232448>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled wgmma 128 256 1 2 227KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 128, 256, 1, 2, 232448>),
    WS_VARIANT("bfloat16 float8_e4m3fn promoted wgmma 128 128 1 1 227KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 128, 128, 1, 1, 232448>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled wgmma 128 128 1 1 227KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 128, 128, 1, 1, 232448>),
    WS_VARIANT("float16 float8_e4m3fn promoted wgmma 128 128 1 1 227KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 128, 128, 1, 1, 232448>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled wgmma 128 128 1 1 227KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 128, 128, 1, 1, 232448>),
    WS_VARIANT("bfloat16 float8_e4m3fn promoted wgmma 64 128 1 1 227KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 64, 128, 1, 1, 232448>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled wgmma 64 128 1 1 227KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 64, 128, 1, 1, 232448>),
    WS_VARIANT("float16 float8_e4m3fn promoted wgmma 64 128 1 1 227KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 64, 128, 1, 1, 232448>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled wgmma 64 128 1 1 227KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 64, 128, 1, 1, 232448>),
    WS_VARIANT("bfloat16 float8_e4m3fn promoted wgmma 64 64 1 1 112KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 64, 64, 1, 1, 114688>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled wgmma 64 64 1 1 112KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 64, 64, 1, 1, 114688>),
    WS_VARIANT("float16 float8_e4m3fn promoted wgmma 64 64 1 1 112KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::wgmma, 64, 64, 1, 1, 114688>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled wgmma 64 64 1 1 112KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::wgmma, 64, 64, 1, 1, 114688>),
#endif
#if defined(WS_TARGET_SM_89) || defined(WS_TARGET_SM_90A) || defined(WS_TARGET_SM_100) || defined(WS_TARGET_SM_120)
    WS_VARIANT("bfloat16 float8_e4m3fn promoted mma 128 128 1 1 48KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled mma 128 128 1 1 48KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 float8_e4m3fn promoted mma 128 128 1 1 48KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled mma 128 128 1 1 48KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("bfloat16 float8_e4m3fn promoted mma 16 128 1 1 24KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled mma 16 128 1 1 24KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 float8_e4m3fn promoted mma 16 128 1 1 24KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled mma 16 128 1 1 24KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_SM_80) || defined(WS_TARGET_SM_86)
    WS_VARIANT("bfloat16 float8_e4m3fn promoted mma16 128 128 1 1 48KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled mma16 128 128 1 1 48KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 float8_e4m3fn promoted mma16 128 128 1 1 48KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled mma16 128 128 1 1 48KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("bfloat16 float8_e4m3fn promoted mma16 16 128 1 1 24KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma16, 16, 128, 1, 1, 24576>),
    WS_VARIANT("bfloat16 float8_e4m3fn block_scaled mma16 16 128 1 1 24KiB", Call<ws::bfloat16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma16, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 float8_e4m3fn promoted mma16 16 128 1 1 24KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::promoted, Engine::mma16, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 float8_e4m3fn block_scaled mma16 16 128 1 1 24KiB", Call<ws::float16, ws::float8_e4m3fn, Accumulation::block_scaled, Engine::mma16, 16, 128, 1, 1, 24576>),
#endif
    WS_VARIANT("bfloat16 float8_e4m3fnuz promoted mma16 128 128 1 1 48KiB", Call<ws::bfloat16, ws::float8_e4m3fnuz, Accumulation::promoted, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("bfloat16 float8_e4m3fnuz block_scaled mma16 128 128 1 1 48KiB", Call<ws::bfloat16, ws::float8_e4m3fnuz, Accumulation::block_scaled, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 float8_e4m3fnuz promoted mma16 128 128 1 1 48KiB", Call<ws::float16, ws::float8_e4m3fnuz, Accumulation::promoted, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 float8_e4m3fnuz block_scaled mma16 128 128 1 1 48KiB", Call<ws::float16, ws::float8_e4m3fnuz, Accumulation::block_scaled, Engine::mma16, 128, 128, 1, 1, 49152>),
    WS_VARIANT("bfloat16 float8_e4m3fnuz promoted mma16 16 128 1 1 24KiB", Call<ws::bfloat16, ws::float8_e4m3fnuz, Accumulation::promoted, Engine::mma16, 16, 128, 1, 1, 24576>),
    WS_VARIANT("bfloat16 float8_e4m3fnuz block_scaled mma16 16 128 1 1 24KiB", Call<ws::bfloat16, ws::float8_e4m3fnuz, Accumulation::block_scaled, Engine::mma16, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 float8_e4m3fnuz promoted mma16 16 128 1 1 24KiB", Call<ws::float16, ws::float8_e4m3fnuz, Accumulation::promoted, Engine::mma16, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 float8_e4m3fnuz block_scaled mma16 16 128 1 1 24KiB", Call<ws::float16, ws::float8_e4m3fnuz, Accumulation::block_scaled, Engine::mma16, 16, 128, 1, 1, 24576>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
