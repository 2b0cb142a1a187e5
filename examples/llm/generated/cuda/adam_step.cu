// Generated from specs/adam_step.yaml by build.py. Do not edit.
// adam_step: One step of torch.optim.Adam, in place, for any number of tensors.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "primitives/list.h"
#include "adam_step.h"
#include "primitives/library.h"

namespace generated {

using namespace llm;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;

  ::ws::List<dtype*> params;  // each [elements...]
  ::ws::List<const dtype*> grads;  // each [elements...]
  ::ws::List<dtype*> exp_avgs;  // each [elements...]
  ::ws::List<dtype*> exp_avg_sqs;  // each [elements...]
  double lr;
  double beta1;
  double beta2;
  double eps;
  double weight_decay;
  int64_t step;
  ::ws::List<int64_t> elements;  // for each of params
  int64_t T;
  int64_t elements_sum;
  int64_t elements_min;
  int64_t elements_max;
};

WS_HOST_FUNCTION(llm::adam_step);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32", Call<float>),
    WS_VARIANT("bfloat16", Call<ws::bfloat16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
