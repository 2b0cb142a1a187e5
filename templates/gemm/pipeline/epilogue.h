// The epilogue of a consumer warp's 16 rows of a band. It takes one box of 128 bytes across at a time:
// applies the functors, rounds, and writes the box to a swizzled buffer. TMA stores a large tile's boxes from
// there while the next tile starts. The warp itself stores a small tile's, and any that TMA would overrun.
#pragma once

#include "fp8/scale.h"
#include "gemm/epilogue/chain.h"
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
  using Buffers = Line[1 + kByTma][kWarpRows * kRowLines];

  struct Params {
    TensorMap maps[kByTma ? Result::kOutputs : 1];
    Result result;

    WS_DEVICE void prefetch() const {
      if (kByTma) prefetch_map(maps[0]);
    }
  };

  static Params describe(const Shape& shape, const Result& result, Launcher& launcher) {
    const TensorExtent extent{shape.width(), shape.width(), shape.m,
                              int64_t{shape.batches} * shape.slabs_per_batch()};
    Params params{{}, result};
    for (int i = 0; i < Result::kOutputs; ++i) {
      if (!is_line_aligned(result.outputs[i])) launcher.refuse("a GEMM's output must start on 16 bytes");
      if (kByTma && result.has_whole_lines(shape))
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
    WS_UNROLL
    for (int own = 0; own < Mainloop::kOwnBands; ++own) {
      const int top = top_of(warp, own);
      if (staged.window.top + top < staged.window.rows.end) write_boxes<0>(staged, accumulators[own], top);
    }
  }

  WS_DEVICE void drain() const {
    if (kByTma) wait_for_stores<0>();
  }

 private:
  static constexpr int kBoxColumns = kRowBytes / sizeof(Out);
  // A thread with most of its registers in accumulators has room for the values of only 16 columns at once.
  static constexpr bool kIsShortOfRegisters = sizeof(Accumulators) > 160 * sizeof(float);
  static_assert(!Result::kQuantizes || Tile::kWidth == kScaleBlock, "a tile's row has one scale");
  static_assert(!kIsShortOfRegisters || Tile::kWidth % 16 == 0, "a tile this large is a multiple of 16 wide");
  using Value = typename Result::Epilogue::Value;

  static WS_DEVICE int top_of(int warp, int own) {
    return Mainloop::band_of(warp, own) * kGroupRows + warp % kGroupWarps * kWarpRows;
  }

  // Of a lane's i-th accumulator, among a warp's.
  static WS_DEVICE Cell cell_of(int i) {
    return {lane_index() / 4 + i / 2 % 2 * 8, i / 4 * 8 + lane_index() % 4 * 2 + i % 2};
  }

  template <int kLeft>
  WS_DEVICE void write_boxes(const Staged& staged, const Sums<Tile::kN>& accumulators, int top) {
    constexpr int kColumns = min(kBoxColumns, Tile::kWidth - kLeft);
    if constexpr (kIsShortOfRegisters) {
      through_buffers<kColumns>(staged.window, {top, kLeft}, [&](Line* box, int output) {
        WS_UNROLL
        for (int left = 0; left < kColumns; left += 16)
          fill(box, left, apply<min(kColumns, 16)>(staged, accumulators, {top, kLeft + left}), output);
      });
    } else {
      auto values = apply<kColumns>(staged, accumulators, {top, kLeft});
      if constexpr (Result::kQuantizes) quantize(staged.window, top, values);
      through_buffers<kColumns>(staged.window, {top, kLeft},
                                [&](Line* box, int output) { fill(box, 0, values, output); });
    }
    if constexpr (kLeft + kColumns < Tile::kWidth) write_boxes<kLeft + kColumns>(staged, accumulators, top);
  }

  template <int kColumns, class Fill>
  WS_DEVICE void through_buffers(const Window& window, Cell corner, Fill fill_box) {
    WS_UNROLL
    for (int output = 0; output < Result::kOutputs; ++output) {
      Line* const box = buffers_[kByTma ? next_buffer_ : 0];
      if (kByTma && lane_index() == 0) wait_for_stores<1>();
      sync_warp();
      fill_box(box, output);
      if (kByTma) publish_box();
      sync_warp();
      store<kColumns>(box, window, corner, output);
    }
  }

  template <int kColumns>
  WS_DEVICE Array<Value, kColumns / 2> apply(const Staged& staged, const Sums<Tile::kN>& accumulators,
                                             Cell corner) const {
    Array<typename Result::Epilogue::Accumulator, kColumns / 2> given;
    WS_UNROLL
    for (int i = 0; i < kColumns / 2; ++i) {
      if constexpr (Tile::kPaired) {
        given[i] = {accumulators[corner.column / 2 + i],
                    accumulators[(Tile::kWidth + corner.column) / 2 + i]};
      } else {
        given[i] = accumulators[corner.column / 2 + i];
      }
    }
    return params_.result.epilogue.template apply<true, Tile>(
        staged.operands, shape_, staged.window, given,
        [&](int i) { return Cell{corner.row + cell_of(i).row, corner.column + cell_of(i).column}; });
  }

  // Divides each row by its scale, as quantize_fp8_blocks does. Four lanes share a row.
  template <int kCount>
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

  template <int kCount>
  static WS_DEVICE void fill(Line* box, int left, const Array<Value, kCount>& values, int output) {
    const auto at = [&](int i) { return Result::part_of(values[min(i, kCount - 1)], output); };
    if constexpr (sizeof(Out) == 2) {  // 16 columns at a time, as four quarters of 8 x 8
      WS_UNROLL
      for (int first = 0; first < kCount; first += 8) {
        Array<uint32_t, 4> quarters;
        WS_UNROLL
        for (int i = 0; i < 4; ++i)
          quarters[i] = backend::narrow_pair(at(first + 2 * i), at(first + 2 * i + 1), Out{});
        store_matrices(box + swizzled(lane_index() % 16, left / 8 + first / 4 + lane_index() / 16), quarters);
      }
    } else {
      WS_UNROLL
      for (int i = 0; i < kCount; i += 2) {
        const int row = cell_of(i).row, column = left + cell_of(i).column;
        Out* const to =
            reinterpret_cast<Out*>(box + swizzled(row, column / kPerLine<Out>)) + column % kPerLine<Out>;
        if constexpr (sizeof(Out) == 1) {
          *reinterpret_cast<uint16_t*>(to) = saturate_pair(at(i), at(i + 1), Out{});
        } else {
          *reinterpret_cast<Pair*>(to) = {at(i), at(i + 1)};
        }
      }
    }
  }

  template <int kColumns>
  WS_DEVICE void store(const Line* box, const Window& window, Cell in_tile, int output) {
    const Corner corner{window.left + in_tile.column, window.top + in_tile.row, window.slab};
    const Range rows{Mainloop::kRowAlignment > 1 ? max(window.rows.begin - corner.row, 0) : 0,
                     window.rows.end - corner.row};
    if (!Result::has_whole_lines(shape_)) return store_pieces<Out, kColumns>(box, corner, rows, output);
    // TMA itself drops the rows past the output's last.
    if (kByTma && kColumns == kBoxColumns && rows.begin == 0 &&
        (rows.end >= kWarpRows || window.rows.end == shape_.m)) {
      if (lane_index() == 0) store_box(params_.maps[kByTma ? output : 0], corner, box);
      next_buffer_ ^= 1;
    } else {
      store_pieces<Line, kColumns>(box, corner, rows, output);
    }
  }

  // A piece is 16 bytes or, if rows do not start on those, one element.
  template <class Piece, int kColumns>
  WS_DEVICE void store_pieces(const Line* box, Corner corner, Range rows, int output) const {
    constexpr uint32_t kWidth = sizeof(Piece) / sizeof(Out), kAcross = kColumns / kWidth;
    WS_UNROLL_BY(1)
    for (uint32_t i = rows.begin * kAcross + lane_index(); i < min(rows.end, int{kWarpRows}) * kAcross;
         i += kWarpSize) {
      const int row = i / kAcross, piece = i % kAcross, column = corner.column + piece * kWidth;
      if (column >= shape_.width()) continue;
      *reinterpret_cast<Piece*>(params_.result.row(shape_, output, corner.slab, corner.row + row) + column) =
          reinterpret_cast<const Piece*>(box +
                                         swizzled(row, piece / kPerLine<Piece>))[piece % kPerLine<Piece>];
    }
  }

  const Params& params_;
  const Shape& shape_;
  Buffers& buffers_;
  int next_buffer_ = 0;  // TMA may still be reading the other
};

}  // namespace ws::gemm::pipeline
