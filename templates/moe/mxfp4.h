// The MoE layer on MXFP4 weights, whose activations stay in 16 bits. On Hopper a lane ends the first product
// with a gate and its neighbouring column, so gpt-oss's activation happens in that epilogue.
#pragma once

#include "moe/layer.h"
#include "mx4/matmul.h"

namespace ws::moe {

using gemm::Engine;

// Their length is whole lines.
template <class T>
struct PlainRows {
  T* data;
  int columns;

  PlainRows(Arena& arena, int64_t count, int columns)
      : data(arena.take<T>(count * columns)), columns(columns) {}

  template <int kCopies, class LineAt>
  WS_DEVICE void write(Copies<kCopies> copies, LineAt line_at) const {
    for (int line = thread_index(); line < columns / kWidth; line += kRowThreads)
      copies.store(data, columns, line, line_at(line));
  }
};

// A Store of gemm/pipeline/swapped.h.
template <class T>
struct StoreActivated {
  using Out = T;

  static WS_DEVICE int width(int n) { return n / 2; }

  static WS_DEVICE void store(T* row, int column, int, float gate, float up) {
    row[column / 2] = narrow<T>(gpt_oss_activation(gate, up));
  }
};

template <Engine kEngine, class Tile, class T>
struct Mxfp4Experts {
  using Rows = PlainRows<T>;
  static constexpr bool kActivates = kEngine == Engine::wgmma_swapped;
  mx4::Panels weights;

  void multiply(const gemm::Shape& shape, ExpertGroups groups, const Rows& rows,
                gemm::Result<Intermediate<T>> result, Launcher& launcher) const {
    gemm::launch_tiles<kEngine, typename mx4::MainloopOf<kEngine, Tile, T>::Type>(
        shape, groups, {{rows.data, rows.columns}, weights}, result, launcher);
  }

#ifdef WS_TARGET_SM_90A
  void multiply_and_activate(const gemm::Shape& shape, ExpertGroups groups, const Rows& rows, gemm::Bias bias,
                             const Rows& to, Launcher& launcher) const {
    gemm::SwappedKernel<mx4::Decoding<Tile, T>, ExpertGroups, StoreActivated<T>>::launch(
        shape, groups, {{rows.data, rows.columns}, weights}, {to.data, {}, {}, bias}, launcher);
  }
#endif
};

template <class Call>
void mxfp4_layer(const Call& call, Launcher& launcher, Arena& arena) {
  using Experts = Mxfp4Experts<Call::engine, gemm::TileOf<Call>, typename Call::dtype>;
  run_layer(call, Experts{mx4::Panels::of(call.up, 2 * call.inner, call.H)},
            Experts{mx4::Panels::of(call.down, call.H, call.inner)}, launcher, arena);
}

}  // namespace ws::moe
