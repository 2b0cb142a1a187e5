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

template <class Call>
void run_variant(const void* arguments, ws::Launcher& launcher) {
  ws::mx4::dequantize_interleaved(ws::read_call<Call>(arguments), launcher);
}

const ws::Entry kEntries[] = {
    {"8", run_variant<Call<8>>},
    {"16", run_variant<Call<16>>},
    {"32", run_variant<Call<32>>},
    {"64", run_variant<Call<64>>},
    {"128", run_variant<Call<128>>},
    {"256", run_variant<Call<256>>},
    {"512", run_variant<Call<512>>},
    {"1024", run_variant<Call<1024>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
