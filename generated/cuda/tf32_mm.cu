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
#if defined(WS_TARGET_SM_90A)
    WS_VARIANT("tf32 1 wgmma 128 256 4 2 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma 128 256 4 2 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma 128 256 4 2 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma 128 256 4 2 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma 128 256 4 2 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma 128 256 4 2 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 128, 256, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma 128 192 5 2 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 128, 192, 5, 2, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma 128 192 5 2 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 128, 192, 5, 2, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma 128 192 5 2 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 128, 192, 5, 2, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma 128 192 5 2 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 128, 192, 5, 2, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma 128 192 5 2 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 128, 192, 5, 2, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma 128 192 5 2 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 128, 192, 5, 2, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma 128 128 4 2 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma, 128, 128, 4, 2, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma 128 96 5 2 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma, 128, 96, 5, 2, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma 128 96 5 2 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma, 128, 96, 5, 2, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma 128 96 5 2 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma, 128, 96, 5, 2, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma 128 96 5 2 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma, 128, 96, 5, 2, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma 128 96 5 2 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma, 128, 96, 5, 2, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma 128 96 5 2 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma, 128, 96, 5, 2, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32 2 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32 4 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32 8 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32 16 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32 32 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32x3 1 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32x3 2 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32x3 4 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32x3 8 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32x3 16 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32x3 32 wgmma 128 64 6 1 2 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma, 128, 64, 6, 1, 2, 232448>),
    WS_VARIANT("tf32 1 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma 128 64 6 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma, 128, 64, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma 64 64 8 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma, 64, 64, 8, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma 64 32 12 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma, 64, 32, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma_swapped 256 128 4 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma_swapped, 256, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma_swapped 256 128 4 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma_swapped, 256, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma_swapped 256 128 4 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma_swapped, 256, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma_swapped 256 128 4 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma_swapped, 256, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma_swapped 256 128 4 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma_swapped, 256, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma_swapped 256 128 4 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma_swapped, 256, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma_swapped 192 128 5 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma_swapped, 192, 128, 5, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma_swapped 192 128 5 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma_swapped, 192, 128, 5, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma_swapped 192 128 5 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma_swapped, 192, 128, 5, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma_swapped 192 128 5 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma_swapped, 192, 128, 5, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma_swapped 192 128 5 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma_swapped, 192, 128, 5, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma_swapped 192 128 5 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma_swapped, 192, 128, 5, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma_swapped 128 128 4 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma_swapped, 128, 128, 4, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma_swapped 64 128 6 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma_swapped, 64, 128, 6, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma_swapped 32 64 12 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma_swapped, 32, 64, 12, 1, 1, 232448>),
    WS_VARIANT("tf32 1 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32, 1, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32 2 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32, 2, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32 4 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32, 4, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32 8 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32, 8, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32 16 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32, 16, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32 32 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32, 32, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32x3 1 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32x3, 1, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32x3 2 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32x3, 2, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32x3 4 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32x3, 4, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32x3 8 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32x3, 8, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32x3 16 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32x3, 16, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
    WS_VARIANT("tf32x3 32 wgmma_swapped 16 128 10 1 1 227KiB", Call<Precision::tf32x3, 32, Engine::wgmma_swapped, 16, 128, 10, 1, 1, 232448>),
#endif
#if defined(WS_TARGET_SM_80) || defined(WS_TARGET_SM_90A) || defined(WS_TARGET_SM_100)
    WS_VARIANT("tf32 1 mma 128 256 2 1 1 112KiB", Call<Precision::tf32, 1, Engine::mma, 128, 256, 2, 1, 1, 114688>),
    WS_VARIANT("tf32 2 mma 128 256 2 1 1 112KiB", Call<Precision::tf32, 2, Engine::mma, 128, 256, 2, 1, 1, 114688>),
    WS_VARIANT("tf32 4 mma 128 256 2 1 1 112KiB", Call<Precision::tf32, 4, Engine::mma, 128, 256, 2, 1, 1, 114688>),
    WS_VARIANT("tf32 8 mma 128 256 2 1 1 112KiB", Call<Precision::tf32, 8, Engine::mma, 128, 256, 2, 1, 1, 114688>),
    WS_VARIANT("tf32 16 mma 128 256 2 1 1 112KiB", Call<Precision::tf32, 16, Engine::mma, 128, 256, 2, 1, 1, 114688>),
    WS_VARIANT("tf32 32 mma 128 256 2 1 1 112KiB", Call<Precision::tf32, 32, Engine::mma, 128, 256, 2, 1, 1, 114688>),
#endif
    WS_VARIANT("tf32 1 mma 128 128 2 1 1 96KiB", Call<Precision::tf32, 1, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32 2 mma 128 128 2 1 1 96KiB", Call<Precision::tf32, 2, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32 4 mma 128 128 2 1 1 96KiB", Call<Precision::tf32, 4, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32 8 mma 128 128 2 1 1 96KiB", Call<Precision::tf32, 8, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32 16 mma 128 128 2 1 1 96KiB", Call<Precision::tf32, 16, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32 32 mma 128 128 2 1 1 96KiB", Call<Precision::tf32, 32, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32x3 1 mma 128 128 2 1 1 96KiB", Call<Precision::tf32x3, 1, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32x3 2 mma 128 128 2 1 1 96KiB", Call<Precision::tf32x3, 2, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32x3 4 mma 128 128 2 1 1 96KiB", Call<Precision::tf32x3, 4, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32x3 8 mma 128 128 2 1 1 96KiB", Call<Precision::tf32x3, 8, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32x3 16 mma 128 128 2 1 1 96KiB", Call<Precision::tf32x3, 16, Engine::mma, 128, 128, 2, 1, 1, 98304>),
    WS_VARIANT("tf32x3 32 mma 128 128 2 1 1 96KiB", Call<Precision::tf32x3, 32, Engine::mma, 128, 128, 2, 1, 1, 98304>),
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
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
