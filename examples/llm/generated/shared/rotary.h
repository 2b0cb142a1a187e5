// Generated from specs/shared/rotary.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace llm {

enum class Pairing { halves, neighbours };

}  // namespace llm
