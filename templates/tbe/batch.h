// Tables, and a batch of bags in FBGEMM's layout, as every table-batched kernel sees them.
#pragma once

#include "grouping/block_sum.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"
#include "shared/tbe.h"

namespace ws::tbe {

template <class T>
constexpr bool kIsWeight = kOneOf<T, float, float16, bfloat16>;

template <class Call>
constexpr bool kHasIndices = kOneOf<typename Call::index_dtype, int32_t, int64_t> &&
                             kOneOf<typename Call::offset_dtype, int32_t, int64_t>;

enum class Pooling { sum, mean, none };

constexpr int kThreads = grouping::kSumThreads;

template <class T>
WS_DEVICE int lines_for(uint32_t dim) {
  return (dim + kPerLine<T> - 1) / kPerLine<T>;
}

template <class T>
WS_DEVICE int lines_of(const Table& table) {
  return lines_for<T>(static_cast<uint32_t>(table.dim));
}

template <class T>
WS_DEVICE int64_t lines_before(const Table& table, uint32_t row) {
  return uint64_t{row} * static_cast<uint32_t>(lines_of<T>(table));
}

WS_DEVICE bool has_row(const Table& table, int64_t index) {
  return static_cast<uint64_t>(index) < static_cast<uint64_t>(table.rows);
}

// The table that a key belongs to, or a tag.
template <int64_t Table::* kFirst>
WS_DEVICE int table_with(const Table* tables, int count, uint32_t number) {
  int low = 0;
  for (int high = count; high - low > 1;) {
    const int middle = (low + high) >> 1;
    (tables[middle].*kFirst <= number ? low : high) = middle;
  }
  return low;
}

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

  WS_DEVICE bool goes_back(uint32_t bag) const { return bag > 0 && offset(bag) < offset(bag - 1); }
  WS_DEVICE bool is_bad_offset(uint32_t bag) const {
    return raw_offset(bag) != offset(bag) || goes_back(bag);
  }

  // Some consecutive bags, or without pooling some features, and the positions that they hold.
  struct Range {
    uint32_t low, high, begin, end;

    WS_DEVICE bool holds(uint32_t position) const { return begin <= position && position < end; }
  };

  WS_DEVICE Range everything() const {
    return {0, pooling == Pooling::none ? features : features * batch, offset(0), offset(features * batch)};
  }

  // The range goes on holding the position, so this ends on a bag that has it even if offsets go back.
  WS_DEVICE Range narrow_to(uint32_t position, Range range) const {
    const uint32_t stride = pooling == Pooling::none ? batch : 1;
    while (range.high - range.low > 1) {
      const uint32_t middle = (range.low + range.high) / 2, at = offset(middle * stride);
      range = at <= position ? Range{middle, range.high, at, range.end}
                             : Range{range.low, middle, range.begin, at};
    }
    return range;
  }

  WS_DEVICE Lookup find(uint32_t position, Range within) const {
    if (!within.holds(position)) return {-1, 0, 1};
    const Range bag = narrow_to(position, within);
    if (pooling == Pooling::none) return {static_cast<int>(bag.low), position, 1};
    return {static_cast<int>(bag.low / batch), bag.low % batch,
            pooling == Pooling::mean ? bag.end - bag.begin : 1};
  }

  WS_DEVICE Lookup find(uint32_t position) const { return find(position, everything()); }

  // The whole warp finds the bags of the positions [first, last], to shorten the search for each of those.
  WS_DEVICE Range around(uint32_t first, uint32_t last) const {
    const Range all = everything();
    if (!all.holds(first) || !all.holds(last)) return all;
    const Range own = narrow_to(lane_index() == 0 ? first : last, all);
    return {shuffle(own.low, 0), shuffle(own.high, 1), shuffle(own.begin, 0), shuffle(own.end, 1)};
  }
};

constexpr int kVisitedPerThread = 4, kVisitedPerBlock = kVisitedPerThread * kThreads;

// The whole block calls visit(position, lookup, index) for each position of one share of the batch.
template <class Index, class Visit>
WS_DEVICE void visit_positions(const Bags& bags, const Index* all_indices, int64_t share, Visit visit) {
  constexpr uint32_t kPerWarp = kVisitedPerThread * kWarpSize;
  const uint32_t first = static_cast<uint32_t>(share) * kVisitedPerBlock + warp_index() * kPerWarp;
  if (first >= bags.positions) return;
  const uint32_t last = min(first + kPerWarp, bags.positions) - 1;
  int64_t indices[kVisitedPerThread];
  WS_UNROLL
  for (int i = 0; i < kVisitedPerThread; ++i)
    indices[i] = all_indices[min(first + i * kWarpSize + lane_index(), last)];
  const Bags::Range nearby = bags.around(first, last);
  WS_UNROLL
  for (int i = 0; i < kVisitedPerThread; ++i) {
    const uint32_t position = first + i * kWarpSize + lane_index();
    if (position > last) break;
    visit(position, bags.find(position, nearby), indices[i]);
  }
}

template <class Call>
Bags bags_of(const Call& call) {
  static_assert(sizeof(*call.batch.offsets) >= 4 && sizeof(*call.batch.indices) >= 4,
                "indices and offsets are int32 or int64");
  static_assert(sizeof(typename Call::dtype) == 2 || sizeof(typename Call::dtype) == 4,
                "weights have 16 or 32 bits");
  return {call.batch.offsets,
          sizeof(*call.batch.offsets) == 8,
          Call::pooling,
          static_cast<uint32_t>(call.T),
          static_cast<uint32_t>(call.B),
          static_cast<uint32_t>(call.N)};
}

template <class T>
using Floats = grouping::Sum<float, kPerLine<T>>;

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
  if (__builtin_expect(limit < INFINITY, 0)) {
    WS_UNROLL
    for (int i = 0; i < N; ++i)
      values[i] = fabsf(values[i]) > limit ? copysignf(limit, values[i]) : values[i];
  }
  WS_UNROLL
  for (int i = 0; i < N; ++i) sum[i] = fmaf(scale, values[i], sum[i]);
}

}  // namespace ws::tbe
