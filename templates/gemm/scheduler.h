// The tile scheduler. Clusters take turns through one list of all groups' tiles. Idle tiles are not counted,
// so they cost nothing and unbalance nothing.
#pragma once

#include "gemm/divisor.h"
#include "gemm/groups.h"

namespace ws::gemm {

// The index-th cell of a grid of tiles. They go down bands of kBand rows, so that the tiles which run
// together share their operands in the L2 cache.
template <int kBand>
WS_DEVICE Cell cell_at(uint32_t index, uint32_t rows, const Divisor& columns) {
  const uint32_t first_row = columns.divide(index).quotient / kBand * kBand,
                 height = min<uint32_t>(rows - first_row, kBand), own = index - first_row * columns.value();
  return {static_cast<int>(first_row + own % height), static_cast<int>(own / height)};
}

// A cluster takes a unit: its neighbouring tiles, or all splits of one. Each warp walks the same list, with
// all its lanes.
template <class GroupLayout, class Mainloop>
class Scheduler {
 public:
  using Groups = GroupLayout;
  using Tile = typename Mainloop::Tile;

  static constexpr bool kHasDepths = kSame<Groups, DepthGroups>;

  struct Params {
    Groups groups;
    Divisor cluster_size, slabs, across, down, group_units;  // the last two, if the groups are full
    int split_steps, spare_steps;                            // the first splits take one of those more
    bool is_one_band;
  };

  static int64_t most_units(const Shape& shape, const Groups& groups, Launcher& launcher) {
    const int64_t down = groups.most_tiles_down(shape, Tile::kM * shape.cluster.down) +
                         (kRowAlignment > 1 && !groups.is_full() ? shape.groups : 0);
    const int64_t each = units_across(shape) * shape.slabs_per_batch();
    if (shape.m == 0 || each == 0 || down < (1 << 28) / each) return shape.m ? down * each : 0;
    launcher.refuse("a GEMM must have fewer than 2^28 tiles");
    return 0;
  }

  static Params describe(const Shape& shape, const Groups& groups) {
    const int64_t across = units_across(shape), slabs = shape.slabs_per_batch(),
                  down = ceil_div(shape.m, Tile::kM * shape.cluster.down);
    const auto steps = static_cast<int>(ceil_div(shape.k, Mainloop::kDepth));
    return {groups,
            Divisor(shape.cluster.size()),
            Divisor(slabs),
            Divisor(across),
            Divisor(down),
            Divisor(down * across * slabs),
            steps / shape.splits,
            steps % shape.splits,
            groups.is_full() && shape.groups * slabs == 1 && down <= kBand};
  }

  // It starts at this cluster's `first` unit.
  WS_DEVICE Scheduler(const Shape& shape, const Params& params, int first = 0)
      : shape_(shape),
        params_(params),
        groups_(params.groups),
        unit_(params.cluster_size.divide(block_index()).quotient + first * clusters()) {}

  // The call after this one gives the unit `stride` further on.
  WS_DEVICE bool next(Work& work, int stride = 1) {
    uint32_t index;
    if (!(groups_.is_full() ? divide(work, index) : search(work, index))) return false;
    unit_ += stride * clusters();
    place(work, index);
    return true;
  }

  // The first call of next(), with less to do before the first load if one band holds all the tiles.
  WS_DEVICE bool first(Work& work, int stride) {
    if (!params_.is_one_band) return next(work, stride);
    const auto [column, row] = params_.down.divide(unit_);
    unit_ += stride * clusters();
    work.rows = {0, shape_.m}, work.group = work.batch = work.slab = 0;
    place(work, {static_cast<int>(row), static_cast<int>(column)}, 0);
    return column < params_.across.value();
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

  static int64_t units_across(const Shape& shape) {
    return ceil_div(shape.n, Tile::kN * shape.cluster.across);
  }

  WS_DEVICE uint32_t down(Range rows) const {
    const uint32_t blocks = shape_.cluster.down;
    return (rows.end - first_row(rows) + Tile::kM * blocks - 1) / Tile::kM >> (blocks - 1);
  }

  // This and search() find the unit's group, and its index there.
  WS_DEVICE bool divide(Work& work, uint32_t& index) const {
    work.rows = {0, shape_.m};
    const auto [group, own] = params_.group_units.divide(unit_);
    work.group = group, index = own;
    return work.group < shape_.groups;
  }

  // Each lane counts one group's units. The groups before `passed_` are left out of `unit_`.
  WS_DEVICE bool search(Work& work, uint32_t& index) {
    for (; passed_ < shape_.groups; passed_ += kWarpSize) {
      const Range rows = groups_.rows_of_lanes(shape_, passed_, floor_);
      const uint32_t units = down(rows) * params_.across.value() * params_.slabs.value(),
                     end = inclusive_sum(units);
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
    const auto [in_slab, slab] = params_.slabs.divide(index);
    work.batch = Groups::kOwnBatches ? work.group : 0;
    work.slab = slab * shape_.batches + work.batch;
    place(work, cell_at<kBand>(in_slab, down(work.rows), params_.across), slab);
  }

  WS_DEVICE void place(Work& work, Cell cell, int slab) const {
    const Cluster& cluster = shape_.cluster;
    const Cell own = cluster.place();
    work.top = first_row(work.rows) + (cell.row * cluster.down + own.row) * Tile::kM;
    work.left = (cell.column * cluster.across + own.column) * Tile::kN;
    const int split = cluster.splits > 1 ? params_.cluster_size.divide(block_index()).remainder : slab;
    work.steps.begin = split * params_.split_steps + min(split, params_.spare_steps);
    work.steps.end = work.steps.begin + params_.split_steps + (split < params_.spare_steps);
    if constexpr (kHasDepths) {  // an empty group takes one step, of zeros
      const int depth = groups_.depth_of(work.group).size();
      work.steps = {0, max((depth + Mainloop::kDepth - 1) / Mainloop::kDepth, 1)};
    }
  }

  const Shape& shape_;
  const Params& params_;
  const Groups& groups_;
  uint32_t unit_;
  int passed_ = 0, floor_ = 0;
};

}  // namespace ws::gemm
