// What every matrix product here computes, for each batch:
//   result[i][j] = row_scale[i] * column_scale[j] * (row i of A . row j of B) + bias[j]
#pragma once

#include "primitives/numeric.h"
#include "shared/gemm.h"

namespace ws::gemm {

// How a variant multiplies: Hopper's pipeline, or the tiled kernel on the GPU's own matrix instruction, on
// the one for float16, or on none.
enum class Engine { wgmma, mma, mma16, plain };

struct Range {
  int begin, end;
};

// With split-K, each split takes a part of k, and fills `batches` slabs of partial sums.
struct Shape {
  int batches, m, n, k, splits;
  const int32_t* valid_rows;  // or null. The rows from there on are idle, and come out as zeros

  WS_DEVICE int rows_of(int batch) const { return valid_rows ? min(max(valid_rows[batch], 0), m) : m; }

  template <int kDepth>
  WS_DEVICE Range steps_of(int split) const {
    const int steps = (k + kDepth - 1) / kDepth, each = steps / splits, spare = steps % splits;
    return {split * each + min(split, spare), (split + 1) * each + min(split + 1, spare)};
  }
};

// [batches][rows][pitch], or if transposed [k][pitch].
template <class Element>
struct Operand {
  const Element* data;
  int64_t pitch;
  bool transposed = false;
};

struct Bias {
  const void* data;  // or null
  int64_t batch_stride;
  bool is_bfloat16;
};

struct alignas(8) Column {
  float scale, bias;

  WS_DEVICE float finish(float sum, float row_scale) const { return fmaf(sum * row_scale, scale, bias); }
};

template <class Out>
struct Result {
  Out* data;  // [slabs][m][n]
  const float *row_scales = nullptr, *column_scales = nullptr;
  Bias bias{};

  WS_DEVICE Out* row(const Shape& shape, int slab, int index) const {
    return data + (int64_t{slab} * shape.m + index) * shape.n;
  }

  WS_DEVICE float row_scale(const Shape& shape, int batch, int index) const {
    return row_scales && index < shape.m ? row_scales[int64_t{batch} * shape.m + index] : 1;
  }

  WS_DEVICE Column column(const Shape& shape, int batch, int index) const {
    Column terms{1, 0};
    if (index >= shape.n) return terms;
    if (column_scales) terms.scale = column_scales[int64_t{batch} * shape.n + index];
    if (bias.data) {
      const int64_t at = batch * bias.batch_stride + index;
      terms.bias = bias.is_bfloat16 ? widen(static_cast<const bfloat16*>(bias.data)[at])
                                    : static_cast<const float*>(bias.data)[at];
    }
    return terms;
  }
};

struct Cell {
  int row, column;
};

// The index-th cell of a grid of tiles. They go down bands of kBand rows, so that the tiles which run
// together share their operands in the L2 cache.
template <int kBand>
WS_DEVICE Cell cell_at(uint32_t index, uint32_t rows, uint32_t columns) {
  const uint32_t first_row = index / columns / kBand * kBand, height = min<uint32_t>(rows - first_row, kBand);
  const uint32_t in_band = index - first_row * columns;
  return {static_cast<int>(first_row + in_band % height), static_cast<int>(in_band / height)};
}

}  // namespace ws::gemm
