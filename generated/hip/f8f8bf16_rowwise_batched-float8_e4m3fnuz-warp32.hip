// Generated from specs/f8f8bf16_rowwise_batched.yaml by build.py. Do not edit.
// f8f8bf16_rowwise_batched: A batch of FP8 matrix products with a scale for each row of both operands, rounded once to bfloat16.
// Targets: gfx1100.

#define WS_WARP_SIZE 32

#include "shared/gemm.h"
#include "fp8/matmul.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <bool kUseFastAccum, class kBiasDtype, int kSplits, Engine kEngine, int kTileM, int kTileN, int kStages, int kClusterM, int kClusterN, int kSmemTier>
struct Call {
  using dtype = ws::float8_e4m3fnuz;
  static constexpr int warp_size = 32;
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
    {"true float32 1 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, float, 1, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"true float32 2 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, float, 2, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"true float32 4 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, float, 4, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"true float32 8 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, float, 8, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"true bfloat16 1 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"true bfloat16 2 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"true bfloat16 4 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"true bfloat16 8 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<true, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false float32 1 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, float, 1, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false float32 2 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, float, 2, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false float32 4 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, float, 4, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false float32 8 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, float, 8, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false bfloat16 1 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, ws::bfloat16, 1, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false bfloat16 2 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, ws::bfloat16, 2, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false bfloat16 4 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, ws::bfloat16, 4, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {"false bfloat16 8 plain 64 64 1 1 1 24KiB", ws::run_variant<HostFunction, Call<false, ws::bfloat16, 8, Engine::plain, 64, 64, 1, 1, 1, 24576>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
