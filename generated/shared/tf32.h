// Generated from specs/shared/tf32.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::tf32 {

enum class Precision { tf32, tf32x3 };

}  // namespace ws::tf32
