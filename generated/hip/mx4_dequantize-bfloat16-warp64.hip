// Generated from specs/mx4_dequantize.yaml by build.py. Do not edit.
// mx4_dequantize: Decode the bytes that mx4_quantize wrote.
// Targets: gfx942, gfx90a, gfx950.

#define WS_WARP_SIZE 64

#include "mx4/dequantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <int kGroupSize>
struct Call {
  using dtype = ws::bfloat16;
  static constexpr int warp_size = 64;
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
    {"8", ws::run_variant<HostFunction, Call<8>>},
    {"16", ws::run_variant<HostFunction, Call<16>>},
    {"32", ws::run_variant<HostFunction, Call<32>>},
    {"64", ws::run_variant<HostFunction, Call<64>>},
    {"128", ws::run_variant<HostFunction, Call<128>>},
    {"256", ws::run_variant<HostFunction, Call<256>>},
    {"512", ws::run_variant<HostFunction, Call<512>>},
    {"1024", ws::run_variant<HostFunction, Call<1024>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
