// The gradient of the output, as the grouped uses read it into the gradients of rows.
#pragma once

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

// Some columns of the gradients of one table's rows, as a Source (grouping/runs.h). A lane has four of them,
// whatever the table's dtype.
template <bool kWholeLines>
struct GradientColumns {
  using Sum = Floats<float>;

  template <int kLoads>
  struct Reader {
    static constexpr int kInFlight = kLoads;

    OutputGradient<kWholeLines> gradient;
    int column, valid;

    WS_DEVICE Words<4> load(uint32_t offset) const {
      return gradient.template load<4>(offset + column, valid);
    }
    WS_DEVICE void add(Sum& sum, const Words<4>& loaded, float scale) const {
      gradient.add(sum, loaded, scale);
    }
  };

  OutputGradient<kWholeLines> gradient;
  int dim, first_column, lines;

  WS_DEVICE int column_of(int line) const { return first_column + line * kPerLine<float>; }

  // The usual cases have loops of their own, which do nothing but load and add.
  template <class Read>
  WS_DEVICE void with_reader(int line, Read read) const {
    const int column = column_of(line), valid = dim - column;
    const bool is_usual = kWholeLines && gradient.limit == INFINITY;
    if (is_usual && gradient.format == Format::single) {
      read(Reader<8>{{gradient.data, Format::single, INFINITY}, column, valid});
    } else if (is_usual && gradient.format == Format::brain) {
      read(Reader<8>{{gradient.data, Format::brain, INFINITY}, column, valid});
    } else {
      read(Reader<4>{gradient, column, valid});
    }
  }
};

// The uses between two boundaries, at which long runs are cut. Longer pieces would end a launch later.
constexpr uint32_t kSpacing = 128;

// A batch's uses as group.h leaves them: a Use's position is the element of the output where it was added.
struct Grouped : grouping::SortedUses {
  const Table* tables;
  int table_count;

  WS_DEVICE int table_of(uint32_t key) const {
    return table_with<&Table::first_key>(tables, table_count, key);
  }
};

template <class Call>
Grouped grouped_of(const Call& call) {
  return {{reinterpret_cast<const Use*>(call.grouping.uses), call.grouping.scales,
           static_cast<uint32_t>(call.grouping.use_count), static_cast<uint32_t>(call.tables.rows)},
          call.tables.by_table,
          static_cast<int>(call.table_count)};
}

}  // namespace ws::tbe
