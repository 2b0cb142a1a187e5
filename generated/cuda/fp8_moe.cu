// Generated from specs/fp8_moe.yaml by build.py. Do not edit.
// fp8_moe: A mixture-of-experts layer on FP8 weights, for ws.moe.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/fp8.h"
#include "shared/moe.h"
#include "moe/fp8.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::moe;
using ws::gemm::Engine;
using ws::fp8::Accumulation;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kGated, class kDtype, Accumulation kAccumulation, class kOutDtype, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool gated = kGated;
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

  ::ws::moe::Layer<> layer;
  const out_dtype* x;  // [tokens, H]
  const dtype* up;  // [E, up_rows, H]
  const dtype* down;  // [E, H, inner]
  const float* up_scale;  // [up_scales...]
  const float* down_scale;  // [down_scales...]
  out_dtype* y;  // [tokens, H]
  int64_t H;
  int64_t tokens;
  int64_t E;
  int64_t inner;
  int64_t up_scales;
  int64_t down_scales;
  int64_t top_k;
  int64_t slots;
  int64_t up_rows;
  int64_t M;
  int64_t N;
  int64_t K;
  int64_t alignment;
  int64_t k_blocks;
  int64_t n_blocks;
  int64_t straddled;
};

WS_HOST_FUNCTION(ws::moe::fp8_layer);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 256 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 256 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 256 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 256 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 128 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 128 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 128 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 128 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 128, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 128 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 128 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 128 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 128 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 2 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 2 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 2, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 2", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 2", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 2>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 3", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 3", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 3>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 4", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 4", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 4>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("true float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 8", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 wgmma 64 64 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn promoted float16 wgmma 64 64 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 wgmma 64 64 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 wgmma 64 64 227KiB 1 1 8", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::wgmma, 64, 64, 232448, 1, 1, 8>),
#endif
#if defined(WS_TARGET_SM_89) || defined(WS_TARGET_SM_90A) || defined(WS_TARGET_SM_100) || defined(WS_TARGET_SM_120)
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 mma 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 mma 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 mma 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 mma 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 mma 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 mma 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 mma 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 mma 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 mma 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 mma 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 mma 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 mma 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 mma 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 mma 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 mma 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 mma 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
#endif
#if defined(WS_TARGET_SM_80) || defined(WS_TARGET_SM_86)
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted bfloat16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn promoted float16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled bfloat16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fn block_scaled float16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted bfloat16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn promoted float16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::promoted, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled bfloat16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fn block_scaled float16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fn, Accumulation::block_scaled, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
#endif
    WS_VARIANT("true float8_e4m3fnuz promoted bfloat16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fnuz promoted float16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fnuz block_scaled bfloat16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fnuz block_scaled float16 mma16 128 128 48KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz promoted bfloat16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz promoted float16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz block_scaled bfloat16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz block_scaled float16 mma16 128 128 48KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma16, 128, 128, 49152, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fnuz promoted bfloat16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fnuz promoted float16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fnuz block_scaled bfloat16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float8_e4m3fnuz block_scaled float16 mma16 16 128 24KiB 1 1 1", Call<true, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz promoted bfloat16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::promoted, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz promoted float16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::promoted, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz block_scaled bfloat16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::bfloat16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float8_e4m3fnuz block_scaled float16 mma16 16 128 24KiB 1 1 1", Call<false, ws::float8_e4m3fnuz, Accumulation::block_scaled, ws::float16, Engine::mma16, 16, 128, 24576, 1, 1, 1>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
