// The gradient of the per-sample weights: the dot product of each position's row with its bag's output
// gradient. Each thread first resolves one position to its two rows, which keeps the searches off the loads'
// critical path. Teams of eight lanes then take the dot products, with 16-byte loads.
#pragma once

#include "tbe/batch.h"
#include "tbe/gradient.h"
#include "tbe/stores.h"

namespace ws::tbe {

constexpr int kLanesPerSample = 8;

template <class T, class Index, bool kWholeLines>
struct SampleParams {
  Stores<const T> stores;
  Directory directory;
  const Table* features;
  const Index* indices;
  Bags bags;
  OutputGradient<kWholeLines> gradient;
  float* result;
};

template <class T>
struct Sample {
  const T* row;
  uint32_t offset;
  int dim;  // 0 for a bad index
  uint32_t divisor;
};

// Each thread finds one position's row, and then teams take the block's positions in turn.
template <class T, class Index, bool kWholeLines>
WS_KERNEL(kThreads) sample_gradient_kernel(SampleParams<T, Index, kWholeLines> params) {
  auto& samples = static_shared<Array<Sample<T>, kThreads>>();
  const uint32_t first = static_cast<uint32_t>(block_index()) * kThreads, position = first + thread_index();
  samples[thread_index()] = {nullptr, 0, 0, 1};
  if (const Lookup lookup = params.bags.find(position); lookup.feature >= 0) {
    const Table& table = params.features[lookup.feature];
    if (const int64_t index = params.indices[position]; has_row(table, index)) {
      const auto row = static_cast<uint32_t>(index);
      samples[thread_index()] = {params.stores.row_at(table, row, params.directory.find(table, row)),
                                 static_cast<uint32_t>(params.bags.output_of(lookup, table)),
                                 static_cast<int>(table.dim), lookup.divisor};
    }
  }
  sync_block();

  const int lane = thread_index() % kLanesPerSample;
  for (int i = thread_index() / kLanesPerSample; i < kThreads; i += kThreads / kLanesPerSample) {
    const Sample<T> sample = samples[i];
    float dot = 0;
    WS_UNROLL_BY(2)
    for (int column = lane * kPerLine<T>; column < sample.dim; column += kLanesPerSample * kPerLine<T>) {
      const int valid = sample.dim - column;
      const auto row = unpack<T>(read_line<kWholeLines>(sample.row + column, valid));
      Floats<T> grad{};
      params.gradient.add(grad, params.gradient.template load<kPerLine<T>>(sample.offset + column, valid), 1);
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
  using T = typename Call::dtype;
  using Index = typename Call::index_dtype;
  const SampleParams<T, Index, Call::whole_lines> params{
      stores_of<const T>(call), directory_of(call), call.tables.by_feature, call.batch.indices, bags_of(call),
      gradient_of(call),        call.result};
  launcher.launch<sample_gradient_kernel<T, Index, Call::whole_lines>>({ceil_div(call.N, kThreads), kThreads},
                                                                       params);
}

}  // namespace ws::tbe
