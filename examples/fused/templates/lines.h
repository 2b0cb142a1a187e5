// Rows as 16-byte lines, which is how all three kernels move them.
#pragma once

#include "primitives/block.h"
#include "primitives/launcher.h"

namespace fused {

template <class T>
__device__ const ws::Line* lines_of(const T* row) {
  return reinterpret_cast<const ws::Line*>(row);
}

template <class T>
__device__ ws::Line* lines_of(T* row) {
  return reinterpret_cast<ws::Line*>(row);
}

}  // namespace fused
