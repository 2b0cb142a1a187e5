// Generated from specs/mxfp4_dequantize.yaml by build.py. Do not edit.
// mxfp4_dequantize: Decode OCP MXFP4 data and scales.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "mx4/dequantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;

  const uint8_t* data;  // [rows..., groups * 16]
  const uint8_t* scales;  // [rows..., groups]
  dtype* values;  // [rows..., K]
  int64_t rows;
  int64_t groups;
  int64_t K;
};

WS_HOST_FUNCTION(ws::mx4::dequantize_planar);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32", Call<float>),
    WS_VARIANT("float16", Call<ws::float16>),
    WS_VARIANT("bfloat16", Call<ws::bfloat16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
