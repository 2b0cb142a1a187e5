// Stands in for CUDA's header of this name, in HIP and the simulator. It has what kernels use, and no host
// functions.
#pragma once

#include "primitives/platform.h"
