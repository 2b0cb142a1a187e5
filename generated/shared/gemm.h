// Generated from specs/shared/gemm.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::gemm {

constexpr int kStepBytes = 128;
constexpr int kScaleBlock = 128;
constexpr int kPanelRows = 64;
constexpr int kPanelDepth = 128;

enum class Engine { wgmma, wgmma_swapped, mma, mma16, plain, wgmma_pingpong };

enum class ALayout { k_major, m_major };

enum class BLayout { k_major, n_major };

enum class Activation { none, relu, relu2, silu, gelu, gelu_tanh, gpt_oss };

}  // namespace ws::gemm
