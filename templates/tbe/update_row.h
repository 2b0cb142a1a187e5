// One optimizer update of one row, by a team with a lane for each of its lines. The team sums a short run's
// gradient itself, so that it is never written out.
#pragma once

#include "primitives/philox.h"
#include "tbe/gradient.h"
#include "tbe/optimizers.h"
#include "tbe/stores.h"

namespace ws::tbe {

// Longer runs are summed beforehand, by whole blocks.
constexpr int kShortRun = 64;

// What the first kernel of an update works out for the others.
struct alignas(16) Step {
  Hyper hyper;
  uint64_t seed;
  float limit, gain;
  bool skipped;
};

// Long runs begin more than kShortRun apart, so that gives each a row of its own.
struct LongRuns {
  float* sums;
  int64_t width;

  WS_DEVICE float* sum_of(uint32_t begin) const { return sums + begin / kShortRun * width; }
  WS_DEVICE void operator()(grouping::Run run, int column, int, const Floats<float>& sum) const {
    *reinterpret_cast<Floats<float>*>(sum_of(run.begin) + column) = sum;
  }
};

template <class T, bool kWholeLines>
struct UpdateParams {
  Grouped grouped;
  OutputGradient<kWholeLines> gradient;
  LongRuns long_runs;
  Stores<T> stores;
  Directory directory;
  uint32_t* marks;
  States states;
  float* row_states;
  const Step* step;
  uint32_t* wide_runs;  // how many, then where each begins
  bool stochastic_rounding;
};

// One lane works this out for its run, which saves each lane of the run's team from doing so.
template <class T>
struct alignas(16) RunHead {
  T* row;
  int64_t first_line;  // as Table numbers lines
  uint32_t key, begin;
  uint16_t dim;
  uint8_t length;  // kShortRun + 1 stands for any more
  bool in_cache, on_host;
};

// key_at(i) is the key that lies i after the run's first, up to kShortRun. A row in the cache becomes dirty.
template <class T, bool kWholeLines, class KeyAt>
WS_DEVICE RunHead<T> head_of_run(const UpdateParams<T, kWholeLines>& params, const Table& table,
                                 uint32_t begin, KeyAt key_at) {
  const uint32_t key = key_at(0), row = key - static_cast<uint32_t>(table.first_key);
  const uint32_t last =
      key_at(1) != key ? 0 : last_where(kShortRun + 1, [&](uint32_t i) { return key_at(i) == key; });
  const int slot = params.directory.find(table, row);
  if (slot >= 0) params.marks[slot] |= Mark::kDirty;
  if (params.row_states) prefetch(params.row_states + key);
  const auto dim = static_cast<uint16_t>(table.dim);
  return {params.stores.row_at(table, row, slot),
          table.first_line + int64_t{row} * lines_for<T>(dim),
          key,
          begin,
          dim,
          static_cast<uint8_t>(last + 1),
          slot >= 0,
          slot < 0 && table.location != Location::device};
}

// term_at(i) is the term of the use that lies i after the run's first.
template <class T, bool kWholeLines, class TermAt>
WS_DEVICE Floats<T> gradient_of_run(const UpdateParams<T, kWholeLines>& params, const Step& step,
                                    const RunHead<T>& head, int column, TermAt term_at) {
  constexpr int kPer = kPerLine<T>, kInFlight = 16 / kPer;
  const int valid = head.dim - column;
  OutputGradient<kWholeLines> gradient = params.gradient;
  gradient.limit = step.limit;
  Floats<T> sum{};
  if (head.length > kShortRun) {
    sum = bit_cast<Floats<T>>(
        load_part<kPer, kWholeLines>(params.long_runs.sum_of(head.begin) + column, valid));
  } else {
    const Term first = term_at(0);
    gradient.add(sum, gradient.template load<kPer>(first.offset + column, valid), first.scale);
    for (int next = 1; next < head.length; next += kInFlight) {
      Term terms[kInFlight];
      Words<kPer> loaded[kInFlight];
      WS_UNROLL
      for (int i = 0; i < kInFlight; ++i) terms[i] = term_at(min(next + i, head.length - 1));
      WS_UNROLL
      for (int i = 0; i < kInFlight; ++i)
        loaded[i] = gradient.template load<kPer>(terms[i].offset + column, valid);
      WS_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        if (next + i < head.length) gradient.add(sum, loaded[i], terms[i].scale);
      }
    }
  }
  if (params.gradient.factors) {
    WS_UNROLL
    for (int i = 0; i < kPer; ++i) sum[i] *= step.gain;
  }
  return sum;
}

// Every lane calls this, and those that have no line only take part in sum_over_team(), which also orders
// their reads before any write.
template <class Rule, class T, bool kWholeLines, class TermAt, class SumOverTeam>
WS_DEVICE void update_row(const UpdateParams<T, kWholeLines>& params, const Step& step,
                          const RunHead<T>& head, int line, bool has_line, TermAt term_at,
                          SumOverTeam sum_over_team) {
  constexpr int kPer = kPerLine<T>, kStates = Rule::kElementStates;
  const int column = line * kPer, valid = head.dim - column;
  const RowStates beside = params.states.beside(head.row, params.stores, head.in_cache, head.on_host);
  const auto state_at = [&](int s) { return beside.first + s * beside.stride + column; };

  Line weights{};
  Floats<T> gradient{}, states[max(kStates, 1)]{};
  float row_state = 0;
  if (has_line) {
    weights = load_line<kWholeLines>(head.row + column, valid);
    if (Rule::kHasRowState) row_state = params.row_states[head.key];
    WS_UNROLL
    for (int s = 0; s < kStates; ++s)
      states[s] = bit_cast<Floats<T>>(load_part<kPer, kWholeLines>(state_at(s), valid));
    gradient = gradient_of_run(params, step, head, column, term_at);
  }
  auto values = unpack<T>(weights);
  const auto element = [&](int i) {
    Element each{values[i], gradient[i], {}};
    WS_UNROLL
    for (int s = 0; s < kStates; ++s) each.state[s] = states[s][i];
    return each;
  };

  Pair factors{};
  if constexpr (Rule::kMeasures) {
    Pair sums{};
    WS_UNROLL
    for (int i = 0; i < kPer; ++i) {
      const Pair measured = Rule::measure(step.hyper, element(i));
      if (kWholeLines || i < valid) sums = {sums.a + measured.a, sums.b + measured.b};
    }
    sums = has_line ? sums : Pair{};
    sums = {sum_over_team(sums.a), Rule::kHasRowState ? 0 : sum_over_team(sums.b)};
    factors = Rule::prepare(step.hyper, sums, static_cast<float>(head.dim), row_state);
  }
  if (!has_line) return;
  if (Rule::kHasRowState && line == 0) params.row_states[head.key] = row_state;

  WS_UNROLL
  for (int i = 0; i < kPer; ++i) {
    Element each = element(i);
    Rule::update(step.hyper, factors, each);
    values[i] = each.w;
    WS_UNROLL
    for (int s = 0; s < kStates; ++s) states[s][i] = each.state[s];
  }
  if constexpr (sizeof(T) == 2) {
    if (params.stochastic_rounding)
      round_stochastically<T>(values, philox_inline(step.seed, head.first_line + line));
  }
  if constexpr (kWholeLines) {
    store_once(reinterpret_cast<Line*>(head.row + column), pack<T>(values));
  } else {
    store_part<false>(head.row + column, pack<T>(values), valid);
  }
  WS_UNROLL
  for (int s = 0; s < kStates; ++s) store_part<kWholeLines>(state_at(s), states[s], valid);
}

}  // namespace ws::tbe
