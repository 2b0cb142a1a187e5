// Generated from specs/mxfp4_moe.yaml by build.py. Do not edit.
// mxfp4_moe: A mixture-of-experts layer on the panels of MXFP4 weights, for ws.moe.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/moe.h"
#include "shared/mx4.h"
#include "mx4/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kGated, class kDtype, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool gated = kGated;
  using dtype = kDtype;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

  ::ws::moe::Layer<> layer;
  const dtype* x;  // [tokens, H]
  const uint8_t* up;  // [E, ceil_div(up_rows, panel_rows), ceil_div(H, panel_depth), panel_bytes]
  const uint8_t* down;  // [E, ceil_div(H, panel_rows), ceil_div(inner, panel_depth), panel_bytes]
  dtype* y;  // [tokens, H]
  int64_t H;
  int64_t inner;
  int64_t tokens;
  int64_t E;
  int64_t top_k;
  int64_t slots;
  int64_t up_rows;
  int64_t M;
  int64_t N;
  int64_t K;
  int64_t alignment;
};

WS_HOST_FUNCTION(ws::mx4::moe_layer);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("true bfloat16 wgmma_swapped 128 256 227KiB 1 1 1", Call<true, ws::bfloat16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 wgmma_swapped 128 256 227KiB 1 1 1", Call<false, ws::bfloat16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 wgmma_swapped 128 256 227KiB 1 1 1", Call<false, ws::float16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 wgmma_swapped 128 256 227KiB 1 1 2", Call<true, ws::bfloat16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 wgmma_swapped 128 256 227KiB 1 1 2", Call<false, ws::bfloat16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 wgmma_swapped 128 256 227KiB 1 1 2", Call<false, ws::float16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 wgmma_swapped 128 256 227KiB 1 1 4", Call<true, ws::bfloat16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 wgmma_swapped 128 256 227KiB 1 1 4", Call<false, ws::bfloat16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 wgmma_swapped 128 256 227KiB 1 1 4", Call<false, ws::float16, Engine::wgmma_swapped, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 wgmma_swapped 128 128 227KiB 1 1 1", Call<true, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 wgmma_swapped 128 128 227KiB 1 1 1", Call<false, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 wgmma_swapped 128 128 227KiB 1 1 2", Call<true, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 wgmma_swapped 128 128 227KiB 1 1 2", Call<false, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 wgmma_swapped 128 128 227KiB 1 1 3", Call<true, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 wgmma_swapped 128 128 227KiB 1 1 3", Call<false, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 wgmma_swapped 128 128 227KiB 1 1 4", Call<true, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 wgmma_swapped 128 128 227KiB 1 1 4", Call<false, ws::float16, Engine::wgmma_swapped, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 wgmma_swapped 64 128 227KiB 1 1 1", Call<true, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 wgmma_swapped 64 128 227KiB 1 1 1", Call<true, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 wgmma_swapped 64 128 227KiB 1 1 1", Call<false, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 wgmma_swapped 64 128 227KiB 1 1 1", Call<false, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 wgmma_swapped 64 128 227KiB 1 1 2", Call<true, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 wgmma_swapped 64 128 227KiB 1 1 2", Call<true, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 wgmma_swapped 64 128 227KiB 1 1 2", Call<false, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 wgmma_swapped 64 128 227KiB 1 1 2", Call<false, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 wgmma_swapped 64 128 227KiB 1 1 3", Call<true, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 wgmma_swapped 64 128 227KiB 1 1 3", Call<true, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false bfloat16 wgmma_swapped 64 128 227KiB 1 1 3", Call<false, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 wgmma_swapped 64 128 227KiB 1 1 3", Call<false, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true bfloat16 wgmma_swapped 64 128 227KiB 1 1 4", Call<true, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 wgmma_swapped 64 128 227KiB 1 1 4", Call<true, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 wgmma_swapped 64 128 227KiB 1 1 4", Call<false, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 wgmma_swapped 64 128 227KiB 1 1 4", Call<false, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 wgmma_swapped 64 128 227KiB 1 1 8", Call<true, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true float16 wgmma_swapped 64 128 227KiB 1 1 8", Call<true, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false bfloat16 wgmma_swapped 64 128 227KiB 1 1 8", Call<false, ws::bfloat16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false float16 wgmma_swapped 64 128 227KiB 1 1 8", Call<false, ws::float16, Engine::wgmma_swapped, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 128 112KiB 1 1 1", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("true float16 wgmma_swapped 16 128 112KiB 1 1 1", Call<true, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 128 112KiB 1 1 1", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("false float16 wgmma_swapped 16 128 112KiB 1 1 1", Call<false, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 1>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 128 112KiB 1 1 2", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("true float16 wgmma_swapped 16 128 112KiB 1 1 2", Call<true, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 128 112KiB 1 1 2", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("false float16 wgmma_swapped 16 128 112KiB 1 1 2", Call<false, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 2>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 128 112KiB 1 1 3", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("true float16 wgmma_swapped 16 128 112KiB 1 1 3", Call<true, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 128 112KiB 1 1 3", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("false float16 wgmma_swapped 16 128 112KiB 1 1 3", Call<false, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 3>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 128 112KiB 1 1 4", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("true float16 wgmma_swapped 16 128 112KiB 1 1 4", Call<true, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 128 112KiB 1 1 4", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("false float16 wgmma_swapped 16 128 112KiB 1 1 4", Call<false, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 4>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 128 112KiB 1 1 5", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("true float16 wgmma_swapped 16 128 112KiB 1 1 5", Call<true, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 128 112KiB 1 1 5", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("false float16 wgmma_swapped 16 128 112KiB 1 1 5", Call<false, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 5>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 128 112KiB 1 1 6", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("true float16 wgmma_swapped 16 128 112KiB 1 1 6", Call<true, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 128 112KiB 1 1 6", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("false float16 wgmma_swapped 16 128 112KiB 1 1 6", Call<false, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 6>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 128 112KiB 1 1 8", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("true float16 wgmma_swapped 16 128 112KiB 1 1 8", Call<true, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 128 112KiB 1 1 8", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("false float16 wgmma_swapped 16 128 112KiB 1 1 8", Call<false, ws::float16, Engine::wgmma_swapped, 16, 128, 114688, 1, 1, 8>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 64 74KiB 1 1 1", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("true float16 wgmma_swapped 16 64 74KiB 1 1 1", Call<true, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 64 74KiB 1 1 1", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("false float16 wgmma_swapped 16 64 74KiB 1 1 1", Call<false, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 1>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 64 74KiB 1 1 2", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("true float16 wgmma_swapped 16 64 74KiB 1 1 2", Call<true, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 64 74KiB 1 1 2", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("false float16 wgmma_swapped 16 64 74KiB 1 1 2", Call<false, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 2>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 64 74KiB 1 1 3", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("true float16 wgmma_swapped 16 64 74KiB 1 1 3", Call<true, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 64 74KiB 1 1 3", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("false float16 wgmma_swapped 16 64 74KiB 1 1 3", Call<false, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 3>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 64 74KiB 1 1 4", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("true float16 wgmma_swapped 16 64 74KiB 1 1 4", Call<true, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 64 74KiB 1 1 4", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("false float16 wgmma_swapped 16 64 74KiB 1 1 4", Call<false, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 4>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 64 74KiB 1 1 6", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("true float16 wgmma_swapped 16 64 74KiB 1 1 6", Call<true, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 64 74KiB 1 1 6", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("false float16 wgmma_swapped 16 64 74KiB 1 1 6", Call<false, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 6>),
    WS_VARIANT("true bfloat16 wgmma_swapped 16 64 74KiB 1 1 8", Call<true, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
    WS_VARIANT("true float16 wgmma_swapped 16 64 74KiB 1 1 8", Call<true, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
    WS_VARIANT("false bfloat16 wgmma_swapped 16 64 74KiB 1 1 8", Call<false, ws::bfloat16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
    WS_VARIANT("false float16 wgmma_swapped 16 64 74KiB 1 1 8", Call<false, ws::float16, Engine::wgmma_swapped, 16, 64, 75776, 1, 1, 8>),
#endif
    WS_VARIANT("true bfloat16 mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true float16 mma 128 128 96KiB 1 1 1", Call<true, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false float16 mma 128 128 96KiB 1 1 1", Call<false, ws::float16, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true bfloat16 mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 mma 16 128 24KiB 1 1 1", Call<true, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 mma 16 128 24KiB 1 1 1", Call<false, ws::float16, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
