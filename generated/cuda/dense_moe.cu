// Generated from specs/dense_moe.yaml by build.py. Do not edit.
// dense_moe: A mixture-of-experts layer on weights of x's dtype, for ws.moe.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/moe.h"
#include "moe/dense.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::moe;
using ws::gemm::ALayout;
using ws::gemm::BLayout;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kGated, class kDtype, ALayout kALayout, BLayout kBLayout, Engine kEngine, int kTileM, int kTileN, int kSmemTier, int kClusterM, int kClusterN, int kSplits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool gated = kGated;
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

  ::ws::moe::Layer<> layer;
  const dtype* x;  // [tokens, H]
  const dtype* up;  // [E, up_rows if b_layout == k_major else H, H if b_layout == k_major else up_rows]
  const dtype* down;  // [E, H if b_layout == k_major else inner, inner if b_layout == k_major else H]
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
  int64_t straddled;
};

WS_HOST_FUNCTION(ws::moe::dense_layer);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 256 227KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 256 227KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 256 227KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 256 227KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 256 227KiB 1 2 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 256 227KiB 1 2 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 256 227KiB 1 2 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 256 227KiB 1 2 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 256 227KiB 1 2 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 256 227KiB 1 2 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 256 227KiB 1 2 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 256 227KiB 1 2 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 2", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 2", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 256 227KiB 1 1 2", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 256 227KiB 1 1 2", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 2", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 2", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 256 227KiB 1 1 2", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 256 227KiB 1 1 2", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 3", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 3", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 256 227KiB 1 1 3", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 256 227KiB 1 1 3", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 3", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 3", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 256 227KiB 1 1 3", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 256 227KiB 1 1 3", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 3>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 4", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 4", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 256 227KiB 1 1 4", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 256 227KiB 1 1 4", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 256 227KiB 1 1 4", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 256 227KiB 1 1 4", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 256 227KiB 1 1 4", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 256 227KiB 1 1 4", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 128 227KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 128 227KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 128 227KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 128 227KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 128 227KiB 1 2 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 128 227KiB 1 2 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 128 227KiB 1 2 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 128 227KiB 1 2 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 128 227KiB 1 2 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 128 227KiB 1 2 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 128 227KiB 1 2 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 128 227KiB 1 2 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 2", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 2", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 128 227KiB 1 1 2", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 128 227KiB 1 1 2", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 2", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 2", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 128 227KiB 1 1 2", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 128 227KiB 1 1 2", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 3", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 3", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 128 227KiB 1 1 3", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 128 227KiB 1 1 3", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 3", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 3", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 128 227KiB 1 1 3", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 128 227KiB 1 1 3", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 4", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 4", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 k_major k_major wgmma 128 128 227KiB 1 1 4", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 k_major n_major wgmma 128 128 227KiB 1 1 4", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 128 128 227KiB 1 1 4", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 128 128 227KiB 1 1 4", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 k_major k_major wgmma 128 128 227KiB 1 1 4", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 k_major n_major wgmma 128 128 227KiB 1 1 4", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 k_major k_major wgmma 64 128 227KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true float16 k_major n_major wgmma 64 128 227KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 k_major k_major wgmma 64 128 227KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("false float16 k_major n_major wgmma 64 128 227KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 64 128 227KiB 1 2 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 64 128 227KiB 1 2 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float16 k_major k_major wgmma 64 128 227KiB 1 2 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true float16 k_major n_major wgmma 64 128 227KiB 1 2 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 64 128 227KiB 1 2 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 64 128 227KiB 1 2 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float16 k_major k_major wgmma 64 128 227KiB 1 2 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("false float16 k_major n_major wgmma 64 128 227KiB 1 2 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 2, 1>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 2", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 2", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 k_major k_major wgmma 64 128 227KiB 1 1 2", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true float16 k_major n_major wgmma 64 128 227KiB 1 1 2", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 2", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 2", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 k_major k_major wgmma 64 128 227KiB 1 1 2", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("false float16 k_major n_major wgmma 64 128 227KiB 1 1 2", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 2>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 3", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 3", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 k_major k_major wgmma 64 128 227KiB 1 1 3", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true float16 k_major n_major wgmma 64 128 227KiB 1 1 3", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 3", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 3", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 k_major k_major wgmma 64 128 227KiB 1 1 3", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("false float16 k_major n_major wgmma 64 128 227KiB 1 1 3", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 3>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 4", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 4", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 k_major k_major wgmma 64 128 227KiB 1 1 4", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true float16 k_major n_major wgmma 64 128 227KiB 1 1 4", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 4", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 4", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 k_major k_major wgmma 64 128 227KiB 1 1 4", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("false float16 k_major n_major wgmma 64 128 227KiB 1 1 4", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 4>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 6", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 6", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("true float16 k_major k_major wgmma 64 128 227KiB 1 1 6", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("true float16 k_major n_major wgmma 64 128 227KiB 1 1 6", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 6", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 6", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("false float16 k_major k_major wgmma 64 128 227KiB 1 1 6", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("false float16 k_major n_major wgmma 64 128 227KiB 1 1 6", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 6>),
    WS_VARIANT("true bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 8", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 8", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true float16 k_major k_major wgmma 64 128 227KiB 1 1 8", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("true float16 k_major n_major wgmma 64 128 227KiB 1 1 8", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false bfloat16 k_major k_major wgmma 64 128 227KiB 1 1 8", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false bfloat16 k_major n_major wgmma 64 128 227KiB 1 1 8", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false float16 k_major k_major wgmma 64 128 227KiB 1 1 8", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
    WS_VARIANT("false float16 k_major n_major wgmma 64 128 227KiB 1 1 8", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::wgmma, 64, 128, 232448, 1, 1, 8>),
#endif
    WS_VARIANT("true bfloat16 k_major k_major mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major n_major mma 128 128 96KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true float16 k_major k_major mma 128 128 96KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true float16 k_major n_major mma 128 128 96KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major k_major mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major n_major mma 128 128 96KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false float16 k_major k_major mma 128 128 96KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("false float16 k_major n_major mma 128 128 96KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major k_major mma 64 64 24KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major n_major mma 64 64 24KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 k_major k_major mma 64 64 24KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 k_major n_major mma 64 64 24KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major k_major mma 64 64 24KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major n_major mma 64 64 24KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 k_major k_major mma 64 64 24KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 k_major n_major mma 64 64 24KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::mma, 64, 64, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major k_major mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true bfloat16 k_major n_major mma 16 128 24KiB 1 1 1", Call<true, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 k_major k_major mma 16 128 24KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::k_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("true float16 k_major n_major mma 16 128 24KiB 1 1 1", Call<true, ws::float16, ALayout::k_major, BLayout::n_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major k_major mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::k_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false bfloat16 k_major n_major mma 16 128 24KiB 1 1 1", Call<false, ws::bfloat16, ALayout::k_major, BLayout::n_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 k_major k_major mma 16 128 24KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::k_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    WS_VARIANT("false float16 k_major n_major mma 16 128 24KiB 1 1 1", Call<false, ws::float16, ALayout::k_major, BLayout::n_major, Engine::mma, 16, 128, 24576, 1, 1, 1>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
