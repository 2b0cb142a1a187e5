// Generated from specs/shared/weight_only.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::weight_only {

enum class Coding { int4, int4_g64, int4_g32, nvfp4, fp8, mxfp4, e4m3fn, e4m3fnuz };

}  // namespace ws::weight_only
