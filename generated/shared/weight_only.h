// Generated from specs/shared/weight_only.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::weight_only {

enum class Coding { int4, int4_g64, int4_g32, nvfp4, fp8 };

}  // namespace ws::weight_only
