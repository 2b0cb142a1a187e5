// Generated from specs/shared/moe.yaml by build.py. Do not edit.
#pragma once

#include "primitives/platform.h"

namespace ws::moe {

constexpr int kMostUnsorted = 1024;

// All but x and the weights. A pair of narrow and wide arguments stands in for an axis, to keep variants few.
template <class dtype, bool kMutated = false>
struct Layer {
  ::ws::WritableIf<kMutated, int32_t>* ids;  // [tokens, top_k], or null
  ::ws::WritableIf<kMutated, int64_t>* wide_ids;  // [tokens, top_k], or null
  ::ws::WritableIf<kMutated, dtype>* gates;  // [tokens, top_k], or null
  ::ws::WritableIf<kMutated, float>* wide_gates;  // [tokens, top_k], or null
  ::ws::WritableIf<kMutated, dtype>* up_bias;  // [E, 2 * inner], or null
  ::ws::WritableIf<kMutated, float>* wide_up_bias;  // [E, 2 * inner], or null
  ::ws::WritableIf<kMutated, dtype>* down_bias;  // [E, H], or null
  ::ws::WritableIf<kMutated, float>* wide_down_bias;  // [E, H], or null
  int64_t gpt_oss;
};

}  // namespace ws::moe
