// Programmatic dependent launch. On Hopper a kernel can start while the one before it still runs, which hides
// the gap between short kernels. Elsewhere, these two change nothing.
#pragma once

#include "primitives/launcher.h"

namespace ws::gemm {

// For a kernel in which every thread calls await_earlier_kernels() before it touches global memory.
// A prefetch may come first, and so may a load of what the kernel before has itself waited for.
inline Grid as_dependent(Grid grid) {
#ifdef WS_TARGET_SM_90A
  grid.starts_early = true;
#endif
  return grid;
}

// What follows must not use load_once() or load_cached(), which the compiler may move ahead of it.
WS_DEVICE void await_earlier_kernels([[maybe_unused]] bool lets_next_start = true) {
#if defined(WS_TARGET_SM_90A) && defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  asm volatile("griddepcontrol.wait;" ::: "memory");
  if (lets_next_start) asm volatile("griddepcontrol.launch_dependents;");
#endif
}

}  // namespace ws::gemm
