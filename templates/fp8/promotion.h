// Hopper's FP8 mainloops that sum in float32. Its FP8 units keep about 14 bits of a sum, so each step of 128
// starts from zero there, and is promoted: added to float32 registers. One warpgroup does so while the other
// has the tensor cores.
//
// A step is also one block of block scales, which therefore cost the promotion a fused multiply-add in place
// of an add. Two spare warps multiply A's scales by B's, and put these factors into the stage.
#pragma once

#include "gemm/pipeline/mainloop.h"

namespace ws::fp8 {

using gemm::kScaleBlock;

template <class Tile, class T>
struct BlockScaledLoads : gemm::pipeline::TmaLoads<Tile, T> {
  using Boxes = gemm::pipeline::TmaLoads<Tile, T>;
  using Arguments = gemm::BlockScaledOperands<T>;
  static constexpr int kSideLoaders = 2, kBlocksAcross = ceil_div(Tile::kN, kScaleBlock);
  static_assert(Boxes::kDepth == kScaleBlock, "a step is one block");

  struct Stage : Boxes::Stage {
    float factors[2][hopper::kBoxAlignment / 2 / sizeof(float)];  // by block of B, and row
  };

  struct Params : Boxes::Params {
    Arguments operands;
  };

  static Params describe(const gemm::Shape& shape, const Arguments& operands, Launcher& launcher) {
    return {Boxes::describe(shape, operands, launcher), operands};
  }

  // Fetches several steps' scales at once, since one fetch takes longer than a step.
  template <class Producer>
  static WS_DEVICE void load_beside(const Params& params, const gemm::Shape& shape, const gemm::Work& work,
                                    Producer& producer, int loader) {
    constexpr int kAtOnce = 4, kLanes = kSideLoaders * kWarpSize, kRowsOfLane = Tile::kM / kLanes;
    const int first_row = loader * kWarpSize + lane_index();
    for (int first = work.steps.begin; first < work.steps.end; first += kAtOnce) {
      float of_rows[kAtOnce][kRowsOfLane], of_columns[kAtOnce][kBlocksAcross];
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i) {
        const int step = min(first + i, work.steps.end - 1);
        WS_UNROLL
        for (int j = 0; j < kRowsOfLane; ++j)
          of_rows[i][j] = params.operands.row_scale(work, first_row + j * kLanes, step);
        WS_UNROLL
        for (int j = 0; j < kBlocksAcross; ++j)
          of_columns[i][j] = params.operands.column_scale(shape, work, j * kScaleBlock, step);
      }
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i) {
        if (first + i == work.steps.end) break;
        const auto [stage, full] = producer.acquire();
        WS_UNROLL
        for (int j = 0; j < kRowsOfLane * kBlocksAcross; ++j) {
          const int block = j / kRowsOfLane, row = j % kRowsOfLane;
          stage.factors[block][first_row + row * kLanes] = of_rows[i][row] * of_columns[i][block];
        }
        sync_warp();
        if (lane_index() == 0) full.arrive();
      }
    }
  }
};

template <class Tile, class T, bool kBlockScaled>
struct Promotion
    : std::conditional_t<kBlockScaled, BlockScaledLoads<Tile, T>, gemm::pipeline::TmaLoads<Tile, T>> {
  template <class Consumer, int kCount>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Array<float, kCount>& sums) {
    using namespace hopper;
    constexpr int kPart =
        min(kCount, kScaleBlock / 2);  // one block of B, and all that the registers have room for
    sums = {};
    for (int step = 0; step < steps; ++step) {
      const auto& stage = consumer.wait();
      WS_UNROLL
      for (int first = 0; first < kCount; first += kPart) {
        Array<float, kPart> part;
        begin_products();
        WS_UNROLL
        for (int slice = 0; slice < kSlices; ++slice) {
          hopper::multiply(part, descriptor(stage.a_of(warp), slice),
                           descriptor(stage.b[0] + 2 * first * kRowLines, slice), slice, T{});
        }
        commit_products();
        float factors[2] = {1, 1};
        if constexpr (kBlockScaled) {
          const float* const of_rows = stage.factors[first / kPart] + warp * kWarpRows + lane_index() / 4;
          factors[0] = of_rows[0], factors[1] = of_rows[8];
        }
        finish_products(part);
        if (first + kPart == kCount) consumer.release();
        WS_UNROLL
        for (int i = 0; i < kPart; ++i) sums[first + i] += part[i] * factors[i / 2 % 2];
      }
    }
  }
};

}  // namespace ws::fp8
