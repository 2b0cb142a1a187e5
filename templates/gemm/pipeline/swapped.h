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
    bool is_short;

    WS_DEVICE void prefetch() const {}
  };

  static Params describe(const Shape& shape, const Result& result, Launcher& launcher) {
    for (const Out* output : result.outputs) {
      if (!is_line_aligned(output)) launcher.refuse("a GEMM's output must start on 16 bytes");
    }
    return {result, shape.width() % 2 == 0 && result.epilogue.is_short()};
  }

  WS_DEVICE SwappedEpilogue(const Params& params, const Shape& shape, Buffers&)
      : params_(params), shape_(shape) {}

  static WS_DEVICE bool has_output(const Staged&, const Shape&, int) { return true; }

  WS_DEVICE void write(const Staged& staged, const typename Mainloop::Accumulators& accumulators,
                       int warp) const {
    const Window window = staged.window;
    if (Result::Epilogue::kMayBeShort && params_.is_short) {
      WS_UNROLL
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        if (has_rows(window, chunk)) write_chunk(staged, window, accumulators, warp, chunk, true);
      }
    } else {
      WS_UNROLL_BY(1)
      for (int chunk = 0; chunk < kChunks && has_rows(window, chunk); ++chunk)
        write_chunk(staged, window, accumulators, warp, chunk, false);
    }
  }

  WS_DEVICE void drain() const {}

 private:
  static constexpr int kStripRows = Tile::kM % 32 || Tile::kM * Tile::kN > 192 * 128 ? 16 : 32,
                       kOwnRows = kStripRows / 4;
  static constexpr int kRun = Tile::kPaired ? 1 : 2;  // a lane's columns of the output

  static constexpr int kOwn = Mainloop::kOwnPanels, kChunks = Tile::kM / kStripRows * kOwn;

  static WS_DEVICE bool has_rows(const Window& window, int chunk) {
    return chunk < kOwn || window.top + chunk / kOwn * kStripRows < window.rows.end;
  }

  // A chunk is a strip of rows in one panel.
  WS_DEVICE void write_chunk(const Staged& staged, const Window& window,
                             const typename Mainloop::Accumulators& accumulators, int warp, int chunk,
                             bool is_short) const {
    const auto strip = chunk_at<kChunks, 2 * kOwnRows>(
        chunk, [&](int each, int i) { return accumulators[each % kOwn][each / kOwn * 2 * kOwnRows + i]; });
    const Cell first{chunk / kOwn * kStripRows + lane_index() % 4 * 2,
                     Mainloop::column_of(warp, chunk % kOwn) >> Tile::kPaired};
    const auto cell_of = [&](int i) {
      return Cell{first.row + i / kRun / 2 * 8 + i / kRun % 2, first.column + i % kRun};
    };
    Array<typename Result::Epilogue::Accumulator, kOwnRows * kRun> given;
    WS_UNROLL
    for (int i = 0; i < kOwnRows; ++i) {
      const float left = strip[i / 2 * 4 + i % 2], right = strip[i / 2 * 4 + i % 2 + 2];
      if constexpr (Tile::kPaired) {
        given[i] = {left, right};
      } else {
        given[2 * i] = left, given[2 * i + 1] = right;
      }
    }
    const Result& result = params_.result;
    const auto values = result.epilogue.template apply<kRun == 2, Tile>(staged.operands, shape_, window,
                                                                        given, cell_of, is_short);
    const int width = shape_.n >> Tile::kPaired, column = window.left + first.column;
    const int rows = column < width ? window.rows.end - window.top - first.row : 0;
    WS_UNROLL
    for (int output = 0; output < Result::kOutputs; ++output) {
      Out* const corner = result.row(shape_, output, window.slab, window.top + first.row) + column;
      const auto store = [&](int member, auto store_one) {
        WS_UNROLL
        for (int i = 0; i < kOwnRows; ++i) {
          if (const int row = i / 2 * 8 + i % 2; row < rows)
            store_one(corner + int64_t{row} * width + member, kRun * i + member);
        }
      };
      const auto at = [&](int i) { return Result::part_of(values[i], output); };
      if (kRun == 2 && (is_short || width % 2 == 0)) {
        store(0, [&](Out* to, int i) { Result::store_two(to, at(i), at(i + kRun - 1)); });
      } else {
        const auto store_one = [&](Out* to, int i) { *to = narrow<Out>(at(i)); };
        store(0, store_one);
        if (kRun == 2 && column + 1 < width) store(kRun - 1, store_one);
      }
    }
  }

  const Params& params_;
  const Shape& shape_;
};

}  // namespace ws::gemm::pipeline
