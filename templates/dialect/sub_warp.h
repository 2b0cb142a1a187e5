// Exchanges among some neighbouring lanes, on which cooperative groups and CUB build. A warp is 32 threads
// here, so a wave of 64 runs as two.
#pragma once

#include "primitives/platform.h"

namespace ws::dialect {

// A power of two divides each warp. Any other size takes only its first lanes.
template <int kSize>
struct SubWarp {
  static_assert(1 <= kSize && kSize <= 32, "outside nvcc, a tile or a logical warp has 1 to 32 threads");
  static constexpr int kPitch = kSize & (kSize - 1) ? 32 : kSize;

  WS_DEVICE static int rank() { return flat_thread_index() % kPitch; }
  WS_DEVICE static int first() { return flat_thread_index() % kWarpSize - rank(); }
  WS_DEVICE static LaneMask lanes() { return static_cast<LaneMask>(((uint64_t{1} << kSize) - 1) << first()); }

  // A rank outside the group gives the thread its own value.
  template <class T>
  WS_DEVICE static T value_of(int other, T value, Site site = {}) {
    const int lane = first() + (0 <= other && other < kSize ? other : rank());
    return by_words(value, [&](uint32_t word) { return backend::shuffle_among(lanes(), word, lane, site); });
  }

  WS_DEVICE static uint32_t ballot(bool vote, Site site = {}) {
    return static_cast<uint32_t>(backend::ballot_among(lanes(), vote, site) >> first());
  }

  WS_DEVICE static void sync([[maybe_unused]] Site site = {}) {
#ifdef WS_SIMULATOR
    simulator::stop_at(simulator::Stop::warp_barrier, site, {simulator::Party::masked, lanes()});
#else
    sync_warp();
#endif
  }

  // Of the first `count` threads' values, in order. Only rank 0 has the result.
  template <class T, class Combine>
  WS_DEVICE static T reduce(T value, Combine combine, int count = kSize, Site site = {}) {
    for (int distance = 1; distance < kSize; distance *= 2) {
      const T later = value_of(rank() + distance, value, site);
      if (rank() + distance < count && rank() + distance < kSize) value = combine(value, later);
    }
    return value;
  }

  template <class T, class Combine>
  WS_DEVICE static T inclusive_scan(T value, Combine combine, Site site = {}) {
    for (int distance = 1; distance < kSize; distance *= 2) {
      const T earlier = value_of(rank() - distance, value, site);
      if (rank() >= distance) value = combine(earlier, value);
    }
    return value;
  }
};

// What CUDA leaves undefined is poison in the simulator, so that no test passes by luck.
template <class T>
WS_DEVICE T defined_if([[maybe_unused]] bool is_defined, T value) {
#ifdef WS_SIMULATOR
  if (!is_defined) return by_words(value, [](uint32_t) { return ~0u; });
#endif
  return value;
}

}  // namespace ws::dialect
