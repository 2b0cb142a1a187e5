// Generated from specs/fp8_mm.yaml by build.py. Do not edit.
// fp8_mm: An FP8 product of dense or ragged rows, for ws.fp8_mm, which reads from each scale's shape what it covers.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "fp8/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, Accumulation kAccumulation, class kOutDtype, int kSplits, Engine kEngine, int kTileM, int kTileN, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr Accumulation accumulation = kAccumulation;
  using out_dtype = kOutDtype;
  static constexpr int splits = kSplits;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int smem_tier = kSmemTier;

  const dtype* xq;  // [M..., K]
  const dtype* wq;  // [E..., N, K]
  const float* x_scale;  // [x_rows..., x_columns]
  const float* w_scale;  // [w_scales...]
  const out_dtype* bias;  // [E..., N], or null
  const float* wide_bias;  // [E..., N], or null
  const int32_t* offsets;  // [E], or null
  out_dtype* y;  // [M..., N]
  int64_t x_blocks;
  int64_t w_blocks;
  int64_t x_scale_strides[2];  // in elements
  int64_t M;
  int64_t K;
  int64_t E;
  int64_t N;
  int64_t x_rows;
  int64_t x_columns;
  int64_t w_scales;
  int64_t offsets_rank;
  int64_t k_blocks;
  int64_t n_blocks;
  int64_t straddled;
};

WS_HOST_FUNCTION(ws::fp8::matmul);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_GFX950)
    WS_VARIANT("float8_e4m3fn promoted bfloat16 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn promoted float16 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn promoted float32 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn fast float16 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn fast float32 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 1 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 1, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn promoted float16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn promoted float32 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn fast float16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn fast float32 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 8, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz fast float16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz fast float32 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 1 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 1, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 8, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 1 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 1, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 2 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 2, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 4 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 4, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 8 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 8, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
    WS_VARIANT("float8_e4m3fn promoted bfloat16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn promoted float32 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::promoted, float, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn fast float32 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::fast, float, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz fast float32 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 1 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 1, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 2 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 2, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 4 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 4, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 8 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, 8, Engine::plain, 64, 64, 1, 1, 24576>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
