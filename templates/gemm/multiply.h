// Runs a product on the kernel that its mainloop is for. With split-K, each split writes float32 partial
// sums, and a second kernel adds them up and applies the scales: that fills the GPU when the result has few
// tiles.
#pragma once

#include "gemm/early.h"
#include "gemm/tiled/epilogue.h"
#include "gemm/tiled/kernel.h"
#include "gemm/tiled/mainloop.h"
#ifdef WS_TARGET_SM_90A
#include "gemm/pipeline/epilogue.h"
#include "gemm/pipeline/kernel.h"
#include "gemm/pipeline/mainloop.h"
#include "gemm/pipeline/swapped.h"
#endif

namespace ws::gemm {

constexpr int kAddThreads = 256, kAddColumns = 4, kAddedAtOnce = 8;

template <class Groups, class Out>
struct Partials {
  Shape shape;
  Groups groups;
  Result<float> sums;
  Result<Out> result;
};

// In the order of the splits, so that the result is repeatable. Each batch is one group.
template <class Groups, class Out>
WS_KERNEL(kAddThreads) add_partials(Partials<Groups, Out> params) {
  const auto& [shape, groups, sums, result] = params;
  const auto index = static_cast<uint32_t>(block_index() * kAddThreads + thread_index());
  const uint32_t across = (shape.n + kAddColumns - 1) / kAddColumns;
  const int batch = index / across / shape.m, row = index / across % shape.m,
            left = index % across * kAddColumns;
  await_earlier_kernels();
  if (batch >= shape.batches) return;
  const bool idle = Groups::kOwnBatches && row >= groups.busy_rows(shape, batch);
  // All loads come before their first use, so that they wait together.
  const float row_scale = result.row_scale(shape, batch, row);
  Column columns[kAddColumns];
  WS_UNROLL
  for (int i = 0; i < kAddColumns; ++i) columns[i] = result.column(shape, batch, left + i);
  Array<float, kAddColumns> totals{};
  for (int first = 0; first < (idle ? 0 : shape.splits); first += kAddedAtOnce) {
    Array<float, kAddColumns> parts[kAddedAtOnce]{};
    WS_UNROLL
    for (int j = 0; j < kAddedAtOnce; ++j) {
      if (first + j >= shape.splits) continue;
      const float* const part = sums.row(shape, (first + j) * shape.batches + batch, row) + left;
      if (sums.has_whole_lines(shape)) {
        parts[j] = bit_cast<Array<float, kAddColumns>>(*reinterpret_cast<const Line*>(part));
      } else {
        WS_UNROLL
        for (int i = 0; i < kAddColumns; ++i) parts[j][i] = left + i < shape.n ? part[i] : 0;
      }
    }
    WS_UNROLL
    for (int j = 0; j < kAddedAtOnce; ++j) totals += parts[j];
  }
  WS_UNROLL
  for (int i = 0; i < kAddColumns; ++i) totals[i] = idle ? 0 : columns[i].finish(totals[i], row_scale);
  WS_UNROLL
  for (int i = 0; i < kAddColumns; ++i) {
    if (left + i < shape.n) result.row(shape, batch, row)[left + i] = narrow<Out>(totals[i]);
  }
}

template <class Mainloop, class Groups>
using SchedulerOf = Scheduler<Groups, typename Mainloop::Tile, Mainloop::kDepth>;

// The kernel and the epilogue around a mainloop.
template <Engine kEngine, class Mainloop, class Groups, class Out>
struct KernelOf {
  using Type =
      tiled::Kernel<SchedulerOf<Mainloop, Groups>, Mainloop, tiled::Epilogue<typename Mainloop::Tile, Out>>;
};

#ifdef WS_TARGET_SM_90A
template <class Mainloop, class Groups, class Out>
struct KernelOf<Engine::wgmma, Mainloop, Groups, Out> {
  using Type = pipeline::Kernel<SchedulerOf<Mainloop, Groups>, Mainloop,
                                pipeline::Epilogue<typename Mainloop::Tile, Out>>;
};

template <class Mainloop, class Groups, class Store>
using SwappedKernel =
    pipeline::Kernel<Scheduler<Groups, typename Mainloop::ResultTile, Mainloop::kDepth>, Mainloop,
                     pipeline::SwappedEpilogue<typename Mainloop::ResultTile, Store>>;

template <class Mainloop, class Groups, class Out>
struct KernelOf<Engine::wgmma_swapped, Mainloop, Groups, Out> {
  using Type = SwappedKernel<Mainloop, Groups, pipeline::StoreBoth<Out>>;
};
#endif

template <Engine kEngine, class Mainloop, class Groups, class Out>
void launch_tiles(const Shape& shape, Groups groups, const typename Mainloop::Arguments& operands,
                  Result<Out> result, Launcher& launcher) {
  static_assert(kOneOf<Out, float, float16, bfloat16>, "a GEMM's result is of float32, float16 or bfloat16");
  KernelOf<kEngine, Mainloop, Groups, Out>::Type::launch(shape, groups, operands, result, launcher);
}

// The call has the axes `engine` and `splits`, and the sizes M, N and K.
template <class Mainloop, class Call, class Groups, class Out>
void multiply(const Call& call, int64_t group_count, Groups groups,
              const typename Mainloop::Arguments& operands, Result<Out> result, Launcher& launcher,
              Arena& arena) {
  const int count = static_cast<int>(group_count), batches = Groups::kOwnBatches ? count : 1;
  const Shape shape{
      batches,     count, static_cast<int>(call.M), static_cast<int>(call.N), static_cast<int>(call.K),
      Call::splits};
  if constexpr (Call::splits == 1) {
    launch_tiles<Call::engine, Mainloop>(shape, groups, operands, result, launcher);
  } else {
    if (!Groups::kOwnBatches && !groups.is_full()) return launcher.refuse("ragged groups cannot split K");
    const Result<float> sums{arena.take<float>(Call::splits * call.M * call.N * batches)};
    launch_tiles<Call::engine, Mainloop>(shape, groups, operands, sums, launcher);
    const int64_t blocks = ceil_div(batches * call.M * ceil_div(call.N, kAddColumns), kAddThreads);
    launcher.launch<add_partials<Groups, Out>>(early({blocks, kAddThreads}),
                                               Partials<Groups, Out>{shape, groups, sums, result});
  }
}

}  // namespace ws::gemm
