// The GEMM for any GPU, sizes and layout. A block has one tile, which all its warps load, multiply
// and store together. The policies are those of gemm/pipeline/kernel.h, with fewer parts:
//
//   Mainloop   has the types Tile and Shared, and kDepth. multiply(operands, shape, work, shared) gives the
//              accumulators, and ends with a block barrier
//   Epilogue   has the type Result, and write(result, shape, staged, accumulators)
#pragma once

#include "gemm/epilogue/chain.h"
#include "gemm/scheduler.h"
#include "gemm/tiled/warps.h"
#include "primitives/launcher.h"

namespace ws::gemm::tiled {

template <class Kernel>
WS_KERNEL(kThreads) multiply_tiles(typename Kernel::Params params) {
  static_shared<Kernel>().run(params);
}

// For more shared memory than a kernel can declare. Its stages hide latency by themselves, so the compiler
// need not spill registers to make room for a second block.
template <class Kernel>
WS_RESIDENT_KERNEL(kThreads, 1) multiply_large_tiles(typename Kernel::Params params) {
  dynamic_shared<Kernel>()->run(params);
}

// An object of this class is a block's shared memory.
template <class Scheduler, class Mainloop, class Epilogue>
class Kernel {
 public:
  using Tile = typename Mainloop::Tile;

  struct Params {
    Shape shape;
    typename Scheduler::Params schedule;
    typename Mainloop::Arguments operands;
    typename Epilogue::Result result;
  };

  static void launch(const Shape& shape, const typename Scheduler::Groups& groups,
                     const typename Mainloop::Arguments& operands, const typename Epilogue::Result& result,
                     Launcher& launcher) {
    static_assert(sizeof(Kernel) <= Tile::kSmemTier, "the tile does not fit its smem_tier");
    const int64_t blocks = Scheduler::most_units(shape, groups, launcher);
    const Params params{shape, Scheduler::describe(shape, groups), operands, result};
    if constexpr (sizeof(Kernel) > 48 * 1024) {
      launcher.launch<multiply_large_tiles<Kernel>>({blocks, kThreads, sizeof(Kernel)}, params);
    } else {
      launcher.launch<multiply_tiles<Kernel>>({blocks, kThreads}, params);
    }
  }

  WS_DEVICE void run(const Params& params) {
    const Shape& shape = params.shape;
    Scheduler tiles(shape, params.schedule);
    tiles.for_idle_rows(block_index() * kWarps + warp_index(), block_count() * kWarps,
                        [&](int batch, Range rows) { params.result.clear(shape, batch, rows); });
    if (Work work; tiles.only(work)) {
      params.result.template stage<Tile>(staged_, shape, Window::of<Tile>(work),
                                         Stagers<kThreads>{thread_index()});
      Epilogue::write(params.result, shape, staged_,
                      Mainloop::multiply(params.operands, shape, work, mainloop_));
    }
  }

 private:
  typename Mainloop::Shared mainloop_;
  typename Epilogue::Staged staged_;
};

}  // namespace ws::gemm::tiled
