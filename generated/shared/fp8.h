// Generated from specs/shared/fp8.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::fp8 {

constexpr int kHeldPieces = 4;

}  // namespace ws::fp8
