// Stands in for CUDA's header of this name, in HIP and the simulator.
#pragma once

#include "dialect/cub/reduce.h"
#include "dialect/cub/scan.h"
#include "dialect/cub/sort.h"
#include "dialect/cub/transfer.h"
