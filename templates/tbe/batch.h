// Tables, and a batch of bags in FBGEMM's layout, as every table-batched kernel sees them.
#pragma once

#include "grouping/block_sum.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"

namespace ws::tbe {

enum class Pooling { sum, mean, none };

constexpr int kThreads = grouping::kSumThreads;

// A row of the tensors that _tbe/layout.py builds: one table, or one feature's view of its table.
struct Table {
  int64_t first_line;  // rows are zero-padded to whole lines
  int64_t first_key;   // keys number the rows of all tables
  int64_t rows;
  int64_t dim;
  int64_t column;  // a feature's first, in the output

  template <class T>
  WS_DEVICE int lines() const {
    return (static_cast<int>(dim) + kPerLine<T> - 1) / kPerLine<T>;
  }

  WS_DEVICE bool has(int64_t index) const {
    return static_cast<uint64_t>(index) < static_cast<uint64_t>(rows);
  }
};

// How a block's threads share rows of this many lines: in as few equal slices as keep a team within 32 lanes.
WS_DEVICE grouping::Place place_in_block(int lines, int& slices) {
  slices = (lines + 31) / 32;
  const int lanes = (lines + slices - 1) / slices;
  return {0, 0, thread_index() / lanes, kThreads / lanes, thread_index() % lanes, lanes};
}

// What one position of `indices` stands for.
struct Lookup {
  int feature;  // -1 if no bag holds the position
  int64_t output_row;
  uint32_t divisor;
};

struct Bags {
  const void* offsets;
  bool wide_offsets;
  Pooling pooling;
  uint32_t features, batch, positions;

  WS_DEVICE int64_t raw_offset(uint32_t bag) const {
    return wide_offsets ? static_cast<const int64_t*>(offsets)[bag]
                        : static_cast<const int32_t*>(offsets)[bag];
  }

  WS_DEVICE uint32_t offset(uint32_t bag) const {
    return static_cast<uint32_t>(min<int64_t>(max<int64_t>(raw_offset(bag), 0), positions));
  }

  WS_DEVICE bool is_bad_offset(uint32_t bag) const {
    return raw_offset(bag) != offset(bag) || (bag > 0 && offset(bag) < offset(bag - 1));
  }

  // Bisection keeps begin <= position < end, so it ends on a bag that holds the position even if offsets go
  // back.
  WS_DEVICE Lookup find(uint32_t position) const {
    const bool pooled = pooling != Pooling::none;
    const uint32_t stride = pooled ? 1 : batch;
    uint32_t low = 0, high = pooled ? features * batch : features, begin = offset(0),
             end = offset(high * stride);
    if (position < begin || position >= end) return {-1, 0, 1};
    while (high - low > 1) {
      const uint32_t middle = low + (high - low) / 2, at = offset(middle * stride);
      if (at <= position) {
        low = middle, begin = at;
      } else {
        high = middle, end = at;
      }
    }
    if (!pooled) return {static_cast<int>(low), position, 1};
    return {static_cast<int>(low / batch), low % batch, pooling == Pooling::mean ? end - begin : 1};
  }
};

template <class Call>
Bags bags_of(const Call& call) {
  static_assert(sizeof(*call.offsets) >= 4 && sizeof(*call.indices) >= 4,
                "indices and offsets are int32 or int64");
  static_assert(sizeof(*call.weights) == 2 || sizeof(*call.weights) == 4, "weights have 16 or 32 bits");
  return {call.offsets,
          sizeof(*call.offsets) == 8,
          Call::pooling,
          static_cast<uint32_t>(call.T),
          static_cast<uint32_t>(call.B),
          static_cast<uint32_t>(call.N)};
}

template <class T>
using Floats = grouping::Sum<float, kPerLine<T>>;

// N elements that move in as few instructions as their size allows.
template <class T, int N>
struct alignas(min(sizeof(T) * N, sizeof(Line))) Packed : Array<T, N> {};

// One line's worth of a gradient row, of which `valid` elements exist.
template <class T, bool kWholeLines>
WS_DEVICE Floats<T> load_floats(const float* from, int valid) {
  if constexpr (kWholeLines) {
    return *reinterpret_cast<const Floats<T>*>(from);
  } else {
    Floats<T> values;
    WS_UNROLL
    for (int i = 0; i < kPerLine<T>; ++i) values[i] = i < valid ? from[i] : 0;
    return values;
  }
}

// Adds scale * clamp(values, -limit, limit). A NaN stays one.
template <int N>
WS_DEVICE void add_clamped(Array<float, N>& sum, Array<float, N> values, float scale, float limit) {
  if (limit < INFINITY) {
    WS_UNROLL
    for (int i = 0; i < N; ++i)
      values[i] = fabsf(values[i]) > limit ? copysignf(limit, values[i]) : values[i];
  }
  WS_UNROLL
  for (int i = 0; i < N; ++i) sum[i] = fmaf(scale, values[i], sum[i]);
}

}  // namespace ws::tbe
