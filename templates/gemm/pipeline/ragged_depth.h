// Hopper's loads for groups that are ragged along k. Both operands are transposed, and zeros must fill a
// group's last step.
//
// TMA gives zeros only outside a tensor. So each operand is described as overlapping slabs of one step, of
// which slab i starts at row i. A short step's box starts above its slab, and so ends with its own rows.
// Slabs that ended at row i would do as well, but their map would start before the tensor, which can fault.
#pragma once

#include "gemm/groups.h"
#include "gemm/pipeline/mainloop.h"

namespace ws::gemm::pipeline {

template <class Tile, class T>
struct DepthLoads : TmaLoads<Tile, T, T, 1, true, true> {
  using Boxes = TmaLoads<Tile, T, T, 1, true, true>;
  using Stage = typename Boxes::Stage;
  using Arguments = DepthOperands<T>;
  static constexpr int kDepth = Boxes::kDepth;

  struct Params : Boxes::Params {
    DepthGroups groups;
  };

  static Params describe(const Shape& shape, const Arguments& operands, Launcher& launcher) {
    const auto map_for = [&](const RowsInDepth<T>& rows, int sharers) {
      return map_of<T>(rows.data, {rows.columns, rows.columns, kDepth, shape.k, 1}, kDepth / sharers,
                       launcher);
    };
    return {{{map_for(operands.a, shape.cluster.across)}, {map_for(operands.b, shape.cluster.down)}},
            operands.a.groups};
  }

  class Loads {
   public:
    WS_DEVICE Loads(const Params& params, const Shape& shape, const Work& work)
        : depth_(params.groups.depth_of(work.group)),
          a_(params.a.tile({work.top, shape.m}, Share::of_a(shape.cluster))),
          b_(params.b.tile({work.left, shape.n}, Share::of_b(shape.cluster))) {}

    WS_DEVICE int bytes() const { return a_.bytes + b_.bytes; }

    WS_DEVICE void start(Stage& stage, int step, Barrier& full) const {
      const int first = depth_.begin + step * kDepth, above = min(depth_.end - first - kDepth, 0);
      a_.load_from(stage.a, above, first, full, cache_policy(false));
      b_.load_from(stage.b[0], above, first, full, cache_policy(false));
    }

   private:
    Range depth_;
    typename Boxes::A::Tile a_;
    typename Boxes::B::Tile b_;
  };
};

}  // namespace ws::gemm::pipeline
