// One optimizer update of one row, by a team with a lane for each of its lines. The team sums a short run's
// gradient itself, so that it is never written out.
#pragma once

#include "grouping/long_runs.h"
#include "primitives/philox.h"
#include "tbe/gradient.h"
#include "tbe/optimizers.h"
#include "tbe/stores.h"

namespace ws::tbe {

using grouping::kTerms;
using Slots = grouping::Slots<Floats<float>, kSpacing>;

// What the first kernel of an update works out for the others.
struct alignas(16) Step {
  Hyper hyper;
  uint64_t seed;
  float limit, gain;
  bool skipped;
};

// Where the runs of wide rows begin. The long ones come first, so that none of them ends last. Apart from
// that the order varies, and no result depends on it.
struct WideRuns {
  uint32_t* counts;  // of the long ones and of the short ones, zero at first. It is null without wide rows
  uint32_t* begins;  // the long ones from the front, and the short ones from the back
  uint32_t capacity;

  // The whole warp calls this.
  WS_DEVICE void add(bool has_run, uint32_t begin, bool is_long) const {
    const uint32_t from_front = count_votes(counts, has_run && is_long);
    const uint32_t from_back = count_votes(counts + 1, has_run && !is_long);
    if (has_run) begins[is_long ? from_front : capacity - 1 - from_back] = begin;
  }

  WS_DEVICE uint32_t count() const { return counts[0] + counts[1]; }
  WS_DEVICE bool is_long(uint32_t i) const { return i < counts[0]; }
  WS_DEVICE uint32_t begin_of(uint32_t i) const {
    return begins[is_long(i) ? i : capacity - 1 - (i - counts[0])];
  }
};

template <class T, bool kWholeLines>
struct UpdateParams {
  Grouped grouped;
  OutputGradient<kWholeLines> gradient;
  Slots slots;
  Stores<T> stores;
  Directory directory;
  uint32_t* marks;
  States states;
  float* row_states;
  const Step* step;
  WideRuns wide_runs;
  int sharing_bits;  // 2 to this power of warps share a window of the uses
  bool stochastic_rounding;
};

// One lane works this out for its run, which saves each lane of the run's team from doing so.
template <class T>
struct alignas(16) RunHead {
  T* row;
  int64_t first_line;  // as Table numbers lines
  uint32_t key, begin;
  uint16_t dim;
  uint8_t length;  // 0 for a long run, or a piece of one, which a whole warp sums
  bool in_cache, on_host;
};

// A row in the cache becomes dirty.
template <class T, bool kWholeLines>
WS_DEVICE RunHead<T> head_of_run(const UpdateParams<T, kWholeLines>& params, const Table& table, uint32_t key,
                                 uint32_t begin, int length) {
  const uint32_t row = key - static_cast<uint32_t>(table.first_key);
  const int slot = params.directory.find(table, row);
  // Of a run's pieces, only the first marks it.
  if (slot >= 0 && params.grouped.use_at(begin - 1).key != key) params.marks[slot] |= Mark::kDirty;
  if (params.row_states) prefetch(params.row_states + key);
  const auto dim = static_cast<uint16_t>(table.dim);
  return {params.stores.row_at(table, row, slot),
          table.first_line + int64_t{row} * lines_for<T>(dim),
          key,
          begin,
          dim,
          static_cast<uint8_t>(length),
          slot >= 0,
          slot < 0 && table.location != Location::device};
}

// One line of a short run's gradient. term_at(i) is the term of the use that lies i after the run's first.
template <class T, bool kWholeLines, class TermAt>
WS_DEVICE Floats<T> sum_short_run(const UpdateParams<T, kWholeLines>& params, const Step& step,
                                  const RunHead<T>& head, int line, TermAt term_at) {
  constexpr int kPer = kPerLine<T>, kInFlight = 16 / kPer;
  const int column = line * kPer, valid = head.dim - column;
  const OutputGradient<kWholeLines> gradient{params.gradient.data, params.gradient.format, step.limit};
  Floats<T> sum{};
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
  return sum;
}

// The warp sums `lines` of a long run's piece, as WarpSum::sum_piece does.
template <class T, bool kWholeLines, class IsLast>
WS_DEVICE bool sum_long_run(const UpdateParams<T, kWholeLines>& params, const Step& step,
                            const RunHead<T>& head, int first_line, int lines, Term* terms, Floats<T>* result,
                            IsLast is_last) {
  constexpr int kSums = kPerLine<T> / kPerLine<float>;
  const GradientColumns<kWholeLines> source{{params.gradient.data, params.gradient.format, step.limit},
                                            head.dim,
                                            first_line * kPerLine<T>,
                                            lines * kSums};
  const grouping::WarpSum<GradientColumns<kWholeLines>, kSpacing> sum{
      params.grouped, params.slots, source, terms, head.key, first_line * kSums};
  const bool is_whole = sum.sum_piece(head.begin, reinterpret_cast<Floats<float>*>(result), is_last);
  return sync_warp(), is_whole;
}

// Every lane calls this, and those that have no line only take part in sum_over_team(), which also orders
// their reads before any write.
template <class Rule, class T, bool kWholeLines, class SumOfRun, class SumOverTeam>
WS_DEVICE void update_row(const UpdateParams<T, kWholeLines>& params, const Step& step,
                          const RunHead<T>& head, int line, bool has_line, SumOfRun sum_of_run,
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
    gradient = sum_of_run();
    if (params.gradient.factors) {
      WS_UNROLL
      for (int i = 0; i < kPer; ++i) gradient[i] *= step.gain;
    }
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
