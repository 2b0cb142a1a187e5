// Generated from specs/add_rms_norm.yaml by build.py. Do not edit.
// add_rms_norm: Add a residual, and divide each row of the sum by its root mean square, times weight.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "add_rms_norm.h"
#include "primitives/library.h"

namespace generated {

using namespace fused;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kThreads, int kHeld>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int threads = kThreads;
  static constexpr int held = kHeld;

  const dtype* x;  // [rows..., K]
  const dtype* residual;  // [rows..., K]
  const dtype* weight;  // [K]
  dtype* y;  // [rows..., K]
  dtype* total;  // [rows..., K]
  float* scale;  // [rows...]
  double eps;
  int64_t x_strides[2];  // in elements
  int64_t residual_strides[2];  // in elements
  int64_t rows;
  int64_t K;
  int64_t lines;
};

WS_HOST_FUNCTION(fused::add_rms_norm);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16 128 1", Call<ws::bfloat16, 128, 1>),
    WS_VARIANT("float16 128 1", Call<ws::float16, 128, 1>),
    WS_VARIANT("float32 128 1", Call<float, 128, 1>),
    WS_VARIANT("bfloat16 256 2", Call<ws::bfloat16, 256, 2>),
    WS_VARIANT("float16 256 2", Call<ws::float16, 256, 2>),
    WS_VARIANT("float32 256 2", Call<float, 256, 2>),
    WS_VARIANT("bfloat16 512 1", Call<ws::bfloat16, 512, 1>),
    WS_VARIANT("float16 512 1", Call<ws::float16, 512, 1>),
    WS_VARIANT("float32 512 1", Call<float, 512, 1>),
    WS_VARIANT("bfloat16 128 4", Call<ws::bfloat16, 128, 4>),
    WS_VARIANT("float16 128 4", Call<ws::float16, 128, 4>),
    WS_VARIANT("float32 128 4", Call<float, 128, 4>),
    WS_VARIANT("bfloat16 1024 4", Call<ws::bfloat16, 1024, 4>),
    WS_VARIANT("float16 1024 4", Call<ws::float16, 1024, 4>),
    WS_VARIANT("float32 1024 4", Call<float, 1024, 4>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
