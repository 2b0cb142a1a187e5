// Generated from specs/fp8_training_mm.yaml by build.py. Do not edit.
// fp8_training_mm: Quantise both operands to the FP8 `dtype` and multiply them, as nn.Fp8Linear does in each of its passes.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/fp8.h"
#include "training/fp8_matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::training;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, class kOutDtype, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  using out_dtype = kOutDtype;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> x;  // [M..., depth]
  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> weight;  // [out_features, in_features]
  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> bias;  // [N], or null
  const float* saved_maxima;  // [saved_count], or null
  out_dtype* y;  // [M..., N]
  float* column_maxima;  // [in_features], or null
  dtype* transpose;  // [depth, padded_tokens], or null
  float* transpose_scales;  // [depth, 1], or null
  int64_t with_transpose;
  int64_t x_strides[2];  // in elements
  int64_t weight_strides[2];  // in elements
  int64_t M;
  int64_t depth;
  int64_t out_features;
  int64_t in_features;
  int64_t saved_count;
  int64_t is_backward;
  int64_t N;
  int64_t n_blocks;
  int64_t K;
  int64_t k_blocks;
  int64_t straddled;
  int64_t padded_tokens;
};

WS_HOST_FUNCTION(ws::training::fp8_matmul);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 256 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 256 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 256 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 256 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 256 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 256 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 256 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 256 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 256 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 256 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 256 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 256, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 256 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 256, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 256 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 256 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 256 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 256 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 256 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 256 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 192 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 192, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 192 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 192, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 192 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 192, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 192 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 192, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 192 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 192, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 192 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 192, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 192 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 192, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 192 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 192, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 192 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 192, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 192 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 192, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 192 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 192, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 192 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 192, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 192 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 192, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 192 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 192, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 192 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 192, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 192 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 192, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 192 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 192, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 192 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 192, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 160 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 160, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 160 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 160, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 160 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 160, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 160 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 160, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 160 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 160, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 160 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 160, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 160 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 160, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 160 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 160, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 160 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 160, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 160 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 160, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 160 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 160, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 160 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 160, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 160 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 160, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 160 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 160, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 160 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 160, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 160 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 160, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 160 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 160, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 160 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 160, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 128 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 128 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 128 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 128 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 128 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 128 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 128 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 128 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 128 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 128 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 128 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 128, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 128 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 128, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 128 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 128 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 128 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 128 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 128 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 128 227KiB 1 1 3", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 128 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 128 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 128 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 96 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 96, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 96 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 96, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 96 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 96, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 96 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 96, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 96 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 96, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 96 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 96, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 96 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 96, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 96 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 96, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 96 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 96, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 96 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 96, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 96 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 96, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 96 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 96, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 64 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 64 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 64 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 64 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 64 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 64 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 64 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 64 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 64, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 64 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 64, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 64 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 64 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 64, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 64 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 64, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 64 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 64 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 64 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 64 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 64 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 64 227KiB 1 1 3", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 128 64 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 128 64 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 128 64 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 1 1 3", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 128 227KiB 1 1 8", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 128 227KiB 1 1 8", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 128 227KiB 1 1 8", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 1 1 3", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 64 227KiB 1 1 8", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 64 227KiB 1 1 8", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 64 227KiB 1 1 8", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 1 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 1 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 1, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 2 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 2 1 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 2, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 2 2 1", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 2 2 1", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 2, 2, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 1 1 3", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 1 1 3", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 1, 1, 3>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 wgmma 64 32 227KiB 1 1 8", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::wgmma, 64, 32, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float16 wgmma 64 32 227KiB 1 1 8", Call<ws::float8_e4m3fn, ws::float16, Engine::wgmma, 64, 32, 232448, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float32 wgmma 64 32 227KiB 1 1 8", Call<ws::float8_e4m3fn, float, Engine::wgmma, 64, 32, 232448, 1, 1, 8>),
#endif
#if defined(WS_TARGET_SM_89) || defined(WS_TARGET_SM_100) || defined(WS_TARGET_SM_120)
    WS_VARIANT("float8_e4m3fn bfloat16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 mma 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::mma, 128, 128, 98304, 1, 1, 1>),
#endif
#if defined(WS_TARGET_SM_89) || defined(WS_TARGET_SM_90A) || defined(WS_TARGET_SM_100) || defined(WS_TARGET_SM_120)
    WS_VARIANT("float8_e4m3fn bfloat16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 mma 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 mma 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 mma 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 mma 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float16 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float32 mma 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, float, Engine::mma, 16, 128, 24576, 1, 1, 8>),
#endif
    WS_VARIANT("float8_e4m3fn bfloat16 mma16 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma16, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 mma16 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::mma16, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 mma16 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::mma16, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 mma16 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fnuz, ws::bfloat16, Engine::mma16, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz float16 mma16 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fnuz, ws::float16, Engine::mma16, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz float32 mma16 128 128 96KiB 1 1 1", Call<ws::float8_e4m3fnuz, float, Engine::mma16, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma16 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 mma16 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 mma16 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 mma16 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz float16 mma16 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz float32 mma16 128 128 48KiB 1 1 1", Call<ws::float8_e4m3fnuz, float, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma16 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float16 mma16 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn float32 mma16 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fn, float, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 mma16 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz float16 mma16 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fnuz float32 mma16 16 128 24KiB 1 1 1", Call<ws::float8_e4m3fnuz, float, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma16 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float16 mma16 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn float32 mma16 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fn, float, Engine::mma16, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 mma16 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz float16 mma16 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fnuz float32 mma16 16 128 24KiB 1 1 2", Call<ws::float8_e4m3fnuz, float, Engine::mma16, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma16 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float16 mma16 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn float32 mma16 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fn, float, Engine::mma16, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 mma16 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz float16 mma16 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fnuz float32 mma16 16 128 24KiB 1 1 4", Call<ws::float8_e4m3fnuz, float, Engine::mma16, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float8_e4m3fn bfloat16 mma16 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float16 mma16 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fn float32 mma16 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fn, float, Engine::mma16, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 mma16 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz float16 mma16 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float8_e4m3fnuz float32 mma16 16 128 24KiB 1 1 8", Call<ws::float8_e4m3fnuz, float, Engine::mma16, 16, 128, 24576, 1, 1, 8>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
