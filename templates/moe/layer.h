// A mixture-of-experts layer in four to six launches, none of which the host waits for:
//
//   rank_slots   only for many tokens
//   gather       each slot's token to its row, quantised if the weights are FP8
//   up product   ragged, on the kernels of gemm/
//   activate     and quantise again, unless the product's epilogue has done it
//   down product
//   combine      the weighted sum
//
// Scratch memory holds a few rows for each slot. An Experts says what depends on the weights' format:
//   Rows                         see moe/rows.h. Rows(arena, count, columns) makes them
//   multiply(...)                one product, from Rows to a gemm::Result
//   multiply_and_activate(...)   if kActivates: the same with gpt-oss's activation, into the next Rows
#pragma once

#include "gemm/result.h"
#include "moe/rows.h"

namespace ws::moe {

template <class Call, class Experts>
void run_layer(const Call& call, const Experts& up, const Experts& down, Launcher& launcher, Arena& arena) {
  using gemm::early;
  using T = typename Call::dtype;
  using Rows = typename Experts::Rows;
  const auto& layer = call.layer;
  const int hidden = static_cast<int>(call.H), inner = static_cast<int>(call.inner);
  if (call.tokens == 0 || hidden == 0) return;

  const Routes routes = start_routing(call, launcher, arena);
  const ExpertGroups groups{{routes.offsets}};
  const Rows tokens(arena, routes.slots, hidden), activated(arena, routes.slots, inner);
  const bool fused = Experts::kActivates && layer.gpt_oss;
  // Both products write here: the first one's result is used up before the second starts.
  using Out = Intermediate<T>;
  Out* const results = arena.take<Out>(call.slots * max(hidden, fused ? 0 : 2 * inner));
  const bool has_gains = kHasNarrowRange<T> && !fused;  // gpt-oss's activation is bounded
  float* const gains = arena.take<float>(has_gains ? call.slots : 0);

  const Matrix<const T> x{call.x, hidden};
  if (routes.ranks) {
    launcher.launch<gather_tokens<T, Rows>>(early({call.tokens, kRowThreads}), routes, x, tokens);
  } else {
    launcher.launch<gather_slots<T, Rows>>(early({call.slots + call.E, kRowThreads}), routes, x, tokens);
  }
  const gemm::Shape widening{1, routes.experts, routes.slots, 2 * inner, hidden, 1, !fused};
  const gemm::Bias up_bias(layer.up_bias, 2 * inner);
  if (!fused) {
    up.multiply(widening, groups, tokens, gemm::Result<Out>{results, {}, {}, up_bias}, launcher);
    launcher.launch<activate<T, Rows>>(early({call.slots, kRowThreads}), routes,
                                       Matrix<Out>{results, 2 * inner}, layer.gpt_oss != 0, activated, gains);
  } else if constexpr (Experts::kActivates) {
    up.multiply_and_activate(widening, groups, tokens, up_bias, activated, launcher);
  }
  const gemm::Bias down_bias(layer.down_bias, hidden);
  down.multiply({1, routes.experts, routes.slots, hidden, inner, 1, true}, groups, activated,
                gemm::Result<Out>{results, {}, {}, has_gains ? gemm::Bias{} : down_bias}, launcher);
  launcher.launch<combine<T>>(early({call.tokens * blocks_across(hidden), kRowThreads}), routes,
                              gemm::Bias(layer.gates, call.top_k), Matrix<Out>{results, hidden},
                              Gained{gains, down_bias}, call.y);
}

}  // namespace ws::moe
