// The matrix product for any GPU, sizes and layout. A block has one tile, which all its warps load, multiply
// and store together. The policies are those of gemm/pipeline/kernel.h, with fewer parts:
//
//   Mainloop   has the types Tile and Shared, and kDepth. multiply(operands, shape, work, shared) gives the
//              sums, and ends with a block barrier
//   Epilogue   has the type Shared, and load(), write() and clear()
#pragma once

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
  struct Params {
    Shape shape;
    typename Scheduler::Params groups;
    typename Mainloop::Arguments operands;
    typename Epilogue::Arguments result;
  };

  static void launch(const Shape& shape, const typename Scheduler::Params& groups,
                     const typename Mainloop::Arguments& operands, const typename Epilogue::Arguments& result,
                     Launcher& launcher) {
    static_assert(sizeof(Kernel) <= Mainloop::Tile::kSmemTier, "the tile does not fit its smem_tier");
    static_assert(Mainloop::Tile::kCluster == 1, "only wgmma has clusters");
    const int64_t blocks = Scheduler::most_units(shape, groups);
    const Params params{shape, groups, operands, result};
    if constexpr (sizeof(Kernel) > 48 * 1024) {
      launcher.launch<multiply_large_tiles<Kernel>>({blocks, kThreads, sizeof(Kernel)}, params);
    } else {
      launcher.launch<multiply_tiles<Kernel>>({blocks, kThreads}, params);
    }
  }

  WS_DEVICE void run(const Params& params) {
    const Shape& shape = params.shape;
    Scheduler tiles(shape, params.groups);
    tiles.for_idle_rows(block_index() * kWarps + warp_index(), block_count() * kWarps,
                        [&](int batch, Range rows) { Epilogue::clear(params.result, shape, batch, rows); });
    if (Work work; tiles.only(work)) {
      Epilogue::load(params.result, shape, work, epilogue_);
      Epilogue::write(shape, epilogue_, Mainloop::multiply(params.operands, shape, work, mainloop_));
    }
  }

 private:
  typename Mainloop::Shared mainloop_;
  typename Epilogue::Shared epilogue_;
};

}  // namespace ws::gemm::tiled
