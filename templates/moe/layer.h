// A mixture-of-experts layer in four to six launches, none of which the host waits for:
//
//   rank_slots   only for many tokens
//   gather       each slot's token to its row, quantised if the weights are FP8
//   up GEMM      ragged. Its epilogue activates and quantises, as far as its tile lets it
//   activate     whatever is left of that
//   down GEMM
//   combine      the weighted sum
//
// Scratch memory holds a few rows for each slot. An Experts says what depends on the weights' format:
//   Rows                              see moe/rows.h. Rows(arena, count, columns) makes them
//   operands(rows, shape)             of one GEMM
//   start(chain, rows, shape, bias)   the first links of its epilogue
#pragma once

#include "gemm/multiply.h"
#include "moe/rows.h"

namespace ws::moe {

template <class Call, class Experts>
class Runner {
 public:
  using T = std::remove_pointer_t<decltype(Call::y)>;
  using Rows = typename Experts::Rows;
  using Out = Intermediate<T>;

  Runner(const Call& call, Launcher& launcher, Arena& arena)
      : call_(call),
        launcher_(launcher),
        arena_(arena),
        routes_(start_routing(call, launcher, arena)),
        groups_{gemm::ragged(routes_.offsets, call.E)},
        tokens_(arena, routes_.slots, static_cast<int>(call.H)),
        activated_(arena, routes_.slots, static_cast<int>(call.inner)),
        gains_(arena.take<float>(kHasNarrowRange<T> ? call.slots : 0)) {}

  void gather() const {
    const Matrix<const T> x{call_.x, static_cast<int>(call_.H)};
    if (routes_.ranks) {
      launcher_.launch<gather_tokens<T, Rows>>(gemm::as_dependent(Grid{call_.tokens, kRowThreads}), routes_,
                                               x, tokens_);
    } else {
      launcher_.launch<gather_slots<T, Rows>>(gemm::as_dependent(Grid{call_.slots + call_.E, kRowThreads}),
                                              routes_, x, tokens_);
    }
  }

  void project_up(const Experts& up) {
    const auto nonlinearity = gemm::Nonlinearity::of(call_.layer);
    gemm::Shape shape = shape_of(call_.up_rows, call_.H);
    const auto operands = up.operands(tokens_, shape);
    const gemm::PerColumn bias(call_.layer.up_bias, call_.up_rows);
    const auto start = nonlinearity.template start<Call::gated>();
    const auto activated = nonlinearity.after(Rows::rounded(up.start(start, tokens_, shape, bias)));
    shape.pairing = start.pairing();
    const bool activates = !Call::gated || gemm::pairs_in_kernel<Call, Operands>(shape);
    constexpr bool kFillsRows = !kHasNarrowRange<T> && Rows::template kTakesTilesOf<Call, Operands>;
    const bool fills_rows = kFillsRows && activates && activated_.takes_tiles();
    // Both GEMMs write here: the first one's result is used up before the second starts.
    results_ = arena_.take<Out>(call_.slots * max(call_.H, fills_rows                 ? 0
                                                           : activates && !kFillsRows ? call_.inner
                                                                                      : call_.up_rows));

    if constexpr (kFillsRows) {
      shape.pass_follows = !fills_rows;
      if (fills_rows) return multiply_at_once(shape, operands, activated_.filled_by(activated));
    } else if (activates) {
      multiply_at_once(shape, operands, activated.into(results_));
      return activate(call_.inner, gemm::accumulators());
    }
    gemm::multiply<Call>(shape, groups_, operands,
                         up.start(gemm::accumulators(), tokens_, shape, bias).into(results_), launcher_,
                         arena_);
    activate(call_.up_rows, nonlinearity.after(start));
  }

  void project_down(const Experts& down) const {
    const gemm::Shape shape = shape_of(call_.H, call_.inner);
    const gemm::PerColumn bias(call_.layer.down_bias, call_.H);
    const auto result =
        down.start(gemm::accumulators(), activated_, shape, gains_ ? gemm::PerColumn{} : bias).into(results_);
    gemm::multiply<Call>(shape, groups_, down.operands(activated_, shape), result, launcher_, arena_);
    launcher_.launch<combine<T>>(gemm::as_dependent(Grid{call_.tokens * blocks_across(shape.n), kRowThreads}),
                                 routes_, gemm::Vectors(call_.layer.gates, call_.top_k),
                                 Matrix<Out>{results_, shape.n}, Gained{gains_, bias}, call_.y);
  }

 private:
  using Operands = decltype(std::declval<Experts>().operands(std::declval<Rows>(), {}));

  gemm::Shape shape_of(int64_t n, int64_t k) const {
    return {
        1,   routes_.experts, routes_.slots, static_cast<int>(n), static_cast<int>(k), gemm::Pairing::none,
        true};
  }

  // For a GEMM whose columns the kernel can pair, so that no second pass is built for it.
  template <class Result>
  void multiply_at_once(const gemm::Shape& shape, const Operands& operands, const Result& result) const {
    if constexpr (gemm::kTakesOnePass<Call, Operands, Call::gated>) {
      gemm::launch_tiles<Call>(shape, groups_, operands, result, launcher_);
    } else {
      gemm::multiply<Call>(shape, groups_, operands, result, launcher_, arena_);
    }
  }

  template <class Chain>
  void activate(int64_t columns, const Chain& chain) const {
    launcher_.launch<activate_rows<T, Rows, Chain>>(gemm::as_dependent(Grid{call_.slots, kRowThreads}),
                                                    routes_, Matrix<Out>{results_, static_cast<int>(columns)},
                                                    chain, activated_, gains_);
  }

  const Call& call_;
  Launcher& launcher_;
  Arena& arena_;
  Routes routes_;
  ExpertGroups groups_;
  Rows tokens_, activated_;
  float* gains_;
  Out* results_ = nullptr;
};

template <class Call, class Experts>
void run_layer(const Call& call, const Experts& up, const Experts& down, Launcher& launcher, Arena& arena) {
  if (call.tokens == 0 || call.H == 0) return;
  Runner<Call, Experts> runner(call, launcher, arena);
  runner.gather();
  runner.project_up(up);
  runner.project_down(down);
}

}  // namespace ws::moe
