// The pass that adds up float32 partial sums and applies the epilogue. It serves split-K where no cluster
// does, and paired columns that a mainloop cannot bring together.
#pragma once

#include "gemm/dependent_launch.h"
#include "gemm/epilogue/chain.h"

namespace ws::gemm {

// A warp takes part of one row, and a lane kColumns of the output.
template <class Groups, class Result>
struct SecondPass {
  static constexpr int kThreads = 256, kWarps = kThreads / kWarpSize, kColumns = 4;
  static constexpr bool kPaired = Result::Epilogue::kPaired;
  static constexpr int kRuns = 1 + kPaired, kSplitsAtOnce = 8 / kRuns;
  using Run = Array<float, kColumns>;
  using Tile = gemm::Tile<1, kRuns * kColumns * kWarpSize, 0, 0, 1, kPaired>;

  Shape shape;
  Groups groups;
  const float* partial_sums;  // [splits][batches][m][n]
  Result result;

  int64_t blocks() const {
    return ceil_div(int64_t{shape.batches} * shape.m * ceil_div(shape.n, Tile::kN), kWarps);
  }

  WS_DEVICE void run() const {
    using Out = typename Result::Out;
    auto& staged = static_shared<Array<typename Result::template Staged<Tile>, kWarps>>()[warp_index()];
    const uint32_t warp = static_cast<uint32_t>(block_index()) * kWarps + warp_index(),
                   across = (shape.n + Tile::kN - 1) / Tile::kN;
    const int batch = warp / across / shape.m, row = warp / across % shape.m,
              left = warp % across * Tile::kWidth, own = lane_index() * kColumns;
    await_earlier_kernels();
    if (batch >= shape.batches) return;
    const int group = groups.group_of(shape, batch, row);
    const Window window{batch, max(group, 0), batch, row, left, {row, row + 1}};
    const auto runs =
        added_up(group < 0 || left + own >= shape.width() ? 0 : shape.splits, batch, row, left + own);
    result.template stage<Tile>(staged, shape, window, Stagers<kWarpSize>{lane_index()});
    sync_warp();

    Array<typename Result::Epilogue::Accumulator, kColumns> accumulators;
    WS_UNROLL
    for (int i = 0; i < kColumns; ++i) {
      if constexpr (kPaired) {
        const Run& both = runs[2 * i / kColumns];
        accumulators[i] = shape.pairing == Pairing::halves
                              ? Pair{runs[0][i], runs[1][i]}
                              : Pair{both[2 * i % kColumns], both[2 * i % kColumns + 1]};
      } else {
        accumulators[i] = runs[0][i];
      }
    }
    const auto values = result.epilogue.template apply<true, Tile>(
        staged.operands, shape, window, accumulators, [&](int i) { return Cell{0, own + i}; });
    WS_UNROLL
    for (int i = 0; i < Result::kOutputs * kColumns; ++i) {
      const int output = i / kColumns, column = left + own + i % kColumns;
      if (column < shape.width())
        result.row(shape, output, batch, row)[column] =
            narrow<Out>(group < 0 ? 0 : Result::part_of(values[i % kColumns], output));
    }
  }

 private:
  // In the order of the splits, so that the result is repeatable. All loads come before their first use.
  WS_DEVICE Array<Run, kRuns> added_up(int splits, int batch, int row, int column) const {
    Array<Run, kRuns> totals{};
    for (int first = 0; first < splits; first += kSplitsAtOnce) {
      Run parts[kSplitsAtOnce][kRuns]{};
      WS_UNROLL
      for (int i = 0; i < kSplitsAtOnce * kRuns; ++i) {
        const int split = first + i / kRuns, run = i % kRuns;
        if (split >= splits) continue;
        const int left = !kPaired                           ? column
                         : shape.pairing == Pairing::halves ? column + run * shape.width()
                                                            : 2 * column + run * kColumns;
        parts[i / kRuns][run] =
            run_at(partial_sums + ((int64_t{split} * shape.batches + batch) * shape.m + row) * shape.n, left);
      }
      WS_UNROLL
      for (int i = 0; i < kSplitsAtOnce * kRuns; ++i) totals[i % kRuns] += parts[i / kRuns][i % kRuns];
    }
    return totals;
  }

  WS_DEVICE Run run_at(const float* row, int left) const {
    if (shape.width() % kColumns == 0) return bit_cast<Run>(*reinterpret_cast<const Line*>(row + left));
    Run run;
    WS_UNROLL
    for (int i = 0; i < kColumns; ++i) run[i] = left + i < shape.n ? row[left + i] : 0;
    return run;
  }
};

template <class Pass>
WS_KERNEL(Pass::kThreads) finish_rows(Pass pass) {
  pass.run();
}

}  // namespace ws::gemm
