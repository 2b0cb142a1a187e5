// Generated from specs/quantize_fp8_per_row.yaml by build.py. Do not edit.
// quantize_fp8_per_row: Quantise each row to FP8, with a scale that takes its largest magnitude to the format's.
// Targets: sm_80, sm_89, sm_90a.

#define WS_WARP_SIZE 32

#include "shared/fp8.h"
#include "fp8/quantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <class kDtype, bool kWholeLines, int kTeam, int kSmemTier>
struct Call {
  using fp8_dtype = ws::float8_e4m3fnuz;
  static constexpr int warp_size = 32;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;
  static constexpr int team = kTeam;
  static constexpr int smem_tier = kSmemTier;

  const dtype* x;  // [rows..., K]
  const float* scale_ub;  // [1], or null
  fp8_dtype* xq;  // [rows..., K]
  float* scale;  // [rows...]
  int64_t rows;
  int64_t K;
  int64_t scale_ub_rank;
  int64_t lines;
};

WS_HOST_FUNCTION(ws::fp8::quantize_per_row);

const ws::Entry kEntries[] = {
    {"float32 true 8 1KiB", ws::run_variant<HostFunction, Call<float, true, 8, 1024>>},
    {"float32 true 32 1KiB", ws::run_variant<HostFunction, Call<float, true, 32, 1024>>},
    {"float32 true 128 1KiB", ws::run_variant<HostFunction, Call<float, true, 128, 1024>>},
    {"float32 true 256 1KiB", ws::run_variant<HostFunction, Call<float, true, 256, 1024>>},
    {"float32 true 1024 1KiB", ws::run_variant<HostFunction, Call<float, true, 1024, 1024>>},
    {"float32 false 256 1KiB", ws::run_variant<HostFunction, Call<float, false, 256, 1024>>},
    {"float16 true 8 1KiB", ws::run_variant<HostFunction, Call<ws::float16, true, 8, 1024>>},
    {"float16 true 32 1KiB", ws::run_variant<HostFunction, Call<ws::float16, true, 32, 1024>>},
    {"float16 true 128 1KiB", ws::run_variant<HostFunction, Call<ws::float16, true, 128, 1024>>},
    {"float16 true 256 1KiB", ws::run_variant<HostFunction, Call<ws::float16, true, 256, 1024>>},
    {"float16 true 1024 1KiB", ws::run_variant<HostFunction, Call<ws::float16, true, 1024, 1024>>},
    {"float16 false 256 1KiB", ws::run_variant<HostFunction, Call<ws::float16, false, 256, 1024>>},
    {"bfloat16 true 8 1KiB", ws::run_variant<HostFunction, Call<ws::bfloat16, true, 8, 1024>>},
    {"bfloat16 true 32 1KiB", ws::run_variant<HostFunction, Call<ws::bfloat16, true, 32, 1024>>},
    {"bfloat16 true 128 1KiB", ws::run_variant<HostFunction, Call<ws::bfloat16, true, 128, 1024>>},
    {"bfloat16 true 256 1KiB", ws::run_variant<HostFunction, Call<ws::bfloat16, true, 256, 1024>>},
    {"bfloat16 true 1024 1KiB", ws::run_variant<HostFunction, Call<ws::bfloat16, true, 1024, 1024>>},
    {"bfloat16 false 256 1KiB", ws::run_variant<HostFunction, Call<ws::bfloat16, false, 256, 1024>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
