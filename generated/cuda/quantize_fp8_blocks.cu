// Generated from specs/quantize_fp8_blocks.yaml by build.py. Do not edit.
// quantize_fp8_blocks: Quantise blocks of 1 or 128 rows and 128 columns to FP8, for ws.quantize_fp8_blocks.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "fp8/quantize_blocks.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::fp8;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kFp8Dtype, class kDtype, int kBlockRows, bool kWholeLines>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using fp8_dtype = kFp8Dtype;
  using dtype = kDtype;
  static constexpr int block_rows = kBlockRows;
  static constexpr bool whole_lines = kWholeLines;

  const dtype* x;  // [batches..., R, K]
  fp8_dtype* xq;  // [batches..., R, K]
  float* scale;  // [batches..., down, across]
  int64_t x_strides[3];  // in elements
  int64_t batches;
  int64_t R;
  int64_t K;
  int64_t down;
  int64_t across;
};

WS_HOST_FUNCTION(ws::fp8::quantize_in_blocks);

const ws::Entry kEntries[] = {
    WS_VARIANT("float8_e4m3fn float32 1 true", Call<ws::float8_e4m3fn, float, 1, true>),
    WS_VARIANT("float8_e4m3fn float32 1 false", Call<ws::float8_e4m3fn, float, 1, false>),
    WS_VARIANT("float8_e4m3fn float32 128 true", Call<ws::float8_e4m3fn, float, 128, true>),
    WS_VARIANT("float8_e4m3fn float32 128 false", Call<ws::float8_e4m3fn, float, 128, false>),
    WS_VARIANT("float8_e4m3fn float16 1 true", Call<ws::float8_e4m3fn, ws::float16, 1, true>),
    WS_VARIANT("float8_e4m3fn float16 1 false", Call<ws::float8_e4m3fn, ws::float16, 1, false>),
    WS_VARIANT("float8_e4m3fn float16 128 true", Call<ws::float8_e4m3fn, ws::float16, 128, true>),
    WS_VARIANT("float8_e4m3fn float16 128 false", Call<ws::float8_e4m3fn, ws::float16, 128, false>),
    WS_VARIANT("float8_e4m3fn bfloat16 1 true", Call<ws::float8_e4m3fn, ws::bfloat16, 1, true>),
    WS_VARIANT("float8_e4m3fn bfloat16 1 false", Call<ws::float8_e4m3fn, ws::bfloat16, 1, false>),
    WS_VARIANT("float8_e4m3fn bfloat16 128 true", Call<ws::float8_e4m3fn, ws::bfloat16, 128, true>),
    WS_VARIANT("float8_e4m3fn bfloat16 128 false", Call<ws::float8_e4m3fn, ws::bfloat16, 128, false>),
    WS_VARIANT("float8_e4m3fnuz float32 1 true", Call<ws::float8_e4m3fnuz, float, 1, true>),
    WS_VARIANT("float8_e4m3fnuz float32 1 false", Call<ws::float8_e4m3fnuz, float, 1, false>),
    WS_VARIANT("float8_e4m3fnuz float32 128 true", Call<ws::float8_e4m3fnuz, float, 128, true>),
    WS_VARIANT("float8_e4m3fnuz float32 128 false", Call<ws::float8_e4m3fnuz, float, 128, false>),
    WS_VARIANT("float8_e4m3fnuz float16 1 true", Call<ws::float8_e4m3fnuz, ws::float16, 1, true>),
    WS_VARIANT("float8_e4m3fnuz float16 1 false", Call<ws::float8_e4m3fnuz, ws::float16, 1, false>),
    WS_VARIANT("float8_e4m3fnuz float16 128 true", Call<ws::float8_e4m3fnuz, ws::float16, 128, true>),
    WS_VARIANT("float8_e4m3fnuz float16 128 false", Call<ws::float8_e4m3fnuz, ws::float16, 128, false>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 1 true", Call<ws::float8_e4m3fnuz, ws::bfloat16, 1, true>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 1 false", Call<ws::float8_e4m3fnuz, ws::bfloat16, 1, false>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 128 true", Call<ws::float8_e4m3fnuz, ws::bfloat16, 128, true>),
    WS_VARIANT("float8_e4m3fnuz bfloat16 128 false", Call<ws::float8_e4m3fnuz, ws::bfloat16, 128, false>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
