// Generated from specs/mxfp4_mm.yaml by build.py. Do not edit.
// mxfp4_mm: Dense or ragged rows times the panels of an MXFP4 weight, for ws.linear.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/mx4.h"
#include "mx4/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kSplits, Engine kEngine, int kTileM, int kTileN, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int splits = kSplits;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int smem_tier = kSmemTier;

  const dtype* x;  // [M..., K]
  const uint8_t* weight;  // [E..., ceil_div(N, panel_rows), ceil_div(columns, panel_depth), panel_bytes]
  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> bias;  // [E..., N], or null
  const int32_t* offsets;  // [E], or null
  dtype* y;  // [M..., N]
  int64_t N;
  int64_t columns;
  int64_t M;
  int64_t K;
  int64_t E;
  int64_t offsets_rank;
};

WS_HOST_FUNCTION(ws::mx4::matmul);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_GFX950)
    WS_VARIANT("bfloat16 1 mma 128 128 1 1 96KiB", Call<ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 98304>),
#endif
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("bfloat16 1 mma 128 128 1 1 48KiB", Call<ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 1 mma 128 128 1 1 48KiB", Call<ws::float16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 1 mma 16 128 1 1 24KiB", Call<ws::float16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 2 mma 16 128 1 1 24KiB", Call<ws::float16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 4 mma 16 128 1 1 24KiB", Call<ws::float16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float16 8 mma 16 128 1 1 24KiB", Call<ws::float16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX942) || defined(WS_TARGET_GFX950)
    WS_VARIANT("bfloat16 1 mma 16 128 1 1 24KiB", Call<ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("bfloat16 2 mma 16 128 1 1 24KiB", Call<ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("bfloat16 4 mma 16 128 1 1 24KiB", Call<ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("bfloat16 8 mma 16 128 1 1 24KiB", Call<ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("bfloat16 1 plain 64 64 1 1 24KiB", Call<ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX950) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("float16 1 plain 64 64 1 1 24KiB", Call<ws::float16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
#endif
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
