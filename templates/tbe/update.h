// One optimizer update for each distinct row. A warp takes the runs that begin in its window of the sorted
// uses, as many at a time as it has teams for their table's width. A team sums a short run's gradient itself,
// so the gradient of a row is never written out. Teams stay in step, so row-wise statistics are reduced by
// shuffles. The work is bound by random reads and writes of rows, so each team prefetches its next row.
#pragma once

#include "primitives/philox.h"
#include "tbe/gradient.h"
#include "tbe/optimizers.h"
#include "tbe/stores.h"

namespace ws::tbe {

// Small blocks, because a block keeps its place until its busiest warp is done.
constexpr int kUpdateThreads = 64;
constexpr int kStepsAhead = 1;

// What the first kernel of a backward pass works out for the last.
struct alignas(16) Step {
  Hyper hyper;
  uint64_t seed;
};

// The per-element states beside one store's weights: [states, elements], each laid out like those.
struct States {
  float* data;
  int64_t elements;
};

struct UpdateParams {
  Gradients gradients;
  Stores<Line> stores;
  Directory directory;
  uint32_t* marks;
  States device_states, host_states, cache_states;
  float* row_states;
  const Step* step;
  bool stochastic_rounding;
};

enum class RunLength : uint8_t { one, several, presummed };

// One lane works this out for its run, which saves each lane of the run's team from doing so.
struct alignas(16) RunHead {
  Use use;
  Line* row;
  int64_t first_line;  // as Table numbers lines
  int table;
  uint8_t lane;
  RunLength length;
  bool in_cache, on_host;
};

// A row in the cache becomes dirty.
template <class T>
WS_DEVICE RunHead head_of_run(const UpdateParams& params, Use use, RunLength length) {
  const int table_index = params.gradients.table_of(use.key);
  const Table& table = params.gradients.tables[table_index];
  const uint32_t row = use.key - static_cast<uint32_t>(table.first_key);
  const int slot = params.directory.find(table, row);
  if (slot >= 0) params.marks[slot] |= Mark::kDirty;
  return {use,
          params.stores.row_at<T>(table, row, slot),
          table.first_line + lines_before<T>(table, row),
          table_index,
          static_cast<uint8_t>(lane_index()),
          length,
          slot >= 0,
          slot < 0 && table.location != Location::device};
}

// The per-element optimizer states of a run's row, in whichever store holds that row.
template <class T>
WS_DEVICE States states_of(const UpdateParams& params, const RunHead& head) {
  const Stores<Line>& stores = params.stores;
  const auto beside = [&](const Line* weights, States states) {
    return States{states.data + (head.row - weights) * kPerLine<T>, states.elements};
  };
  return head.in_cache  ? beside(stores.cache, params.cache_states)
         : head.on_host ? beside(stores.host, params.host_states)
                        : beside(stores.device, params.device_states);
}

// One line of a row, with all that the optimizer reads and writes for it.
template <class T, class Rule>
struct Fragment {
  Line weights;
  Floats<T> gradient, states[max(Rule::kElementStates, 1)];

  WS_DEVICE Element element(int i) const {
    Element element{unpack<T>(weights)[i], gradient[i], {}};
    WS_UNROLL
    for (int s = 0; s < Rule::kElementStates; ++s) element.state[s] = states[s][i];
    return element;
  }
};

template <class T, bool kWholeLines>
WS_DEVICE Floats<T> gradient_of(const Gradients& gradients, RunHead head, uint32_t begin, int column,
                                int valid) {
  if (head.length == RunLength::presummed)
    return load_floats<T, true>(gradients.sum_of_run(begin) + column, valid);
  const auto load = [&](Term term) {
    return load_floats<T, kWholeLines>(gradients.grad + term.offset + column, valid);
  };
  Floats<T> sum{};
  const Term first = gradients.term(head.use.position);
  add_clamped(sum, load(first), first.scale, gradients.limit);

  constexpr int kInFlight = 16 / kPerLine<T>;
  bool more = head.length == RunLength::several;
  for (uint32_t next = begin + 1; more; next += kInFlight) {
    Use uses[kInFlight];
    Term terms[kInFlight];
    Floats<T> loaded[kInFlight];
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) uses[i] = gradients.uses[min(next + i, gradients.count - 1)];
    const auto in_run = [&](int i) { return next + i < gradients.count && uses[i].key == head.use.key; };
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i)
      terms[i] = gradients.term(in_run(i) ? uses[i].position : head.use.position);
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) loaded[i] = load(terms[i]);
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      if (in_run(i)) add_clamped(sum, loaded[i], terms[i].scale, gradients.limit);
    }
    more = in_run(kInFlight - 1);
  }
  return sum;
}

