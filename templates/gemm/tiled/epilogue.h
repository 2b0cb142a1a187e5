// The tiled kernel's epilogue. Each lane applies the functors to its own accumulators, and stores from its
// registers. Paired columns are neighbours in the tile.
#pragma once

#include "gemm/epilogue/chain.h"
#include "gemm/tiled/warps.h"

namespace ws::gemm::tiled {

template <class Tile, class ResultType>
struct Epilogue {
  using Result = ResultType;
  using Staged = typename Result::template Staged<Tile>;
  using Out = typename Result::Out;

  static WS_DEVICE void write(const Result& result, const Shape& shape, const Staged& staged,
                              const typename Warps<Tile>::Sums& accumulators) {
    WS_UNROLL
    for (int down = 0; down < Warps<Tile>::kDown; ++down)
      write_band(result, shape, staged, accumulators, down * kAcross);
  }

 private:
  // At 32 lanes, a lane has both of two neighbouring columns. At 64, the next lane has the second.
  static constexpr bool kHasNeighbours = kWarpSize == 32, kInTwos = kHasNeighbours && !Tile::kPaired;
  static constexpr int kAcross = Warps<Tile>::kAcross, kStep = Tile::kPaired && kHasNeighbours ? 2 : 1;
  static constexpr int kCount = kAcross * mma::kSumCount / kStep;

  static WS_DEVICE void write_band(const Result& result, const Shape& shape, const Staged& staged,
                                   const typename Warps<Tile>::Sums& accumulators, int first) {
    const auto cell_of = [&](int i) {
      const int product = first + i * kStep / mma::kSumCount, own = i * kStep % mma::kSumCount;
      const int column = Warps<Tile>::left_of(product) + mma::column_of(own);
      return Cell{Warps<Tile>::top_of(product) + mma::row_of(own), Tile::kPaired ? column / 2 : column};
    };
    Array<typename Result::Epilogue::Accumulator, kCount> given;
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const float* const own = &accumulators[first + i * kStep / mma::kSumCount][i * kStep % mma::kSumCount];
      if constexpr (!Tile::kPaired) {
        given[i] = *own;
      } else if constexpr (kHasNeighbours) {
        given[i] = {own[0], own[1]};
      } else {
        given[i] = {*own, shuffle_xor(*own, 1)};
      }
    }
    const Window window = staged.window;
    const auto values =
        result.epilogue.template apply<kInTwos, Tile>(staged.operands, shape, window, given, cell_of);
    if (Tile::kPaired && !kHasNeighbours && lane_index() % 2) return;
    const int height = window.rows.end - window.top, width = shape.width() - window.left;
    WS_UNROLL
    for (int output = 0; output < Result::kOutputs; ++output) {
      Out* const corner = result.row(shape, output, window.slab, window.top) + window.left;
      const auto at = [&](int i) { return Result::part_of(values[min(i, kCount - 1)], output); };
      const bool in_twos =
          kInTwos && shape.width() % 2 == 0 && reinterpret_cast<uintptr_t>(corner) % (2 * sizeof(Out)) == 0;
      const auto store = [&](int step, auto store_one) {
        WS_UNROLL
        for (int i = 0; i < kCount; i += step) {
          if (const auto [row, column] = cell_of(i); row < height && column < width)
            store_one(corner + int64_t{row} * shape.width() + column, i);
        }
      };
      if (in_twos) {
        store(2, [&](Out* to, int i) { Result::store_two(to, at(i), at(i + 1)); });
      } else {
        store(1, [&](Out* to, int i) { *to = narrow<Out>(at(i)); });
      }
    }
  }
};

}  // namespace ws::gemm::tiled
