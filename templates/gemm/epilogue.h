// The epilogue of a consumer warp's 16 rows of a tile: scale, add the bias, round, and write 128-byte boxes
// to a swizzled, double-buffered store buffer. TMA stores them from there while the next tile's products
// start.
#pragma once

#include "gemm/schedule.h"
#include "gemm/stages.h"

namespace ws::gemm::pipeline {

struct StoreBuffer {
  Line boxes[2][kWarpRows * kRowLines];
};

template <class Out>
WS_HOST_DEVICE bool has_whole_lines(const Shape& shape) {
  return shape.n % kPerLine<Out> == 0;
}

template <class Out>
class Epilogue {
 public:
  WS_DEVICE Epilogue(const Shape& shape, const Result<Out>& result, const TensorMap& map, StoreBuffer& buffer)
      : shape_(shape), result_(result), map_(map), buffer_(buffer) {}

  // Before the products, which hide the wait for the scales.
  WS_DEVICE void prepare(const Work& work, int warp) {
    corner_ = {work.left, work.top + warp * kWarpRows, work.slab};
    rows_ = work.rows - corner_.row;
    WS_UNROLL
    for (int i = 0; i < 2; ++i)
      row_scales_[i] = result_.row_scale(shape_, work.batch, corner_.row + row_of(i));
  }

  template <int kCount>
  WS_DEVICE void write(const Array<float, kCount>& sums, const Column* columns) {
    constexpr int kBoxes = 2 * kCount / kBoxColumns;
    if (rows_ <= 0) return;
    WS_UNROLL
    for (int i = 0; i < kBoxes; ++i) {
      Line* const box = buffer_.boxes[i % 2];
      if (lane_index() == 0) wait_for_stores<(kBoxes > 1)>();
      sync_warp();
      WS_UNROLL
      for (int left = 0; left < kBoxColumns; left += 16) {
        fill(box, left, &sums[(i * kBoxColumns + left) / 2], columns + i * kBoxColumns + left);
      }
      publish_box();
      sync_warp();
      send(box, {corner_.column + i * kBoxColumns, corner_.row, corner_.slab});
    }
  }

  WS_DEVICE void drain() const { wait_for_stores<0>(); }

 private:
  static constexpr int kBoxColumns = kRowBytes / sizeof(Out);

  static WS_DEVICE int row_of(int half) { return lane_index() / 4 + half * 8; }

  // 16 columns of a box, as four quarters of 8 x 8.
  WS_DEVICE void fill(Line* box, int left, const float* sums, const Column* columns) const {
    Array<uint32_t, 4> quarters;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int column = i / 2 * 8 + lane_index() % 4 * 2, row = row_of(i % 2);
      const auto pair = bit_cast<Array<Column, 2>>(*reinterpret_cast<const Line*>(columns + column));
      const float first = pair[0].finish(sums[2 * i], row_scales_[i % 2]);
      const float second = pair[1].finish(sums[2 * i + 1], row_scales_[i % 2]);
      if constexpr (sizeof(Out) == 2) {
        quarters[i] = row < rows_ ? backend::narrow_pair(first, second, Out{}) : 0;
      } else {
        reinterpret_cast<float2*>(box + swizzled(row, (left + column) / 4))[column / 2 % 2] =
            row < rows_ ? float2{first, second} : float2{};
      }
    }
    if constexpr (sizeof(Out) == 2) {
      store_matrices(box + swizzled(lane_index() % 16, left / 8 + lane_index() / 16), quarters);
    }
  }

  WS_DEVICE void send(const Line* box, Corner corner) const {
    if (has_whole_lines<Out>(shape_)) {
      if (lane_index() == 0) store_box(map_, corner, box);
      return;
    }
    WS_UNROLL_BY(1)
    for (uint32_t i = lane_index(); i < kWarpRows * kBoxColumns; i += kWarpSize) {
      const int row = i / kBoxColumns, column = i % kBoxColumns;
      if (corner.row + row < shape_.m && corner.column + column < shape_.n) {
        result_.row(shape_, corner.slab, corner.row + row)[corner.column + column] =
            reinterpret_cast<const Out*>(box + swizzled(row, column / kPerLine<Out>))[column % kPerLine<Out>];
      }
    }
  }

  const Shape& shape_;
  const Result<Out>& result_;
  const TensorMap& map_;
  StoreBuffer& buffer_;
  Corner corner_;
  int rows_;
  float row_scales_[2];
};

// Zeros for the idle rows that no Epilogue reaches. `warps` warps of the grid share them. Partial sums need
// none.
template <class Out>
WS_DEVICE void clear_idle_rows(const Shape& shape, const Result<Out>& result, int warp, int warps) {
  if (!shape.valid_rows || shape.splits > 1) return;
  const int groups = (shape.m + kWarpRows - 1) / kWarpRows;
  for (uint32_t group = warp; group < uint32_t(shape.batches) * groups; group += warps) {
    const int batch = group / groups, top = group % groups * kWarpRows;
    if (top < shape.rows_of(batch)) continue;
    Out* const begin = result.row(shape, batch, top);
    Out* const end = result.row(shape, batch, min(top + kWarpRows, shape.m));
    if (has_whole_lines<Out>(shape)) {
      for (Line* line = reinterpret_cast<Line*>(begin) + lane_index(); line < reinterpret_cast<Line*>(end);
           line += kWarpSize)
        *line = {};
    } else {
      for (Out* element = begin + lane_index(); element < end; element += kWarpSize) *element = {};
    }
  }
}

}  // namespace ws::gemm::pipeline
