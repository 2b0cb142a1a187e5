// Generated from specs/every_primitive.yaml by build.py. Do not edit.
// every_primitive: Copy x, and count the primitives that gave a wrong answer.
// Targets: gfx1100.

#define WS_WARP_SIZE 32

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

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <class kDtype, int kThreads, int kSmemTier>
struct Call {
  static constexpr int warp_size = 32;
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

template <class Call>
void run_variant(const void* arguments, ws::Launcher& launcher) {
  every_primitive::run(ws::read_call<Call>(arguments), launcher);
}

const ws::Entry kEntries[] = {
    {"float32 64 8KiB", run_variant<Call<float, 64, 8192>>},
    {"bfloat16 64 8KiB", run_variant<Call<ws::bfloat16, 64, 8192>>},
    {"float32 128 8KiB", run_variant<Call<float, 128, 8192>>},
    {"bfloat16 128 8KiB", run_variant<Call<ws::bfloat16, 128, 8192>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
