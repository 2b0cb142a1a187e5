// The gradient of the per-sample weights: the dot product of each position's row with its bag's output
// gradient. Each thread first resolves one position to its two rows, which keeps the searches off the loads'
// critical path. Teams of eight lanes then take the dot products, with 16-byte loads.
#pragma once

#include "tbe/stores.h"

namespace ws::tbe {

constexpr int kLanesPerSample = 8;

template <class Index>
struct SampleParams {
  Stores<const Line> stores;
  Directory directory;
  const Table* features;
  const Index* indices;
  Bags bags;
  const float* grad;
  int64_t columns;
  float limit;
  float* result;
};

struct Sample {
  const Line* row;
  const float* grad;
  int dim;  // 0 for a bad index
  uint32_t divisor;
};

// Each thread finds one position's row, and then teams take the block's positions in turn.
template <class T, class Index, bool kWholeLines>
WS_KERNEL(kThreads) sample_gradient_kernel(SampleParams<Index> params) {
  auto& samples = static_shared<Array<Sample, kThreads>>();
  const uint32_t first = static_cast<uint32_t>(block_index()) * kThreads, position = first + thread_index();
  samples[thread_index()] = {nullptr, nullptr, 0, 1};
  if (const Lookup lookup = params.bags.find(position); lookup.feature >= 0) {
    const Table table = params.features[lookup.feature];
    if (const int64_t index = params.indices[position]; has_row(table, index)) {
      const auto row = static_cast<uint32_t>(index);
      samples[thread_index()] = {
          params.stores.template row_at<T>(table, row, params.directory.find(table, row)),
          params.grad + lookup.output_row * params.columns + table.column, static_cast<int>(table.dim),
          lookup.divisor};
    }
  }
  sync_block();

  const int lane = thread_index() % kLanesPerSample;
  for (int i = thread_index() / kLanesPerSample; i < kThreads; i += kThreads / kLanesPerSample) {
    const Sample sample = samples[i];
    float dot = 0;
    WS_UNROLL_BY(2)
    for (int column = lane * kPerLine<T>; column < sample.dim; column += kLanesPerSample * kPerLine<T>) {
      const auto row = unpack<T>(load_cached(sample.row + column / kPerLine<T>));
      Floats<T> grad{};
      add_clamped(grad, load_floats<T, kWholeLines>(sample.grad + column, sample.dim - column), 1,
                  params.limit);
      WS_UNROLL
      for (int j = 0; j < kPerLine<T>; ++j) dot = fmaf(row[j], grad[j], dot);
    }
    dot = sum_over_lanes(dot, kLanesPerSample);
    if (lane == 0 && first + i < params.bags.positions)
      params.result[first + i] = dot / static_cast<float>(sample.divisor);
  }
}

template <class Call>
void sample_gradient(const Call& call, Launcher& launcher) {
  static_assert(kIsWeight<typename Call::dtype>, "tables take a dtype of float32, float16 or bfloat16");
  static_assert(kHasIndices<Call>, "tables take indices and offsets of int32 or int64");
  using T = typename Call::dtype;
  using Index = typename Call::index_dtype;
  const SampleParams<Index> params{stores_of<const Line>(call),
                                   directory_of(call),
                                   call.tables.by_feature,
                                   call.batch.indices,
                                   bags_of(call),
                                   call.grad,
                                   call.tables.columns,
                                   static_cast<float>(call.max_gradient),
                                   call.result};
  const Grid grid{ceil_div(call.N, kThreads), kThreads};
  call.tables.whole_lines ? launcher.launch<sample_gradient_kernel<T, Index, true>>(grid, params)
                          : launcher.launch<sample_gradient_kernel<T, Index, false>>(grid, params);
}

}  // namespace ws::tbe
