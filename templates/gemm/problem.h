// What every GEMM here computes: for each group of rows, A times the transpose of that group's B. An epilogue
// (gemm/epilogue/chain.h) then turns the accumulators into the output.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"
#include "shared/gemm.h"

namespace ws::gemm {

struct Range {
  int begin, end;

  WS_DEVICE int size() const { return end - begin; }
};

struct Cell {
  int row, column;
};

/// Which two columns of the accumulators make one of the output: `halves` or `neighbours`.
enum class Pairing { none, halves, neighbours };

// A block's part of the accumulators. With two teams, two warpgroups take tiles in turn (ping-pong).
template <int kRows, int kColumns, int kTier, int kStageLimit, int kTeamCount, bool kPairsColumns>
struct Tile {
  static constexpr int kM = kRows, kN = kColumns, kTeams = kTeamCount;
  static constexpr int kSmemTier = kTier, kMostStages = kStageLimit;
  static constexpr bool kPaired = kPairsColumns;
  static constexpr int kWidth = kPaired ? kN / 2 : kN;  // in the output
};

// The blocks of a cluster take neighbouring tiles, one or two each way, or else the splits of one tile.
struct Cluster {
  int down = 1, across = 1, splits = 1;

  WS_HOST_DEVICE int multicasting() const { return down * across; }
  WS_HOST_DEVICE int size() const { return down * across * splits; }

  // Of this block's tile.
  WS_DEVICE Cell place() const {
    const int own = static_cast<int>(block_index()) & (multicasting() - 1);
    return {own & (down - 1), own >> (down - 1)};
  }
};

// A is [batches][m][k] and B [groups][n][k]. With split-K, each split takes a part of k. Unless a cluster
// adds them up, each fills `batches` slabs of partial sums.
struct Shape {
  int batches, groups, m, n, k;
  Pairing pairing = Pairing::none;
  bool pass_follows = false;  // the next kernel is known not to be a GEMM
  int splits = 1;
  Cluster cluster{};

  WS_HOST_DEVICE int width() const { return n >> (pairing != Pairing::none); }
  WS_HOST_DEVICE int slabs_per_batch() const { return cluster.splits > 1 ? 1 : splits; }

  // The first or second of the two columns that make one of the output.
  WS_DEVICE int paired_column(int output_column, int member) const {
    return pairing == Pairing::halves ? output_column + member * (n / 2) : 2 * output_column + member;
  }
};

// One tile, as a scheduler hands it to a mainloop and an epilogue.
struct Work {
  int batch, group, slab;  // of A, of B and of the output
  int top, left;
  Range rows;  // of the whole group. The tile's other rows belong to another, or are idle
  Range steps;
};

// [batches or groups][rows][pitch], or if transposed [batches or groups][k][pitch].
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
};

// Unless they cover blocks, their count says whether they cover rows, groups or everything.
inline Scales weight_scales(const float* data, int64_t count, int64_t groups, int64_t k, bool blocks) {
  const int64_t in_group = count / groups;
  return {data, in_group, blocks ? ceil_div(k, kScaleBlock) : in_group > 1, 1};
}

// A has a scale for each 1 x 128 elements, and B for each 128 x 128. They weigh each 128 terms of the sum.
template <class Element>
struct BlockScaledOperands : Operands<Element> {
  Scales a_scales, b_scales;

  // Where they start. What lies past an edge takes the last ones, and reaches only dropped accumulators.
  WS_DEVICE int64_t row_scales(const Work& work, int row) const {
    return a_scales.start_of(work.batch, min(work.top + row, work.rows.end - 1));
  }

  WS_DEVICE int64_t column_scales(const Shape& shape, int group, int column) const {
    return b_scales.start_of(group, min<uint32_t>(column, shape.n - 1) / kScaleBlock);
  }
};

// Each kind of operands specialises this with the `Type` of its mainloop on each engine that it has one for.
template <Engine kEngine, class Tile, class Operands, class = void>
struct MainloopOf {
  using Type = void;
};

constexpr bool is_portable(Engine engine) {
  return engine == Engine::mma || engine == Engine::mma16 || engine == Engine::plain;
}

template <Engine kEngine>
using IfPortable = std::enable_if_t<is_portable(kEngine)>;
template <Engine kEngine>
using IfUnswapped = std::enable_if_t<kEngine == Engine::wgmma || kEngine == Engine::wgmma_pingpong>;

}  // namespace ws::gemm
