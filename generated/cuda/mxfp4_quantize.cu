// Generated from specs/mxfp4_quantize.yaml by build.py. Do not edit.
// mxfp4_quantize: Quantise to OCP MXFP4 as PyTorch and torchao hold it: groups of 32, with data and scales apart.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "mx4/quantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, ScaleRule kScaleRule, Rounding kRounding>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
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
    WS_VARIANT("float32 floor nearest_away", Call<float, ScaleRule::floor, Rounding::nearest_away>),
    WS_VARIANT("float32 floor nearest_even", Call<float, ScaleRule::floor, Rounding::nearest_even>),
    WS_VARIANT("float32 floor stochastic", Call<float, ScaleRule::floor, Rounding::stochastic>),
    WS_VARIANT("float32 even nearest_away", Call<float, ScaleRule::even, Rounding::nearest_away>),
    WS_VARIANT("float32 even nearest_even", Call<float, ScaleRule::even, Rounding::nearest_even>),
    WS_VARIANT("float32 even stochastic", Call<float, ScaleRule::even, Rounding::stochastic>),
    WS_VARIANT("float32 nearest nearest_away", Call<float, ScaleRule::nearest, Rounding::nearest_away>),
    WS_VARIANT("float32 nearest nearest_even", Call<float, ScaleRule::nearest, Rounding::nearest_even>),
    WS_VARIANT("float32 nearest stochastic", Call<float, ScaleRule::nearest, Rounding::stochastic>),
    WS_VARIANT("float32 ceil nearest_away", Call<float, ScaleRule::ceil, Rounding::nearest_away>),
    WS_VARIANT("float32 ceil nearest_even", Call<float, ScaleRule::ceil, Rounding::nearest_even>),
    WS_VARIANT("float32 ceil stochastic", Call<float, ScaleRule::ceil, Rounding::stochastic>),
    WS_VARIANT("float32 rceil nearest_away", Call<float, ScaleRule::rceil, Rounding::nearest_away>),
    WS_VARIANT("float32 rceil nearest_even", Call<float, ScaleRule::rceil, Rounding::nearest_even>),
    WS_VARIANT("float32 rceil stochastic", Call<float, ScaleRule::rceil, Rounding::stochastic>),
    WS_VARIANT("float16 floor nearest_away", Call<ws::float16, ScaleRule::floor, Rounding::nearest_away>),
    WS_VARIANT("float16 floor nearest_even", Call<ws::float16, ScaleRule::floor, Rounding::nearest_even>),
    WS_VARIANT("float16 floor stochastic", Call<ws::float16, ScaleRule::floor, Rounding::stochastic>),
    WS_VARIANT("float16 even nearest_away", Call<ws::float16, ScaleRule::even, Rounding::nearest_away>),
    WS_VARIANT("float16 even nearest_even", Call<ws::float16, ScaleRule::even, Rounding::nearest_even>),
    WS_VARIANT("float16 even stochastic", Call<ws::float16, ScaleRule::even, Rounding::stochastic>),
    WS_VARIANT("float16 nearest nearest_away", Call<ws::float16, ScaleRule::nearest, Rounding::nearest_away>),
    WS_VARIANT("float16 nearest nearest_even", Call<ws::float16, ScaleRule::nearest, Rounding::nearest_even>),
    WS_VARIANT("float16 nearest stochastic", Call<ws::float16, ScaleRule::nearest, Rounding::stochastic>),
    WS_VARIANT("float16 ceil nearest_away", Call<ws::float16, ScaleRule::ceil, Rounding::nearest_away>),
    WS_VARIANT("float16 ceil nearest_even", Call<ws::float16, ScaleRule::ceil, Rounding::nearest_even>),
    WS_VARIANT("float16 ceil stochastic", Call<ws::float16, ScaleRule::ceil, Rounding::stochastic>),
    WS_VARIANT("float16 rceil nearest_away", Call<ws::float16, ScaleRule::rceil, Rounding::nearest_away>),
    WS_VARIANT("float16 rceil nearest_even", Call<ws::float16, ScaleRule::rceil, Rounding::nearest_even>),
    WS_VARIANT("float16 rceil stochastic", Call<ws::float16, ScaleRule::rceil, Rounding::stochastic>),
    WS_VARIANT("bfloat16 floor nearest_away", Call<ws::bfloat16, ScaleRule::floor, Rounding::nearest_away>),
    WS_VARIANT("bfloat16 floor nearest_even", Call<ws::bfloat16, ScaleRule::floor, Rounding::nearest_even>),
    WS_VARIANT("bfloat16 floor stochastic", Call<ws::bfloat16, ScaleRule::floor, Rounding::stochastic>),
    WS_VARIANT("bfloat16 even nearest_away", Call<ws::bfloat16, ScaleRule::even, Rounding::nearest_away>),
    WS_VARIANT("bfloat16 even nearest_even", Call<ws::bfloat16, ScaleRule::even, Rounding::nearest_even>),
    WS_VARIANT("bfloat16 even stochastic", Call<ws::bfloat16, ScaleRule::even, Rounding::stochastic>),
    WS_VARIANT("bfloat16 nearest nearest_away", Call<ws::bfloat16, ScaleRule::nearest, Rounding::nearest_away>),
    WS_VARIANT("bfloat16 nearest nearest_even", Call<ws::bfloat16, ScaleRule::nearest, Rounding::nearest_even>),
    WS_VARIANT("bfloat16 nearest stochastic", Call<ws::bfloat16, ScaleRule::nearest, Rounding::stochastic>),
    WS_VARIANT("bfloat16 ceil nearest_away", Call<ws::bfloat16, ScaleRule::ceil, Rounding::nearest_away>),
    WS_VARIANT("bfloat16 ceil nearest_even", Call<ws::bfloat16, ScaleRule::ceil, Rounding::nearest_even>),
    WS_VARIANT("bfloat16 ceil stochastic", Call<ws::bfloat16, ScaleRule::ceil, Rounding::stochastic>),
    WS_VARIANT("bfloat16 rceil nearest_away", Call<ws::bfloat16, ScaleRule::rceil, Rounding::nearest_away>),
    WS_VARIANT("bfloat16 rceil nearest_even", Call<ws::bfloat16, ScaleRule::rceil, Rounding::nearest_even>),
    WS_VARIANT("bfloat16 rceil stochastic", Call<ws::bfloat16, ScaleRule::rceil, Rounding::stochastic>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
