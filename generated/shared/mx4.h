// Generated from specs/shared/mx4.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::mx4 {

constexpr int kScaleGroup = 32;
constexpr int kPanelRows = 64;
constexpr int kPanelDepth = 128;
constexpr int kPanelBytes = 4352;

}  // namespace ws::mx4
