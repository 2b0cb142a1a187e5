// The epilogue for the transposed sums of mx4/mainloop.h. A lane has two neighbouring columns of each of its
// tokens, so eight lanes fill a 32-byte sector straight from their registers.
#pragma once

#include "gemm/result.h"
#include "mx4/mainloop.h"

namespace ws::mx4 {

// What becomes of the columns `column` and the next, of which the first is even.
template <class Element>
struct StoreBoth {
  using Out = Element;

  static WS_DEVICE int width(int n) { return n; }

  static WS_DEVICE void store(Out* row, int column, int n, float first, float second) {
    if constexpr (sizeof(Out) == 2) {
      if (n % 2 == 0) {
        *reinterpret_cast<uint32_t*>(row + column) = backend::narrow_pair(first, second, Out{});
        return;
      }
    }
    row[column] = narrow<Out>(first);
    if (column + 1 < n) row[column + 1] = narrow<Out>(second);
  }
};

// The result has a bias, and no scales.
template <class Tile, class Store>
class TransposedEpilogue {
 public:
  using Out = typename Store::Out;
  using Arguments = gemm::Result<Out>;
  using Params = Arguments;

  struct Shared {
    float biases[Tile::kN];
  };

  static Params describe(const gemm::Shape&, const Arguments& result, Launcher&) { return result; }

  static WS_DEVICE void load(const Params& result, const gemm::Shape& shape, const gemm::Work& work,
                             Shared& shared) {
    for (int i = lane_index(); i < Tile::kN; i += kWarpSize)
      shared.biases[i] = result.bias.at(work.group, min(work.left + i, shape.n - 1));
  }

  static WS_DEVICE void clear(const Params& result, gemm::Shape shape, int batch, gemm::Range rows) {
    shape.n = Store::width(shape.n);
    result.clear(shape, batch, rows);
  }

  WS_DEVICE TransposedEpilogue(const Params& result, const gemm::Shape& shape, Shared& shared, int warp)
      : result_(result), shape_(shape), shared_(shared), warp_(warp) {}

  WS_DEVICE void prepare(const gemm::Work& work) {
    const int top = work.top + lane_index() % 4 * 2;
    first_row_ = result_.data + (int64_t{work.slab} * shape_.m + top) * Store::width(shape_.n);
    rows_ = work.rows.end - top;
    left_ = work.left;
  }

  WS_DEVICE void write(const typename Consumers<Tile>::Sums& sums) const {
    using Team = Consumers<Tile>;
    const int64_t pitch = Store::width(shape_.n);
    WS_UNROLL
    for (int own = 0; own < Team::kOwnPanels; ++own) {
      const int column = Team::panel_of(warp_, own) * kPanelRows + 2 * Team::pair_of(warp_);
      const float biases[] = {shared_.biases[column], shared_.biases[column + 1]};
      const int rows = left_ + column < shape_.n ? rows_ : 0;
      WS_UNROLL
      for (int i = 0; i < Tile::kM / 4; ++i) {
        const int row = i / 2 * 8 + i % 2, sum = i / 2 * 4 + i % 2;
        if (row < rows)
          Store::store(first_row_ + row * pitch, left_ + column, shape_.n, sums[own][sum] + biases[0],
                       sums[own][sum + 2] + biases[1]);
      }
    }
  }

  WS_DEVICE void drain() const {}

 private:
  const Params& result_;
  const gemm::Shape& shape_;
  const Shared& shared_;
  int warp_;
  Out* first_row_;
  int rows_, left_;
};

}  // namespace ws::mx4
