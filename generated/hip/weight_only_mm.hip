// Generated from specs/weight_only_mm.yaml by build.py. Do not edit.
// weight_only_mm: Dense or ragged rows of 16 bits times the panels of an INT4, NVFP4 or FP8 weight, for ws.linear.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/mx4.h"
#include "shared/weight_only.h"
#include "weight_only/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::weight_only;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, Coding kCoding, bool kGated, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr Coding coding = kCoding;
  static constexpr bool gated = kGated;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

  const dtype* x;  // [M..., K]
  const uint8_t* weight;  // [E..., ceil_div(N, panel_rows), ceil_div(columns, panel_depth), panel_rows * row_bytes]
  const float* global_scale;  // [global_count...], or null
  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> bias;  // [E..., N], or null
  const int32_t* offsets;  // [E], or null
  const dtype* residual;  // [M..., N // 2 if gated else N], or null
  dtype* y;  // [M..., N // 2 if gated else N]
  double limit;
  int64_t N;
  int64_t columns;
  int64_t activation;
  int64_t M;
  int64_t K;
  int64_t E;
  int64_t global_count;
  int64_t offsets_rank;
  int64_t row_bytes;
};

WS_HOST_FUNCTION(ws::weight_only::matmul);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_GFX950)
    WS_VARIANT("bfloat16 int4 false mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::int4, false, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4 true mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::int4, true, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 false mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, false, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 true mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, true, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 false mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, false, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 true mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, true, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 false mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, false, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 true mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, true, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 false mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, false, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 true mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, true, Engine::mma, 128, 128, 98304, 1, 1, 1>),
#endif
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("bfloat16 int4 false mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::int4, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4 true mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::int4, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 false mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 true mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 false mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 true mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 false mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 true mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 false mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 true mma 128 128 48KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 int4 false mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::int4, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 int4 true mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::int4, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 int4_g64 false mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::int4_g64, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 int4_g64 true mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::int4_g64, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 int4_g32 false mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::int4_g32, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 int4_g32 true mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::int4_g32, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 nvfp4 false mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::nvfp4, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 nvfp4 true mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::nvfp4, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 fp8 false mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::fp8, false, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 fp8 true mma 128 128 48KiB 1 1 1", Call<ws::float16, Coding::fp8, true, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float16 int4 false mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4 true mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g64 false mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g64 true mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g32 false mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g32 true mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 nvfp4 false mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 nvfp4 true mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 fp8 false mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 fp8 true mma 16 128 24KiB 1 1 1", Call<ws::float16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4 false mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4 true mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g64 false mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g64 true mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g32 false mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g32 true mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 nvfp4 false mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 nvfp4 true mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 fp8 false mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 fp8 true mma 16 128 24KiB 1 1 2", Call<ws::float16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4 false mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4 true mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g64 false mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g64 true mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g32 false mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g32 true mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 nvfp4 false mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 nvfp4 true mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 fp8 false mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 fp8 true mma 16 128 24KiB 1 1 4", Call<ws::float16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4 false mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4 true mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g64 false mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g64 true mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g32 false mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g32 true mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 nvfp4 false mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 nvfp4 true mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 fp8 false mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 fp8 true mma 16 128 24KiB 1 1 8", Call<ws::float16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
#endif
#if defined(WS_TARGET_GFX942) || defined(WS_TARGET_GFX950)
    WS_VARIANT("bfloat16 int4 false mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4 true mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 false mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 true mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 false mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 true mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 false mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 true mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 false mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 true mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4 false mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4 true mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g64 false mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g64 true mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g32 false mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g32 true mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 nvfp4 false mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 nvfp4 true mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 fp8 false mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 fp8 true mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4 false mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4 true mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g64 false mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g64 true mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g32 false mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g32 true mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 nvfp4 false mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 nvfp4 true mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 fp8 false mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 fp8 true mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4 false mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4 true mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g64 false mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g64, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g64 true mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g64, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g32 false mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g32, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g32 true mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g32, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 nvfp4 false mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::nvfp4, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 nvfp4 true mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::nvfp4, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 fp8 false mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::fp8, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 fp8 true mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, Coding::fp8, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("bfloat16 int4 false plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4 true plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 false plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g64 true plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 false plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4_g32 true plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 false plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 nvfp4 true plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 false plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 fp8 true plain 64 64 24KiB 1 1 1", Call<ws::bfloat16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 int4 false plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4 true plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g64 false plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g64 true plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g32 false plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4_g32 true plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 nvfp4 false plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 nvfp4 true plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 fp8 false plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 fp8 true plain 64 64 24KiB 1 1 2", Call<ws::bfloat16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 int4 false plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4 true plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g64 false plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g64 true plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g32 false plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4_g32 true plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 nvfp4 false plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 nvfp4 true plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 fp8 false plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 fp8 true plain 64 64 24KiB 1 1 4", Call<ws::bfloat16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 int4 false plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4 true plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g64 false plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g64 true plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g32 false plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 int4_g32 true plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 nvfp4 false plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 nvfp4 true plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 fp8 false plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 fp8 true plain 64 64 24KiB 1 1 8", Call<ws::bfloat16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
#endif
#if defined(WS_TARGET_GFX90A) || defined(WS_TARGET_GFX950) || defined(WS_TARGET_GFX906) || defined(WS_TARGET_GFX1100)
    WS_VARIANT("float16 int4 false plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4 true plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g64 false plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g64 true plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g32 false plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4_g32 true plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 nvfp4 false plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 nvfp4 true plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 fp8 false plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 fp8 true plain 64 64 24KiB 1 1 1", Call<ws::float16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float16 int4 false plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4 true plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g64 false plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g64 true plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g32 false plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4_g32 true plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 nvfp4 false plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 nvfp4 true plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 fp8 false plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 fp8 true plain 64 64 24KiB 1 1 2", Call<ws::float16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float16 int4 false plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4 true plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g64 false plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g64 true plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g32 false plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4_g32 true plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 nvfp4 false plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 nvfp4 true plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 fp8 false plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 fp8 true plain 64 64 24KiB 1 1 4", Call<ws::float16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float16 int4 false plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::int4, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4 true plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::int4, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g64 false plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::int4_g64, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g64 true plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::int4_g64, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g32 false plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::int4_g32, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 int4_g32 true plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::int4_g32, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 nvfp4 false plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::nvfp4, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 nvfp4 true plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::nvfp4, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 fp8 false plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::fp8, false, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float16 fp8 true plain 64 64 24KiB 1 1 8", Call<ws::float16, Coding::fp8, true, Engine::plain, 64, 64, 24576, 1, 1, 8>),
#endif
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
