// Exchanges within a warp of any width. Every lane of the warp must take part.
#pragma once

#include "primitives/numeric.h"

namespace ws {

WS_DEVICE int lane_index() { return static_cast<uint32_t>(thread_index()) % kWarpSize; }
WS_DEVICE int warp_index() { return static_cast<uint32_t>(thread_index()) / kWarpSize; }

template <class T>
WS_DEVICE T shuffle(T value, int lane) {
  return bit_cast<T>(backend::shuffle(bit_cast<uint32_t>(value), lane));
}

template <class T>
WS_DEVICE T shuffle_xor(T value, int mask) {
  return bit_cast<T>(backend::shuffle_xor(bit_cast<uint32_t>(value), mask));
}

// The largest value in each aligned run of kLanes lanes, given to all of them.
template <int kLanes, class T>
WS_DEVICE T max_over_lanes(T value) {
  static_assert(kLanes <= kWarpSize && (kLanes & (kLanes - 1)) == 0);
  WS_UNROLL
  for (int mask = 1; mask < kLanes; mask *= 2) value = max(value, shuffle_xor(value, mask));
  return value;
}

}  // namespace ws
