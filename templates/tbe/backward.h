// The backward pass, fused with the optimizer and free of floating-point atomics, so that it repeats bit for
// bit.
//
//   grouping       brings the uses of each row together, as a run, unless that has been done (group.h)
//   begin_step     counts the step, and works out its constants
//   sum_runs       sums the long runs of hot rows with whole blocks (gradient.h)
//   update_rows    sums each short run, and reads and writes each distinct row once (update.h)
//
// The launches reach the driver as one graph, since a small batch is bound by the host.
#pragma once

#include "tbe/group.h"
#include "tbe/update.h"

namespace ws::tbe {

// The learning rate and the count of steps live on the device, so that a CUDA graph follows them.
template <bool kWholeLines>
struct StepParams {
  const float* learning_rate;
  Progress* progress;
  double beta1, beta2;
  Hyper hyper;
  OutputGradient<kWholeLines> gradient;
  Step* step;
  uint32_t* wide_runs;
};

template <bool kWholeLines>
WS_KERNEL(1) begin_step(StepParams<kWholeLines> params) {
  const bool skipped = params.gradient.factors && params.gradient.factors->skip != 0;
  const int64_t number = params.progress->steps += !skipped;
  const auto unbias = [&](double beta) {
    return beta == 0 ? 1 : static_cast<float>(1 / (1 - pow(beta, static_cast<double>(number))));
  };
  Hyper hyper = params.hyper;
  hyper.lr = *params.learning_rate, hyper.unbias1 = unbias(params.beta1),
  hyper.unbias2 = unbias(params.beta2);
  *params.step = {hyper, static_cast<uint64_t>(params.progress->seed) + static_cast<uint64_t>(number),
                  params.gradient.scaled_limit(), params.gradient.gain(), skipped};
  if (params.wide_runs) params.wide_runs[0] = 0;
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

template <class Rule, class T, bool kWholeLines>
void enqueue_update(Launcher& launcher, const UpdateParams<T, kWholeLines>& params, int64_t lines) {
  const int64_t count = params.grouped.count;
  launcher.launch<update_rows<T, Rule, kWholeLines>>({ceil_div(count, kUpdateThreads), kUpdateThreads},
                                                     params);
  if (lines <= kWarpSize) return;
  // Several times as many blocks as are resident, so that those with long runs do not end last.
  const int64_t threads = ceil_div(lines, kWarpSize) * kWarpSize;
  const int64_t blocks = min(count, launcher.multiprocessors() * (4096 / threads));
  launcher.launch<update_wide_rows<T, Rule, kWholeLines>>({blocks, static_cast<int>(threads)}, params);
}

// All that differs among the variants for one kind of row.
template <class T, bool kWholeLines>
struct Variant {
  Pooling pooling;
  bool wide_offsets;
  Format grad_format;
  int element_states;
  bool has_row_state;
  void (*group)(const Ungrouped&, Launcher&, Arena&, Use*, float*);
  void (*sum_long_runs)(Launcher&, Arena&, Grouped, OutputGradient<kWholeLines>, int64_t, LongRuns);
  void (*update)(Launcher&, const UpdateParams<T, kWholeLines>&, int64_t);
};

template <class Call, class T, bool kWholeLines>
void enqueue_backward(const Call& call, const Variant<T, kWholeLines>& variant, Launcher& launcher,
                      Arena& arena) {
  if (call.states != variant.element_states ||
      call.stateful_rows != (variant.has_row_state ? call.tables.rows : 0)) {
    return launcher.refuse("the state tensors are not those of this optimizer");
  }
  Grouped grouped = grouped_of(call);
  if (grouped.count == 0) {
    Ungrouped batch = ungrouped_of(call);
    batch.bags.pooling = variant.pooling, batch.bags.wide_offsets = variant.wide_offsets;
    Use* const uses = arena.take<Use>(call.N);
    float* const scales =
        arena.take<float>(batch.per_sample_weights || variant.pooling == Pooling::mean ? call.N : 0);
    variant.group(batch, launcher, arena, uses, scales);
    grouped.uses = uses, grouped.scales = scales, grouped.count = static_cast<uint32_t>(call.N);
  }
  auto gradient = gradient_of(call);
  gradient.format = variant.grad_format;
  const int64_t count = grouped.count, lines = lines_for<T>(static_cast<uint32_t>(call.tables.max_dim));
  Step* const step = arena.take<Step>(1);
  const UpdateParams<T, kWholeLines> params{
      grouped,
      gradient,
      {arena.take<float>(count / kShortRun * lines * kPerLine<T>), lines * kPerLine<T>},
      stores_of<T>(call),
      directory_of(call),
      reinterpret_cast<uint32_t*>(call.cache_index.marks),
      states_of(call),
      variant.has_row_state ? call.state.row_states : nullptr,
      step,
      arena.take<uint32_t>(lines > kWarpSize ? 1 + count : 0),
      call.update.stochastic_rounding != 0,
  };
  launcher.launch<begin_step<kWholeLines>>(
      {1, 1}, StepParams<kWholeLines>{call.update.learning_rate, call.state.progress, call.update.beta1,
                                      call.update.beta2, hyper_of(call), gradient, step, params.wide_runs});
  if (count > kShortRun)
    variant.sum_long_runs(launcher, arena, grouped, gradient, call.tables.max_dim, params.long_runs);
  variant.update(launcher, params, lines);
}

template <class Call, class T, bool kWholeLines>
void run_backward(const void* call, const Variant<T, kWholeLines>& variant, Launcher& launcher,
                  Arena& arena) {
  Call plain;
  memcpy(&plain, call, sizeof(plain));
  launcher.together([&] { enqueue_backward(plain, variant, launcher, arena); });
}

// There are over a thousand variants, and host code for each would take minutes to compile. Their calls are
// laid out alike, so all for one kind of row are read as one, beside a Variant.
template <template <class, bool, class, class, class, Pooling, Optimizer, int> class Call, class T,
          bool kWholeLines, class Grad, class Index, class Offset, Pooling kPooling, Optimizer kOptimizer,
          int kSmemTier>
void backward(const Call<T, kWholeLines, Grad, Index, Offset, kPooling, kOptimizer, kSmemTier>& call,
              Launcher& launcher, Arena& arena) {
  using Plain = Call<T, kWholeLines, float, int64_t, int64_t, Pooling::sum, Optimizer::sgd, kSmemTier>;
  static_assert(sizeof(Plain) == sizeof(call));
  static_assert(kHasIndices<std::decay_t<decltype(call)>>,
                "tables take indices and offsets of int32 or int64");
  static_assert(kIsWeight<Grad>, "tables take a grad_dtype of float32, float16 or bfloat16");
  static const Variant<T, kWholeLines> variant{
      kPooling,
      sizeof(Offset) == 8,
      kFormatOf<Grad>,
      Rule<kOptimizer>::kElementStates,
      Rule<kOptimizer>::kHasRowState,
      enqueue_group<Index, kSmemTier>,
      sum_runs<kShortRun, kFormatOf<Grad>, kWholeLines, LongRuns>,
      enqueue_update<Rule<kOptimizer>, T, kWholeLines>,
  };
  run_backward<Plain>(&call, variant, launcher, arena);
}

}  // namespace ws::tbe
