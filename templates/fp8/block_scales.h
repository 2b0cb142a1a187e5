// Block scales on Hopper. They go straight to the consumers' registers, in any layout, and cost the ring no
// shared memory. Four lanes have the same two rows, so each fetches the scales of one step in four, some
// steps ahead, and they share them by shuffles.
#pragma once

#include "gemm/pipeline/mainloop.h"

namespace ws::fp8 {

using Factors = Array<float, 2>;  // of a lane's two rows, for one step and one block of B

template <class Tile, class T>
class BlockScaledLoads : public gemm::pipeline::TmaLoads<Tile, T> {
 public:
  using Boxes = gemm::pipeline::TmaLoads<Tile, T>;
  using Arguments = gemm::BlockScaledOperands<T>;

  struct Params : Boxes::Params {
    Arguments operands;
  };

  static Params describe(const gemm::Shape& shape, const Arguments& operands, Launcher& launcher) {
    return {Boxes::describe(shape, operands, launcher), operands};
  }

  WS_DEVICE void prepare(const Params& params, const gemm::Shape& shape, const gemm::Work& work, int warp) {
    operands_ = &params.operands;
    WS_UNROLL
    for (int i = 0; i < 2; ++i)
      rows_[i] = operands_->row_scales(work, warp * hopper::kWarpRows + lane_index() / 4 + 8 * i);
    WS_UNROLL
    for (int i = 0; i < kBlocks; ++i)
      columns_[i] = operands_->column_scales(shape, work, i * gemm::kScaleBlock);
    steps_ = work.steps;
    taken_ = ~0u;
    fetch(0);
  }

  WS_DEVICE void take_step() {
    if (++taken_ % kQuad) return;
    if (taken_ % (kQuad * kFetched) == 0) {
      WS_UNROLL
      for (int i = 0; i < kFetched * kBlocks; ++i) {
        const Fetched& fetched = fetched_[i / kBlocks];
        const float column = fetched.columns[i % kBlocks];
        held_[i / kBlocks][i % kBlocks] = {{fetched.rows[0] * column, fetched.rows[1] * column}};
      }
      fetch(taken_ + kQuad * kFetched);
    } else {
      WS_UNROLL
      for (int i = 1; i < kFetched; ++i) held_[i - 1] = held_[i];
    }
  }

  WS_DEVICE Factors factors_of(int block) const {
    const int holder = (lane_index() & -kQuad) | taken_ % kQuad;
    return {{shuffle(held_[0][block][0], holder), shuffle(held_[0][block][1], holder)}};
  }

 private:
  static constexpr int kQuad = 4, kBlocks = ceil_div(Tile::kN, gemm::kScaleBlock);
  // A small tile's steps are short, so it takes more of them to hide a fetch.
  static constexpr int kFetched = Tile::kM * Tile::kN >= 128 * 128 ? 1 : 4;
  static_assert(Boxes::kDepth == gemm::kScaleBlock, "a step is one block");
  static_assert(kBlocks * gemm::kScaleBlock % Tile::kN == 0, "no part of a tile lies in two blocks");

  struct Fetched {
    float rows[2], columns[kBlocks];
  };

  WS_DEVICE void fetch(int first) {
    WS_UNROLL
    for (int i = 0; i < kFetched; ++i) {
      const int step = min(steps_.begin + first + i * kQuad + lane_index() % kQuad, steps_.end - 1);
      WS_UNROLL
      for (int j = 0; j < 2; ++j) fetched_[i].rows[j] = operands_->a_scales.along(rows_[j], step);
      WS_UNROLL
      for (int j = 0; j < kBlocks; ++j) fetched_[i].columns[j] = operands_->b_scales.along(columns_[j], step);
    }
  }

  const Arguments* operands_;
  int64_t rows_[2], columns_[kBlocks];
  gemm::Range steps_;
  uint32_t taken_;
  Fetched fetched_[kFetched];
  Array<Factors, kBlocks> held_[kFetched];
};

}  // namespace ws::fp8
