// The gradient of the output, and how the grouped uses add it up into the gradients of rows.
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

}  // namespace ws::tbe
