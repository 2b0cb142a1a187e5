// Generated from specs/shared/fp8.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::fp8 {

constexpr int kHeldPieces = 4;

enum class Accumulation { fast, promoted, block_scaled };

}  // namespace ws::fp8
