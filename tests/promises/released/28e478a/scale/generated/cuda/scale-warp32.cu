// Generated from specs/scale.yaml by build.py. Do not edit.
// scale: Multiply each element by a factor.
// Targets: sm_80, sm_89, sm_90a.

#define WS_WARP_SIZE 32

#include "scale.h"
#include "primitives/library.h"

namespace generated {

using namespace scale_op;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <class kDtype>
struct Call {
  static constexpr int warp_size = 32;
  using dtype = kDtype;

  const dtype* x;  // [rows..., K]
  dtype* y;  // [rows..., K]
  double factor;
  int64_t rows;
  int64_t K;
  int64_t count;
};

template <class Call>
void run_variant(const void* arguments, ws::Launcher& launcher) {
  scale_op::run(ws::read_call<Call>(arguments), launcher);
}

const ws::Entry kEntries[] = {
    {"float32", run_variant<Call<float>>},
    {"float16", run_variant<Call<ws::float16>>},
    {"bfloat16", run_variant<Call<ws::bfloat16>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
