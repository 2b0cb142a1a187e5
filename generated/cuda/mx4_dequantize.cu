// Generated from specs/mx4_dequantize.yaml by build.py. Do not edit.
// mx4_dequantize: Decode the bytes that mx4_quantize wrote.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "mx4/dequantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kGroupSize>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int group_size = kGroupSize;

  const uint8_t* packed;  // [rows..., row_bytes]
  dtype* values;  // [rows..., K]
  int64_t rows;
  int64_t row_bytes;
  int64_t groups;
  int64_t K;
};

WS_HOST_FUNCTION(ws::mx4::dequantize_interleaved);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 8", Call<float, 8>),
    WS_VARIANT("float32 16", Call<float, 16>),
    WS_VARIANT("float32 32", Call<float, 32>),
    WS_VARIANT("float32 64", Call<float, 64>),
    WS_VARIANT("float32 128", Call<float, 128>),
    WS_VARIANT("float32 256", Call<float, 256>),
    WS_VARIANT("float32 512", Call<float, 512>),
    WS_VARIANT("float32 1024", Call<float, 1024>),
    WS_VARIANT("float16 8", Call<ws::float16, 8>),
    WS_VARIANT("float16 16", Call<ws::float16, 16>),
    WS_VARIANT("float16 32", Call<ws::float16, 32>),
    WS_VARIANT("float16 64", Call<ws::float16, 64>),
    WS_VARIANT("float16 128", Call<ws::float16, 128>),
    WS_VARIANT("float16 256", Call<ws::float16, 256>),
    WS_VARIANT("float16 512", Call<ws::float16, 512>),
    WS_VARIANT("float16 1024", Call<ws::float16, 1024>),
    WS_VARIANT("bfloat16 8", Call<ws::bfloat16, 8>),
    WS_VARIANT("bfloat16 16", Call<ws::bfloat16, 16>),
    WS_VARIANT("bfloat16 32", Call<ws::bfloat16, 32>),
    WS_VARIANT("bfloat16 64", Call<ws::bfloat16, 64>),
    WS_VARIANT("bfloat16 128", Call<ws::bfloat16, 128>),
    WS_VARIANT("bfloat16 256", Call<ws::bfloat16, 256>),
    WS_VARIANT("bfloat16 512", Call<ws::bfloat16, 512>),
    WS_VARIANT("bfloat16 1024", Call<ws::bfloat16, 1024>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
