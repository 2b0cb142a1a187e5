// Stands in for HIP's header of this name, whose common parts the simulator has built in.
#pragma once

#include <cuda_bf16.h>
