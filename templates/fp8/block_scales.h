// Block scales on Hopper. They go straight to the consumers' registers, in any layout, and cost the ring no
// shared memory. Four lanes have the same two rows, so each fetches the scales of one step in four, some
// steps ahead, and they share them by shuffles. B's scales take one register of the warp.
#pragma once

#include "gemm/pipeline/mainloop.h"

namespace ws::fp8 {

using Factors = Array<float, 2>;  // of a lane's two rows, for one step and one block of B

template <class Tile, class T>
class BlockScaledLoads : public gemm::pipeline::TmaLoads<Tile, T> {
 public:
  using Boxes = gemm::pipeline::TmaLoads<Tile, T>;
  using Arguments = gemm::BlockScaledOperands<T>;
  // Those of one fetch. A small tile's steps are short, so it takes more of them to hide the next.
  static constexpr int kSteps = Tile::kM * Tile::kN >= 128 * 128 ? 4 : 16;

  struct Params : Boxes::Params {
    Arguments operands;
  };

  static Params describe(const gemm::Shape& shape, const Arguments& operands, Launcher& launcher) {
    return {Boxes::describe(shape, operands, launcher), operands};
  }

  WS_DEVICE void prepare(const Params& params, const gemm::Shape& shape, const gemm::Work& work, int warp) {
    const Arguments& operands = *(operands_ = &params.operands);
    WS_UNROLL
    for (int i = 0; i < 2; ++i) {
      const int row = warp * hopper::kWarpRows + lane_index() / 4 + 8 * i;
      rows_[i] =
          operands.a_scales.address(operands.row_scales(work, row), work.steps.begin + lane_index() % kQuad);
    }
    const int column = lane_index() / kSteps % kBlocks * gemm::kScaleBlock;
    column_ = operands.b_scales.address(operands.column_scales(shape, work, column),
                                        work.steps.begin + lane_index() % kSteps);
    unfetched_ = work.steps.size();
    fetch();
  }

  // Turns to the next kSteps steps.
  WS_DEVICE void refill() {
    held_ = fetched_;
    fetch();
  }

  // Turns to the next four of those.
  WS_DEVICE void shift() {
    WS_UNROLL
    for (int i = 1; i < kSteps / kQuad; ++i) held_.rows[i - 1] = held_.rows[i];
  }

  WS_DEVICE Factors factors_of(uint32_t step, int block) const {
    const int holder = (lane_index() & -kQuad) | step % kQuad;
    const float column = shuffle(held_.column, block * kSteps + step);
    return {{shuffle(held_.rows[0][0], holder) * column, shuffle(held_.rows[0][1], holder) * column}};
  }

 private:
  static constexpr int kQuad = 4, kBlocks = ceil_div(Tile::kN, gemm::kScaleBlock);
  static_assert(Boxes::kDepth == gemm::kScaleBlock, "a step is one block");
  static_assert(kBlocks * gemm::kScaleBlock % Tile::kN == 0, "no part of a tile lies in two blocks");
  static_assert(kBlocks * kSteps <= kWarpSize, "a lane has one of B's scales");

  struct Fetched {
    Factors rows[kSteps / kQuad];
    float column;
  };

  // It must fit beside one product, so it only moves pointers on.
  WS_DEVICE void fetch() {
    const gemm::Scales &a = operands_->a_scales, &b = operands_->b_scales;
    WS_UNROLL
    for (int i = 0; i < 2 * kSteps / kQuad; ++i) {
      const bool exists = a.data && i / 2 * kQuad + lane_index() % kQuad < unfetched_;
      fetched_.rows[i / 2][i % 2] = exists ? *rows_[i % 2] : 1;
      rows_[i % 2] += kQuad * a.block_stride;
    }
    fetched_.column = b.data && lane_index() % kSteps < unfetched_ ? *column_ : 1;
    column_ += kSteps * b.block_stride;
    unfetched_ -= kSteps;
  }

  const Arguments* operands_;
  const float *rows_[2], *column_;
  int unfetched_;
  Fetched fetched_, held_;
};

}  // namespace ws::fp8
