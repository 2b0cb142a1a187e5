// Which rows of A each group has. The counts stay on the device, so a captured graph follows new ones. A row
// that is in no group is idle, and comes out as zeros.
//
// A layout of groups has
//   is_full()                           the host knows that each group has a whole batch
//   kOwnBatches                         each group starts a batch of its own, or else all share one
//   rows_of_lanes(shape, first, floor)  the rows of group first + lane. `floor` is where the one before ends
//   busy_rows(shape, batch)             where the idle ones start
//   group_of(shape, batch, row)         or -1 if the row is idle. The whole warp must ask
//   most_tiles_down(shape, height)      a bound on the sum over all groups
#pragma once

#include "gemm/problem.h"
#include "primitives/warp.h"

namespace ws::gemm {

// Each group is the start of a batch of its own.
struct PaddedGroups {
  static constexpr bool kOwnBatches = true;
  const int32_t* valid_rows;  // or null
  int count;

  WS_HOST_DEVICE bool is_full() const { return !valid_rows; }

  WS_DEVICE Range rows_of_lanes(const Shape& shape, int first, int) const {
    const int group = first + lane_index();
    return {0, group < shape.groups ? busy_rows(shape, group) : 0};
  }

  WS_DEVICE int busy_rows(const Shape& shape, int batch) const {
    return valid_rows ? min(max(valid_rows[batch], 0), shape.m) : shape.m;
  }

  WS_DEVICE int group_of(const Shape& shape, int batch, int row) const {
    return row < busy_rows(shape, batch) ? batch : -1;
  }

  int64_t most_tiles_down(const Shape& shape, int height) const {
    return shape.groups * ceil_div(shape.m, height);
  }
};

// The groups follow one another in one batch, with no padding.
struct RaggedGroups {
  static constexpr bool kOwnBatches = false;
  const int32_t* offsets;  // where each ends, or null if there is one group of all rows
  int count;

  WS_HOST_DEVICE bool is_full() const { return !offsets; }

  // The running maximum clamps an offset that goes back.
  WS_DEVICE Range rows_of_lanes(const Shape& shape, int first, int floor) const {
    const int group = first + lane_index();
    int end = max(floor, group < shape.groups ? min(offsets[group], shape.m) : 0);
    WS_UNROLL
    for (int distance = 1; distance < kWarpSize; distance *= 2)
      end = max(end, shuffle(end, max(lane_index() - distance, 0)));
    const int before = shuffle(end, max(lane_index() - 1, 0));
    return {lane_index() ? before : floor, end};
  }

  // With offsets, the whole warp must ask.
  WS_DEVICE int busy_rows(const Shape& shape, int) const {
    if (!offsets) return shape.m;
    int end = 0;
    for (int group = lane_index(); group < shape.groups; group += kWarpSize) end = max(end, offsets[group]);
    return min(max_over_lanes<kWarpSize>(end), shape.m);
  }

  WS_DEVICE int group_of(const Shape& shape, int, int row) const {
    if (!offsets) return 0;
    for (int first = 0; first < shape.groups; first += kWarpSize) {
      const LaneMask beyond =
          ballot(first + lane_index() < shape.groups && offsets[first + lane_index()] > row);
      if (beyond) return first + count_lanes(~beyond & (beyond - 1));
    }
    return -1;
  }

  // A group's first row starts a tile, and so does each `height` more.
  int64_t most_tiles_down(const Shape& shape, int height) const {
    const int64_t busy = min(shape.groups, shape.m);
    return busy ? busy + (shape.m - busy) / height : 0;
  }
};

// Each group has a whole output, and sums over a part of k of its own, as a weight's gradient does.
struct DepthGroups : PaddedGroups {
  const int32_t* offsets;  // where each part ends
  int k;

  WS_DEVICE Range depth_of(int group) const {
    const int begin = group ? min(max(offsets[group - 1], 0), k) : 0;
    return {begin, min(max(offsets[group], begin), k)};
  }
};

// A transposed operand, of which each of those groups has some rows.
template <class T>
struct RowsInDepth {
  const T* data;
  int columns;
  DepthGroups groups;
};

template <class T>
struct DepthOperands {
  RowsInDepth<T> a, b;
};

/// `count` GEMMs of one shape. A batch's rows from its `valid_rows` on come out as zeros.
inline PaddedGroups batched(int64_t count, const int32_t* valid_rows = nullptr) {
  return {valid_rows, static_cast<int>(count)};
}

/// One A, whose rows up to each of `count` offsets go with the next B. Rows past the last come out as zeros.
inline RaggedGroups ragged(const int32_t* offsets, int64_t count) {
  return {offsets, static_cast<int>(count)};
}

inline DepthGroups ragged_in_depth(const int32_t* offsets, int64_t count, int64_t k) {
  return {batched(count), offsets, static_cast<int>(k)};
}

}  // namespace ws::gemm
