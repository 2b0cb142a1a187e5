// Generated from specs/tf32_mm.yaml by build.py. Do not edit.
// tf32_mm: A float32 matrix product on TF32 units, for ws.mm, which picks the precision and the layouts.
// Targets: sm_80, sm_89, sm_90a.

#define WS_WARP_SIZE 32

#include "shared/gemm.h"
#include "tf32/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tf32;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <int kSplits, Engine kEngine, int kTileM, int kTileN, int kStages, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr Precision precision = Precision::tf32;
  static constexpr int warp_size = 32;
  static constexpr int splits = kSplits;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int stages = kStages;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int smem_tier = kSmemTier;

  const float* a;  // [a_rows, a_columns]
  const float* b;  // [b_rows, b_columns]
  const float* bias;  // [N], or null
  float* c;  // [M, N]
  int64_t transpose_a;
  int64_t transpose_b;
  int64_t a_rows;
  int64_t a_columns;
  int64_t b_rows;
  int64_t b_columns;
  int64_t M;
  int64_t K;
  int64_t N;
  int64_t pitch;
  int64_t a_copies;
  int64_t b_copies;
};

WS_HOST_FUNCTION(ws::tf32::matmul);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_SM_90A)
    {"1 wgmma 128 256 4 2 1 227KiB", ws::run_variant<HostFunction, Call<1, Engine::wgmma, 128, 256, 4, 2, 1, 232448>>},
    {"2 wgmma 128 256 4 2 1 227KiB", ws::run_variant<HostFunction, Call<2, Engine::wgmma, 128, 256, 4, 2, 1, 232448>>},
    {"4 wgmma 128 256 4 2 1 227KiB", ws::run_variant<HostFunction, Call<4, Engine::wgmma, 128, 256, 4, 2, 1, 232448>>},
    {"8 wgmma 128 256 4 2 1 227KiB", ws::run_variant<HostFunction, Call<8, Engine::wgmma, 128, 256, 4, 2, 1, 232448>>},
    {"16 wgmma 128 256 4 2 1 227KiB", ws::run_variant<HostFunction, Call<16, Engine::wgmma, 128, 256, 4, 2, 1, 232448>>},
    {"32 wgmma 128 256 4 2 1 227KiB", ws::run_variant<HostFunction, Call<32, Engine::wgmma, 128, 256, 4, 2, 1, 232448>>},
    {"1 wgmma 128 128 4 2 1 227KiB", ws::run_variant<HostFunction, Call<1, Engine::wgmma, 128, 128, 4, 2, 1, 232448>>},
    {"2 wgmma 128 128 4 2 1 227KiB", ws::run_variant<HostFunction, Call<2, Engine::wgmma, 128, 128, 4, 2, 1, 232448>>},
    {"4 wgmma 128 128 4 2 1 227KiB", ws::run_variant<HostFunction, Call<4, Engine::wgmma, 128, 128, 4, 2, 1, 232448>>},
    {"8 wgmma 128 128 4 2 1 227KiB", ws::run_variant<HostFunction, Call<8, Engine::wgmma, 128, 128, 4, 2, 1, 232448>>},
    {"16 wgmma 128 128 4 2 1 227KiB", ws::run_variant<HostFunction, Call<16, Engine::wgmma, 128, 128, 4, 2, 1, 232448>>},
    {"32 wgmma 128 128 4 2 1 227KiB", ws::run_variant<HostFunction, Call<32, Engine::wgmma, 128, 128, 4, 2, 1, 232448>>},
    {"1 wgmma 128 128 4 1 1 227KiB", ws::run_variant<HostFunction, Call<1, Engine::wgmma, 128, 128, 4, 1, 1, 232448>>},
    {"2 wgmma 128 128 4 1 1 227KiB", ws::run_variant<HostFunction, Call<2, Engine::wgmma, 128, 128, 4, 1, 1, 232448>>},
    {"4 wgmma 128 128 4 1 1 227KiB", ws::run_variant<HostFunction, Call<4, Engine::wgmma, 128, 128, 4, 1, 1, 232448>>},
    {"8 wgmma 128 128 4 1 1 227KiB", ws::run_variant<HostFunction, Call<8, Engine::wgmma, 128, 128, 4, 1, 1, 232448>>},
    {"16 wgmma 128 128 4 1 1 227KiB", ws::run_variant<HostFunction, Call<16, Engine::wgmma, 128, 128, 4, 1, 1, 232448>>},
    {"32 wgmma 128 128 4 1 1 227KiB", ws::run_variant<HostFunction, Call<32, Engine::wgmma, 128, 128, 4, 1, 1, 232448>>},
    {"1 wgmma 128 64 6 1 2 227KiB", ws::run_variant<HostFunction, Call<1, Engine::wgmma, 128, 64, 6, 1, 2, 232448>>},
    {"2 wgmma 128 64 6 1 2 227KiB", ws::run_variant<HostFunction, Call<2, Engine::wgmma, 128, 64, 6, 1, 2, 232448>>},
    {"4 wgmma 128 64 6 1 2 227KiB", ws::run_variant<HostFunction, Call<4, Engine::wgmma, 128, 64, 6, 1, 2, 232448>>},
    {"8 wgmma 128 64 6 1 2 227KiB", ws::run_variant<HostFunction, Call<8, Engine::wgmma, 128, 64, 6, 1, 2, 232448>>},
    {"16 wgmma 128 64 6 1 2 227KiB", ws::run_variant<HostFunction, Call<16, Engine::wgmma, 128, 64, 6, 1, 2, 232448>>},
    {"32 wgmma 128 64 6 1 2 227KiB", ws::run_variant<HostFunction, Call<32, Engine::wgmma, 128, 64, 6, 1, 2, 232448>>},
    {"1 wgmma 128 64 6 1 1 227KiB", ws::run_variant<HostFunction, Call<1, Engine::wgmma, 128, 64, 6, 1, 1, 232448>>},
    {"2 wgmma 128 64 6 1 1 227KiB", ws::run_variant<HostFunction, Call<2, Engine::wgmma, 128, 64, 6, 1, 1, 232448>>},
    {"4 wgmma 128 64 6 1 1 227KiB", ws::run_variant<HostFunction, Call<4, Engine::wgmma, 128, 64, 6, 1, 1, 232448>>},
    {"8 wgmma 128 64 6 1 1 227KiB", ws::run_variant<HostFunction, Call<8, Engine::wgmma, 128, 64, 6, 1, 1, 232448>>},
    {"16 wgmma 128 64 6 1 1 227KiB", ws::run_variant<HostFunction, Call<16, Engine::wgmma, 128, 64, 6, 1, 1, 232448>>},
    {"32 wgmma 128 64 6 1 1 227KiB", ws::run_variant<HostFunction, Call<32, Engine::wgmma, 128, 64, 6, 1, 1, 232448>>},
    {"1 wgmma 64 64 8 1 1 227KiB", ws::run_variant<HostFunction, Call<1, Engine::wgmma, 64, 64, 8, 1, 1, 232448>>},
    {"2 wgmma 64 64 8 1 1 227KiB", ws::run_variant<HostFunction, Call<2, Engine::wgmma, 64, 64, 8, 1, 1, 232448>>},
    {"4 wgmma 64 64 8 1 1 227KiB", ws::run_variant<HostFunction, Call<4, Engine::wgmma, 64, 64, 8, 1, 1, 232448>>},
    {"8 wgmma 64 64 8 1 1 227KiB", ws::run_variant<HostFunction, Call<8, Engine::wgmma, 64, 64, 8, 1, 1, 232448>>},
    {"16 wgmma 64 64 8 1 1 227KiB", ws::run_variant<HostFunction, Call<16, Engine::wgmma, 64, 64, 8, 1, 1, 232448>>},
    {"32 wgmma 64 64 8 1 1 227KiB", ws::run_variant<HostFunction, Call<32, Engine::wgmma, 64, 64, 8, 1, 1, 232448>>},
