// Generated from specs/shared/moe.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::moe {

constexpr int kMostUnsorted = 1024;

// All but x and the weights. The spec has the sizes E, H and inner.
template <bool kMutated = false>
struct Layer {
  ::ws::OneOf<kMutated, int32_t, int64_t> expert_ids;  // [tokens, top_k]
  ::ws::OneOf<kMutated, ws::bfloat16, ws::float16, float> gates;  // [tokens, top_k]
  ::ws::OneOf<kMutated, ws::bfloat16, ws::float16, float> up_bias;  // [E, up_rows], or null
  ::ws::OneOf<kMutated, ws::bfloat16, ws::float16, float> down_bias;  // [E, H], or null
  int64_t activation;
  double limit;
};

}  // namespace ws::moe
