// The operands of gemm/gathered.h.
#pragma once

#include "gemm/groups.h"

namespace ws::gemm {

// The rows of a dense matrix, in the order of an index.
template <class T>
struct PickedRows {
  const T* data;
  const int32_t* picks;  // or null, for each row in turn
  int rows, columns;

  // A pick that names no row takes the last.
  WS_DEVICE int row_of(int index) const { return picks ? min<uint32_t>(picks[index], rows - 1) : index; }
  WS_DEVICE const T* at(uint32_t row, int column) const {
    return data + column + uint64_t{row} * static_cast<uint32_t>(columns);
  }
};

// The same as a transposed operand, of which each group has some rows.
template <class T>
struct RowsInDepth : PickedRows<T> {
  DepthGroups groups;
};

template <class T, bool kBTransposed>
struct GatheredOperands {
  PickedRows<T> a;
  Operand<T> b;
};

template <class T, Gathered kGathered>
struct DepthOperands {
  RowsInDepth<T> a, b;
};

}  // namespace ws::gemm