#endif
    {"1 mma 128 128 1 1 1 48KiB", ws::run_variant<HostFunction, Call<1, Engine::mma, 128, 128, 1, 1, 1, 49152>>},
    {"2 mma 128 128 1 1 1 48KiB", ws::run_variant<HostFunction, Call<2, Engine::mma, 128, 128, 1, 1, 1, 49152>>},
    {"4 mma 128 128 1 1 1 48KiB", ws::run_variant<HostFunction, Call<4, Engine::mma, 128, 128, 1, 1, 1, 49152>>},
    {"8 mma 128 128 1 1 1 48KiB", ws::run_variant<HostFunction, Call<8, Engine::mma, 128, 128, 1, 1, 1, 49152>>},
    {"16 mma 128 128 1 1 1 48KiB", ws::run_variant<HostFunction, Call<16, Engine::mma, 128, 128, 1, 1, 1, 49152>>},
    {"32 mma 128 128 1 1 1 48KiB", ws::run_variant<HostFunction, Call<32, Engine::mma, 128, 128, 1, 1, 1, 49152>>},
    {"1 mma 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<1, Engine::mma, 64, 64, 1, 1, 1, 24576>>},
    {"2 mma 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<2, Engine::mma, 64, 64, 1, 1, 1, 24576>>},
    {"4 mma 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<4, Engine::mma, 64, 64, 1, 1, 1, 24576>>},
    {"8 mma 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<8, Engine::mma, 64, 64, 1, 1, 1, 24576>>},
    {"16 mma 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<16, Engine::mma, 64, 64, 1, 1, 1, 24576>>},
    {"32 mma 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<32, Engine::mma, 64, 64, 1, 1, 1, 24576>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
