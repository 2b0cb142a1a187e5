// Generated from specs/topk_softmax.yaml by build.py. Do not edit.
// topk_softmax: An MoE router's choice. For each token, the k largest probabilities and their experts; of equal logits, the first.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "topk_softmax.h"
#include "primitives/library.h"

namespace generated {

using namespace llm;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, int kLanes, int kHeld>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr int lanes = kLanes;
  static constexpr int held = kHeld;

  const dtype* logits;  // [tokens..., E]
  float* weights;  // [tokens..., k]
  int32_t* experts;  // [tokens..., k]
  int64_t k;
  int64_t renormalize;
  int64_t tokens;
  int64_t E;
};

WS_HOST_FUNCTION(llm::topk_softmax);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 8 1", Call<float, 8, 1>),
    WS_VARIANT("bfloat16 8 1", Call<ws::bfloat16, 8, 1>),
    WS_VARIANT("float16 8 1", Call<ws::float16, 8, 1>),
    WS_VARIANT("float32 32 2", Call<float, 32, 2>),
    WS_VARIANT("bfloat16 32 2", Call<ws::bfloat16, 32, 2>),
    WS_VARIANT("float16 32 2", Call<ws::float16, 32, 2>),
    WS_VARIANT("float32 32 4", Call<float, 32, 4>),
    WS_VARIANT("bfloat16 32 4", Call<ws::bfloat16, 32, 4>),
    WS_VARIANT("float16 32 4", Call<ws::float16, 32, 4>),
    WS_VARIANT("float32 32 8", Call<float, 32, 8>),
    WS_VARIANT("bfloat16 32 8", Call<ws::bfloat16, 32, 8>),
    WS_VARIANT("float16 32 8", Call<ws::float16, 32, 8>),
    WS_VARIANT("float32 32 32", Call<float, 32, 32>),
    WS_VARIANT("bfloat16 32 32", Call<ws::bfloat16, 32, 32>),
    WS_VARIANT("float16 32 32", Call<ws::float16, 32, 32>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
