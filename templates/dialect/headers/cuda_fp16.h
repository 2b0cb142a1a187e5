// Stands in for CUDA's header of this name, in HIP and the simulator.
#pragma once

#include "dialect/halves.h"

// clang-format off
WS_HALF_TYPES(__half, __half2, ws::float16, half)

using half = __half;
using half2 = __half2;
