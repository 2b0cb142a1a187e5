// Generated from specs/activate.yaml by build.py. Do not edit.
// activate: An activation of ws.linear, as a pass of its own.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/gemm.h"
#include "shared/moe.h"
#include "training/activation.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::training;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, bool kGated>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool gated = kGated;

  const dtype* projected;  // [rows..., N]
  dtype* activated;  // [rows..., width]
  double limit;
  int64_t activation;
  int64_t rows;
  int64_t N;
  int64_t width;
};

WS_HOST_FUNCTION(ws::training::activate);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16 false", Call<ws::bfloat16, false>),
    WS_VARIANT("bfloat16 true", Call<ws::bfloat16, true>),
    WS_VARIANT("float16 false", Call<ws::float16, false>),
    WS_VARIANT("float16 true", Call<ws::float16, true>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
