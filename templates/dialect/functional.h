// The function objects that CUDA's standard library offers for reductions, for HIP and the simulator.
#pragma once

#include "primitives/platform.h"

#define WS_OPERATION(name, result)                   \
  template <class = void>                            \
  struct name {                                      \
    template <class T>                               \
    WS_HOST_DEVICE auto operator()(T a, T b) const { \
      return result;                                 \
    }                                                \
  };

namespace cuda {

WS_OPERATION(maximum, a < b ? b : a)
WS_OPERATION(minimum, b < a ? b : a)

namespace std {
WS_OPERATION(plus, a + b)
WS_OPERATION(multiplies, (a * b))
WS_OPERATION(less, a < b)
WS_OPERATION(greater, a > b)
}  // namespace std
}  // namespace cuda

#undef WS_OPERATION
