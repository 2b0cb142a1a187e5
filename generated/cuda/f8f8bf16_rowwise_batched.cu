// Generated from specs/f8f8bf16_rowwise_batched.yaml by build.py. Do not edit.
// f8f8bf16_rowwise_batched: A batch of FP8 matrix products with a scale for each row of both operands, rounded once to bfloat16.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "fp8/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, bool kUseFastAccum, class kBiasDtype, int kSplits, Engine kEngine, int kTileM, int kTileN, int kStages, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool use_fast_accum = kUseFastAccum;
  using bias_dtype = kBiasDtype;
  static constexpr int splits = kSplits;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int stages = kStages;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int smem_tier = kSmemTier;

  const dtype* xq;  // [B, M, K]
  const dtype* wq;  // [B, N, K]
  const float* x_scale;  // [B, M]
  const float* w_scale;  // [B, N]
  const bias_dtype* bias;  // [B, N], or null
  const int32_t* valid_rows;  // [B], or null
  ws::bfloat16* y;  // [B, M, N]
  int64_t B;
  int64_t M;
  int64_t K;
  int64_t N;
  int64_t bias_rank;
};

WS_HOST_FUNCTION(ws::fp8::rowwise_batched);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("float8_e4m3fn true float32 1 wgmma 128 256 4 2 1 227KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 wgmma 128 256 4 2 1 227KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false float32 1 wgmma 128 256 4 2 1 227KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 wgmma 128 256 4 2 1 227KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true float32 1 wgmma 128 256 4 1 2 227KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::wgmma, 128, 256, 4, 1, 2, 232448>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 wgmma 128 256 4 1 2 227KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::wgmma, 128, 256, 4, 1, 2, 232448>),
    WS_VARIANT("float8_e4m3fn false float32 1 wgmma 128 256 4 1 2 227KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::wgmma, 128, 256, 4, 1, 2, 232448>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 wgmma 128 256 4 1 2 227KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::wgmma, 128, 256, 4, 1, 2, 232448>),
    WS_VARIANT("float8_e4m3fn true float32 1 wgmma 128 128 6 1 1 227KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::wgmma, 128, 128, 6, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 wgmma 128 128 6 1 1 227KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::wgmma, 128, 128, 6, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false float32 1 wgmma 128 128 6 1 1 227KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::wgmma, 128, 128, 6, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 wgmma 128 128 6 1 1 227KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::wgmma, 128, 128, 6, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true float32 1 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true float32 2 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, float, 2, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true float32 4 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, float, 4, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true float32 8 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, float, 8, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true bfloat16 2 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 2, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true bfloat16 4 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 4, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true bfloat16 8 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 8, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false float32 1 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false float32 2 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, float, 2, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false float32 4 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, float, 4, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false float32 8 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, float, 8, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false bfloat16 2 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 2, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false bfloat16 4 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 4, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn false bfloat16 8 wgmma 64 128 5 1 1 144KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 8, Engine::wgmma, 64, 128, 5, 1, 1, 147456>),
    WS_VARIANT("float8_e4m3fn true float32 1 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true float32 2 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, float, 2, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true float32 4 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, float, 4, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true float32 8 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, float, 8, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true bfloat16 2 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 2, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true bfloat16 4 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 4, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn true bfloat16 8 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 8, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false float32 1 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false float32 2 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, float, 2, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false float32 4 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, float, 4, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false float32 8 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, float, 8, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false bfloat16 2 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 2, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false bfloat16 4 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 4, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
    WS_VARIANT("float8_e4m3fn false bfloat16 8 wgmma 64 64 12 1 1 227KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 8, Engine::wgmma, 64, 64, 12, 1, 1, 232448>),
#endif
#if defined(WS_TARGET_SM_89) || defined(WS_TARGET_SM_90A) || defined(WS_TARGET_SM_100) || defined(WS_TARGET_SM_120)
    WS_VARIANT("float8_e4m3fn true float32 1 mma 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 mma 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn false float32 1 mma 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 mma 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn true float32 1 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true float32 2 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 2, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true float32 4 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 4, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true float32 8 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 8, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 2 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 4 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 8 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 1 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 2 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 2, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 4 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 4, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 8 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 8, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 2 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 2, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 4 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 4, Engine::mma, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 8 mma 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 8, Engine::mma, 16, 128, 1, 1, 1, 24576>),
#endif
    WS_VARIANT("float8_e4m3fn true float32 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn false float32 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz true float32 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fnuz, true, float, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz true bfloat16 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fnuz, true, ws::bfloat16, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz false float32 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fnuz, false, float, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fnuz false bfloat16 1 mma16 128 128 1 1 1 48KiB", Call<ws::float8_e4m3fnuz, false, ws::bfloat16, 1, Engine::mma16, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("float8_e4m3fn true float32 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true float32 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true float32 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true float32 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, float, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn true bfloat16 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, true, ws::bfloat16, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false float32 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, float, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fn false bfloat16 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fn, false, ws::bfloat16, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true float32 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, float, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true float32 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, float, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true float32 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, float, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true float32 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, float, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true bfloat16 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, ws::bfloat16, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true bfloat16 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, ws::bfloat16, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true bfloat16 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, ws::bfloat16, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz true bfloat16 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, true, ws::bfloat16, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false float32 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, float, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false float32 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, float, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false float32 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, float, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false float32 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, float, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false bfloat16 1 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, ws::bfloat16, 1, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false bfloat16 2 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, ws::bfloat16, 2, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false bfloat16 4 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, ws::bfloat16, 4, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("float8_e4m3fnuz false bfloat16 8 mma16 16 128 1 1 1 24KiB", Call<ws::float8_e4m3fnuz, false, ws::bfloat16, 8, Engine::mma16, 16, 128, 1, 1, 1, 24576>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
