// The tile scheduler. Clusters take turns through one list of all groups' tiles. Idle tiles are not counted,
// so they cost nothing and unbalance nothing.
#pragma once

#include "gemm/groups.h"

namespace ws::gemm {

// The index-th cell of a grid of tiles. They go down bands of kBand rows, so that the tiles which run
// together share their operands in the L2 cache.
template <int kBand>
WS_DEVICE Cell cell_at(uint32_t index, uint32_t rows, uint32_t columns) {
  const uint32_t first_row = divided(index, columns).quotient / kBand * kBand,
                 height = min<uint32_t>(rows - first_row, kBand);
  const auto [column, row] = divided(index - first_row * columns, height);
  return {static_cast<int>(first_row + row), static_cast<int>(column)};
}

// A cluster takes a unit: its neighbouring tiles, or all splits of one. Each warp walks the same list, with
// all its lanes.
template <class Groups, class Mainloop>
class Scheduler {
 public:
  using Params = Groups;
  using Tile = typename Mainloop::Tile;

  static int64_t most_units(const Shape& shape, const Groups& groups, Launcher& launcher) {
    const int64_t down = groups.most_tiles_down(shape, Tile::kM * shape.cluster.down) +
                         (kRowAlignment > 1 && !groups.is_full() ? shape.groups : 0);
    const int64_t across = ceil_div(shape.n, Tile::kN * shape.cluster.across) * shape.slabs_per_batch();
    if (shape.m == 0 || across == 0 || down < (1 << 28) / across) return shape.m ? down * across : 0;
    launcher.refuse("a GEMM must have fewer than 2^28 tiles");
    return 0;
  }

  // It gives every `stride`-th of this cluster's units, from the `first` on.
  WS_DEVICE Scheduler(const Shape& shape, const Groups& groups, int first = 0, int stride = 1)
      : shape_(shape),
        groups_(groups),
        unit_(divided(block_index(), shape.cluster.size()).quotient),
        stride_(stride) {
    if (first) unit_ += clusters();
  }

  WS_DEVICE bool next(Work& work) {
    uint32_t index;
    if (!(groups_.is_full() ? divide(work, index) : search(work, index))) return false;
    unit_ += stride_ * clusters();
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
    if (groups_.is_full() || shape_.slabs_per_batch() > 1) return;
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
  static constexpr int kBand = max(1024 / Tile::kM, 1), kStripRows = 16;
  // TMA starts a box on 16 bytes, so a tile of a transposed A may start a little before its group.
  static constexpr int kRowAlignment = Mainloop::kRowAlignment;

  // With split-K in a cluster, the grid has a cluster for each unit, and more than that ends the list too.
  WS_DEVICE uint32_t clusters() const {
    return static_cast<uint32_t>(block_count()) >> shape_.cluster.multicasting() / 2;
  }

  static WS_DEVICE int first_row(Range rows) {
    return rows.size() ? rows.begin / kRowAlignment * kRowAlignment : rows.begin;
  }
  static WS_DEVICE uint32_t units_along(uint32_t size, uint32_t tile, int blocks) {
    return (size + tile * blocks - 1) / tile >> (blocks - 1);
  }
  WS_DEVICE uint32_t down(Range rows) const {
    return units_along(rows.end - first_row(rows), Tile::kM, shape_.cluster.down);
  }
  WS_DEVICE uint32_t across() const { return units_along(shape_.n, Tile::kN, shape_.cluster.across); }
  WS_DEVICE uint32_t units_of(Range rows) const { return down(rows) * across() * shape_.slabs_per_batch(); }

  // This and search() find the unit's group, and its index there.
  WS_DEVICE bool divide(Work& work, uint32_t& index) const {
    work.rows = {0, shape_.m};
    const auto [group, own] = divided(unit_, units_of(work.rows));
    work.group = group, index = own;
    return work.group < shape_.groups;
  }

  // Each lane counts one group's units. The groups before `passed_` are left out of `unit_`.
  WS_DEVICE bool search(Work& work, uint32_t& index) {
    for (; passed_ < shape_.groups; passed_ += kWarpSize) {
      const Range rows = groups_.rows_of_lanes(shape_, passed_, floor_);
      const uint32_t units = units_of(rows), end = inclusive_sum(units);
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
    const Cluster& cluster = shape_.cluster;
    const uint32_t height = down(work.rows);
    const auto [slab, in_slab] = divided(index, height * across());
    const Cell cell = cell_at<kBand>(in_slab, height, across()), own = cluster.place();
    work.batch = Groups::kOwnBatches ? work.group : 0;
    work.slab = slab * shape_.batches + work.batch;
    work.top = first_row(work.rows) + (cell.row * cluster.down + own.row) * Tile::kM;
    work.left = (cell.column * cluster.across + own.column) * Tile::kN;
    work.steps = shape_.steps_of<Mainloop::kDepth>(cluster.splits > 1 ? cluster.rank() : slab);
  }

  const Shape& shape_;
  const Groups& groups_;
  uint32_t unit_;
  int stride_, passed_ = 0, floor_ = 0;
};

}  // namespace ws::gemm
