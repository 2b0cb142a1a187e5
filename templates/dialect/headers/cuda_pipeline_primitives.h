// Stands in for CUDA's header of this name, in HIP and the simulator.
#pragma once

#include "dialect/async_copy.h"
