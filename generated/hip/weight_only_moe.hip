// Generated from specs/weight_only_moe.yaml by build.py. Do not edit.
// weight_only_moe: A mixture-of-experts layer on the panels of INT4, NVFP4 or FP8 weights, for ws.moe.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/moe.h"
#include "shared/mx4.h"
#include "shared/weight_only.h"
#include "weight_only/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::weight_only;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kGated, class kDtype, Coding kCoding, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool gated = kGated;
  using dtype = kDtype;
  static constexpr Coding coding = kCoding;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

  ::ws::moe::Layer<> layer;
  const dtype* x;  // [tokens, H]
  const uint8_t* up;  // [E, ceil_div(up_rows, panel_rows), ceil_div(H, panel_depth), panel_rows * row_bytes]
  const uint8_t* down;  // [E, ceil_div(H, panel_rows), ceil_div(inner, panel_depth), panel_rows * row_bytes]
  const float* up_scale;  // [up_scales...], or null
  const float* down_scale;  // [down_scales...], or null
  dtype* y;  // [tokens, H]
  int64_t H;
  int64_t inner;
  int64_t tokens;
  int64_t E;
  int64_t top_k;
  int64_t up_scales;
  int64_t down_scales;
  int64_t slots;
  int64_t up_rows;
  int64_t M;
  int64_t N;
  int64_t K;
  int64_t alignment;
  int64_t row_bytes;
};

WS_HOST_FUNCTION(ws::weight_only::moe_layer);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_GFX950)
    WS_VARIANT("true bfloat16 int4 mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g64 mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g64, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g32 mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g32, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true bfloat16 nvfp4 mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, Coding::nvfp4, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true bfloat16 fp8 mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, Coding::fp8, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4 mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g64 mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g64, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g32 mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g32, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 nvfp4 mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, Coding::nvfp4, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 fp8 mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, Coding::fp8, Engine::mma, 128, 128, 98304, 1, 1, 1>),
#endif
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("true bfloat16 int4 mma 128 128 48KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g64 mma 128 128 48KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g64, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g32 mma 128 128 48KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g32, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true bfloat16 nvfp4 mma 128 128 48KiB 1 1 1", Call<true, ws::bfloat16, Coding::nvfp4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true bfloat16 fp8 mma 128 128 48KiB 1 1 1", Call<true, ws::bfloat16, Coding::fp8, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float16 int4 mma 128 128 48KiB 1 1 1", Call<true, ws::float16, Coding::int4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float16 int4_g64 mma 128 128 48KiB 1 1 1", Call<true, ws::float16, Coding::int4_g64, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float16 int4_g32 mma 128 128 48KiB 1 1 1", Call<true, ws::float16, Coding::int4_g32, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float16 nvfp4 mma 128 128 48KiB 1 1 1", Call<true, ws::float16, Coding::nvfp4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float16 fp8 mma 128 128 48KiB 1 1 1", Call<true, ws::float16, Coding::fp8, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4 mma 128 128 48KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g64 mma 128 128 48KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g64, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g32 mma 128 128 48KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g32, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false bfloat16 nvfp4 mma 128 128 48KiB 1 1 1", Call<false, ws::bfloat16, Coding::nvfp4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false bfloat16 fp8 mma 128 128 48KiB 1 1 1", Call<false, ws::bfloat16, Coding::fp8, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float16 int4 mma 128 128 48KiB 1 1 1", Call<false, ws::float16, Coding::int4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float16 int4_g64 mma 128 128 48KiB 1 1 1", Call<false, ws::float16, Coding::int4_g64, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float16 int4_g32 mma 128 128 48KiB 1 1 1", Call<false, ws::float16, Coding::int4_g32, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float16 nvfp4 mma 128 128 48KiB 1 1 1", Call<false, ws::float16, Coding::nvfp4, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float16 fp8 mma 128 128 48KiB 1 1 1", Call<false, ws::float16, Coding::fp8, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float16 int4 mma 16 128 24KiB 1 1 1", Call<true, ws::float16, Coding::int4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 int4_g64 mma 16 128 24KiB 1 1 1", Call<true, ws::float16, Coding::int4_g64, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 int4_g32 mma 16 128 24KiB 1 1 1", Call<true, ws::float16, Coding::int4_g32, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 nvfp4 mma 16 128 24KiB 1 1 1", Call<true, ws::float16, Coding::nvfp4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 fp8 mma 16 128 24KiB 1 1 1", Call<true, ws::float16, Coding::fp8, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 int4 mma 16 128 24KiB 1 1 1", Call<false, ws::float16, Coding::int4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 int4_g64 mma 16 128 24KiB 1 1 1", Call<false, ws::float16, Coding::int4_g64, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 int4_g32 mma 16 128 24KiB 1 1 1", Call<false, ws::float16, Coding::int4_g32, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 nvfp4 mma 16 128 24KiB 1 1 1", Call<false, ws::float16, Coding::nvfp4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 fp8 mma 16 128 24KiB 1 1 1", Call<false, ws::float16, Coding::fp8, Engine::mma, 16, 128, 24576, 1, 1, 1>),
#endif
#if defined(WS_TARGET_GFX942) || defined(WS_TARGET_GFX950)
    WS_VARIANT("true bfloat16 int4 mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g64 mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g64, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g32 mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g32, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 nvfp4 mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::nvfp4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 fp8 mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::fp8, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4 mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g64 mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g64, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g32 mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g32, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 nvfp4 mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::nvfp4, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 fp8 mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::fp8, Engine::mma, 16, 128, 24576, 1, 1, 1>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("true bfloat16 int4 plain 64 64 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g64 plain 64 64 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g64, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 int4_g32 plain 64 64 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::int4_g32, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 nvfp4 plain 64 64 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::nvfp4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 fp8 plain 64 64 24KiB 1 1 1", Call<true, ws::bfloat16, Coding::fp8, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4 plain 64 64 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g64 plain 64 64 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g64, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 int4_g32 plain 64 64 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::int4_g32, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 nvfp4 plain 64 64 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::nvfp4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 fp8 plain 64 64 24KiB 1 1 1", Call<false, ws::bfloat16, Coding::fp8, Engine::plain, 64, 64, 24576, 1, 1, 1>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX950) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("true float16 int4 plain 64 64 24KiB 1 1 1", Call<true, ws::float16, Coding::int4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 int4_g64 plain 64 64 24KiB 1 1 1", Call<true, ws::float16, Coding::int4_g64, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 int4_g32 plain 64 64 24KiB 1 1 1", Call<true, ws::float16, Coding::int4_g32, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 nvfp4 plain 64 64 24KiB 1 1 1", Call<true, ws::float16, Coding::nvfp4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 fp8 plain 64 64 24KiB 1 1 1", Call<true, ws::float16, Coding::fp8, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 int4 plain 64 64 24KiB 1 1 1", Call<false, ws::float16, Coding::int4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 int4_g64 plain 64 64 24KiB 1 1 1", Call<false, ws::float16, Coding::int4_g64, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 int4_g32 plain 64 64 24KiB 1 1 1", Call<false, ws::float16, Coding::int4_g32, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 nvfp4 plain 64 64 24KiB 1 1 1", Call<false, ws::float16, Coding::nvfp4, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 fp8 plain 64 64 24KiB 1 1 1", Call<false, ws::float16, Coding::fp8, Engine::plain, 64, 64, 24576, 1, 1, 1>),
#endif
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
