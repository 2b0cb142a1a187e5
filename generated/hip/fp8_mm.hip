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
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, Accumulation kAccumulation, class kOutDtype, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr Accumulation accumulation = kAccumulation;
  using out_dtype = kOutDtype;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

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
    WS_VARIANT("float8_e4m3fn promoted bfloat16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float32 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float32 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float32 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float32 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float32 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float32 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn promoted float16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn promoted float32 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn fast float16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn fast float32 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn promoted float16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn promoted float32 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn fast float16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn fast float32 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn promoted float16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn promoted float32 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn fast float16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn fast float32 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 8>),
#endif
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast float16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast float32 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast float16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast float32 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz fast float16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz fast float32 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz fast float16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz fast float32 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz fast float16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz fast float32 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::mma, 16, 128, 24576, 1, 1, 8>),
#endif
    WS_VARIANT("float8_e4m3fn promoted bfloat16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted float32 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn fast float32 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast float16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz fast float32 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 plain 64 64 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn promoted float16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn promoted float32 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn fast float16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn fast float32 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz fast float16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz fast float32 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 plain 64 64 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn promoted float16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn promoted float32 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn fast float16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn fast float32 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz fast float16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz fast float32 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 plain 64 64 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn promoted bfloat16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn promoted float16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn promoted float32 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn fast bfloat16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn fast float16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn fast float32 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn block_scaled bfloat16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn block_scaled float16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn block_scaled float32 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fn, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz promoted bfloat16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz promoted float16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz promoted float32 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::promoted, float, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz fast bfloat16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz fast float16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::fast, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz fast float32 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::fast, float, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz block_scaled bfloat16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float16 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz block_scaled float32 plain 64 64 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, Accumulation::block_scaled, float, Engine::plain, 64, 64, 24576, 1, 1, 8>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
