// Generated from specs/fp8_mm.yaml by build.py. Do not edit.
// fp8_mm: An FP8 GEMM of dense or ragged rows, for ws.fp8_mm, which reads from each scale's shape what it covers.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/fp8.h"
#include "fp8/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kSplits, Accumulation kAccumulation, class kOutDtype, Engine kEngine, int kTileM, int kTileN, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int splits = kSplits;
  static constexpr Accumulation accumulation = kAccumulation;
  using out_dtype = kOutDtype;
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
  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> bias;  // [E..., N], or null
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
    WS_VARIANT("float8_e4m3fn 1 promoted bfloat16 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 promoted float16 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 promoted float32 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, float, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 fast bfloat16 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 fast float16 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::float16, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 fast float32 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, float, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled bfloat16 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float16 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float32 mma 128 128 1 1 96KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, float, Engine::mma, 128, 128, 1, 1, 98304>),
    WS_VARIANT("float8_e4m3fn 1 promoted bfloat16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 promoted float16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 promoted float32 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, float, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 fast bfloat16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 fast float16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::float16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 fast float32 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, float, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled bfloat16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float32 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, float, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn 1 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("float8_e4m3fnuz 1 promoted bfloat16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted float16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted float32 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, float, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 fast bfloat16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 fast float16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, ws::float16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 fast float32 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, float, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled bfloat16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled float16 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled float32 mma 128 128 1 1 48KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, float, Engine::mma, 128, 128, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 promoted bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 promoted float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 promoted float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::promoted, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 fast bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 fast float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 fast float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::fast, float, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 block_scaled bfloat16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 block_scaled float16 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 block_scaled float32 mma 16 128 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::block_scaled, float, Engine::mma, 16, 128, 1, 1, 24576>),
#endif
    WS_VARIANT("float8_e4m3fn 1 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 1 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 1, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 2 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 2, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 4 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 4, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn 8 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fn, 8, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 1 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 1, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 2 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 2, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 4 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 4, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 promoted bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 promoted float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 promoted float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::promoted, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 fast bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 fast float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 fast float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::fast, float, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 block_scaled bfloat16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 block_scaled float16 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz 8 block_scaled float32 plain 64 64 1 1 24KiB", Call<ws::float8_e4m3fnuz, 8, Accumulation::block_scaled, float, Engine::plain, 64, 64, 1, 1, 24576>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
