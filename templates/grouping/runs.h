// A sorted list of uses as a warp reads it: through a window, with a lane for each use. The warp takes the
// runs that begin there.
//
// A Source says what uses add. Its rows have `lines` lines, and a lane keeps one line's Source::Sum.
// with_reader(line, read) calls read(reader), where a reader has:
//   kInFlight                                  how many loads to overlap
//   load(offset), add(sum, loaded, scale)      the two halves of adding one Term
#pragma once

#include "grouping/uses.h"
#include "primitives/warp.h"

namespace ws::grouping {

// What one use adds to its run: `scale` times the row at this offset.
struct alignas(8) Term {
  uint32_t offset;
  float scale;
};

// The terms that a warp keeps at once: those of its window and of the next.
constexpr int kTerms = 2 * kWarpSize;

struct SortedUses {
  const Use* uses;
  const float* scales;     // null if all are 1
  uint32_t count, no_key;  // uses with `no_key` are ignored, and may lie between any two runs

  WS_DEVICE Use use_at(uint32_t i) const { return i < count ? uses[i] : Use{no_key, 0}; }
  WS_DEVICE float scale_at(uint32_t i) const { return scales && i < count ? scales[i] : 1; }
};

// The lanes before the first one of a mask, or all of them if it is empty.
WS_DEVICE int lanes_before(LaneMask mask) { return count_lanes(~mask & (mask - 1)); }

// A team for this many lines has 2 to this power of lanes.
WS_DEVICE int lane_bits_for(int lines) {
  return count_lanes(ballot(lane_index() < 6 && 1 << lane_index() < lines));
}

// What one lane sees of its use.
struct Sight {
  uint32_t key;
  int length;   // of the run from here on, or kWarpSize + 1 if it is longer
  bool is_cut;  // a piece of a long run begins here (long_runs.h)
  bool begins;  // a run or a piece does
};

// The whole warp reads the window that starts at `first`, and fills `terms`.
template <uint32_t kSpacing>
WS_DEVICE Sight read_window(const SortedUses& list, uint32_t first, Term* terms) {
  const int lane = lane_index();
  const uint32_t own = first + lane, key_before = list.use_at(own - 1).key;
  const Use use = list.use_at(own), later = list.use_at(own + kWarpSize);
  const LaneMask later_changes = ballot(later.key != list.use_at(own + kWarpSize - 1).key);
  const bool is_cut = own % kSpacing == 0 && list.use_at(own - kSpacing).key == use.key;
  terms[lane] = {use.position, list.scale_at(own)};
  terms[lane + kWarpSize] = {later.position, list.scale_at(own + kWarpSize)};
  const LaneMask changes = ballot(use.key != key_before);
  return {use.key, 1 + lanes_before(changes >> lane >> 1 | later_changes << (kWarpSize - 1 - lane)), is_cut,
          (use.key != key_before || is_cut) && use.key != list.no_key};
}

// The whole warp finds the run that has the use at `place`, in steps that grow and then shrink.
WS_DEVICE Run run_around(const SortedUses& list, uint32_t place, uint32_t key) {
  const auto furthest = [&](int direction) {
    int64_t reached = place, step = direction;
    const auto steps_in_run = [&] {
      const int64_t at = reached + step * (lane_index() + 1);
      return count_lanes(ballot(0 <= at && at < list.count && list.uses[at].key == key));
    };
    while (steps_in_run() == kWarpSize) step *= kWarpSize;
    for (; step != 0; step /= kWarpSize) reached += step * steps_in_run();
    return static_cast<int>(reached);
  };
  return {key, furthest(-1), furthest(1) + 1};
}

}  // namespace ws::grouping
