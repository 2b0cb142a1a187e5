// The portability layer: every back end supplies the same names, and kernels use nothing else.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifndef WS_WARP_SIZE
#error "a generated source defines WS_WARP_SIZE before it includes a kernel"
#endif

#define WS_EXPORT extern "C" __attribute__((visibility("default")))

namespace ws {

constexpr int kWarpSize = WS_WARP_SIZE;

// Storage only: arithmetic happens in float, through numeric.h.
struct float16 {
  uint16_t bits;
};
struct bfloat16 {
  uint16_t bits;
};

// One 16-byte memory transaction.
struct alignas(16) Line {
  uint32_t words[4];
};

struct Grid {
  int64_t blocks;
  int threads;
  int dynamic_smem = 0;
};

}  // namespace ws

#if defined(__HIP__)
#include "primitives/hip.h"
#else
#include "primitives/cuda.h"
#endif
