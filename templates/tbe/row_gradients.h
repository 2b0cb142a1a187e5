// The gradients of the rows that a batch used, for tables that are parameters, or only the sum of their
// squares, for clipping. Both are a segmented sum over the grouped uses.
#pragma once

#include "grouping/segmented_sum.h"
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

// The Job of grouping/segmented_sum.h that sums all runs. Each lane has four columns, whatever the tables'
// dtype. Its loop does little else, so it is compiled for the gradient's format.
template <bool kWholeLines, Format kFormat>
struct SumRuns {
  static constexpr int kMaxTile = kSumTile;
  static constexpr bool kSelects = true;
  static_assert(kSumThreads == grouping::kSumThreads && kSliceColumns == 32 * kPerLine<float>);

  struct alignas(16) Item {
    uint32_t key, offset, index;
    float scale;
  };

  struct Source {
    using Sum = Floats<float>;
    static constexpr int kInFlight = kWholeLines ? 8 : 4;

    grouping::Place place;
    uint32_t end_key;
    bool has_slice;
    int column, valid;
    OutputGradient<kWholeLines> gradient;

    WS_DEVICE Words<4> load(const Item& item) const {
      return gradient.template load<4>(item.offset + column, valid);
    }
    WS_DEVICE void add(Sum& sum, const Words<4>& loaded, const Item& item) const {
      gradient.add(sum, loaded, item.scale);
    }
  };

  Grouped grouped;
  OutputGradient<kWholeLines> gradient;
  RowSink<kWholeLines> sink;

  WS_DEVICE Item item(Use use, uint32_t index) const {
    return {use.key, use.position, index, grouped.scale_at(index)};
  }

  WS_DEVICE Source source(grouping::Place in_grid, uint32_t key) const {
    const Table& table = grouped.tables[grouped.table_of(key)];
    const int dim = static_cast<int>(table.dim);
    int slices;
    grouping::Place place = place_in_block(lines_for<float>(dim), slices);
    place.part = in_grid.part, place.slice = in_grid.slice;
    const int column = (place.slice * place.lanes + place.lane) * kPerLine<float>;
    return {place,
            static_cast<uint32_t>(table.first_key + table.rows),
            place.slice < slices,
            column < dim ? column : 0,
            max(dim - column, 0),
            {gradient.data, kFormat, gradient.scaled_limit()}};
  }

  WS_DEVICE void finish(const Source& source, grouping::Run run, const Floats<float>& sum) const {
    if (source.valid > 0) sink(run, source.column, source.valid, sum);
  }
};

template <class Call>
void row_gradients(const Call& call, Launcher& launcher, Arena& arena) {
  if (call.grouping.use_count == 0) return;
  const auto gradient = gradient_of(call);
  const Grouped grouped = grouped_of(call);
  const int64_t max_dim = call.tables.max_dim;
  const grouping::Slicing slicing{
      static_cast<int>(ceil_div(max_dim, kSliceColumns)),
      lines_for<float>(static_cast<uint32_t>(min<int64_t>(max_dim, kSliceColumns)))};
  const SumRuns<Call::whole_lines, kFormatOf<typename Call::grad_dtype>> job{
      grouped, gradient, {gradient, call.places, call.values, call.squares}};
  grouping::sum_segments(launcher, arena, job, grouped.uses, grouped.count, grouped.no_key, slicing);
}

}  // namespace ws::tbe
