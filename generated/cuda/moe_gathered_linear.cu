// Generated from specs/moe_gathered_linear.yaml by build.py. Do not edit.
// moe_gathered_linear: Ragged rows, each of which is a row of x, times their experts' weights.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "gemm/gathered.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::gemm;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, ALayout kALayout, BLayout kBLayout, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr ALayout a_layout = kALayout;
  static constexpr BLayout b_layout = kBLayout;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int smem_tier = kSmemTier;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int splits = kSplits;

  const dtype* x;  // [tokens, K]
  const int32_t* picks;  // [M]
  const int32_t* offsets;  // [E]
  const dtype* weight;  // [E, weight_rows, weight_columns]
  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> bias;  // [E, N], or null
  dtype* y;  // [M, N]
  int64_t tokens;
  int64_t K;
  int64_t M;
  int64_t E;
  int64_t weight_rows;
  int64_t weight_columns;
  int64_t straddled;
  int64_t N;
};

WS_HOST_FUNCTION(ws::gemm::gathered_linear);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("float16 k_major k_major wgmma 128 256 227KiB 1 1 1", Call<ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("float16 k_major n_major wgmma 128 256 227KiB 1 1 1", Call<ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 k_major k_major wgmma 128 256 227KiB 2 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("bfloat16 k_major n_major wgmma 128 256 227KiB 2 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("float16 k_major k_major wgmma 128 256 227KiB 2 1 1", Call<ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("float16 k_major n_major wgmma 128 256 227KiB 2 1 1", Call<ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 k_major k_major wgmma 128 128 227KiB 1 1 1", Call<ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 k_major n_major wgmma 128 128 227KiB 1 1 1", Call<ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 k_major k_major wgmma 128 128 227KiB 2 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("bfloat16 k_major n_major wgmma 128 128 227KiB 2 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float16 k_major k_major wgmma 128 128 227KiB 2 1 1", Call<ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float16 k_major n_major wgmma 128 128 227KiB 2 1 1", Call<ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
#endif
    WS_VARIANT("bfloat16 k_major k_major mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("bfloat16 k_major n_major mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float16 k_major k_major mma 128 128 96KiB 1 1 1", Call<ws::float16, ALayout::k_major, BLayout::k_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float16 k_major n_major mma 128 128 96KiB 1 1 1", Call<ws::float16, ALayout::k_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
