// Hopper's kernel with its operands swapped. Only wgmma's A can come from registers, so a mainloop that must
// decode, split or transpose B passes it there, and the rows of A become the instruction's columns. That also
// lets a tile be as few as 16 rows tall.
//
// The sums come out transposed. A lane has two neighbouring columns of each of its rows, so eight lanes fill
// a 32-byte sector straight from their registers.
#pragma once

#include "gemm/pipeline/ring.h"
#include "gemm/result.h"

namespace ws::gemm::pipeline {

// The base of such a mainloop. A warpgroup takes one or two panels of 64 columns, and each of its warps 16
// columns of those. A lane's two rows of a Fragment are a pair of neighbouring columns.
template <class TileShape>
struct Swapped {
  using ResultTile = TileShape;
  static constexpr int kRows = ResultTile::kM, kPanels = ResultTile::kN / kGroupRows;
  static constexpr int kGroups = min(kPanels, 2), kOwnPanels = kPanels / kGroups;
  static_assert(kGroups * kOwnPanels * kGroupRows == ResultTile::kN, "the warpgroups share whole panels");
  static_assert(kOwnPanels * kRows <= 256, "there are registers for 128 sums");
  static_assert(ResultTile::kCluster == 1, "nothing is multicast");

  // What one instruction of each warpgroup covers, from which the kernel takes their count.
  using Tile = gemm::Tile<kGroups * kGroupRows, kRows, 1, 1, ResultTile::kSmemTier, ResultTile::kMostStages>;
  using Sums = Array<hopper::Sums<kRows>, kOwnPanels>;

  static WS_DEVICE int panel_of(int warp, int own) { return warp / kGroupWarps * kOwnPanels + own; }
  static WS_DEVICE int pair_of(int warp) { return warp % kGroupWarps * (kWarpRows / 2) + lane_index() / 4; }
  // The first of this lane's pair, in the tile.
  static WS_DEVICE int column_of(int warp, int own) {
    return panel_of(warp, own) * kGroupRows + 2 * pair_of(warp);
  }

  static WS_DEVICE bool is_idle(const Shape& shape, const Work& work, int warp) {
    return work.left + panel_of(warp, 0) * kGroupRows >= shape.n;
  }

  template <class Params>
  static WS_DEVICE void prepare(const Params&, const Shape&, const Work&, int) {}

 private:
  static constexpr int kGroupWarps = kGroupThreads / kWarpSize;
};

// What becomes of the columns `column` and the next, of which the first is even.
template <class Element>
struct StoreBoth {
  using Out = Element;

  static WS_DEVICE int width(int n) { return n; }

  static WS_DEVICE void store(Out* row, int column, int n, float first, float second) {
    if (n % 2) {
      row[column] = narrow<Out>(first);
      if (column + 1 < n) row[column + 1] = narrow<Out>(second);
    } else if constexpr (sizeof(Out) == 2) {
      *reinterpret_cast<uint32_t*>(row + column) = backend::narrow_pair(first, second, Out{});
    } else {
      *reinterpret_cast<Packed<Out, 2>*>(row + column) = {{{first, second}}};
    }
  }
};

// The result has a bias, and no scales.
template <class Tile, class Store>
class SwappedEpilogue {
 public:
  using Out = typename Store::Out;
  using Arguments = Result<Out>;
  using Params = Arguments;

  struct Shared {
    float biases[Tile::kN];
  };

  static Params describe(const Shape&, const Arguments& result, Launcher&) { return result; }

  static WS_DEVICE void load(const Params& result, const Shape& shape, const Work& work, Shared& shared) {
    for (int i = lane_index(); i < Tile::kN; i += kWarpSize)
      shared.biases[i] = result.bias.at(work.group, min(work.left + i, shape.n - 1));
  }

  static WS_DEVICE void clear(const Params& result, Shape shape, int batch, Range rows) {
    shape.n = Store::width(shape.n);
    result.clear(shape, batch, rows);
  }

  WS_DEVICE SwappedEpilogue(const Params& result, const Shape& shape, Shared& shared, int warp)
      : result_(result), shape_(shape), shared_(shared), warp_(warp) {}

  WS_DEVICE void prepare(const Work& work) {
    const int top = work.top + lane_index() % 4 * 2;
    first_row_ = result_.data + (int64_t{work.slab} * shape_.m + top) * Store::width(shape_.n);
    rows_ = work.rows.end - top;
    left_ = work.left;
  }

  WS_DEVICE void write(const typename Swapped<Tile>::Sums& sums) const {
    const int64_t pitch = Store::width(shape_.n);
    WS_UNROLL
    for (int own = 0; own < Swapped<Tile>::kOwnPanels; ++own) {
      const int column = Swapped<Tile>::column_of(warp_, own);
      const float biases[] = {shared_.biases[column], shared_.biases[column + 1]};
      const int rows = left_ + column < shape_.n ? rows_ : 0;
      WS_UNROLL
      for (int i = 0; i < Tile::kM / 4; ++i) {
        const int row = i / 2 * 8 + i % 2, sum = i / 2 * 4 + i % 2;
        if (row < rows)
          Store::store(first_row_ + row * pitch, left_ + column, shape_.n, sums[own][sum] + biases[0],
                       sums[own][sum + 2] + biases[1]);
      }
    }
  }

  WS_DEVICE void drain() const {}

 private:
  const Params& result_;
  const Shape& shape_;
  const Shared& shared_;
  int warp_;
  Out* first_row_;
  int rows_, left_;
};

}  // namespace ws::gemm::pipeline
