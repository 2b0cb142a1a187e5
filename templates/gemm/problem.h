// What every matrix product here computes, for each group of rows:
//   result[i][j] = row_scale[i] * column_scale[j] * (row i of A . row j of B) + bias[j]
// Each group has its own B, column scales and bias. Block scales weigh each 128 terms of the sum.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"
#include "shared/gemm.h"

namespace ws::gemm {

struct Range {
  int begin, end;

  WS_DEVICE int size() const { return end - begin; }
};

// A block's part of the result. A cluster of kDown x kAcross blocks takes neighbouring tiles.
template <int kRows, int kColumns, int kDown, int kAcross, int kTier, int kStageLimit>
struct Tile {
  static constexpr int kM = kRows, kN = kColumns;
  static constexpr int kClusterM = kDown, kClusterN = kAcross, kCluster = kDown * kAcross;
  static constexpr int kSmemTier = kTier, kMostStages = kStageLimit;
};

// A pipeline gets as many stages as fit the variant's smem_tier, up to the limit.
template <class Call, int kStageLimit = 16>
using TileOf =
    Tile<Call::tile_m, Call::tile_n, Call::cluster_m, Call::cluster_n, Call::smem_tier, kStageLimit>;

// A is [batches][m][k] and B [groups][n][k]. With split-K, each split takes a part of k, and fills `batches`
// slabs of partial sums.
struct Shape {
  int batches, groups, m, n, k, splits;
  bool pass_follows = splits > 1;  // the next kernel is known not to be a product

  template <int kDepth>
  WS_DEVICE Range steps_of(int split) const {
    const int steps = (k + kDepth - 1) / kDepth, each = steps / splits, spare = steps % splits;
    return {split * each + min(split, spare), (split + 1) * each + min(split + 1, spare)};
  }
};

// One tile, as a scheduler hands it to a mainloop and an epilogue.
struct Work {
  int batch, group, slab;  // of A, of B and of the result
  int top, left;
  Range rows;  // of the whole group. The tile's rows from its end on belong to another, or are idle
  Range steps;
};

// [batches or groups][rows][pitch], or if transposed [k][pitch].
template <class Element>
struct Operand {
  const Element* data;
  int64_t pitch;
  bool transposed = false;
};

template <class Element>
struct Operands {
  Operand<Element> a, b;
};

// [batches or groups][rows][blocks of k]. A stride of 0 repeats a scale, and with no data all are 1.
struct Scales {
  const float* data;
  int64_t group_stride, row_stride, block_stride;

  WS_DEVICE int64_t start_of(int group, int row) const { return group * group_stride + row * row_stride; }
  WS_DEVICE const float* address(int64_t start, int block) const {
    return data + start + block * block_stride;
  }
  WS_DEVICE float along(int64_t start, int block) const { return data ? *address(start, block) : 1; }
  WS_DEVICE float at(int group, int row) const { return along(start_of(group, row), 0); }
};

// A has a scale for each 1 x 128 elements, and B for each 128 x 128.
template <class Element>
struct BlockScaledOperands : Operands<Element> {
  Scales a_scales, b_scales;

  // Where they start. What lies past an edge takes the last ones, and reaches only sums that are dropped.
  WS_DEVICE int64_t row_scales(const Work& work, int row) const {
    return a_scales.start_of(work.batch, min(work.top + row, work.rows.end - 1));
  }

  WS_DEVICE int64_t column_scales(const Shape& shape, const Work& work, int column) const {
    return b_scales.start_of(work.group, min<uint32_t>(work.left + column, shape.n - 1) / kScaleBlock);
  }

  WS_DEVICE float row_scale(const Work& work, int row, int block) const {
    return a_scales.along(row_scales(work, row), block);
  }

  WS_DEVICE float column_scale(const Shape& shape, const Work& work, int column, int block) const {
    return b_scales.along(column_scales(shape, work, column), block);
  }
};

class Bias {
 public:
  Bias() = default;

  template <class T>
  Bias(const T* data, int64_t group_stride)
      : data_(data), group_stride_(group_stride), is_wide_(sizeof(T) == 4), is_bfloat16_(kSame<T, bfloat16>) {
    static_assert(kOneOf<T, float, float16, bfloat16>, "a bias is of float32, float16 or bfloat16");
  }

  Bias(OneOf<false, bfloat16, float16, float> given, int64_t group_stride)
      : data_(given.data),
        group_stride_(group_stride),
        is_wide_(given.as<float>()),
        is_bfloat16_(given.as<bfloat16>()) {}

  WS_DEVICE bool is_given() const { return data_; }

  WS_DEVICE float at(int group, int column) const {
    if (!data_) return 0;
    const int64_t index = group * group_stride_ + column;
    if (is_wide_) return static_cast<const float*>(data_)[index];
    const uint16_t bits = static_cast<const uint16_t*>(data_)[index];
    return is_bfloat16_ ? widen(bfloat16{bits}) : widen(float16{bits});
  }

  WS_DEVICE void prefetch(int group) const {
    if (data_) ws::prefetch(static_cast<const uint16_t*>(data_) + group * group_stride_ * (1 + is_wide_));
  }

 private:
  const void* data_;
  int64_t group_stride_;
  bool is_wide_, is_bfloat16_;
};

}  // namespace ws::gemm
