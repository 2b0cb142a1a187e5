// Generated from specs/dequantize_rows.yaml by build.py. Do not edit.
// dequantize_rows: Decode the rows that quantize_rows packed.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "packed/dequantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::packed;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kBits>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int bits = kBits;

  const uint8_t* packed;  // [rows..., code_bytes + 4]
  dtype* values;  // [rows..., D]
  int64_t rows;
  int64_t code_bytes;
  int64_t D;
};

WS_HOST_FUNCTION(ws::packed::dequantize);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 8", Call<float, 8>),
    WS_VARIANT("float32 4", Call<float, 4>),
    WS_VARIANT("float32 2", Call<float, 2>),
    WS_VARIANT("float16 8", Call<ws::float16, 8>),
    WS_VARIANT("float16 4", Call<ws::float16, 4>),
    WS_VARIANT("float16 2", Call<ws::float16, 2>),
    WS_VARIANT("bfloat16 8", Call<ws::bfloat16, 8>),
    WS_VARIANT("bfloat16 4", Call<ws::bfloat16, 4>),
    WS_VARIANT("bfloat16 2", Call<ws::bfloat16, 2>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
