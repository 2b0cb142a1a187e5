// Generated from specs/tf32_mm.yaml by build.py. Do not edit.
// tf32_mm: A float32 GEMM on TF32 units, for ws.mm, which picks the precision.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/tf32.h"
#include "tf32/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tf32;
using ws::gemm::Engine;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <Precision kPrecision, int kSplits, Engine kEngine, int kTileM, int kTileN, int kStages, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr Precision precision = kPrecision;
  static constexpr int splits = kSplits;
  static constexpr Engine engine = kEngine;
  static constexpr int tile_m = kTileM;
  static constexpr int tile_n = kTileN;
  static constexpr int stages = kStages;
  static constexpr int cluster_m = kClusterM;
  static constexpr int cluster_n = kClusterN;
  static constexpr int smem_tier = kSmemTier;

  const float* a;  // [M, K]
  const float* b;  // [K, N]
  const float* bias;  // [N], or null
  float* c;  // [M, N]
  int64_t M;
  int64_t K;
  int64_t N;
  int64_t a_transposed;
  int64_t b_transposed;
  int64_t transpose_b;
  int64_t b_pitch;
  int64_t straddled;
  int64_t a_copies;
  int64_t b_copies;
  int64_t swapped_copies;
};

WS_HOST_FUNCTION(ws::tf32::matmul);

const ws::Entry kEntries[] = {
#if defined(WS_TARGET_GFX942)
    WS_VARIANT("tf32 1 mma 128 128 1 1 1 48KiB", Call<Precision::tf32, 1, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32 2 mma 128 128 1 1 1 48KiB", Call<Precision::tf32, 2, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32 4 mma 128 128 1 1 1 48KiB", Call<Precision::tf32, 4, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32 8 mma 128 128 1 1 1 48KiB", Call<Precision::tf32, 8, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32 16 mma 128 128 1 1 1 48KiB", Call<Precision::tf32, 16, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32 32 mma 128 128 1 1 1 48KiB", Call<Precision::tf32, 32, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32x3 1 mma 128 128 1 1 1 48KiB", Call<Precision::tf32x3, 1, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32x3 2 mma 128 128 1 1 1 48KiB", Call<Precision::tf32x3, 2, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32x3 4 mma 128 128 1 1 1 48KiB", Call<Precision::tf32x3, 4, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32x3 8 mma 128 128 1 1 1 48KiB", Call<Precision::tf32x3, 8, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32x3 16 mma 128 128 1 1 1 48KiB", Call<Precision::tf32x3, 16, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32x3 32 mma 128 128 1 1 1 48KiB", Call<Precision::tf32x3, 32, Engine::mma, 128, 128, 1, 1, 1, 49152>),
    WS_VARIANT("tf32 1 mma 64 64 1 1 1 24KiB", Call<Precision::tf32, 1, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32 2 mma 64 64 1 1 1 24KiB", Call<Precision::tf32, 2, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32 4 mma 64 64 1 1 1 24KiB", Call<Precision::tf32, 4, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32 8 mma 64 64 1 1 1 24KiB", Call<Precision::tf32, 8, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32 16 mma 64 64 1 1 1 24KiB", Call<Precision::tf32, 16, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32 32 mma 64 64 1 1 1 24KiB", Call<Precision::tf32, 32, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 1 mma 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 1, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 2 mma 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 2, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 4 mma 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 4, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 8 mma 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 8, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 16 mma 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 16, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 32 mma 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 32, Engine::mma, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 1 plain 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 1, Engine::plain, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 2 plain 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 2, Engine::plain, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 4 plain 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 4, Engine::plain, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 8 plain 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 8, Engine::plain, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 16 plain 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 16, Engine::plain, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 32 plain 64 64 1 1 1 24KiB", Call<Precision::tf32x3, 32, Engine::plain, 64, 64, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 1 plain 16 128 1 1 1 24KiB", Call<Precision::tf32x3, 1, Engine::plain, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 2 plain 16 128 1 1 1 24KiB", Call<Precision::tf32x3, 2, Engine::plain, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 4 plain 16 128 1 1 1 24KiB", Call<Precision::tf32x3, 4, Engine::plain, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 8 plain 16 128 1 1 1 24KiB", Call<Precision::tf32x3, 8, Engine::plain, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 16 plain 16 128 1 1 1 24KiB", Call<Precision::tf32x3, 16, Engine::plain, 16, 128, 1, 1, 1, 24576>),
    WS_VARIANT("tf32x3 32 plain 16 128 1 1 1 24KiB", Call<Precision::tf32x3, 32, Engine::plain, 16, 128, 1, 1, 1, 24576>),
#endif
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
