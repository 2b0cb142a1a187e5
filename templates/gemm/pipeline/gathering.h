// Hopper's loads for rows that an index picks. TMA has no gather there, so a whole producer warp copies them
// by cp.async. Beside what gemm/pipeline/kernel.h lists, their Loads have
//
//   picks_for(step)                      which each lane reads before the stage is free
//   gather(stage, step, picks, full)     by the whole warp, ahead of start()
#pragma once

#include "gemm/picked_rows.h"
#include "gemm/pipeline/mainloop.h"

namespace ws::gemm::pipeline {

constexpr int kGatherRegisters = 72;  // of a producer

// Copies kRows rows of kColumns into swizzled boxes, as TMA would lay them out.
template <class T, int kRows, int kColumns>
struct RowGather {
  using Picks = Array<int, kRows / kWarpSize>;  // a lane has one row in 32, or -1 for zeros
  static constexpr int kLanes = kColumns / kPerLine<T>, kAtOnce = kWarpSize / kLanes,
                       kBatchRows = 8 * kAtOnce;
  static_assert(kLanes * kAtOnce == kWarpSize, "a gathered tile is 64, 128 or 256 columns wide");

  // The tile's first row is `top`, and any outside `rows` are zeros.
  static WS_DEVICE Picks picks_of(const PickedRows<T>& from, int top, Range rows) {
    Picks picks;
    WS_UNROLL
    for (int i = 0; i < kRows / kWarpSize; ++i) {
      const int index = top + i * kWarpSize + lane_index();
      picks[i] = index >= rows.begin && index < rows.end ? from.row_of(index) : -1;
    }
    return picks;
  }

  static WS_DEVICE void copy(Line* to, const PickedRows<T>& from, const Picks& picks, int left,
                             Barrier& full) {
    const int line = lane_index() & (kLanes - 1), first = lane_index() / unsigned{kLanes},
              column = left + line * kPerLine<T>;
    Line* const box = to + line / kRowLines * kRows * kRowLines;
    const int inside = column < from.columns ? 0 : -1;
    WS_UNROLL
    for (int i = 0; i < kRows / kWarpSize; ++i) {
      // Unrolled, its addresses would take more registers than a producer has.
      WS_UNROLL_BY(1)
      for (int top = 0; top < kWarpSize; top += kBatchRows) {
        Line* const batch = box + (i * kWarpSize + top) * kRowLines;
        WS_UNROLL
        for (int own = 0; own < kBatchRows; own += kAtOnce) {
          const int row = shuffle(picks[i], top + own + first) | inside;
          load_line(batch + own / 8 * 8 * kRowLines + swizzled(own % 8 + first, line % kRowLines),
                    from.at(max(row, 0), column & ~inside), row >= 0);
        }
      }
    }
    expect_lines(full);
    sync_warp();  // the phase must not end before every lane has said so
  }
};

// A's rows are gathered. Only B can be multicast.
template <class Tile, class T, bool kBTransposed>
struct GatheringLoads : TmaLoads<Tile, T, T, 1, false, kBTransposed> {
  using Boxes = TmaLoads<Tile, T, T, 1, false, kBTransposed>;
  using Stage = typename Boxes::Stage;
  using Arguments = GatheredOperands<T, kBTransposed>;
  using Gather = RowGather<T, Tile::kM, Boxes::kDepth>;
  static constexpr bool kGathers = true;
  static constexpr int kHelperRegisters = kGatherRegisters;

  struct Params {
    PickedRows<T> a;
    typename Boxes::B b;

    WS_DEVICE void prefetch() const { b.prefetch(); }
  };

  static Params describe(const Shape& shape, const Arguments& operands, Launcher& launcher) {
    return {operands.a, Boxes::describe_b(shape, operands.b, launcher)};
  }

  class Loads {
   public:
    WS_DEVICE Loads(const Params& params, const Shape& shape, const Work& work)
        : params_(params), work_(work), b_(params.b.tile({work.left, shape.n}, Share::of_b(shape.cluster))) {}

