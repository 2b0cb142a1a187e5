// The tile scheduler of a persistent block. Idle tiles are not counted, so they cost nothing and unbalance
// nothing.
#pragma once

#include "gemm/problem.h"
#include "primitives/warp.h"

namespace ws::gemm {

struct Work {
  int batch, slab, top, left;
  int rows;  // of the batch that are not idle
  Range steps;
};

// A cluster takes a unit of cluster_m x cluster_n tiles. Each warp walks the same list, with all its lanes.
template <class Tile, int kDepth>
class Schedule {
 public:
  WS_DEVICE explicit Schedule(const Shape& shape) : shape_(shape), unit_(block() / Tile::kCluster) {}

  // This block's place in its cluster.
  static WS_DEVICE Cell cluster_rank() {
    const uint32_t rank = block() % Tile::kCluster;
    return {static_cast<int>(rank % Tile::kClusterM), static_cast<int>(rank / Tile::kClusterM)};
  }

  WS_DEVICE bool next(Work& work) {
    uint32_t index;
    if (shape_.valid_rows) {
      if (!search(work.batch, index)) return false;
    } else {
      work.batch = unit_ / units_of(shape_.m);
      index = unit_ % units_of(shape_.m);
      if (work.batch >= shape_.batches) return false;
    }
    unit_ += static_cast<uint32_t>(block_count()) / Tile::kCluster;
    work.rows = shape_.rows_of(work.batch);
    const uint32_t cells = down(work.rows) * across(), split = index / cells;
    const Cell cell = cell_at<kBandRows / kUnitRows>(index % cells, down(work.rows), across());
    work.slab = split * shape_.batches + work.batch;
    work.top = cell.row * kUnitRows + cluster_rank().row * Tile::kM;
    work.left = cell.column * kUnitColumns + cluster_rank().column * Tile::kN;
    work.steps = shape_.steps_of<kDepth>(split);
    return true;
  }

 private:
  static constexpr uint32_t kUnitRows = Tile::kM * Tile::kClusterM, kUnitColumns = Tile::kN * Tile::kClusterN;
  static constexpr int kBandRows = 2048;

  static WS_DEVICE uint32_t block() { return static_cast<uint32_t>(block_index()); }
  static WS_DEVICE uint32_t down(int rows) { return (rows + kUnitRows - 1) / kUnitRows; }
  WS_DEVICE uint32_t across() const { return (shape_.n + kUnitColumns - 1) / kUnitColumns; }
  WS_DEVICE uint32_t units_of(int rows) const { return down(rows) * across() * shape_.splits; }

  // Each lane counts one batch's units. The batches before `passed_` are left out of `unit_`.
  WS_DEVICE bool search(int& batch, uint32_t& index) {
    for (; passed_ < shape_.batches; passed_ += kWarpSize) {
      const int mine = passed_ + lane_index();
      const uint32_t units = mine < shape_.batches ? units_of(shape_.rows_of(mine)) : 0,
                     end = inclusive_sum(units);
      if (const int before = count_lanes(ballot(end <= unit_)); before < kWarpSize) {
        batch = passed_ + before;
        index = unit_ - shuffle(end - units, before);
        return true;
      }
      unit_ -= shuffle(end, kWarpSize - 1);
    }
    return false;
  }

  const Shape& shape_;
  uint32_t unit_;
  int passed_ = 0;
};

}  // namespace ws::gemm
