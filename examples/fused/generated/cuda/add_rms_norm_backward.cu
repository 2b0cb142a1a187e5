// Generated from specs/add_rms_norm_backward.yaml by build.py. Do not edit.
// add_rms_norm_backward: The gradients of add_rms_norm. That of x is also that of the residual.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "add_rms_norm_backward.h"
#include "primitives/library.h"

namespace generated {

using namespace fused;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kThreads, int kHeld, int kResident>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int threads = kThreads;
  static constexpr int held = kHeld;
  static constexpr int resident = kResident;

  const dtype* grad_y;  // [rows..., K]
  const dtype* grad_total;  // [rows..., K]
  const dtype* total;  // [rows..., K]
  const float* scale;  // [rows...]
  const dtype* weight;  // [K]
  dtype* grad_x;  // [rows..., K]
  dtype* grad_weight;  // [K]
  int64_t grad_y_strides[2];  // in elements
  int64_t grad_total_strides[2];  // in elements
  int64_t rows;
  int64_t K;
  int64_t lines;
};

WS_HOST_FUNCTION(fused::add_rms_norm_backward);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16 128 1 8", Call<ws::bfloat16, 128, 1, 8>),
    WS_VARIANT("float16 128 1 8", Call<ws::float16, 128, 1, 8>),
    WS_VARIANT("float32 128 1 8", Call<float, 128, 1, 8>),
    WS_VARIANT("bfloat16 256 2 3", Call<ws::bfloat16, 256, 2, 3>),
    WS_VARIANT("float16 256 2 3", Call<ws::float16, 256, 2, 3>),
    WS_VARIANT("float32 256 2 3", Call<float, 256, 2, 3>),
    WS_VARIANT("bfloat16 512 1 2", Call<ws::bfloat16, 512, 1, 2>),
    WS_VARIANT("float16 512 1 2", Call<ws::float16, 512, 1, 2>),
    WS_VARIANT("float32 512 1 2", Call<float, 512, 1, 2>),
    WS_VARIANT("bfloat16 512 2 1", Call<ws::bfloat16, 512, 2, 1>),
    WS_VARIANT("float16 512 2 1", Call<ws::float16, 512, 2, 1>),
    WS_VARIANT("float32 512 2 1", Call<float, 512, 2, 1>),
    WS_VARIANT("bfloat16 1024 4 1", Call<ws::bfloat16, 1024, 4, 1>),
    WS_VARIANT("float16 1024 4 1", Call<ws::float16, 1024, 4, 1>),
    WS_VARIANT("float32 1024 4 1", Call<float, 1024, 4, 1>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
