// The gradient of the output, and how the grouped uses add it up into the gradients of rows.
#pragma once

#include "grouping/segmented_sum.h"
#include "tbe/tables.h"

namespace ws::tbe {

// As the Gradient group's `scaling`.
struct Factors {
  float unscale, clip, skip;
};

template <bool kWholeLines>
struct OutputGradient {
  const void* data;
  Format format;
  float limit;
  const Factors* factors;  // or null

  // Sums are taken of the scaled gradient, so the limit is scaled too, and each sum is multiplied by gain().
  WS_DEVICE float scaled_limit() const { return factors ? limit / factors->unscale : limit; }
  WS_DEVICE float gain() const { return factors ? factors->unscale * factors->clip : 1; }

  // N elements as they lie in memory, so that nothing waits for them yet.
  template <int N>
  WS_DEVICE Words<N> load(uint32_t element, int valid) const {
    if (format == Format::single)
      return load_part<N, kWholeLines>(static_cast<const float*>(data) + element, valid);
    const auto halves = load_part<N, kWholeLines>(static_cast<const uint16_t*>(data) + element, valid);
    Words<N> loaded{};
    WS_UNROLL
    for (int i = 0; i < N / 2; ++i) loaded[i] = halves[i];
    return loaded;
  }

  // Adds scale * clamp(loaded, -limit, limit). A NaN stays one.
  template <int N>
  WS_DEVICE void add(Array<float, N>& sum, const Words<N>& loaded, float scale) const {
    auto values = bit_cast<Array<float, N>>(loaded);
    if (format != Format::single) {
      WS_UNROLL
      for (int i = 0; i < N; ++i) {
        const auto bits = static_cast<uint16_t>(loaded[i / 2] >> (i % 2 * 16));
        values[i] = format == Format::half ? widen(float16{bits}) : widen(bfloat16{bits});
      }
    }
    if (__builtin_expect(limit < INFINITY, 0)) {
      WS_UNROLL
      for (int i = 0; i < N; ++i)
        values[i] = fabsf(values[i]) > limit ? copysignf(limit, values[i]) : values[i];
    }
    WS_UNROLL
    for (int i = 0; i < N; ++i) sum[i] = fmaf(scale, values[i], sum[i]);
  }
};

template <class Call>
OutputGradient<Call::whole_lines> gradient_of(const Call& call) {
  static_assert(kIsWeight<typename Call::grad_dtype>,
                "tables take a grad_dtype of float32, float16 or bfloat16");
  return {call.gradient.grad, kFormatOf<typename Call::grad_dtype>,
          static_cast<float>(call.gradient.max_gradient),
          reinterpret_cast<const Factors*>(call.gradient.scaling)};
}

// A batch's uses as group.h leaves them: a Use's position is the element of the output where it was added.
struct Grouped {
  const Table* tables;
  int table_count;
  const Use* uses;
  const float* scales;  // null if all are 1
  uint32_t count, no_key;

  WS_DEVICE Use use_at(uint32_t i) const { return i < count ? uses[i] : Use{no_key, 0}; }
  WS_DEVICE float scale_at(uint32_t i) const { return scales && i < count ? scales[i] : 1; }
  WS_DEVICE int table_of(uint32_t key) const {
    return table_with<&Table::first_key>(tables, table_count, key);
  }
};

template <class Call>
Grouped grouped_of(const Call& call) {
  return {call.tables.by_table,
          static_cast<int>(call.table_count),
          reinterpret_cast<const Use*>(call.grouping.uses),
          call.grouping.scales,
          static_cast<uint32_t>(call.grouping.use_count),
          static_cast<uint32_t>(call.tables.rows)};
}

// The Job of grouping/segmented_sum.h for the runs of more than kShort uses. Each lane has four columns,
// whatever the tables' dtype. `sink(run, column, valid, sum)` takes them.
template <bool kWholeLines, Format kFormat, int kShort, class Sink>
struct SumRuns {
  static constexpr int kMaxTile = kSumTile, kShortRun = kShort;
  static constexpr bool kSelects = true;
  static_assert(kSumThreads == grouping::kSumThreads && kSliceColumns == 32 * kPerLine<float>);

  struct alignas(16) Item {
    uint32_t key, offset, index;
    float scale;
  };

  struct Source {
    using Sum = Floats<float>;
    static constexpr int kInFlight = kWholeLines ? 8 : 4;
    static constexpr bool kExpectsLongRuns = kShort > 0;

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
  Sink sink;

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

// Its loop does little else, so unlike the others it is compiled for the gradient's format.
template <int kShortRun, Format kFormat, bool kWholeLines, class Sink>
void sum_runs(Launcher& launcher, Arena& arena, Grouped grouped, OutputGradient<kWholeLines> gradient,
              int64_t max_dim, Sink sink) {
  const grouping::Slicing slicing{
      static_cast<int>(ceil_div(max_dim, kSliceColumns)),
      lines_for<float>(static_cast<uint32_t>(min<int64_t>(max_dim, kSliceColumns)))};
  grouping::sum_segments(launcher, arena,
                         SumRuns<kWholeLines, kFormat, kShortRun, Sink>{grouped, gradient, sink},
                         grouped.uses, grouped.count, grouped.no_key, slicing);
}

}  // namespace ws::tbe
