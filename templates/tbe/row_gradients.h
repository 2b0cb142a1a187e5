// The gradients of the rows that a batch used, for tables that are parameters, or only the sum of their
// squares, for clipping. Both are the backward pass's segmented sum, over all runs (gradient.h).
#pragma once

#include "tbe/gradient.h"

namespace ws::tbe {

template <bool kWholeLines>
struct RowSink {
  OutputGradient<kWholeLines> gradient;
  const int64_t* places;
  float *values, *squares;  // one is null

  WS_DEVICE void operator()(grouping::Run run, int column, int valid, Floats<float> sum) const {
    const float gain = gradient.gain();
    float square = 0;
    WS_UNROLL
    for (int i = 0; i < kPerLine<float>; ++i) sum[i] *= gain, square = fmaf(sum[i], sum[i], square);
    if (!squares) return store_part<kWholeLines>(values + places[run.begin] + column, sum, valid);
    // No other thread of the launch has this cell, so the order is fixed. The atomic only spares a wait.
    atomic_add(squares + block_index() * kSumThreads + thread_index(), square);
  }
};

template <class Call>
void row_gradients(const Call& call, Launcher& launcher, Arena& arena) {
  if (call.grouping.use_count == 0) return;
  const auto gradient = gradient_of(call);
  sum_runs<0, kFormatOf<typename Call::grad_dtype>>(
      launcher, arena, grouped_of(call), gradient, call.tables.max_dim,
      RowSink<Call::whole_lines>{gradient, call.places, call.values, call.squares});
}

}  // namespace ws::tbe
