// Stands in for CUDA's header of this name, in HIP and the simulator.
#pragma once

#include <cuda_fp16.h>

// clang-format off
WS_HALF_TYPES(__nv_bfloat16, __nv_bfloat162, ws::bfloat16, bfloat16)

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
