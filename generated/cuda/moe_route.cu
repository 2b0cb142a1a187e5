// Generated from specs/moe_route.yaml by build.py. Do not edit.
// moe_route: Sort an MoE layer's slots by expert, and within an expert by their order. Those that name none come last.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/moe.h"
#include "training/routes.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::training;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kGated>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool gated = kGated;

  ::ws::moe::Layer<> layer;
  ::ws::OneOf<false, ws::bfloat16, ws::float16> x;  // [tokens, H]
  int32_t* offsets;  // [E]
  int32_t* rows;  // [tokens, top_k]
  float* row_gates;  // [slots]
  int64_t E;
  int64_t H;
  int64_t inner;
  int64_t x_strides[2];  // in elements
  int64_t tokens;
  int64_t top_k;
  int64_t slots;
  int64_t up_rows;
  int64_t M;
  int64_t N;
  int64_t K;
  int64_t alignment;
};

WS_HOST_FUNCTION(ws::training::route);

const ws::Entry kEntries[] = {
    WS_VARIANT("true", Call<true>),
    WS_VARIANT("false", Call<false>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
