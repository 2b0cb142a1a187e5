// The epilogue of a consumer warp's 16 rows of a band. It takes one box of 128 bytes across at a time:
// applies the functors, rounds, and writes the box to a swizzled buffer. TMA stores a large tile's boxes from
// there while the next tile starts. The warp itself stores the others, and any that TMA would overrun.
#pragma once

#include "fp8/scale.h"
#include "gemm/epilogue/chain.h"
#include "gemm/pipeline/chunks.h"
#include "gemm/pipeline/ring.h"

namespace ws::gemm::pipeline {

template <class Mainloop, class ResultType>
class Epilogue {
 public:
  using Result = ResultType;
  using Tile = typename Mainloop::Tile;
  using Out = typename Result::Out;
  using Staged = typename Result::template Staged<Tile>;
  using Accumulators = typename Mainloop::Accumulators;
  static constexpr bool kByTma = Tile::kM * Tile::kWidth * sizeof(Out) >= 128 * 128 * 2;
  static constexpr bool kAlternates = kByTma && Result::kOutputs == 1;  // or else each output has a buffer
  using Buffers = Line[kAlternates ? 2 : Result::kOutputs][kWarpRows * kRowLines];

  struct Params {
    TensorMap maps[kByTma ? Result::kOutputs : 1];
    Result result;
    int width;
    bool has_whole_lines, is_short;

    WS_DEVICE void prefetch() const {
      if (kByTma) prefetch_map(maps[0]);
    }
  };

  static Params describe(const Shape& shape, const Result& result, Launcher& launcher) {
    const TensorExtent extent{shape.width(), shape.width(), shape.m,
                              int64_t{shape.batches} * shape.slabs_per_batch()};
    const bool has_whole_lines = Result::has_whole_lines(shape);
    Params params{{}, result, shape.width(), has_whole_lines, has_whole_lines && result.epilogue.is_short()};
    for (int i = 0; i < Result::kOutputs; ++i) {
      if (!is_line_aligned(result.outputs[i])) launcher.refuse("a GEMM's output must start on 16 bytes");
      if (kByTma && has_whole_lines)
        params.maps[i] = map_of<Out>(result.outputs[i], extent, kWarpRows, launcher);
    }
    return params;
  }

  WS_DEVICE Epilogue(const Params& params, const Shape& shape, Buffers& buffers)
      : params_(params), shape_(shape), buffers_(buffers) {}

  static WS_DEVICE bool has_output(const Staged& staged, const Shape&, int warp) {
    return staged.window.top + top_of(warp, 0) < staged.window.rows.end;
  }

  WS_DEVICE void write(const Staged& staged, const Accumulators& accumulators, int warp) {
    const Window window = staged.window;
    const int first = window.top + top_of(warp, 0), last = window.top + top_of(warp, Mainloop::kOwnBands - 1);
    // TMA itself drops the rows past the output's last, but not those of another group.
    const bool by_tma = kByTma && params_.has_whole_lines && first >= window.rows.begin &&
                        (last + kWarpRows <= window.rows.end || window.rows.end == shape_.m);
    if (Result::Epilogue::kMayBeShort && params_.is_short && (by_tma || !kByTma)) {
      WS_UNROLL
      for (int chunk = 0; chunk < Mainloop::kOwnBands * kAcross; ++chunk)
        write_chunk(staged, window, accumulators, warp, chunk, kByTma, true);
    } else {
      const int bands = Mainloop::kOwnBands > 1 && last < window.rows.end ? Mainloop::kOwnBands : 1;
      WS_UNROLL_BY(1)
      for (int chunk = 0; chunk < bands * kAcross; ++chunk)
        write_chunk(staged, window, accumulators, warp, chunk, by_tma, false);
    }
  }

  WS_DEVICE void drain() const {
    if (kByTma) wait_for_stores<0>();
  }