// Every lane of the warp calls this. Those that are not `active` only take part in the shuffles.
template <class T, class Rule, bool kWholeLines>
WS_DEVICE void update_row(const UpdateParams& params, const Step& step, int dim, RunHead head, uint32_t begin,
                          int lanes, bool active) {
  const int lane = lane_index() & (lanes - 1), lines = active ? lines_for<T>(dim) : 0;
  const States states = Rule::kElementStates ? states_of<T>(params, head) : States{};
  const auto state_at = [&](int s, int line) {
    return reinterpret_cast<Floats<T>*>(states.data + s * states.elements) + line;
  };
  const auto load = [&](int line) {
    Fragment<T, Rule> fragment;
    fragment.weights = load_global(head.row + line);
    WS_UNROLL
    for (int s = 0; s < Rule::kElementStates; ++s) fragment.states[s] = *state_at(s, line);
    const int column = line * kPerLine<T>;
    fragment.gradient = gradient_of<T, kWholeLines>(params.gradients, head, begin, column, dim - column);
    return fragment;
  };

  // A row of several lines to a lane is read twice. Backwards first, so that the line in hand is the next
  // needed.
  Fragment<T, Rule> fragment;
  Pair factors{};
  if constexpr (Rule::kMeasures) {
    float row_state = Rule::kHasRowState && active ? params.row_states[head.use.key] : 0;
    Pair sums{};
    for (int line = lane + ((lines - 1 - lane) & -lanes); line >= 0; line -= lanes) {
      fragment = load(line);
      WS_UNROLL
      for (int i = 0; i < kPerLine<T>; ++i) {
        const Pair measured = Rule::measure(step.hyper, fragment.element(i));
        sums = {sums.a + measured.a, sums.b + measured.b};
      }
    }
    sums = {sum_over_lanes(sums.a, lanes), Rule::kHasRowState ? 0 : sum_over_lanes(sums.b, lanes)};
    factors = Rule::prepare(step.hyper, sums, static_cast<float>(dim), row_state);
    sync_warp();
    if (Rule::kHasRowState && active && lane == 0) params.row_states[head.use.key] = row_state;
  }

  for (int line = lane; line < lines; line += lanes) {
    if (!Rule::kMeasures || line != lane) fragment = load(line);
    Array<float, kPerLine<T>> weights;
    WS_UNROLL
    for (int i = 0; i < kPerLine<T>; ++i) {
      Element element = fragment.element(i);
      Rule::update(step.hyper, factors, element);
      weights[i] = kWholeLines || line * kPerLine<T> + i < dim ? element.w : 0;
      WS_UNROLL
      for (int s = 0; s < Rule::kElementStates; ++s) fragment.states[s][i] = element.state[s];
    }
    if constexpr (sizeof(T) == 2) {
      if (params.stochastic_rounding)
        round_stochastically<T>(weights, philox_inline(step.seed, head.first_line + line));
    }
    store_once(head.row + line, pack<T>(weights));
    WS_UNROLL
    for (int s = 0; s < Rule::kElementStates; ++s) *state_at(s, line) = fragment.states[s];
  }
}

template <class T, class Rule, bool kWholeLines>
WS_RESIDENT_KERNEL(kUpdateThreads, (Rule::kElementStates ? 512 : 1024) / kUpdateThreads) update_rows(UpdateParams params) {
  const Gradients& gradients = params.gradients;
  RunHead* const heads = static_shared<Array<RunHead, kUpdateThreads>>().items + warp_index() * kWarpSize;
  const uint32_t i = static_cast<uint32_t>(block_index()) * kUpdateThreads + thread_index();
  const Use use = gradients.uses[min(i, gradients.count - 1)];
  const uint32_t before = gradients.key_at(i - 1), after = gradients.key_at(i + 1),
                 far = gradients.key_at(i + kShortRun);
  const Step step = *params.step;

  const bool begins = i < gradients.count && use.key != before && use.key != gradients.no_key;
  const LaneMask beginners = ballot(begins);
  if (begins) {
    if (Rule::kHasRowState) prefetch(params.row_states + use.key);
    const auto length = far == use.key     ? RunLength::presummed
                        : after == use.key ? RunLength::several
                                           : RunLength::one;
    heads[count_lanes(beginners & lanes_below())] = head_of_run<T>(params, use, length);
  }
  sync_warp();

  const int count = count_lanes(beginners);
  for (int next = 0; next < count;) {
    const int table_index = heads[next].table;
    const int dim = static_cast<int>(gradients.tables[table_index].dim), lines = lines_for<T>(dim);
    int lane_bits = 0;
    while (1 << lane_bits < min(lines, kWarpSize)) ++lane_bits;
    const int end = next + count_lanes(ballot(next + lane_index() < count &&
                                              heads[next + lane_index()].table == table_index));
    for (; next < end; next += kWarpSize >> lane_bits) {
      const int mine = next + (lane_index() >> lane_bits);
      const RunHead head = heads[min(mine, end - 1)];
      if (const int later = mine + kStepsAhead * (kWarpSize >> lane_bits); later < end && !head.on_host) {
        prefetch(heads[later].row + min(lane_index() & ((1 << lane_bits) - 1), lines - 1));
      }
      update_row<T, Rule, kWholeLines>(params, step, dim, head, i - lane_index() + head.lane, 1 << lane_bits,
                                       mine < end);
    }
    next = end;
  }
}

}  // namespace ws::tbe
