// The backward pass, fused with the optimizer: list the uses, sort them by row, sum, and update each row
// once.
#pragma once

#include "grouping/radix_sort.h"
#include "tbe/update.h"

namespace ws::tbe {

template <class Index>
struct ListParams {
  const Table* features;
  const Index* indices;
  const float* per_sample_weights;
  Bags bags;
  int64_t columns;
  uint32_t no_key;
  Use* uses;
  Term* terms;
  uint32_t* long_runs;

  // The learning rate and the count of steps live on the device, so that a CUDA graph follows them.
  const float* learning_rate;
  int64_t* progress;  // steps taken, then the seed
  double beta1, beta2;
  Hyper hyper;
  Step* step;
};

template <class Index>
WS_DEVICE void begin_step(const ListParams<Index>& params) {
  const int64_t number = ++params.progress[0];
  Hyper hyper = params.hyper;
  hyper.lr = *params.learning_rate;
  hyper.unbias1 = static_cast<float>(1 / (1 - pow(params.beta1, static_cast<double>(number))));
  hyper.unbias2 = static_cast<float>(1 / (1 - pow(params.beta2, static_cast<double>(number))));
  *params.step = {hyper, static_cast<uint64_t>(params.progress[1]) + static_cast<uint64_t>(number)};
  params.long_runs[0] = 0;
}

template <class Index>
WS_KERNEL(kThreads) list_uses(ListParams<Index> params) {
  if (block_index() == 0) return thread_index() == 0 ? begin_step(params) : void();
  visit_positions(
      params.bags, params.indices, block_index() - 1, [&](uint32_t position, Lookup lookup, int64_t index) {
        const Table& table = params.features[max(lookup.feature, 0)];
        const bool good = lookup.feature >= 0 && table.has(index);
        const auto offset = static_cast<uint32_t>(lookup.output_row * params.columns + table.column);
        params.uses[position] = {good ? static_cast<uint32_t>(table.first_key + index) : params.no_key,
                                 params.terms ? position : offset};
        if (params.terms) {
          const float weight = params.per_sample_weights ? params.per_sample_weights[position] : 1;
          params.terms[position] = {offset, weight / static_cast<float>(lookup.divisor)};
        }
      });
}

template <class Call>
Hyper hyper_of(const Call& call) {
  const auto single = [](double value) { return static_cast<float>(value); };
  return {0,
          single(call.eps),
          single(call.weight_decay),
          single(call.beta1),
          single(call.beta2),
          single(1 - call.beta1),
          single(1 - call.beta2),
          0,
          0,
          call.decoupled != 0};
}

template <class T, class Rule, bool kWholeLines>
void sum_and_update(Launcher& launcher, const UpdateParams& params) {
  const int64_t count = params.gradients.count;
  const int64_t long_run_blocks = min(count / kShortRun, 16 * launcher.multiprocessors());
  launcher.launch<sum_whole_tiles<T, kWholeLines>>({ceil_div(count, kTile), kThreads}, params.gradients);
  launcher.launch<sum_long_runs<T, kWholeLines>>({long_run_blocks, kThreads}, params.gradients);
  launcher.launch<update_rows<T, Rule, kWholeLines>>({ceil_div(count, kUpdateThreads), kUpdateThreads},
                                                     params);
}

template <class Call>
void enqueue_backward(const Call& call, Launcher& launcher) {
  using T = typename Call::dtype;
  using Index = typename Call::index_dtype;
  using ThisRule = Rule<Call::optimizer>;
  static_assert(sizeof(Step) <= 64, "the spec gives `step` 64 bytes");
  if (call.states != ThisRule::kElementStates ||
      call.stateful_rows != (ThisRule::kHasRowState ? call.rows : 0)) {
    return launcher.refuse("the state tensors are not those of this optimizer");
  }

  const grouping::SortSpace space{reinterpret_cast<Use*>(call.uses),
                                  reinterpret_cast<uint32_t*>(call.digit_counts), call.sort_blocks};
  const auto no_key = static_cast<uint32_t>(call.rows);
  const ListParams<Index> list{
      reinterpret_cast<const Table*>(call.features),
      call.indices,
      call.per_sample_weights,
      bags_of(call),
      call.columns,
      no_key,
      space.uses + call.N,
      call.per_sample_weights || Call::pooling == Pooling::mean ? reinterpret_cast<Term*>(call.terms)
                                                                : nullptr,
      reinterpret_cast<uint32_t*>(call.long_runs),
      call.learning_rate,
      call.progress,
      call.beta1,
      call.beta2,
      hyper_of(call),
      reinterpret_cast<Step*>(call.step),
  };
  launcher.launch<list_uses<Index>>({1 + ceil_div(call.N, kVisitedPerBlock), kThreads}, list);
  if (call.N == 0) return;

  const Gradients gradients{
      reinterpret_cast<const Table*>(call.tables),
      static_cast<int>(call.table_count),
      grouping::sort_uses(launcher, static_cast<const Use*>(list.uses), call.N, no_key, space,
                          grouping::NoSideJob{}),
      static_cast<uint32_t>(call.N),
      no_key,
      list.terms,
      call.grad,
      static_cast<float>(call.max_gradient),
      call.sums,
      call.sum_width,
      list.long_runs,
  };
  const UpdateParams params{
      gradients,
      stores_of<Line>(call),
      directory_of(call),
      reinterpret_cast<uint32_t*>(call.marks),
      {call.element_states, call.elements},
      {call.host_states, call.host_elements},
      {call.cache_states, call.slot_count * call.slot_width},
      call.row_states,
      list.step,
      call.stochastic_rounding != 0,
  };
  call.whole_lines ? sum_and_update<T, ThisRule, true>(launcher, params)
                   : sum_and_update<T, ThisRule, false>(launcher, params);
}

template <class Call>
void backward(const Call& call, Launcher& launcher) {
  launcher.together([&] { enqueue_backward(call, launcher); });
}

}  // namespace ws::tbe
