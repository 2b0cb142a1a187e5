// Hopper's mbarriers, TMA and wgmma: the instructions, or the simulator's models of them.
#pragma once

#ifdef WS_SIMULATOR
#include "simulator/hopper/wgmma.h"
#else
#include "hopper/wgmma.h"
#endif
