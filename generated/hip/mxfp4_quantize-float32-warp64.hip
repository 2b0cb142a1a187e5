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
  using dtype = float;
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

WS_HOST_FUNCTION(ws::mx4::quantize_planar);

const ws::Entry kEntries[] = {
    {"floor nearest_away", ws::run_variant<HostFunction, Call<ScaleRule::floor, Rounding::nearest_away>>},
    {"floor nearest_even", ws::run_variant<HostFunction, Call<ScaleRule::floor, Rounding::nearest_even>>},
    {"floor stochastic", ws::run_variant<HostFunction, Call<ScaleRule::floor, Rounding::stochastic>>},
    {"even nearest_away", ws::run_variant<HostFunction, Call<ScaleRule::even, Rounding::nearest_away>>},
    {"even nearest_even", ws::run_variant<HostFunction, Call<ScaleRule::even, Rounding::nearest_even>>},
    {"even stochastic", ws::run_variant<HostFunction, Call<ScaleRule::even, Rounding::stochastic>>},
    {"nearest nearest_away", ws::run_variant<HostFunction, Call<ScaleRule::nearest, Rounding::nearest_away>>},
    {"nearest nearest_even", ws::run_variant<HostFunction, Call<ScaleRule::nearest, Rounding::nearest_even>>},
    {"nearest stochastic", ws::run_variant<HostFunction, Call<ScaleRule::nearest, Rounding::stochastic>>},
    {"ceil nearest_away", ws::run_variant<HostFunction, Call<ScaleRule::ceil, Rounding::nearest_away>>},
    {"ceil nearest_even", ws::run_variant<HostFunction, Call<ScaleRule::ceil, Rounding::nearest_even>>},
    {"ceil stochastic", ws::run_variant<HostFunction, Call<ScaleRule::ceil, Rounding::stochastic>>},
    {"rceil nearest_away", ws::run_variant<HostFunction, Call<ScaleRule::rceil, Rounding::nearest_away>>},
    {"rceil nearest_even", ws::run_variant<HostFunction, Call<ScaleRule::rceil, Rounding::nearest_even>>},
    {"rceil stochastic", ws::run_variant<HostFunction, Call<ScaleRule::rceil, Rounding::stochastic>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
