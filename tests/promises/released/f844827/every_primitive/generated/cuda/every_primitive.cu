// Generated from specs/every_primitive.yaml by build.py. Do not edit.
// every_primitive: Copy x, and count the primitives that gave a wrong answer.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#include "primitives/launcher.h"
#include "every_primitive.h"
#include "primitives/library.h"

namespace generated {

using namespace every_primitive;

// Calls body(ws::Constant<value>{}). The value must be the same throughout the block.
struct BranchSwitch {
  int64_t forced;  // the position of the value that ws.force_variant pins, or -1

  template <class Body>
  WS_DEVICE void operator()(Branch value, Body body) const {
    body(ws::Constant<Branch::either>{});
  }
};

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kThreads, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int threads = kThreads;
  static constexpr int smem_tier = kSmemTier;

  const dtype* x;  // [rows..., K]
  int32_t* len;  // [1], or null
  const int64_t* generator;  // one seed, or null
  dtype* y;  // [rows..., K]
  int32_t* failures;  // [1]
  dtype* staged;  // [count]
  int32_t* words;  // [threads], or null
  double range;
  int64_t type;
  int64_t rows;
  int64_t K;
  int64_t len_rank;
  int64_t count;
  BranchSwitch branch;
};

WS_HOST_FUNCTION(every_primitive::run);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 64 8KiB", Call<float, 64, 8192>),
    WS_VARIANT("bfloat16 64 8KiB", Call<ws::bfloat16, 64, 8192>),
    WS_VARIANT("float32 128 8KiB", Call<float, 128, 8192>),
    WS_VARIANT("bfloat16 128 8KiB", Call<ws::bfloat16, 128, 8192>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
