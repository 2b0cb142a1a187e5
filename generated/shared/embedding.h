// Generated from specs/shared/embedding.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::embedding {

constexpr int kMaxDirectTokens = 3072;
constexpr int kTierBytesPerToken = 16;
constexpr int kSliceBytes = 512;

enum class Path { direct, sorted };

}  // namespace ws::embedding
