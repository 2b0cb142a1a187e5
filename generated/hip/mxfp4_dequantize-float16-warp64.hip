// Generated from specs/mxfp4_dequantize.yaml by build.py. Do not edit.
// mxfp4_dequantize: Decode OCP MXFP4 data and scales.
// Targets: gfx942, gfx90a, gfx950.

#define WS_WARP_SIZE 64

#include "mx4/dequantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
struct Call {
  using dtype = ws::float16;
  static constexpr int warp_size = 64;

  const uint8_t* data;  // [rows..., groups * 16]
  const uint8_t* scales;  // [rows..., groups]
  dtype* values;  // [rows..., K]
  int64_t rows;
  int64_t groups;
  int64_t K;
};

WS_HOST_FUNCTION(ws::mx4::dequantize_planar);

const ws::Entry kEntries[] = {
    {"", ws::run_variant<HostFunction, Call>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
