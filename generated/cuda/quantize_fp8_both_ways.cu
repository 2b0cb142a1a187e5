// Generated from specs/quantize_fp8_both_ways.yaml by build.py. Do not edit.
// quantize_fp8_both_ways: Quantise each column to FP8, as a row of the transpose, and with `by_row` each row too.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "fp8/quantize_both.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kFp8Dtype, class kDtype, bool kWholeLines>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using fp8_dtype = kFp8Dtype;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;

  const dtype* x;  // [R, K]
  fp8_dtype* columns;  // [K, padded]
  float* column_scales;  // [K]
  fp8_dtype* rows;  // [R, K], or null
  float* row_scales;  // [R], or null
  int64_t by_row;
  int64_t multiple;
  int64_t x_strides[2];  // in elements
  int64_t R;
  int64_t K;
  int64_t padded;
};

WS_HOST_FUNCTION(ws::fp8::quantize_both_ways);

const ws::Entry kEntries[] = {
    WS_VARIANT("float8_e4m3fn float32 true", Call<ws::float8_e4m3fn, float, true>),
    WS_VARIANT("float8_e4m3fn float32 false", Call<ws::float8_e4m3fn, float, false>),
    WS_VARIANT("float8_e4m3fn float16 true", Call<ws::float8_e4m3fn, ws::float16, true>),
    WS_VARIANT("float8_e4m3fn float16 false", Call<ws::float8_e4m3fn, ws::float16, false>),
    WS_VARIANT("float8_e4m3fn bfloat16 true", Call<ws::float8_e4m3fn, ws::bfloat16, true>),
    WS_VARIANT("float8_e4m3fn bfloat16 false", Call<ws::float8_e4m3fn, ws::bfloat16, false>),
    WS_VARIANT("float8_e4m3fnuz float32 true", Call<ws::float8_e4m3fnuz, float, true>),
    WS_VARIANT("float8_e4m3fnuz float32 false", Call<ws::float8_e4m3fnuz, float, false>),
    WS_VARIANT("float8_e4m3fnuz float16 true", Call<ws::float8_e4m3fnuz, ws::float16, true>),
    WS_VARIANT("float8_e4m3fnuz float16 false", Call<ws::float8_e4m3fnuz, ws::float16, false>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 true", Call<ws::float8_e4m3fnuz, ws::bfloat16, true>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 false", Call<ws::float8_e4m3fnuz, ws::bfloat16, false>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
