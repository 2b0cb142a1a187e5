// Generated from specs/shared/mx4.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::mx4 {

constexpr int kScaleGroup = 32;
constexpr int kPanelBytes = 4352;

enum class ScaleRule { floor = 0, even = 2097151, nearest = 4913932, ceil = 8388607, rceil = 4194303 };

enum class Rounding { nearest_away, nearest_even, stochastic };

}  // namespace ws::mx4
