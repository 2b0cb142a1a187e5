// The backward pass, fused with the optimizer and free of floating-point atomics, so that it repeats bit for
// bit.
//
//   list_uses          turns each index into a use: its row's key, and where its output gradient lies
//   sort_uses          brings the uses of each row together, as a run (grouping/radix_sort.h)
//   sum_whole_tiles,
//   sum_long_runs      sum the runs of hot rows with whole blocks (gradient.h)
//   update_rows        sums each short run, and reads and writes each distinct row once (update.h)
//
// The launches reach the driver as one graph, since a small batch is bound by the host.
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
  Progress* progress;
  double beta1, beta2;
  Hyper hyper;
  Step* step;
};

template <class Index>
WS_DEVICE void begin_step(const ListParams<Index>& params) {
  const int64_t number = ++params.progress->steps;
  Hyper hyper = params.hyper;
  hyper.lr = *params.learning_rate;
  hyper.unbias1 = static_cast<float>(1 / (1 - pow(params.beta1, static_cast<double>(number))));
  hyper.unbias2 = static_cast<float>(1 / (1 - pow(params.beta2, static_cast<double>(number))));
  *params.step = {hyper, static_cast<uint64_t>(params.progress->seed) + static_cast<uint64_t>(number)};
  params.long_runs[0] = 0;
}

template <class Index>
WS_KERNEL(kThreads) list_uses(ListParams<Index> params) {
  if (block_index() == 0) return thread_index() == 0 ? begin_step(params) : void();
  visit_positions(
      params.bags, params.indices, block_index() - 1, [&](uint32_t position, Lookup lookup, int64_t index) {
        const Table& table = params.features[max(lookup.feature, 0)];
        const bool good = lookup.feature >= 0 && has_row(table, index);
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
          single(call.update.eps),
          single(call.update.weight_decay),
          single(call.update.beta1),
          single(call.update.beta2),
          single(1 - call.update.beta1),
          single(1 - call.update.beta2),
          0,
          0,
          call.update.decoupled != 0};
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
void enqueue_backward(const Call& call, Launcher& launcher, Arena& arena) {
  using T = typename Call::dtype;
  using Index = typename Call::index_dtype;
  using ThisRule = Rule<Call::optimizer>;
  if (call.states != ThisRule::kElementStates ||
      call.stateful_rows != (ThisRule::kHasRowState ? call.tables.rows : 0)) {
    return launcher.refuse("the state tensors are not those of this optimizer");
  }

  const grouping::SortSpace<grouping::SortShapeFor<Call::smem_tier>> space(arena, call.N);
  const bool has_scales = call.batch.per_sample_weights || Call::pooling == Pooling::mean;
  const auto no_key = static_cast<uint32_t>(call.tables.rows);
  const ListParams<Index> list{
      call.tables.by_feature,
      call.batch.indices,
      call.batch.per_sample_weights,
      bags_of(call),
      call.tables.columns,
      no_key,
      space.input(),
      arena.take<Term>(has_scales ? call.N : 0),
      arena.take<uint32_t>(1 + call.N / kShortRun),
      call.update.learning_rate,
      call.state.progress,
      call.update.beta1,
      call.update.beta2,
      hyper_of(call),
      arena.take<Step>(1),
  };
  launcher.launch<list_uses<Index>>({1 + ceil_div(call.N, kVisitedPerBlock), kThreads}, list);
  if (call.N == 0) return;

  const int64_t sum_width = ceil_div(call.tables.max_dim, kPerLine<T>) * kPerLine<T>;
  const Gradients gradients{
      call.tables.by_table,
      static_cast<int>(call.table_count),
      grouping::sort_uses(launcher, static_cast<const Use*>(list.uses), no_key, space, grouping::NoSideJob{}),
      static_cast<uint32_t>(call.N),
      no_key,
      list.terms,
      call.grad,
      static_cast<float>(call.max_gradient),
      arena.take<float>(call.N / kShortRun * sum_width),
      sum_width,
      list.long_runs,
  };
  const UpdateParams params{
      gradients,
      stores_of<Line>(call),
      directory_of(call),
      reinterpret_cast<uint32_t*>(call.cache_index.marks),
      {call.state.device_states, call.elements},
      {call.state.host_states, call.host_elements},
      {call.state.cache_states, call.slot_count * call.slot_width},
      call.state.row_states,
      list.step,
      call.update.stochastic_rounding != 0,
  };
  call.tables.whole_lines ? sum_and_update<T, ThisRule, true>(launcher, params)
                          : sum_and_update<T, ThisRule, false>(launcher, params);
}

template <class Call>
void backward(const Call& call, Launcher& launcher, Arena& arena) {
  static_assert(kIsWeight<typename Call::dtype>, "tables take a dtype of float32, float16 or bfloat16");
  static_assert(kHasIndices<Call>, "tables take indices and offsets of int32 or int64");
  launcher.together([&] { enqueue_backward(call, launcher, arena); });
}

}  // namespace ws::tbe
