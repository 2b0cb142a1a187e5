// The gradients of the rows that a batch used, for tables that are parameters, or only the sum of their
// squares, for clipping. Both are a segmented sum over the grouped uses.
#pragma once

#include "grouping/segmented_sum.h"
#include "tbe/gradient.h"

namespace ws::tbe {

// The Job of grouping/segmented_sum.h.
template <bool kWholeLines>
struct RowGradients {
  static constexpr uint32_t kSpacing = tbe::kSpacing;
  static_assert(kSliceColumns == grouping::kSliceLines * kPerLine<float> && kWarpSize % kLeastWindow == 0);

  struct Source : GradientColumns<kWholeLines> {
    uint32_t end_key;
    float gain, square;
  };

  Grouped grouped;
  OutputGradient<kWholeLines> gradient;
  const int64_t* places;
  float *values, *squares;  // one is null

  WS_DEVICE Source source(int slice, uint32_t key) const {
    const Table& table = grouped.tables[grouped.table_of(key)];
    const int dim = static_cast<int>(table.dim);
    const int lines = min(lines_for<float>(dim) - slice * grouping::kSliceLines, grouping::kSliceLines);
    return {
        {{gradient.data, gradient.format, gradient.scaled_limit()}, dim, slice * int{kSliceColumns}, lines},
        static_cast<uint32_t>(table.first_key + table.rows),
        gradient.gain(),
        0};
  }

  WS_DEVICE static bool needs_bounds() { return true; }

  WS_DEVICE void finish(Source& source, int line, grouping::Run run, Floats<float> sum) const {
    WS_UNROLL
    for (int i = 0; i < kPerLine<float>; ++i)
      sum[i] *= source.gain, source.square = fmaf(sum[i], sum[i], source.square);
    const int column = source.column_of(line);
    if (!squares) store_part<kWholeLines>(values + places[run.begin] + column, sum, source.dim - column);
  }

  WS_DEVICE void settle(const Source& source, int64_t cell) const {
    if (!squares) return;
    const float total = sum_over_lanes(source.square, kWarpSize);
    if (lane_index() == 0) squares[cell] += total;
  }
};

template <class T>
WS_KERNEL(kThreads) clear_counters(T* counters, int64_t count) {
  const int64_t own = block_index() * kThreads + thread_index();
  if (own < count) counters[own] = 0;
}

template <class Call>
void row_gradients(const Call& call, Launcher& launcher, Arena& arena) {
  if (call.grouping.use_count == 0) return;
  const Grouped grouped = grouped_of(call);
  const int64_t max_dim = call.tables.max_dim;
  const grouping::Slicing slicing{
      static_cast<int>(ceil_div(max_dim, kSliceColumns)),
      lines_for<float>(static_cast<uint32_t>(min<int64_t>(max_dim, kSliceColumns)))};
  const grouping::Segments<RowGradients<Call::whole_lines>> segments{
      arena, {grouped, gradient_of(call), call.places, call.values, call.squares}, grouped, slicing};
  launcher.launch<clear_counters<uint32_t>>({ceil_div(segments.counters(), kThreads), kThreads},
                                            segments.slots.arrivals, segments.counters());
  grouping::sum_segments(launcher, segments);
}

}  // namespace ws::tbe
