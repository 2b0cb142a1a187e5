// Runs a product on the kernel that its variant names. With split-K, each split writes float32 partial sums,
// and a second kernel adds them up and applies the scales: that fills the GPU when the result has few tiles.
#pragma once

#include "gemm/tiled.h"
#ifdef WS_TARGET_SM_90A
#include "gemm/pipeline.h"
#endif

namespace ws::gemm {

constexpr int kAddThreads = 256, kAddColumns = 4;

template <class Out>
struct Partials {
  Shape shape;
  Result<float> sums;
  Result<Out> result;
};

// In the order of the splits, so that the result is repeatable.
template <class Out>
WS_KERNEL(kAddThreads) add_partials(Partials<Out> params) {
  const auto& [shape, sums, result] = params;
  const auto index = static_cast<uint32_t>(block_index() * kAddThreads + thread_index());
  const uint32_t across = (shape.n + kAddColumns - 1) / kAddColumns;
  const int batch = index / across / shape.m, row = index / across % shape.m,
            left = index % across * kAddColumns;
  if (batch >= shape.batches) return;
  const bool idle = row >= shape.rows_of(batch);
  Array<float, kAddColumns> totals{};
  WS_UNROLL_BY(4)
  for (int split = 0; split < (idle ? 0 : shape.splits); ++split) {
    const float* const part = sums.row(shape, split * shape.batches + batch, row) + left;
    WS_UNROLL
    for (int i = 0; i < kAddColumns; ++i) totals[i] += left + i < shape.n ? part[i] : 0;
  }
  const float row_scale = result.row_scale(shape, batch, row);
  WS_UNROLL
  for (int i = 0; i < kAddColumns; ++i) {
    totals[i] = idle ? 0 : result.column(shape, batch, left + i).finish(totals[i], row_scale);
  }
  WS_UNROLL
  for (int i = 0; i < kAddColumns; ++i) {
    if (left + i < shape.n) result.row(shape, batch, row)[left + i] = narrow<Out>(totals[i]);
  }
}

template <class Call, class Math, class Element, class Out>
void run_engine(Shape shape, Operand<Element> a, Operand<Element> b, Result<Out> result, Launcher& launcher) {
#ifdef WS_TARGET_SM_90A
  if constexpr (Call::engine == Engine::wgmma) {
    pipeline::multiply<Call, Math>(shape, a, b, result, launcher);
  } else
#endif
    tiled::multiply<Call, Math>(shape, a, b, result, launcher);
}

// The call has the axes of a tile, `splits`, and the sizes M, N and K.
template <class Math, class Call, class Element, class Out>
void multiply(const Call& call, int64_t batches, const int32_t* valid_rows, Operand<Element> a,
              Operand<Element> b, Result<Out> result, Launcher& launcher, Arena& arena) {
  const Shape shape{static_cast<int>(batches),
                    static_cast<int>(call.M),
                    static_cast<int>(call.N),
                    static_cast<int>(call.K),
                    Call::splits,
                    valid_rows};
  if constexpr (Call::splits == 1) {
    run_engine<Call, Math>(shape, a, b, result, launcher);
  } else {
    const Result<float> sums{arena.take<float>(Call::splits * batches * call.M * call.N)};
    run_engine<Call, Math>(shape, a, b, sums, launcher);
    const int64_t blocks = ceil_div(batches * call.M * ceil_div(call.N, kAddColumns), kAddThreads);
    launcher.launch<add_partials<Out>>({blocks, kAddThreads}, Partials<Out>{shape, sums, result});
  }
}

}  // namespace ws::gemm