 private:
  static constexpr int kBoxColumns = kRowBytes / sizeof(Out);
  // The accumulators of a chunk. A thread with most of its registers in them has room for few more.
  static constexpr bool kIsCrowded =
      sizeof(Accumulators) / sizeof(float) > (Mainloop::kWarps > 2 * kGroupWarps ? 64 : 160);
  static constexpr int kMostAtOnce = Result::kQuantizes ? 128 : kIsCrowded ? 16 : 32;
  static constexpr int kColumns =
      min(min(kBoxColumns, Tile::kWidth), max(Tile::kPaired ? kMostAtOnce : 2 * kMostAtOnce, 16));
  static constexpr int kAcross = ceil_div(Tile::kWidth, kColumns), kCount = kColumns / 2;
  static_assert(!Result::kQuantizes || Tile::kWidth == kScaleBlock, "a tile's row has one scale");
  using Value = typename Result::Epilogue::Value;

  static WS_DEVICE int top_of(int warp, int own) {
    return Mainloop::band_of(warp, own) * kGroupRows + warp % kGroupWarps * kWarpRows;
  }

  // Of a lane's i-th accumulator, among a warp's.
  static WS_DEVICE Cell cell_of(int i) {
    return {lane_index() / 4 + i / 2 % 2 * 8, i / 4 * 8 + lane_index() % 4 * 2 + i % 2};
  }

  WS_DEVICE Line* box_of(int output) const { return buffers_[kAlternates ? next_buffer_ : output]; }

  WS_DEVICE void write_chunk(const Staged& staged, const Window& window, const Accumulators& accumulators,
                             int warp, uint32_t chunk, bool by_tma, bool is_short) {
    const int top = top_of(warp, Mainloop::kOwnBands > 1 ? chunk / kAcross : 0),
              left = chunk % kAcross * kColumns, in_box = left % kBoxColumns;
    auto values = apply(staged, window, accumulators, chunk, {top, left}, is_short);
    if constexpr (Result::kQuantizes) quantize(window, top, values);
    if (in_box == 0) {
      if (kByTma) wait_for_stores<kAlternates ? 1 : 0>();
      sync_warp();
    }
    WS_UNROLL
    for (int output = 0; output < Result::kOutputs; ++output) fill(box_of(output), in_box, values, output);
    if (in_box + kColumns < kBoxColumns && left + kColumns < Tile::kWidth) return;
    if (kByTma) publish_box();
    sync_warp();
    const Corner corner{window.left + left - in_box, window.top + top, window.slab};
    const bool is_whole = Tile::kWidth % kBoxColumns == 0 || left - in_box + kBoxColumns <= Tile::kWidth;
    WS_UNROLL
    for (int output = 0; output < Result::kOutputs; ++output) {
      if (__builtin_expect(by_tma && is_whole, true)) {
        if (elected()) store_box(params_.maps[kByTma ? output : 0], corner, box_of(output));
        next_buffer_ ^= 1;
      } else {
        store(box_of(output), window, corner, output, is_short || params_.has_whole_lines);
      }
    }
  }

  // The last chunk may reach past the tile, and then repeats an accumulator.
  WS_DEVICE Array<Value, kCount> apply(const Staged& staged, const Window& window,
                                       const Accumulators& accumulators, int chunk, Cell corner,
                                       bool is_short) const {
    const auto taken = chunk_at<Mainloop::kOwnBands * kAcross, kCount << Tile::kPaired>(chunk, [&](int each,
                                                                                                   int i) {
      return accumulators[each / kAcross][min(each % kAcross * kCount + i % kCount, Tile::kWidth / 2 - 1) +
                                          i / kCount * Tile::kWidth / 2];
    });
    Array<typename Result::Epilogue::Accumulator, kCount> given;
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if constexpr (Tile::kPaired) {
        given[i] = {taken[i], taken[kCount + i]};
      } else {
        given[i] = taken[i];
      }
    }
    return params_.result.epilogue.template apply<true, Tile>(
        staged.operands, shape_, window, given,
        [&](int i) { return Cell{corner.row + cell_of(i).row, corner.column + cell_of(i).column}; },
        is_short);
  }

