// A tile of threads takes a token. It finds the largest logit k times, and lane j keeps the j-th.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <math_constants.h>

#include "primitives/launcher.h"
#include "primitives/numeric.h"

namespace llm {

namespace cg = cooperative_groups;

constexpr int kRouterThreads = 128;

// Ranks order as their logits do, with NaN on top. NVIDIA's GPUs reduce integers in one instruction. 0 is no
// logit's.
__device__ inline unsigned rank_of(float logit) {
  const unsigned bits = __float_as_uint(logit == 0 ? 0 : logit);
  return logit != logit ? ~0u : bits >> 31 ? ~bits : bits | 1u << 31;
}

__device__ inline float logit_of(unsigned rank) {
  return __uint_as_float(rank >> 31 ? rank ^ 1u << 31 : ~rank);
}

template <class Call>
__global__ void __launch_bounds__(kRouterThreads) topk_softmax_kernel(Call call) {
  const auto tile = cg::tiled_partition<Call::lanes>(cg::this_thread_block());
  const int64_t token = int64_t{blockIdx.x} * tile.meta_group_size() + tile.meta_group_rank();
  if (token >= call.tokens) return;
  const unsigned lane = tile.thread_rank();

  float logits[Call::held];
  unsigned ranks[Call::held];
#pragma unroll
  for (int i = 0; i < Call::held; ++i) {
    const unsigned expert = i * Call::lanes + lane;
    logits[i] = expert < call.E ? ws::widen(call.logits[token * call.E + expert]) : -CUDART_INF_F;
    ranks[i] = expert < call.E ? rank_of(logits[i]) : 0;
  }

  float own_logit = -CUDART_INF_F;
  unsigned own_expert = 0;
  for (unsigned j = 0; j < call.k; ++j) {
    unsigned best = 0, expert = 0;
#pragma unroll
    for (int i = 0; i < Call::held; ++i) {
      if (ranks[i] > best) best = ranks[i], expert = i * Call::lanes + lane;
    }
    const unsigned top = cg::reduce(tile, best, cg::greater<unsigned>());
    expert = cg::reduce(tile, best == top ? expert : ~0u, cg::less<unsigned>());
#pragma unroll
    for (int i = 0; i < Call::held; ++i) ranks[i] = expert == i * Call::lanes + lane ? 0 : ranks[i];
    if (lane == j) own_logit = logit_of(top), own_expert = expert;
  }

  const float largest = tile.shfl(own_logit, 0), weight = expf(own_logit - largest);
  float sum = call.renormalize ? weight : 0;
#pragma unroll
  for (int i = 0; i < Call::held; ++i) sum += call.renormalize ? 0 : expf(logits[i] - largest);
  sum = cg::reduce(tile, sum, cg::plus<float>());
  if (lane < call.k)
    call.weights[token * call.k + lane] = weight / sum, call.experts[token * call.k + lane] = own_expert;
}

template <class Call>
void topk_softmax(const Call& call, ws::Launcher& launcher) {
  const int64_t blocks = ws::ceil_div(call.tokens, kRouterThreads / Call::lanes);
  launcher.launch<topk_softmax_kernel<Call>>({blocks, kRouterThreads}, call);
}

}  // namespace llm
