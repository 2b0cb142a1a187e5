// The tile scheduler. Clusters take turns through one list of all groups' tiles. Idle tiles are not counted,
// so they cost nothing and unbalance nothing.
#pragma once

#include "gemm/groups.h"

namespace ws::gemm {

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

// This block's place in its cluster.
template <class Tile>
WS_DEVICE Cell cluster_rank() {
  const uint32_t rank = static_cast<uint32_t>(block_index()) % Tile::kCluster;
  return {static_cast<int>(rank % Tile::kClusterM), static_cast<int>(rank / Tile::kClusterM)};
}

// A cluster takes a unit of cluster_m x cluster_n tiles. Each warp walks the same list, with all its lanes.
template <class Groups, class Tile, int kDepth>
class Scheduler {
 public:
  using Params = Groups;

  static int64_t most_units(const Shape& shape, const Groups& groups) {
    return groups.most_tiles_down(shape, kUnitRows) * ceil_div(shape.n, kUnitColumns) * shape.splits;
  }

  WS_DEVICE Scheduler(const Shape& shape, const Groups& groups)
      : shape_(shape), groups_(groups), unit_(static_cast<uint32_t>(block_index()) / Tile::kCluster) {}

  WS_DEVICE bool next(Work& work) {
    uint32_t index;
    if (!(groups_.is_full() ? divide(work, index) : search(work, index))) return false;
    unit_ += static_cast<uint32_t>(block_count()) / Tile::kCluster;
    place(work, index);
    return true;
  }

  // In a grid of most_units() blocks. Padded groups then keep their places, so that no block has to search.
  WS_DEVICE bool only(Work& work) {
    if (!Groups::kOwnBatches) return next(work);
    uint32_t index;
    divide(work, index);
    place(work, index);
    work.rows.end = groups_.busy_rows(shape_, work.batch);
    return work.top < work.rows.end;
  }

  // Calls clear(batch, rows) for this warp's share of the idle rows. Partial sums need no zeros.
  template <class Clear>
  WS_DEVICE void for_idle_rows(int64_t warp, int64_t warps, Clear clear) const {
    if (groups_.is_full() || shape_.splits > 1) return;
    const uint32_t strips = (shape_.m + kStripRows - 1) / kStripRows;
    int known = -1, busy = 0;
    for (auto strip = static_cast<uint32_t>(warp); strip < shape_.batches * strips;
         strip += static_cast<uint32_t>(warps)) {
      const int batch = strip / strips, top = strip % strips * kStripRows;
      if (batch != known) busy = groups_.busy_rows(shape_, known = batch);
      if (const Range rows{max(top, busy), min(top + kStripRows, shape_.m)}; rows.size() > 0)
        clear(batch, rows);
    }
  }

 private:
  static constexpr uint32_t kUnitRows = Tile::kM * Tile::kClusterM, kUnitColumns = Tile::kN * Tile::kClusterN;
  static constexpr int kBandRows = 2048, kStripRows = 16;

  static WS_DEVICE uint32_t down(int rows) { return (rows + kUnitRows - 1) / kUnitRows; }
  WS_DEVICE uint32_t across() const { return (shape_.n + kUnitColumns - 1) / kUnitColumns; }
  WS_DEVICE uint32_t units_of(int rows) const { return down(rows) * across() * shape_.splits; }

  // This and search() find the unit's group, and its index there.
  WS_DEVICE bool divide(Work& work, uint32_t& index) const {
    work.group = unit_ / units_of(shape_.m);
    work.rows = {0, shape_.m};
    index = unit_ % units_of(shape_.m);
    return work.group < shape_.groups;
  }

  // Each lane counts one group's units. The groups before `passed_` are left out of `unit_`.
  WS_DEVICE bool search(Work& work, uint32_t& index) {
    for (; passed_ < shape_.groups; passed_ += kWarpSize) {
      const Range rows = groups_.rows_of_lanes(shape_, passed_, floor_);
      const uint32_t units = units_of(rows.size()), end = inclusive_sum(units);
      if (const int before = count_lanes(ballot(end <= unit_)); before < kWarpSize) {
        work.group = passed_ + before;
        work.rows = {Groups::kOwnBatches ? 0 : shuffle(rows.begin, before), shuffle(rows.end, before)};
        index = unit_ - shuffle(end - units, before);
        return true;
      }
      unit_ -= shuffle(end, kWarpSize - 1);
      if constexpr (!Groups::kOwnBatches) floor_ = shuffle(rows.end, kWarpSize - 1);
    }
    return false;
  }

  WS_DEVICE void place(Work& work, uint32_t index) const {
    const uint32_t height = down(work.rows.size()), cells = height * across(), split = index / cells;
    const Cell cell = cell_at<kBandRows / kUnitRows>(index % cells, height, across());
    work.batch = Groups::kOwnBatches ? work.group : 0;
    work.slab = split * shape_.batches + work.batch;
    work.top = work.rows.begin + cell.row * kUnitRows + cluster_rank<Tile>().row * Tile::kM;
    work.left = cell.column * kUnitColumns + cluster_rank<Tile>().column * Tile::kN;
    work.steps = shape_.steps_of<kDepth>(split);
  }

  const Shape& shape_;
  const Groups& groups_;
  uint32_t unit_;
  int passed_ = 0, floor_ = 0;
};

}  // namespace ws::gemm