  // Divides each row by its scale, as quantize_fp8_blocks does. Four lanes share a row.
  WS_DEVICE void quantize(const Window& window, int top, Array<float, kCount>& values) const {
    WS_UNROLL
    for (int half = 0; half < 2; ++half) {
      float largest = 0;
      WS_UNROLL
      for (int i = 0; i < kCount / 2; ++i)
        largest = max_magnitude(largest, values[i / 2 * 4 + half * 2 + i % 2]);
      const float scale =
                      fp8::scale_for<Out>(bit_cast<float>(max_over_lanes<4>(bit_cast<uint32_t>(largest)))),
                  reciprocal = 1 / scale;
      WS_UNROLL
      for (int i = 0; i < kCount / 2; ++i) {
        float& value = values[i / 2 * 4 + half * 2 + i % 2];
        value = fp8::quotient(value, scale, reciprocal);
      }
      const int row = window.top + top + cell_of(2 * half).row;
      if (lane_index() % 4 == 0 && row < window.rows.end)
        params_.result.block_scales[((int64_t{window.slab} * shape_.m + row) * shape_.width() + window.left) /
                                    kScaleBlock] = scale;
    }
  }

  static WS_DEVICE void fill(Line* box, int left, const Array<Value, kCount>& values, int output) {
    const auto at = [&](int i) { return Result::part_of(values[min(i, kCount - 1)], output); };
    if constexpr (sizeof(Out) == 2) {  // 16 columns at a time, as four quarters of 8 x 8
      WS_UNROLL
      for (int first = 0; first < kCount; first += 8) {
        Array<uint32_t, 4> quarters;
        WS_UNROLL
        for (int i = 0; i < 4; ++i)
          quarters[i] = backend::narrow_pair(at(first + 2 * i), at(first + 2 * i + 1), Out{});
        store_matrices(box + (swizzled(lane_index() % 16, lane_index() / 16) ^ (left / 8 + first / 4)),
                       quarters);
      }
    } else {
      WS_UNROLL
      for (int i = 0; i < kCount; i += 2) {
        const int row = cell_of(i).row, column = left + cell_of(i).column;
        Out* const to =
            reinterpret_cast<Out*>(box + swizzled(row, column / kPerLine<Out>)) + column % kPerLine<Out>;
        Result::store_two(to, at(i), at(i + 1));
      }
    }
  }

  WS_DEVICE void store(const Line* box, const Window& window, Corner corner, int output,
                       bool in_lines) const {
    const Range rows{Mainloop::kRowAlignment > 1 ? max(window.rows.begin - corner.row, 0) : 0,
                     window.rows.end - corner.row};
    const int end = min(window.left + Tile::kWidth, params_.width);
    in_lines ? store_lines(box, corner, rows, end, output) : store_elements(box, corner, rows, end, output);
  }

  // A lane keeps to one column of lines, and reads them all before it stores any.
  WS_DEVICE void store_lines(const Line* box, Corner corner, Range rows, int end, int output) const {
    constexpr int kAtOnce = kWarpSize / kRowLines;
    const int first = lane_index() / kRowLines, line = lane_index() % kRowLines,
              column = corner.column + line * kPerLine<Out>;
    Array<Line, kWarpRows / kAtOnce> lines;
    WS_UNROLL
    for (int i = 0; i < kWarpRows / kAtOnce; ++i) lines[i] = box[swizzled(first + i * kAtOnce, line)];
    Out* to = params_.result.row(shape_, output, corner.slab, corner.row + first) + column;
    const int64_t stride = int64_t{kAtOnce} * params_.width;
    WS_UNROLL
    for (int i = 0; i < kWarpRows / kAtOnce; ++i, to += stride) {
      if (const int row = first + i * kAtOnce; column < end && row >= rows.begin && row < rows.end)
        store_line(reinterpret_cast<Line*>(to), lines[i]);
    }
  }

  // For rows that do not start on 16 bytes.
  WS_DEVICE void store_elements(const Line* box, Corner corner, Range rows, int end, int output) const {
    WS_UNROLL_BY(1)
    for (uint32_t i = rows.begin * kBoxColumns + lane_index();
         i < min(rows.end, int{kWarpRows}) * kBoxColumns; i += kWarpSize) {
      const int row = i / kBoxColumns, column = i % kBoxColumns;
      if (corner.column + column >= end) continue;
      params_.result.row(shape_, output, corner.slab, corner.row + row)[corner.column + column] =
          reinterpret_cast<const Out*>(box + swizzled(row, column / kPerLine<Out>))[column % kPerLine<Out>];
    }
  }

  const Params& params_;
  const Shape& shape_;
  Buffers& buffers_;
  int next_buffer_ = 0;  // TMA may still be reading the other
};

}  // namespace ws::gemm::pipeline