    WS_DEVICE auto picks_for(int) const {
      return Gather::picks_of(params_.a, work_.top, {0, work_.rows.end});
    }

    WS_DEVICE void gather(Stage& stage, int step, const typename Gather::Picks& picks, Barrier& full) const {
      Gather::copy(stage.a, params_.a, picks, step * Boxes::kDepth, full);
    }

    WS_DEVICE int bytes() const { return b_.bytes; }

    WS_DEVICE void start(Stage& stage, int step, Barrier& full) const {
      b_.load(stage.b[0], step, work_.group, full, cache_policy(false));
    }

   private:
    const Params& params_;
    const Work& work_;
    typename Boxes::B::Tile b_;
  };

  static WS_DEVICE void prepare(const Params&, const Shape&, const Work&, int) {}
};

// Both operands are transposed, and zeros must fill a group's last step.
//
// TMA gives zeros only outside a tensor. So each operand is described as overlapping slabs of one step,
// of which slab i starts at row i. A short step's box starts above its slab, and so ends with its own rows.
template <class Tile, class T, Gathered kGathered>
struct DepthLoads : TmaLoads<Tile, T, T, 1, true, true> {
  using Boxes = TmaLoads<Tile, T, T, 1, true, true>;
  using Stage = typename Boxes::Stage;
  using Arguments = DepthOperands<T, kGathered>;
  static constexpr int kDepth = Boxes::kDepth, kHelperRegisters = kGatherRegisters;
  static constexpr bool kGathers = kGathered != Gathered::neither, kGathersA = kGathered == Gathered::a,
                        kGathersB = kGathered == Gathered::b;
  using Gather = RowGather<T, kDepth, kGathersB ? Tile::kN : Tile::kM>;

  struct Params : Boxes::Params {
    RowsInDepth<T> picked;
  };

  static Params describe(const Shape& shape, const Arguments& operands, Launcher& launcher) {
    const auto map_for = [&](const PickedRows<T>& rows, int sharers) {
      const int64_t columns = rows.columns;
      return map_of<T>(rows.data, {columns, columns, kDepth, rows.rows, 1}, kDepth / sharers, launcher);
    };
    return {{{map_for(operands.a, shape.cluster.across)}, {map_for(operands.b, shape.cluster.down)}},
            kGathersB ? operands.b : operands.a};
  }

  class Loads {
   public:
    WS_DEVICE Loads(const Params& params, const Shape& shape, const Work& work)
        : params_(params),
          depth_(params.picked.groups.depth_of(work.group)),
          a_(params.a.tile({work.top, shape.m}, Share::of_a(shape.cluster))),
          b_(params.b.tile({work.left, shape.n}, Share::of_b(shape.cluster))) {}

    WS_DEVICE auto picks_for(int step) const {
      const Range rows = rows_of(step);
      return Gather::picks_of(params_.picked, rows.end - kDepth, rows);
    }

    WS_DEVICE void gather(Stage& stage, int, const typename Gather::Picks& picks, Barrier& full) const {
      Gather::copy(kGathersB ? stage.b[0] : stage.a, params_.picked, picks, kGathersB ? b_.top : a_.top,
                   full);
    }

    WS_DEVICE int bytes() const { return (kGathersA ? 0 : a_.bytes) + (kGathersB ? 0 : b_.bytes); }

    WS_DEVICE void start(Stage& stage, int step, Barrier& full) const {
      const Range rows = rows_of(step);
      if (!kGathersA) a_.load_from(stage.a, rows.size() - kDepth, rows.begin, full, cache_policy(false));
      if (!kGathersB) b_.load_from(stage.b[0], rows.size() - kDepth, rows.begin, full, cache_policy(false));
    }

   private:
    WS_DEVICE Range rows_of(int step) const {
      const int begin = depth_.begin + step * kDepth;
      return {begin, min(begin + kDepth, depth_.end)};
    }

    const Params& params_;
    Range depth_;
    typename Boxes::A::Tile a_;
    typename Boxes::B::Tile b_;
  };
};

}  // namespace ws::gemm::pipeline
