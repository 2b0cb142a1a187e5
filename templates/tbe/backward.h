// The backward pass, fused with the optimizer and free of floating-point atomics, so that it repeats bit for
// bit.
//
//   grouping       brings the uses of each row together, as a run, unless that has been done (group.h)
//   begin_step     counts the step, works out its constants, and clears the update's counters
//   update_rows    sums each run, and reads and writes each distinct row once (update.h, update_wide.h)
//
// The launches reach the driver as one graph, since a small batch is bound by the host.
#pragma once

#include "tbe/group.h"
#include "tbe/update.h"
#include "tbe/update_wide.h"

namespace ws::tbe {

// The learning rate and the count of steps live on the device, so that a CUDA graph follows them.
template <bool kWholeLines>
struct StepParams {
  float* learning_rate;
  Optional<double> new_rate;
  Progress* progress;
  double beta1, beta2;
  Hyper hyper;
  OutputGradient<kWholeLines> gradient;
  Step* step;
  WideRuns wide_runs;
  Slots slots;
};

template <bool kWholeLines>
WS_KERNEL(kThreads) begin_step(StepParams<kWholeLines> params) {
  const int64_t own = block_index() * kThreads + thread_index();
  if (own < params.slots.count) params.slots.arrivals[own] = 0;
  if (own > 0) return;
  const bool skipped = params.gradient.factors && params.gradient.factors->skip != 0;
  const int64_t number = params.progress->steps += !skipped;
  const auto unbias = [&](double beta) {
    return beta == 0 ? 1 : static_cast<float>(1 / (1 - pow(beta, static_cast<double>(number))));
  };
  if (params.new_rate.is_given) *params.learning_rate = static_cast<float>(params.new_rate.value);
  Hyper hyper = params.hyper;
  hyper.lr = *params.learning_rate, hyper.unbias1 = unbias(params.beta1),
  hyper.unbias2 = unbias(params.beta2);
  *params.step = {hyper, static_cast<uint64_t>(params.progress->seed) + static_cast<uint64_t>(number),
                  params.gradient.scaled_limit(), params.gradient.gain(), skipped};
  if (uint32_t* const counts = params.wide_runs.counts) counts[0] = counts[1] = 0;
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
  launcher.launch<update_rows<T, Rule, kWholeLines>>(
      {ceil_div(count, kWarpSize) << params.sharing_bits, kWarpSize}, params);
  if (lines <= kWarpSize) return;
  // Several times as many blocks as are resident, which evens out their shares.
  const auto threads = static_cast<int>(ceil_div(lines, kWarpSize) * kWarpSize);
  const int64_t blocks = min(count, launcher.multiprocessors() * (4096 / threads));
  launcher.launch<update_wide_rows<T, Rule, kWholeLines>>({blocks, threads, wide_smem<T>(threads)}, params);
}

// All that differs among the variants for one kind of row.
template <class T, bool kWholeLines>
struct Variant {
  Pooling pooling;
  bool wide_offsets;
  Format grad_format;
  int element_states;
  bool has_row_state;
  void (*group)(const Ungrouped&, Launcher&, Arena&, Use*, Use*, float*);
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
  const int64_t count = grouped.count ? grouped.count : call.N;
  const int64_t lines = lines_for<T>(static_cast<uint32_t>(call.tables.max_dim)), width = lines * kPerLine<T>;
  const int64_t boundaries = ceil_div(count, kSpacing);
  // The sort has finished with its second list before the first slot is written.
  float* const shared_scratch =
      arena.take<float>(max<int64_t>(boundaries * width, grouped.count ? 0 : 2 * count));
  if (grouped.count == 0) {
    Ungrouped batch = ungrouped_of(call);
    batch.bags.pooling = variant.pooling, batch.bags.wide_offsets = variant.wide_offsets;
    Use* const uses = arena.take<Use>(call.N);
    float* const scales =
        arena.take<float>(batch.per_sample_weights || variant.pooling == Pooling::mean ? call.N : 0);
    variant.group(batch, launcher, arena, uses, reinterpret_cast<Use*>(shared_scratch), scales);
    grouped.uses = uses, grouped.scales = scales, grouped.count = static_cast<uint32_t>(call.N);
  }
  auto gradient = gradient_of(call);
  gradient.format = variant.grad_format;
  // A small batch gives each warp only part of a window, so that the GPU still fills.
  int sharing_bits = 0;
  while (sharing_bits < 3 && count << sharing_bits < launcher.multiprocessors() * 1024) ++sharing_bits;
  const int64_t wide_count = lines > kWarpSize ? count : 0;
  Step* const step = arena.take<Step>(1);
  const UpdateParams<T, kWholeLines> params{
      grouped,
      gradient,
      {reinterpret_cast<Floats<float>*>(shared_scratch), arena.take<uint32_t>(boundaries),
       static_cast<uint32_t>(boundaries), static_cast<uint32_t>(width / kPerLine<float>)},
      stores_of<T>(call),
      directory_of(call),
      reinterpret_cast<uint32_t*>(call.cache_index.marks),
      states_of(call),
      variant.has_row_state ? call.state.row_states : nullptr,
      step,
      {arena.take<uint32_t>(wide_count ? 2 : 0), arena.take<uint32_t>(wide_count),
       static_cast<uint32_t>(wide_count)},
      sharing_bits,
      call.update.stochastic_rounding != 0,
  };
  launcher.launch<begin_step<kWholeLines>>(
      {boundaries / kThreads + 1, kThreads},
      StepParams<kWholeLines>{call.update.learning_rate, call.new_rate, call.state.progress,
                              call.update.beta1, call.update.beta2, hyper_of(call), gradient, step,
                              params.wide_runs, params.slots});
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
      enqueue_group<Index, grouping::SortShapeFor<kSmemTier>>,
      enqueue_update<Rule<kOptimizer>, T, kWholeLines>,
  };
  run_backward<Plain>(&call, variant, launcher, arena);
}

}  // namespace ws::tbe
