// Exchanges within a warp of any width. Every lane of the warp must take part.
#pragma once

#include "primitives/numeric.h"

namespace ws {

/// The thread's place in its warp, for a block of one dimension.
WS_DEVICE int lane_index() { return static_cast<uint32_t>(thread_index()) % kWarpSize; }
/// The warp's place in its block, for a block of one dimension.
WS_DEVICE int warp_index() { return static_cast<uint32_t>(thread_index()) / kWarpSize; }

/// That lane's value, of any size.
template <class T>
WS_DEVICE T shuffle(T value, int lane, Site site = {}) {
  return by_words(value, [&](uint32_t word) { return backend::shuffle(word, lane, site); });
}

/// The value of the lane whose index differs in these bits.
template <class T>
WS_DEVICE T shuffle_xor(T value, int mask, Site site = {}) {
  return by_words(value, [&](uint32_t word) { return backend::shuffle_xor(word, mask, site); });
}

/// The largest value in each aligned run of kLanes lanes, given to all of them.
template <int kLanes, class T>
WS_DEVICE T max_over_lanes(T value, Site site = {}) {
  static_assert(kLanes <= kWarpSize && (kLanes & (kLanes - 1)) == 0);
  WS_UNROLL
  for (int mask = 1; mask < kLanes; mask *= 2) value = max(value, shuffle_xor(value, mask, site));
  return value;
}

/// The sum over each aligned run of `lanes` lanes, a power of two.
WS_DEVICE float sum_over_lanes(float value, int lanes, Site site = {}) {
  WS_UNROLL
  for (int mask = 1; mask < kWarpSize; mask *= 2) {
    const float other = shuffle_xor(value, mask, site);
    if (mask < lanes) value += other;
  }
  return value;
}

/// The sum over this lane and those below it.
template <class T>
WS_DEVICE T inclusive_sum(T value, Site site = {}) {
  WS_UNROLL
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    const T lower = shuffle(value, max(lane_index() - distance, 0), site);
    if (lane_index() >= distance) value += lower;
  }
  return value;
}

/// The lanes whose vote is true.
WS_DEVICE LaneMask ballot(bool vote, Site site = {}) { return backend::ballot(vote, site); }
/// The lanes before this one.
WS_DEVICE LaneMask lanes_below() { return (LaneMask{1} << lane_index()) - 1; }
/// How many lanes a mask has.
WS_DEVICE int count_lanes(LaneMask mask) { return backend::count_bits(mask); }

/// Adds the lanes that vote to a counter, with one atomic. Each of them gets a place of its own.
template <class T>
WS_DEVICE uint32_t count_votes(T* counter, bool vote, Site site = {}) {
  const LaneMask votes = ballot(vote, site);
  const T first = lane_index() == 0 && votes ? atomic_add(counter, static_cast<T>(count_lanes(votes))) : 0;
  return shuffle(static_cast<uint32_t>(first), 0, site) + count_lanes(votes & lanes_below());
}

/// The lanes whose value has the same low `bits` bits as this lane's.
template <int kMaxBits>
WS_DEVICE LaneMask lanes_with_same(uint32_t value, int bits, Site site = {}) {
  LaneMask same = ~LaneMask{0};
  WS_UNROLL
  for (int bit = 0; bit < kMaxBits; ++bit) {
    if (bit >= bits) break;
    const bool set = value >> bit & 1;
    const LaneMask votes = ballot(set, site);
    same &= set ? votes : ~votes;
  }
  return same;
}

}  // namespace ws
