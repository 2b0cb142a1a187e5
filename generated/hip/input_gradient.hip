// Generated from specs/input_gradient.yaml by build.py. Do not edit.
// input_gradient: Dense or ragged rows of a gradient times a quantised weight of [K, N], which gives the gradient of ws.linear's input.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/mx4.h"
#include "shared/weight_only.h"
#include "training/input_gradient.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::training;
using ws::gemm::Engine;
using ws::weight_only::Coding;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <Coding kCoding, class kDtype, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr Coding coding = kCoding;
  using dtype = kDtype;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

  const dtype* grad;  // [M..., K]
  const uint8_t* weight;  // [weight_bytes...]
  const float* scales;  // [scale_count...], or null
  const int32_t* offsets;  // [groups], or null
  dtype* y;  // [M..., N]
  int64_t N;
  int64_t in_blocks;
  int64_t M;
  int64_t K;
  int64_t weight_bytes;
  int64_t scale_count;
  int64_t groups;
  int64_t E;
  int64_t row_bytes;
  int64_t matrix_bytes;
};

WS_HOST_FUNCTION(ws::training::input_gradient);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_GFX950)
    WS_VARIANT("int4 bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::int4, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("int4 float16 mma 128 128 96KiB 1 1 1", Call<Coding::int4, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("int4_g64 bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::int4_g64, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("int4_g64 float16 mma 128 128 96KiB 1 1 1", Call<Coding::int4_g64, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("int4_g32 bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::int4_g32, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("int4_g32 float16 mma 128 128 96KiB 1 1 1", Call<Coding::int4_g32, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("nvfp4 bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::nvfp4, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("nvfp4 float16 mma 128 128 96KiB 1 1 1", Call<Coding::nvfp4, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("fp8 bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::fp8, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("fp8 float16 mma 128 128 96KiB 1 1 1", Call<Coding::fp8, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("mxfp4 bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::mxfp4, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("mxfp4 float16 mma 128 128 96KiB 1 1 1", Call<Coding::mxfp4, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("e4m3fn bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::e4m3fn, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("e4m3fn float16 mma 128 128 96KiB 1 1 1", Call<Coding::e4m3fn, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("e4m3fnuz bfloat16 mma 128 128 96KiB 1 1 1", Call<Coding::e4m3fnuz, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("e4m3fnuz float16 mma 128 128 96KiB 1 1 1", Call<Coding::e4m3fnuz, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("int4 bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::int4, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("int4 float16 mma 128 128 96KiB 1 1 4", Call<Coding::int4, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("int4_g64 bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::int4_g64, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("int4_g64 float16 mma 128 128 96KiB 1 1 4", Call<Coding::int4_g64, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("int4_g32 bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::int4_g32, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("int4_g32 float16 mma 128 128 96KiB 1 1 4", Call<Coding::int4_g32, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("nvfp4 bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::nvfp4, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("nvfp4 float16 mma 128 128 96KiB 1 1 4", Call<Coding::nvfp4, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("fp8 bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::fp8, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("fp8 float16 mma 128 128 96KiB 1 1 4", Call<Coding::fp8, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("mxfp4 bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::mxfp4, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("mxfp4 float16 mma 128 128 96KiB 1 1 4", Call<Coding::mxfp4, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("e4m3fn bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::e4m3fn, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("e4m3fn float16 mma 128 128 96KiB 1 1 4", Call<Coding::e4m3fn, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("e4m3fnuz bfloat16 mma 128 128 96KiB 1 1 4", Call<Coding::e4m3fnuz, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
    WS_VARIANT("e4m3fnuz float16 mma 128 128 96KiB 1 1 4", Call<Coding::e4m3fnuz, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 4>),
#endif
#if defined(WS_TARGET_GFX942) || defined(WS_TARGET_GFX90A)
    WS_VARIANT("int4 bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::int4, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("int4 float16 mma 128 128 48KiB 1 1 1", Call<Coding::int4, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("int4_g64 bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::int4_g64, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("int4_g64 float16 mma 128 128 48KiB 1 1 1", Call<Coding::int4_g64, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("int4_g32 bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::int4_g32, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("int4_g32 float16 mma 128 128 48KiB 1 1 1", Call<Coding::int4_g32, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("nvfp4 bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::nvfp4, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("nvfp4 float16 mma 128 128 48KiB 1 1 1", Call<Coding::nvfp4, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("fp8 bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::fp8, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("fp8 float16 mma 128 128 48KiB 1 1 1", Call<Coding::fp8, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("mxfp4 bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::mxfp4, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("mxfp4 float16 mma 128 128 48KiB 1 1 1", Call<Coding::mxfp4, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("e4m3fn bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::e4m3fn, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("e4m3fn float16 mma 128 128 48KiB 1 1 1", Call<Coding::e4m3fn, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("e4m3fnuz bfloat16 mma 128 128 48KiB 1 1 1", Call<Coding::e4m3fnuz, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("e4m3fnuz float16 mma 128 128 48KiB 1 1 1", Call<Coding::e4m3fnuz, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("int4 bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::int4, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("int4 float16 mma 128 128 48KiB 1 1 4", Call<Coding::int4, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("int4_g64 bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::int4_g64, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("int4_g64 float16 mma 128 128 48KiB 1 1 4", Call<Coding::int4_g64, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("int4_g32 bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::int4_g32, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("int4_g32 float16 mma 128 128 48KiB 1 1 4", Call<Coding::int4_g32, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("nvfp4 bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::nvfp4, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("nvfp4 float16 mma 128 128 48KiB 1 1 4", Call<Coding::nvfp4, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("fp8 bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::fp8, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("fp8 float16 mma 128 128 48KiB 1 1 4", Call<Coding::fp8, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("mxfp4 bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::mxfp4, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("mxfp4 float16 mma 128 128 48KiB 1 1 4", Call<Coding::mxfp4, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("e4m3fn bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::e4m3fn, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("e4m3fn float16 mma 128 128 48KiB 1 1 4", Call<Coding::e4m3fn, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("e4m3fnuz bfloat16 mma 128 128 48KiB 1 1 4", Call<Coding::e4m3fnuz, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
    WS_VARIANT("e4m3fnuz float16 mma 128 128 48KiB 1 1 4", Call<Coding::e4m3fnuz, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 4>),
#endif
#if defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("int4 bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::int4, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("int4 float16 plain 64 64 24KiB 1 1 1", Call<Coding::int4, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("int4_g64 bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::int4_g64, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("int4_g64 float16 plain 64 64 24KiB 1 1 1", Call<Coding::int4_g64, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("int4_g32 bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::int4_g32, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("int4_g32 float16 plain 64 64 24KiB 1 1 1", Call<Coding::int4_g32, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("nvfp4 bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::nvfp4, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("nvfp4 float16 plain 64 64 24KiB 1 1 1", Call<Coding::nvfp4, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("fp8 bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::fp8, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("fp8 float16 plain 64 64 24KiB 1 1 1", Call<Coding::fp8, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("mxfp4 bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::mxfp4, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("mxfp4 float16 plain 64 64 24KiB 1 1 1", Call<Coding::mxfp4, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("e4m3fn bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::e4m3fn, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("e4m3fn float16 plain 64 64 24KiB 1 1 1", Call<Coding::e4m3fn, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("e4m3fnuz bfloat16 plain 64 64 24KiB 1 1 1", Call<Coding::e4m3fnuz, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("e4m3fnuz float16 plain 64 64 24KiB 1 1 1", Call<Coding::e4m3fnuz, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("int4 bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::int4, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("int4 float16 plain 64 64 24KiB 1 1 4", Call<Coding::int4, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("int4_g64 bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::int4_g64, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("int4_g64 float16 plain 64 64 24KiB 1 1 4", Call<Coding::int4_g64, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("int4_g32 bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::int4_g32, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("int4_g32 float16 plain 64 64 24KiB 1 1 4", Call<Coding::int4_g32, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("nvfp4 bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::nvfp4, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("nvfp4 float16 plain 64 64 24KiB 1 1 4", Call<Coding::nvfp4, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("fp8 bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::fp8, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("fp8 float16 plain 64 64 24KiB 1 1 4", Call<Coding::fp8, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("mxfp4 bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::mxfp4, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("mxfp4 float16 plain 64 64 24KiB 1 1 4", Call<Coding::mxfp4, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("e4m3fn bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::e4m3fn, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("e4m3fn float16 plain 64 64 24KiB 1 1 4", Call<Coding::e4m3fn, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("e4m3fnuz bfloat16 plain 64 64 24KiB 1 1 4", Call<Coding::e4m3fnuz, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("e4m3fnuz float16 plain 64 64 24KiB 1 1 4", Call<Coding::e4m3fnuz, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
#endif
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
