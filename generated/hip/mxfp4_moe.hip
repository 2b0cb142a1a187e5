// Generated from specs/mxfp4_moe.yaml by build.py. Do not edit.
// mxfp4_moe: A mixture-of-experts layer on the panels of MXFP4 weights, for ws.moe.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/moe.h"
#include "shared/mx4.h"
#include "moe/mxfp4.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::moe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, Engine kEngine, int kTileM, int kTileN, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int smem_tier = kSmemTier;

  ::ws::moe::Layer<> layer;
  const dtype* x;  // [tokens, H]
  const uint8_t* up;  // [E, ceil_div(2 * inner, panel_rows), ceil_div(H, panel_depth), panel_bytes]
  const uint8_t* down;  // [E, ceil_div(H, panel_rows), ceil_div(inner, panel_depth), panel_bytes]
  dtype* y;  // [tokens, H]
  int64_t H;
  int64_t inner;
  int64_t tokens;
  int64_t E;
  int64_t top_k;
  int64_t slots;
};

WS_HOST_FUNCTION(ws::moe::mxfp4_layer);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_GFX950)
    WS_VARIANT("bfloat16 mma 128 128 1 1 96KiB", Call<ws::bfloat16, Engine::mma, 128, 128, 1, 1, 98304>),
#endif
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("bfloat16 mma 128 128 1 1 48KiB", Call<ws::bfloat16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 mma 128 128 1 1 48KiB", Call<ws::float16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float16 mma 16 128 1 1 24KiB", Call<ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX942) || defined(WS_TARGET_GFX950)
    WS_VARIANT("bfloat16 mma 16 128 1 1 24KiB", Call<ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("bfloat16 plain 64 64 1 1 24KiB", Call<ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX950) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("float16 plain 64 64 1 1 24KiB", Call<ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
#endif
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
