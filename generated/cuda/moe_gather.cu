// Generated from specs/moe_gather.yaml by build.py. Do not edit.
// moe_gather: x[picks], at the speed of a copy.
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

  const dtype* x;  // [tokens, H]
  const int32_t* picks;  // [slots]
  dtype* y;  // [slots, H]
  int64_t tokens;
  int64_t H;
  int64_t slots;
};

WS_HOST_FUNCTION(ws::training::gather);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16", Call<ws::bfloat16>),
    WS_VARIANT("float16", Call<ws::float16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
