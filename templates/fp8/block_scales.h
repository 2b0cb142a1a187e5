// Block scales on Hopper. They go straight to the consumers' registers, in any layout, and cost the ring no
// shared memory. Four lanes have the same two rows, so each fetches the scales of one step in four, some
// steps ahead, and they share them by shuffles. B's scales take one register of the warp.
#pragma once

#include "gemm/pipeline/mainloop.h"

namespace ws::fp8 {

using RowFactors = Array<float, 2>;  // of a lane's two rows
// For one step, in the first and the second block of B that a tile meets.
using Factors = Array<RowFactors, 2>;

template <class Tile, class T>
class BlockScaledLoads : public gemm::pipeline::TmaLoads<Tile, T> {
 public:
  using Boxes = gemm::pipeline::TmaLoads<Tile, T>;
  using Arguments = gemm::BlockScaledOperands<T>;
  // Those of one fetch. A small tile's steps are short, so it takes more of them to hide the next.
  static constexpr int kSteps = Tile::kM * Tile::kN >= 128 * 128 ? 4 : 16;

  // Each half of a paired tile must lie in one block.
  static constexpr int kPairedMultiple = 2 * gemm::kScaleBlock % Tile::kN ? 2 * Tile::kN : 16;
  static constexpr bool kAlwaysPairs = false;

  static constexpr bool can_pair(const gemm::Shape& shape) {
    return shape.pairing == gemm::Pairing::halves ? shape.n % Tile::kN == 0 : Tile::kN <= gemm::kScaleBlock;
  }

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
    const int block = lane_index() / kSteps % kBlocks;
    const int column =
        Tile::kPaired ? shape.paired_column(work.left / 2, block) : work.left + block * gemm::kScaleBlock;
    column_ = operands.b_scales.address(operands.column_scales(shape, work.group, column),
                                        work.steps.begin + lane_index() % kSteps);
    boundary_ = gemm::kScaleBlock - work.left % gemm::kScaleBlock;
    unfetched_ = work.steps.size();
    fetch();
  }

  // Both turn to the kSteps steps that were fetched last.
  WS_DEVICE void hold() { held_ = fetched_; }
  WS_DEVICE void refill() { hold(), fetch(); }

  // Turns to the next four of those.
  WS_DEVICE void shift() {
    WS_UNROLL
    for (int i = 1; i < kSteps / kQuad; ++i) held_.rows[i - 1] = held_.rows[i];
  }

  WS_DEVICE Factors factors_of(uint32_t step) const {
    const int holder = (lane_index() & -kQuad) | step % kQuad;
    const RowFactors rows{{shuffle(held_.rows[0][0], holder), shuffle(held_.rows[0][1], holder)}};
    Factors factors;
    WS_UNROLL
    for (int block = 0; block < kBlocks; ++block) {
      const float column = shuffle(held_.column, block * kSteps + step);
      factors[block] = {{rows[0] * column, rows[1] * column}};
    }
    return factors;
  }

  WS_DEVICE bool is_in_second_block(int column) const {
    if (Tile::kPaired) return column >= Tile::kN / 2;
    return kBlocks > 1 && (column >= gemm::kScaleBlock ||
                           (kStartsOn < gemm::kScaleBlock && column >= kStartsOn && column >= boundary_));
  }

 private:
  static constexpr int kQuad = 4, kBlocks = Tile::kPaired || gemm::kScaleBlock % Tile::kN ? 2 : 1;
  // In a block of B, a tile starts on a multiple of this.
  static constexpr int kStartsOn = min(Tile::kN & -Tile::kN, gemm::kScaleBlock);
  static_assert(Boxes::kDepth == gemm::kScaleBlock, "a step is one block");
  static_assert(Tile::kN - kStartsOn <= gemm::kScaleBlock, "a tile meets at most two blocks of B");

  struct Fetched {
    RowFactors rows[kSteps / kQuad];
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
  int boundary_;  // the tile's first column in the second block
  Fetched fetched_, held_;
};

}  // namespace ws::fp8
