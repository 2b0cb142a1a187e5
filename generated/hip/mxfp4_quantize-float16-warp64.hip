// Generated from specs/mxfp4_quantize.yaml by build.py. Do not edit.
// mxfp4_quantize: Quantise to OCP MXFP4 as PyTorch and torchao hold it: groups of 32, with data and scales apart.
// Targets: gfx942, gfx90a, gfx950.

#define WS_WARP_SIZE 64

#include "mx4/quantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <ScaleRule kScaleRule, Rounding kRounding>
struct Call {
  using dtype = ws::float16;
  static constexpr int warp_size = 64;
  static constexpr ScaleRule scale_rule = kScaleRule;
  static constexpr Rounding rounding = kRounding;

  const dtype* x;  // [rows..., K]
  const int64_t* generator;  // one seed, or null
  uint8_t* data;  // [rows..., groups * 16]
  uint8_t* scales;  // [rows..., groups]
  int64_t rows;
  int64_t K;
  int64_t groups;
};

template <class Call>
void run_variant(const void* arguments, ws::Launcher& launcher) {
  ws::mx4::quantize_planar(ws::read_call<Call>(arguments), launcher);
}

const ws::Entry kEntries[] = {
    {"floor nearest_away", run_variant<Call<ScaleRule::floor, Rounding::nearest_away>>},
    {"floor nearest_even", run_variant<Call<ScaleRule::floor, Rounding::nearest_even>>},
    {"floor stochastic", run_variant<Call<ScaleRule::floor, Rounding::stochastic>>},
    {"even nearest_away", run_variant<Call<ScaleRule::even, Rounding::nearest_away>>},
    {"even nearest_even", run_variant<Call<ScaleRule::even, Rounding::nearest_even>>},
    {"even stochastic", run_variant<Call<ScaleRule::even, Rounding::stochastic>>},
    {"nearest nearest_away", run_variant<Call<ScaleRule::nearest, Rounding::nearest_away>>},
    {"nearest nearest_even", run_variant<Call<ScaleRule::nearest, Rounding::nearest_even>>},
    {"nearest stochastic", run_variant<Call<ScaleRule::nearest, Rounding::stochastic>>},
    {"ceil nearest_away", run_variant<Call<ScaleRule::ceil, Rounding::nearest_away>>},
    {"ceil nearest_even", run_variant<Call<ScaleRule::ceil, Rounding::nearest_even>>},
    {"ceil stochastic", run_variant<Call<ScaleRule::ceil, Rounding::stochastic>>},
    {"rceil nearest_away", run_variant<Call<ScaleRule::rceil, Rounding::nearest_away>>},
    {"rceil nearest_even", run_variant<Call<ScaleRule::rceil, Rounding::nearest_even>>},
    {"rceil stochastic", run_variant<Call<ScaleRule::rceil, Rounding::stochastic>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
