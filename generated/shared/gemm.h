// Generated from specs/shared/gemm.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::gemm {

constexpr int kStepBytes = 128;
constexpr int kScaleBlock = 128;

enum class Engine { wgmma, wgmma_swapped, mma, mma16, plain };

}  // namespace ws::gemm
