// Generated from specs/quantize_fp8_per_row.yaml by build.py. Do not edit.
// quantize_fp8_per_row: Quantise each row to FP8, with a scale that takes its largest magnitude to the format's.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/fp8.h"
#include "fp8/quantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kFp8Dtype, class kDtype, bool kWholeLines, int kTeam>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using fp8_dtype = kFp8Dtype;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;
  static constexpr int team = kTeam;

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
    WS_VARIANT("float8_e4m3fn float32 true 8", Call<ws::float8_e4m3fn, float, true, 8>),
    WS_VARIANT("float8_e4m3fn float32 true 32", Call<ws::float8_e4m3fn, float, true, 32>),
    WS_VARIANT("float8_e4m3fn float32 true 128", Call<ws::float8_e4m3fn, float, true, 128>),
    WS_VARIANT("float8_e4m3fn float32 true 256", Call<ws::float8_e4m3fn, float, true, 256>),
    WS_VARIANT("float8_e4m3fn float32 true 1024", Call<ws::float8_e4m3fn, float, true, 1024>),
    WS_VARIANT("float8_e4m3fn float32 false 256", Call<ws::float8_e4m3fn, float, false, 256>),
    WS_VARIANT("float8_e4m3fn float16 true 8", Call<ws::float8_e4m3fn, ws::float16, true, 8>),
    WS_VARIANT("float8_e4m3fn float16 true 32", Call<ws::float8_e4m3fn, ws::float16, true, 32>),
    WS_VARIANT("float8_e4m3fn float16 true 128", Call<ws::float8_e4m3fn, ws::float16, true, 128>),
    WS_VARIANT("float8_e4m3fn float16 true 256", Call<ws::float8_e4m3fn, ws::float16, true, 256>),
    WS_VARIANT("float8_e4m3fn float16 true 1024", Call<ws::float8_e4m3fn, ws::float16, true, 1024>),
    WS_VARIANT("float8_e4m3fn float16 false 256", Call<ws::float8_e4m3fn, ws::float16, false, 256>),
    WS_VARIANT("float8_e4m3fn bfloat16 true 8", Call<ws::float8_e4m3fn, ws::bfloat16, true, 8>),
    WS_VARIANT("float8_e4m3fn bfloat16 true 32", Call<ws::float8_e4m3fn, ws::bfloat16, true, 32>),
    WS_VARIANT("float8_e4m3fn bfloat16 true 128", Call<ws::float8_e4m3fn, ws::bfloat16, true, 128>),
    WS_VARIANT("float8_e4m3fn bfloat16 true 256", Call<ws::float8_e4m3fn, ws::bfloat16, true, 256>),
    WS_VARIANT("float8_e4m3fn bfloat16 true 1024", Call<ws::float8_e4m3fn, ws::bfloat16, true, 1024>),
    WS_VARIANT("float8_e4m3fn bfloat16 false 256", Call<ws::float8_e4m3fn, ws::bfloat16, false, 256>),
    WS_VARIANT("float8_e4m3fnuz float32 true 8", Call<ws::float8_e4m3fnuz, float, true, 8>),
    WS_VARIANT("float8_e4m3fnuz float32 true 32", Call<ws::float8_e4m3fnuz, float, true, 32>),
    WS_VARIANT("float8_e4m3fnuz float32 true 128", Call<ws::float8_e4m3fnuz, float, true, 128>),
    WS_VARIANT("float8_e4m3fnuz float32 true 256", Call<ws::float8_e4m3fnuz, float, true, 256>),
    WS_VARIANT("float8_e4m3fnuz float32 true 1024", Call<ws::float8_e4m3fnuz, float, true, 1024>),
    WS_VARIANT("float8_e4m3fnuz float32 false 256", Call<ws::float8_e4m3fnuz, float, false, 256>),
    WS_VARIANT("float8_e4m3fnuz float16 true 8", Call<ws::float8_e4m3fnuz, ws::float16, true, 8>),
    WS_VARIANT("float8_e4m3fnuz float16 true 32", Call<ws::float8_e4m3fnuz, ws::float16, true, 32>),
    WS_VARIANT("float8_e4m3fnuz float16 true 128", Call<ws::float8_e4m3fnuz, ws::float16, true, 128>),
    WS_VARIANT("float8_e4m3fnuz float16 true 256", Call<ws::float8_e4m3fnuz, ws::float16, true, 256>),
    WS_VARIANT("float8_e4m3fnuz float16 true 1024", Call<ws::float8_e4m3fnuz, ws::float16, true, 1024>),
    WS_VARIANT("float8_e4m3fnuz float16 false 256", Call<ws::float8_e4m3fnuz, ws::float16, false, 256>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 true 8", Call<ws::float8_e4m3fnuz, ws::bfloat16, true, 8>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 true 32", Call<ws::float8_e4m3fnuz, ws::bfloat16, true, 32>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 true 128", Call<ws::float8_e4m3fnuz, ws::bfloat16, true, 128>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 true 256", Call<ws::float8_e4m3fnuz, ws::bfloat16, true, 256>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 true 1024", Call<ws::float8_e4m3fnuz, ws::bfloat16, true, 1024>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 false 256", Call<ws::float8_e4m3fnuz, ws::bfloat16, false, 256>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
