// Generated from specs/scale.yaml by build.py. Do not edit.
// scale: Multiply each element by a factor.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#include "primitives/launcher.h"
#include "scale.h"
#include "primitives/library.h"

namespace generated {

using namespace scale_op;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;

  const dtype* x;  // [rows..., K]
  dtype* y;  // [rows..., K]
  double factor;
  int64_t rows;
  int64_t K;
  int64_t count;
};

WS_HOST_FUNCTION(scale_op::run);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32", Call<float>),
    WS_VARIANT("float16", Call<ws::float16>),
    WS_VARIANT("bfloat16", Call<ws::bfloat16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
