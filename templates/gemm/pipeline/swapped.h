// Hopper's kernel with its operands swapped. Only wgmma's A can come from registers, so a mainloop that must
// decode, split or transpose B passes it there, and the rows of A become the instruction's columns. That also
// lets a tile be as few as 16 rows tall.
//
// The accumulators come out transposed. A lane has two neighbouring columns of each of its rows, so eight
// lanes fill a 32-byte sector straight from their registers.
#pragma once

#include "gemm/epilogue/chain.h"
#include "gemm/pipeline/chunks.h"
#include "gemm/pipeline/ring.h"

namespace ws::gemm::pipeline {

// The base of such a mainloop. A warpgroup takes one or two panels of 64 columns, and each of its warps 16
// columns of those. A lane's two rows of a Fragment are a pair of neighbouring columns.
template <class TileShape>
struct Swapped {
  using Tile = TileShape;
  static constexpr int kRows = Tile::kM, kPanels = Tile::kN / kGroupRows;
  static constexpr int kGroups = kPanels == 3 ? 3 : min(kPanels, 2), kOwnPanels = kPanels / kGroups,
                       kWarps = kGroups * kGroupWarps;
  static_assert(kGroups * kOwnPanels * kGroupRows == Tile::kN, "the warpgroups share whole panels");
  static_assert(kOwnPanels * kRows <= 256, "there are registers for 128 accumulators");
  using Accumulators = Array<Sums<kRows>, kOwnPanels>;
  static constexpr int kHelperRegisters = kOwnPanels == 1 ? 40 : 24;  // two panels leave none to spare

  static constexpr int kRowAlignment = 1, kPairedMultiple = 2;
  static constexpr int kMostClusterBlocks = most_cluster_blocks(kGroupThreads + kWarps * kWarpSize);
  static constexpr bool kMulticasts = false, kAlwaysPairs = false;

  static constexpr bool can_pair(const Shape& shape) { return shape.pairing == Pairing::neighbours; }

  static WS_DEVICE int panel_of(int warp, int own) { return warp / kGroupWarps * kOwnPanels + own; }
  static WS_DEVICE int pair_of(int warp) { return warp % kGroupWarps * (kWarpRows / 2) + lane_index() / 4; }
  // The first of this lane's pair, in the tile.
  static WS_DEVICE int column_of(int warp, int own) {
    return panel_of(warp, own) * kGroupRows + 2 * pair_of(warp);
  }

  static WS_DEVICE bool is_idle(const Shape& shape, const Work& work, int warp) {
    return work.left + panel_of(warp, 0) * kGroupRows >= shape.n;
  }

  template <class Params>
  static WS_DEVICE void prepare(const Params&, const Shape&, const Work&, int) {}
};

template <class Mainloop, class ResultType>
class SwappedEpilogue {
 public:
  using Result = ResultType;
  using Tile = typename Mainloop::Tile;
  using Out = typename Result::Out;
  using Staged = typename Result::template Staged<Tile>;
  struct Buffers {};

  struct Params {
    Result result;

    WS_DEVICE void prefetch() const {}
  };

  static Params describe(const Shape&, const Result& result, Launcher& launcher) {
    for (const Out* output : result.outputs) {
      if (!is_line_aligned(output)) launcher.refuse("a GEMM's output must start on 16 bytes");
    }
    return {result};
  }

  WS_DEVICE SwappedEpilogue(const Params& params, const Shape& shape, Buffers&)
      : result_(params.result), shape_(shape) {}

  static WS_DEVICE bool has_output(const Staged&, const Shape&, int) { return true; }

  WS_DEVICE void write(const Staged& staged, const typename Mainloop::Accumulators& accumulators,
                       int warp) const {
    constexpr int kOwn = Mainloop::kOwnPanels, kChunks = Tile::kM / kStripRows * kOwn,
                  kCount = kStripRows / 2;
    WS_UNROLL_BY(1)
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const int top = chunk / kOwn * kStripRows, column = Mainloop::column_of(warp, chunk % kOwn);
      if (kChunks > 1 && staged.window.top + top >= staged.window.rows.end) break;
      const auto strip = chunk_at<kChunks, kCount>(
          chunk, [&](int each, int i) { return accumulators[each % kOwn][each / kOwn * kCount + i]; });
      write_strip(staged, strip.items, {top + lane_index() % 4 * 2, Tile::kPaired ? column / 2 : column});
    }
  }

  WS_DEVICE void drain() const {}

 private:
  static constexpr int kStripRows = Tile::kM % 32 || Tile::kM * Mainloop::kOwnPanels > 192 ? 16 : 32,
                       kOwnRows = kStripRows / 4;
  static constexpr int kRun = Tile::kPaired ? 1 : 2;  // a lane's columns of the output

  WS_DEVICE void write_strip(const Staged& staged, const float* accumulators, Cell first) const {
    const auto cell_of = [&](int i) {
      return Cell{first.row + i / kRun / 2 * 8 + i / kRun % 2, first.column + i % kRun};
    };
    Array<typename Result::Epilogue::Accumulator, kOwnRows * kRun> given;
    WS_UNROLL
    for (int i = 0; i < kOwnRows; ++i) {
      const float left = accumulators[i / 2 * 4 + i % 2], right = accumulators[i / 2 * 4 + i % 2 + 2];
      if constexpr (Tile::kPaired) {
        given[i] = {left, right};
      } else {
        given[2 * i] = left, given[2 * i + 1] = right;
      }
    }
    const Window window = staged.window;
    const auto values =
        result_.epilogue.template apply<kRun == 2, Tile>(staged.operands, shape_, window, given, cell_of);
    const int width = shape_.width(), column = window.left + first.column;
    const int rows = column < width ? window.rows.end - window.top - first.row : 0;
    WS_UNROLL
    for (int output = 0; output < Result::kOutputs; ++output) {
      Out* const corner = result_.row(shape_, output, window.slab, window.top + first.row) + column;
      WS_UNROLL
      for (int i = 0; i < kOwnRows; ++i) {
        const int row = i / 2 * 8 + i % 2;
        if (row < rows)
          store(corner + int64_t{row} * width, Result::part_of(values[kRun * i], output),
                Result::part_of(values[kRun * i + kRun - 1], output), width, column);
      }
    }
  }

  static WS_DEVICE void store(Out* to, float first, float second, int width, int column) {
    if (kRun == 1 || width % 2) {
      to[0] = narrow<Out>(first);
      if (kRun == 2 && column + 1 < width) to[1] = narrow<Out>(second);
    } else if constexpr (sizeof(Out) == 2) {
      *reinterpret_cast<uint32_t*>(to) = backend::narrow_pair(first, second, Out{});
    } else {
      *reinterpret_cast<Pair*>(to) = {first, second};
    }
  }

  const Result& result_;
  const Shape& shape_;
};

}  // namespace ws::gemm::pipeline
