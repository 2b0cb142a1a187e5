// A GEMM's output, and the arithmetic of its epilogue: scale an accumulator by row and column, add the bias,
// and round once. The epilogue for swapped operands (pipeline/swapped.h) adds only the bias.
#pragma once

#include "gemm/problem.h"
#include "primitives/warp.h"

namespace ws::gemm {

struct alignas(8) Column {
  float scale, bias;

  WS_DEVICE float finish(float sum, float row_scale) const { return fmaf(sum * row_scale, scale, bias); }
};

template <class Out>
struct Result {
  Out* data;  // [slabs][m][n]
  Scales row_scales{}, column_scales{};
  Bias bias{};

  static WS_HOST_DEVICE bool has_whole_lines(const Shape& shape) { return shape.n % kPerLine<Out> == 0; }

  WS_DEVICE bool is_plain() const { return !row_scales.data && !column_scales.data && !bias.is_given(); }

  WS_DEVICE Out* row(const Shape& shape, int slab, int index) const {
    return data + (int64_t{slab} * shape.m + index) * shape.n;
  }

  WS_DEVICE float row_scale(const Shape& shape, int batch, int index) const {
    return index < shape.m ? row_scales.at(batch, index) : 1;
  }

  WS_DEVICE Column column(const Shape& shape, int group, int index) const {
    return index < shape.n ? Column{column_scales.at(group, index), bias.at(group, index)} : Column{1, 0};
  }

  // By one warp.
  WS_DEVICE void clear(const Shape& shape, int batch, Range rows) const {
    Out *const begin = row(shape, batch, rows.begin), *const end = row(shape, batch, rows.end);
    if (has_whole_lines(shape)) {
      for (Line* line = reinterpret_cast<Line*>(begin) + lane_index(); line < reinterpret_cast<Line*>(end);
           line += kWarpSize)
        *line = {};
    } else {
      for (Out* element = begin + lane_index(); element < end; element += kWarpSize) *element = {};
    }
  }
};

}  // namespace ws::gemm
