// Generated from specs/mxfp4_mm.yaml by build.py. Do not edit.
// mxfp4_mm: Dense or ragged rows times the panels of an MXFP4 weight, for ws.linear.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/mx4.h"
#include "mx4/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, bool kGated, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool gated = kGated;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

  const dtype* x;  // [M..., K]
  const uint8_t* weight;  // [E..., ceil_div(N, panel_rows), ceil_div(columns, panel_depth), panel_bytes]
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
  int64_t offsets_rank;
};

WS_HOST_FUNCTION(ws::mx4::matmul);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("bfloat16 false wgmma_swapped 128 256 227KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 128 256 227KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 128 256 227KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 128 256 227KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 128 256 227KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 128 256 227KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 128 256 227KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 128 256 227KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 128 256 227KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 128 128 227KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 128 128 227KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 128 128 227KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 128 128 227KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 128 128 227KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 128 128 227KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 128 128 227KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 128 128 227KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 128 128 227KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 128 128 227KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 128 128 227KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 128 128 227KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 128 128 227KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 128 128 227KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 128 128 227KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 128 128 227KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 192 128 227KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 192 128 227KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 192 128 227KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 192 128 227KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 192 128 227KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 192 128 227KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 192 128 227KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 192 128 227KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 192 128 227KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 192 128 227KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 192 128 227KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 192 128 227KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 192 128 227KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 192 128 227KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 192 128 227KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 192 128 227KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 192, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 160 192 227KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 160 192 227KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 160 192 227KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 160 192 227KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 160 192 227KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 160 192 227KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 160 192 227KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 160 192 227KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 160, 192, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 96 128 227KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 96 128 227KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 96 128 227KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 96 128 227KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 96 128 227KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 96 128 227KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 96 128 227KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 96 128 227KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 96 128 227KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 96 128 227KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 96 128 227KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 96 128 227KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 96 128 227KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 96 128 227KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 96 128 227KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 96 128 227KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 96, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 64 128 227KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 64 128 227KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 64 128 227KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 64 128 227KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 64 128 227KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 64 128 227KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 64 128 227KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 64 128 227KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 64 128 227KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 64 128 227KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 64 128 227KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 64 128 227KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 64 128 227KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 64 128 227KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 64 128 227KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 64 128 227KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 64 128 227KiB 1 1 8", Call<ws::bfloat16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("bfloat16 true wgmma_swapped 64 128 227KiB 1 1 8", Call<ws::bfloat16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("float16 false wgmma_swapped 64 128 227KiB 1 1 8", Call<ws::float16, false, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("float16 true wgmma_swapped 64 128 227KiB 1 1 8", Call<ws::float16, true, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("bfloat16 false wgmma_swapped 48 128 227KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 48 128 227KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 48 128 227KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 48 128 227KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 48 128 227KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 48 128 227KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 48 128 227KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 48 128 227KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 48 128 227KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 48 128 227KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 48 128 227KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 48 128 227KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 48 128 227KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 48 128 227KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 48 128 227KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 48 128 227KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 48, 128, 232448, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 32 64 112KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 32 64 112KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 32 64 112KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 32 64 112KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 32 64 112KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 32 64 112KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 32 64 112KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 32 64 112KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 32 64 112KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 32 64 112KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 32 64 112KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 32 64 112KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 32 64 112KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 32 64 112KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 32 64 112KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 32 64 112KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 32 64 112KiB 1 1 8", Call<ws::bfloat16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 8>),
    WS_VARIANT("bfloat16 true wgmma_swapped 32 64 112KiB 1 1 8", Call<ws::bfloat16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 8>),
    WS_VARIANT("float16 false wgmma_swapped 32 64 112KiB 1 1 8", Call<ws::float16, false, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 8>),
    WS_VARIANT("float16 true wgmma_swapped 32 64 112KiB 1 1 8", Call<ws::float16, true, Engine::wgmma_swapped, 32, 64, 114688, 1, 1, 8>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 128 112KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 128 112KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 16 128 112KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 16 128 112KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 128 112KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 128 112KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 16 128 112KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 16 128 112KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 128 112KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 128 112KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 16 128 112KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 16 128 112KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 128 112KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 128 112KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 16 128 112KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 16 128 112KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 128 112KiB 1 1 5", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 128 112KiB 1 1 5", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("float16 false wgmma_swapped 16 128 112KiB 1 1 5", Call<ws::float16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("float16 true wgmma_swapped 16 128 112KiB 1 1 5", Call<ws::float16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 128 112KiB 1 1 6", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 128 112KiB 1 1 6", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("float16 false wgmma_swapped 16 128 112KiB 1 1 6", Call<ws::float16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("float16 true wgmma_swapped 16 128 112KiB 1 1 6", Call<ws::float16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 128 112KiB 1 1 8", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 128 112KiB 1 1 8", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("float16 false wgmma_swapped 16 128 112KiB 1 1 8", Call<ws::float16, false, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("float16 true wgmma_swapped 16 128 112KiB 1 1 8", Call<ws::float16, true, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 64 74KiB 1 1 1", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 64 74KiB 1 1 1", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("float16 false wgmma_swapped 16 64 74KiB 1 1 1", Call<ws::float16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("float16 true wgmma_swapped 16 64 74KiB 1 1 1", Call<ws::float16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 64 74KiB 1 1 2", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 64 74KiB 1 1 2", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("float16 false wgmma_swapped 16 64 74KiB 1 1 2", Call<ws::float16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("float16 true wgmma_swapped 16 64 74KiB 1 1 2", Call<ws::float16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 64 74KiB 1 1 3", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 64 74KiB 1 1 3", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("float16 false wgmma_swapped 16 64 74KiB 1 1 3", Call<ws::float16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("float16 true wgmma_swapped 16 64 74KiB 1 1 3", Call<ws::float16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 64 74KiB 1 1 4", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 64 74KiB 1 1 4", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("float16 false wgmma_swapped 16 64 74KiB 1 1 4", Call<ws::float16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("float16 true wgmma_swapped 16 64 74KiB 1 1 4", Call<ws::float16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 64 74KiB 1 1 6", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 64 74KiB 1 1 6", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("float16 false wgmma_swapped 16 64 74KiB 1 1 6", Call<ws::float16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("float16 true wgmma_swapped 16 64 74KiB 1 1 6", Call<ws::float16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("bfloat16 false wgmma_swapped 16 64 74KiB 1 1 8", Call<ws::bfloat16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
    WS_VARIANT("bfloat16 true wgmma_swapped 16 64 74KiB 1 1 8", Call<ws::bfloat16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
    WS_VARIANT("float16 false wgmma_swapped 16 64 74KiB 1 1 8", Call<ws::float16, false, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
    WS_VARIANT("float16 true wgmma_swapped 16 64 74KiB 1 1 8", Call<ws::float16, true, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
#endif
    WS_VARIANT("bfloat16 false mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, false, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 true mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, true, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float16 false mma 128 128 96KiB 1 1 1", Call<ws::float16, false, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float16 true mma 128 128 96KiB 1 1 1", Call<ws::float16, true, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 false mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 true mma 16 128 24KiB 1 1 1", Call<ws::bfloat16, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 false mma 16 128 24KiB 1 1 1", Call<ws::float16, false, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("float16 true mma 16 128 24KiB 1 1 1", Call<ws::float16, true, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("bfloat16 false mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 true mma 16 128 24KiB 1 1 2", Call<ws::bfloat16, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 false mma 16 128 24KiB 1 1 2", Call<ws::float16, false, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("float16 true mma 16 128 24KiB 1 1 2", Call<ws::float16, true, Engine::mma, 16, 128, 24576, 1, 1, 2>),
    WS_VARIANT("bfloat16 false mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 true mma 16 128 24KiB 1 1 4", Call<ws::bfloat16, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 false mma 16 128 24KiB 1 1 4", Call<ws::float16, false, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("float16 true mma 16 128 24KiB 1 1 4", Call<ws::float16, true, Engine::mma, 16, 128, 24576, 1, 1, 4>),
    WS_VARIANT("bfloat16 false mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("bfloat16 true mma 16 128 24KiB 1 1 8", Call<ws::bfloat16, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 false mma 16 128 24KiB 1 1 8", Call<ws::float16, false, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    WS_VARIANT("float16 true mma 16 128 24KiB 1 1 8", Call<ws::float16, true, Engine::mma, 16, 128, 24576, 1, 1, 8>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
