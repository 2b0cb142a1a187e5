// Generated from specs/moe_combine.yaml by build.py. Do not edit.
// moe_combine: For each token, the sum of its rows times their gates, in float32 and in the order of its slots.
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
template <class kDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;

  const dtype* results;  // [slots, H]
  const int32_t* rows;  // [tokens, top_k]
  ::ws::OneOf<false, ws::bfloat16, ws::float16, float> gates;  // [tokens, top_k], or null
  dtype* y;  // [tokens, H]
  int64_t slots;
  int64_t H;
  int64_t tokens;
  int64_t top_k;
};

WS_HOST_FUNCTION(ws::training::combine);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16", Call<ws::bfloat16>),
    WS_VARIANT("float16", Call<ws::float16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
