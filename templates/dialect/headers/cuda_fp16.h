// Stands in for CUDA's header of this name, in HIP and the simulator.
#pragma once

#include "dialect/halves.h"

// clang-format off
WS_HALF_TYPES(__half, __half2, ws::float16, half)

using half = __half;
using half2 = __half2;
// clang-format on

struct __half_raw {
  unsigned short x;
  WS_HOST_DEVICE operator __half() const { return ws::bit_cast<__half>(x); }
};

struct alignas(4) __half2_raw {
  unsigned short x, y;
  WS_HOST_DEVICE operator __half2() const { return ws::bit_cast<__half2>(*this); }
};
