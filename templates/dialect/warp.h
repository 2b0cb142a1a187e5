// CUDA's warp functions, for HIP and the simulator.
//
// Code that uses them takes a warp for 32 lanes, in its masks and its arithmetic. So a wave of 64 runs as two
// such warps, and warpSize is 32, unless the spec says `warps: native`.
#pragma once

#include "primitives/bits.h"

#ifdef WS_CUDA_WARPS
#define warpSize 32
#elif defined(WS_SIMULATOR)
constexpr int warpSize = ws::kWarpSize;
#endif

namespace ws::dialect {

#ifdef WS_CUDA_WARPS
constexpr int kLanes = 32;
#else
constexpr int kLanes = kWarpSize;
#endif

WS_DEVICE int lane() { return flat_thread_index() % kLanes; }
WS_DEVICE int first_lane() { return flat_thread_index() % kWarpSize - lane(); }

// From a mask of this thread's warp to one of its wave. A mask of 32 bits serves for both halves of a wider
// warp.
template <class Mask>
WS_DEVICE LaneMask in_wave(Mask mask) {
  const uint64_t low = static_cast<uint32_t>(mask);
  if (kLanes == 32) return static_cast<LaneMask>(low << first_lane());
  return static_cast<LaneMask>(sizeof(Mask) > 4 ? static_cast<uint64_t>(mask) : low << 32 | low);
}

template <class Mask, class T>
WS_DEVICE T from_lane(Mask mask, T value, int source, Site site) {
  return by_words(value, [&](uint32_t word) {
    return backend::shuffle_among(in_wave(mask), word, first_lane() + source, site);
  });
}

template <class Mask, class T>
WS_DEVICE T shfl(Mask mask, T value, int source, int width = kLanes, Site site = {}) {
  return from_lane(mask, value, (lane() & -width) + (source & (width - 1)), site);
}

template <class Mask, class T>
WS_DEVICE T shfl_up(Mask mask, T value, unsigned delta, int width = kLanes, Site site = {}) {
  return from_lane(mask, value, unsigned(lane() % width) >= delta ? lane() - int(delta) : lane(), site);
}

template <class Mask, class T>
WS_DEVICE T shfl_down(Mask mask, T value, unsigned delta, int width = kLanes, Site site = {}) {
  return from_lane(mask, value, delta < unsigned(width - lane() % width) ? lane() + int(delta) : lane(),
                   site);
}

template <class Mask, class T>
WS_DEVICE T shfl_xor(Mask mask, T value, int bits, int width = kLanes, Site site = {}) {
  const int source = lane() ^ bits % kLanes;
  return from_lane(mask, value, source < (lane() & -width) + width ? source : lane(), site);
}

using Votes = std::conditional_t<kLanes == 64, unsigned long long, unsigned>;

template <class Mask>
WS_DEVICE Votes ballot(Mask mask, bool vote, Site site = {}) {
  return static_cast<Votes>(backend::ballot_among(in_wave(mask), vote, site) >> first_lane());
}

template <class Mask>
WS_DEVICE int any(Mask mask, bool vote, Site site = {}) {
  return ballot(mask, vote, site) != 0;
}

template <class Mask>
WS_DEVICE int all(Mask mask, bool vote, Site site = {}) {
  return ballot(mask, !vote, site) == 0;
}

template <class Mask, class T>
WS_DEVICE Votes match_any(Mask mask, T value, Site site = {}) {
  Votes same = ballot(mask, true, site);
  by_words(value, [&](uint32_t word) {
    for (int bit = 0; bit < 32; ++bit) {
      const Votes ones = ballot(mask, word >> bit & 1, site);
      same &= word >> bit & 1 ? ones : ~ones;
    }
    return word;
  });
  return same;
}

template <class Mask, class T>
WS_DEVICE T reduce_add(Mask mask, T value, Site site = {}) {
  uint32_t sum = 0;
  for (int bit = 0; bit < 32; ++bit)
    sum += uint32_t(__builtin_popcountll(ballot(mask, uint32_t(value) >> bit & 1, site))) << bit;
  return static_cast<T>(sum);
}

WS_DEVICE Votes active_mask(Site site = {}) {
#ifdef WS_SIMULATOR
  return static_cast<Votes>(backend::exchange(0, site, {simulator::Party::converged, in_wave(~Votes{0})}) >>
                            first_lane());
#else
  return ballot(~Votes{0}, true, site);
#endif
}

template <class Mask = Votes>
WS_DEVICE void sync(Mask mask = ~Votes{0}, Site site = {}) {
#ifdef WS_SIMULATOR
  simulator::stop_at(simulator::Stop::warp_barrier, site, {simulator::Party::masked, in_wave(mask)});
#else
  sync_warp();
#endif
}

}  // namespace ws::dialect

// Macros, because some releases of HIP declare these names, for masks of 64 bits.
#define __shfl_sync ::ws::dialect::shfl
#define __shfl_up_sync ::ws::dialect::shfl_up
#define __shfl_down_sync ::ws::dialect::shfl_down
#define __shfl_xor_sync ::ws::dialect::shfl_xor
#define __ballot_sync ::ws::dialect::ballot
#define __any_sync ::ws::dialect::any
#define __all_sync ::ws::dialect::all
#define __match_any_sync ::ws::dialect::match_any
#define __reduce_add_sync ::ws::dialect::reduce_add
#define __activemask ::ws::dialect::active_mask
#define __syncwarp ::ws::dialect::sync
