// Generated from specs/moe_weight_gradient.yaml by build.py. Do not edit.
// moe_weight_gradient: For each group, the transpose of its rows of a times its rows of b. A group without rows gets zeros.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "training/weight_gradient.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::training;
using ws::gemm::ALayout;
using ws::gemm::BLayout;
using ws::gemm::Engine;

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

  const dtype* a;  // [K, M]
  const dtype* b;  // [K, N]
  const int32_t* offsets;  // [E]
  dtype* y;  // [E, M, N]
  int64_t K;
  int64_t M;
  int64_t N;
  int64_t E;
  int64_t straddled;
};

WS_HOST_FUNCTION(ws::training::weight_gradient);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 256 227KiB 1 1 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 256 227KiB 1 1 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 256 227KiB 1 2 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 256 227KiB 1 2 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 1, 2, 1>),
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 256 227KiB 2 1 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 256 227KiB 2 1 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 2, 1, 1>),
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 256 227KiB 2 2 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 2, 2, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 256 227KiB 2 2 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 256, 232448, 2, 2, 1>),
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 128 227KiB 1 1 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 128 227KiB 1 1 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 1, 1>),
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 128 227KiB 1 2 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 128 227KiB 1 2 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 1, 2, 1>),
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 128 227KiB 2 1 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 128 227KiB 2 1 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 2, 1, 1>),
    WS_VARIANT("bfloat16 m_major n_major wgmma 128 128 227KiB 2 2 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 2, 2, 1>),
    WS_VARIANT("float16 m_major n_major wgmma 128 128 227KiB 2 2 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::wgmma, 128, 128, 232448, 2, 2, 1>),
#endif
    WS_VARIANT("bfloat16 m_major n_major mma 128 128 96KiB 1 1 1", Call<ws::bfloat16, ALayout::m_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    WS_VARIANT("float16 m_major n_major mma 128 128 96KiB 1 1 1", Call<ws::float16, ALayout::m_major, BLayout::n_major, Engine::mma, 128, 128, 98304, 1, 1, 1>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
