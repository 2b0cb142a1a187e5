// Generated from specs/moe_gather.yaml by build.py. Do not edit.
// moe_gather: Each token in the rows of its slots. The rows past the last expert's are zeros.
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
  const int32_t* offsets;  // [E]
  const int32_t* rows;  // [tokens, top_k]
  dtype* y;  // [slots, H]
  int64_t tokens;
  int64_t H;
  int64_t E;
  int64_t top_k;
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
