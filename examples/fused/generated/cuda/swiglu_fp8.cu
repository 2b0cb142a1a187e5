// Generated from specs/swiglu_fp8.yaml by build.py. Do not edit.
// swiglu_fp8: silu(gate) * up, from the two halves of each row, quantised to FP8 with a scale for the row.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "swiglu_fp8.h"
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

  const dtype* x;  // [rows..., 2 * H]
  ws::float8_e4m3fn* q;  // [rows..., H]
  float* scale;  // [rows...]
  int64_t x_strides[2];  // in elements
  int64_t rows;
  int64_t H;
};

WS_HOST_FUNCTION(fused::swiglu_fp8);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16 128 1", Call<ws::bfloat16, 128, 1>),
    WS_VARIANT("float16 128 1", Call<ws::float16, 128, 1>),
    WS_VARIANT("bfloat16 128 4", Call<ws::bfloat16, 128, 4>),
    WS_VARIANT("float16 128 4", Call<ws::float16, 128, 4>),
    WS_VARIANT("bfloat16 256 2", Call<ws::bfloat16, 256, 2>),
    WS_VARIANT("float16 256 2", Call<ws::float16, 256, 2>),
    WS_VARIANT("bfloat16 512 4", Call<ws::bfloat16, 512, 4>),
    WS_VARIANT("float16 512 4", Call<ws::float16, 512, 4>),
    WS_VARIANT("bfloat16 1024 4", Call<ws::bfloat16, 1024, 4>),
    WS_VARIANT("float16 1024 4", Call<ws::float16, 1024, 4>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
