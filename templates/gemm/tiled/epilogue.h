// The tiled kernel's epilogue. Each lane finishes its own sums, and stores them from its registers.
#pragma once

#include "gemm/result.h"
#include "gemm/tiled/warps.h"

namespace ws::gemm::tiled {

template <class Tile, class Out>
struct Epilogue {
  using Arguments = Result<Out>;
  static_assert(Tile::kM <= kThreads && Tile::kN <= kThreads,
                "a thread fetches one row's scale and one column's");

  // The tile's place waits here too, which leaves the mainloop its registers.
  struct Shared {
    float row_scales[Tile::kM];
    Column columns[Tile::kN];
    Out* corner;
    int height, width;
  };

  static WS_DEVICE void load(const Result<Out>& result, const Shape& shape, const Work& work,
                             Shared& shared) {
    const int index = thread_index();
    if (index < Tile::kM) shared.row_scales[index] = result.row_scale(shape, work.batch, work.top + index);
    if (index < Tile::kN) shared.columns[index] = result.column(shape, work.group, work.left + index);
    if (index > 0) return;
    shared.corner = result.row(shape, work.slab, work.top) + work.left;
    shared.height = work.rows.end - work.top;
    shared.width = shape.n - work.left;
  }

  static WS_DEVICE void write(const Shape& shape, const Shared& shared,
                              const typename Warps<Tile>::Sums& sums) {
    Out* const corner = shared.corner;
    const int height = shared.height, width = shared.width;
    WS_UNROLL
    for (int i = 0; i < Warps<Tile>::kProducts; ++i) {
      WS_UNROLL
      for (int j = 0; j < mma::kSumCount; ++j) {
        const int row = Warps<Tile>::top_of(i) + mma::row_of(j),
                  column = Warps<Tile>::left_of(i) + mma::column_of(j);
        const float value = shared.columns[column].finish(sums[i][j], shared.row_scales[row]);
        if (row < height && column < width) corner[int64_t{row} * shape.n + column] = narrow<Out>(value);
      }
    }
  }

  static WS_DEVICE void clear(const Result<Out>& result, const Shape& shape, int batch, Range rows) {
    result.clear(shape, batch, rows);
  }
};

}  // namespace ws::gemm::tiled
