// The epilogue of a consumer warp's 16 rows of a tile: scale, add the bias, round, and write 128-byte boxes
// to a swizzled, double-buffered store buffer. TMA stores them from there while the next tile's products
// start. A box that reaches past its group's end is stored by the warp, so that it spares the rows there.
#pragma once

#include "gemm/pipeline/ring.h"
#include "gemm/result.h"

namespace ws::gemm::pipeline {

template <class Tile, class Out>
class Epilogue {
 public:
  using Arguments = Result<Out>;

  struct Params {
    TensorMap map;
    Result<Out> result;
  };

  struct Shared {
    Line boxes[kConsumerWarps<Tile>][2][kWarpRows * kRowLines];
    Column columns[Tile::kN];
  };

  static Params describe(const Shape& shape, const Result<Out>& result, Launcher& launcher) {
    const TensorExtent extent{shape.n, shape.n, shape.m, int64_t{shape.batches} * shape.splits};
    return {
        result.has_whole_lines(shape) ? map_of<Out>(result.data, extent, kWarpRows, launcher) : TensorMap{},
        result};
  }

  static WS_DEVICE void load(const Params& params, const Shape& shape, const Work& work, Shared& shared) {
    WS_UNROLL_BY(2)
    for (int i = lane_index(); i < Tile::kN; i += kWarpSize)
      shared.columns[i] = params.result.column(shape, work.group, work.left + i);
  }

  static WS_DEVICE void clear(const Params& params, const Shape& shape, int batch, Range rows) {
    params.result.clear(shape, batch, rows);
  }

  WS_DEVICE Epilogue(const Params& params, const Shape& shape, Shared& shared, int warp)
      : params_(params), shape_(shape), shared_(shared), warp_(warp) {}

  // Before the products, which hide the wait for the scales.
  WS_DEVICE void prepare(const Work& work) {
    corner_ = {work.left, work.top + warp_ * kWarpRows, work.slab};
    rows_ = work.rows.end - corner_.row;
    WS_UNROLL
    for (int i = 0; i < 2; ++i)
      row_scales_[i] = params_.result.row_scale(shape_, work.batch, corner_.row + row_of(i));
  }

  WS_DEVICE void write(Sums<Tile::kN>& sums) {
    constexpr int kBoxes = Tile::kN / kBoxColumns;
    static_assert(kBoxes * kBoxColumns == Tile::kN, "a tile is whole boxes");
    if (rows_ <= 0) return;
    // TMA itself drops the rows past the result's last.
    const bool by_tma =
        Result<Out>::has_whole_lines(shape_) && (rows_ >= kWarpRows || corner_.row + rows_ == shape_.m);
    // Below, each store waits for the last but one. Without new stores, that would not be enough.
    if (!by_tma) drain();
    WS_UNROLL
    for (int i = 0; i < kBoxes; ++i) {
      Line* const box = shared_.boxes[warp_][i % 2];
      if (!params_.result.is_plain()) scale(&sums[i * kBoxColumns / 2], shared_.columns + i * kBoxColumns);
      // The first buffer can also be the one that the tile before gave to TMA last.
      if (lane_index() == 0) i == 0 && kBoxes % 2 ? drain() : wait_for_stores<1>();
      sync_warp();
      WS_UNROLL
      for (int left = 0; left < kBoxColumns; left += 16) {
        fill(box, left, &sums[(i * kBoxColumns + left) / 2]);
      }
      publish_box();
      sync_warp();
      const Corner corner{corner_.column + i * kBoxColumns, corner_.row, corner_.slab};
      if (!by_tma) {
        Result<Out>::has_whole_lines(shape_) ? store_pieces<Line>(box, corner)
                                             : store_pieces<Out>(box, corner);
      } else if (lane_index() == 0) {
        store_box(params_.map, corner, box);
      }
    }
  }

  WS_DEVICE void drain() const { wait_for_stores<0>(); }

 private:
  static constexpr int kBoxColumns = kRowBytes / sizeof(Out);

  static WS_DEVICE int row_of(int half) { return lane_index() / 4 + half * 8; }

  WS_DEVICE void scale(float* sums, const Column* columns) const {
    WS_UNROLL
    for (int left = 0; left < kBoxColumns; left += 8) {
      const auto pair =
          bit_cast<Array<Column, 2>>(*reinterpret_cast<const Line*>(columns + left + lane_index() % 4 * 2));
      WS_UNROLL
      for (int i = 0; i < 4; ++i)
        sums[left / 2 + i] = pair[i % 2].finish(sums[left / 2 + i], row_scales_[i / 2]);
    }
  }

  // 16 columns of a box, as four quarters of 8 x 8.
  WS_DEVICE void fill(Line* box, int left, const float* sums) const {
    Array<uint32_t, 4> quarters;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int column = i / 2 * 8 + lane_index() % 4 * 2, row = row_of(i % 2);
      const float first = sums[2 * i], second = sums[2 * i + 1];
      if constexpr (sizeof(Out) == 2) {
        quarters[i] = backend::narrow_pair(first, second, Out{});
      } else {
        reinterpret_cast<float2*>(box + swizzled(row, (left + column) / 4))[column / 2 % 2] = {first, second};
      }
    }
    if constexpr (sizeof(Out) == 2) {
      store_matrices(box + swizzled(lane_index() % 16, left / 8 + lane_index() / 16), quarters);
    }
  }

  // A piece is a line or, if rows do not start on lines, one element.
  template <class Piece>
  WS_DEVICE void store_pieces(const Line* box, Corner corner) const {
    constexpr uint32_t kAcross = kRowBytes / sizeof(Piece), kWidth = sizeof(Piece) / sizeof(Out);
    WS_UNROLL_BY(1)
    for (uint32_t i = lane_index(); i < min(rows_, int{kWarpRows}) * kAcross; i += kWarpSize) {
      const int row = i / kAcross, piece = i % kAcross, column = corner.column + piece * kWidth;
      if (column >= shape_.n) continue;
      *reinterpret_cast<Piece*>(params_.result.row(shape_, corner.slab, corner.row + row) + column) =
          reinterpret_cast<const Piece*>(box +
                                         swizzled(row, piece / kPerLine<Piece>))[piece % kPerLine<Piece>];
    }
  }

  const Params& params_;
  const Shape& shape_;
  Shared& shared_;
  int warp_;
  Corner corner_;
  int rows_;
  float row_scales_[2];
};

}  // namespace ws::gemm::pipeline
