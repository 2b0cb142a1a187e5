// A whole warp sums the gradient of a row that has many uses. It does so inside the update's own launch,
// where these reads from the L2 cache overlap the other warps' waits for memory.
//
// Every so many places of the grouped uses lies a boundary, and each boundary has a slot for one sum. A run
// is cut into pieces at all its boundaries but the first, whose slot takes the piece that the run begins
// with. The last piece to be finished adds the slots up, in their order, so no warp waits and results repeat.
// A very long run is added up as a tree, a warp's width of slots at a time.
#pragma once

#include "primitives/warp.h"
#include "tbe/gradient.h"

namespace ws::tbe {

// A team for this many lines has 2 to this power of lanes.
WS_DEVICE int lane_bits_for(int lines) {
  return count_lanes(ballot(lane_index() < 6 && 1 << lane_index() < lines));
}

// The terms that a warp keeps at once.
constexpr int kTerms = 2 * kWarpSize;

struct Slots {
  static constexpr uint32_t kSpacing = 128;  // of the boundaries. Longer pieces would end the launch later

  float* sums;         // [boundaries, width]
  uint32_t* arrivals;  // [boundaries], zero at first
  uint32_t count, width;

  WS_DEVICE static bool cuts_at(const Grouped& grouped, uint32_t place, uint32_t key) {
    return place % kSpacing == 0 && grouped.use_at(place - kSpacing).key == key;
  }

  WS_DEVICE float* sum_at(int64_t slot) const { return sums + slot * width; }
};

// Some columns of one row, as a warp takes them: four for each lane, in as many teams as there is room for.
template <bool kWholeLines>
struct WarpSum {
  using Sum = Floats<float>;
  static constexpr int kSlice = kWarpSize * kPerLine<float>;

  const Grouped& grouped;
  const Slots& slots;
  Term* terms;  // [kTerms], in shared memory
  uint32_t key;
  int dim, first_column, columns;
  int lane_bits = lane_bits_for(min(columns, kSlice) / kPerLine<float>);

  // sum_of(column, valid) gives a team's part. Their total goes to `to`, which stands for `first_column`.
  template <class SumOf>
  WS_DEVICE void by_slices(float* to, SumOf sum_of) const {
    for (int slice = 0; slice < columns; slice += kSlice) {
      const int own = slice + (lane_index() & ((1 << lane_bits) - 1)) * kPerLine<float>;
      const int column = first_column + min(own, columns - kPerLine<float>);
      Sum sum = sum_of(column, dim - column);
      for (int mask = 1 << lane_bits; mask < kWarpSize; mask *= 2) sum += shuffle_xor(sum, mask);
      if (own < columns && lane_index() >> lane_bits == 0) *reinterpret_cast<Sum*>(to + own) = sum;
    }
  }

  // The teams share the first `count` terms evenly.
  template <int kInFlight, class Load, class Add>
  WS_DEVICE void add_terms(int count, Load load, Add add) const {
    const int share = ((count << lane_bits) + kWarpSize - 1) / kWarpSize;
    int next = (lane_index() >> lane_bits) * share;
    const int end = min(next + share, count);
    sync_warp();
    WS_UNROLL_BY(1)
    for (; kInFlight > 4 && next + kInFlight <= end; next += kInFlight) {
      Words<4> loaded[kInFlight];
      WS_UNROLL
      for (int i = 0; i < kInFlight; ++i) loaded[i] = load(terms[next + i].offset);
      WS_UNROLL
      for (int i = 0; i < kInFlight; ++i) add(loaded[i], terms[next + i].scale);
    }
    WS_UNROLL_BY(1)
    for (; next < end; next += 4) {
      Words<4> loaded[4];
      WS_UNROLL
      for (int i = 0; i < 4; ++i) loaded[i] = load(terms[min(next + i, end - 1)].offset);
      WS_UNROLL
      for (int i = 0; i < 4; ++i) {
        const bool exists = next + i < end;
        add(exists ? loaded[i] : Words<4>{}, exists ? terms[next + i].scale : 0);
      }
    }
    sync_warp();
  }

  // The run's uses from `begin` on, and before `stop`.
  WS_DEVICE Sum sum_uses(const OutputGradient<kWholeLines>& gradient, uint32_t begin, uint32_t stop,
                         int column, int valid) const {
    Sum sum{};
    for (int count = kTerms; count == kTerms && begin < stop; begin += kTerms) {
      count = 0;
      WS_UNROLL
      for (int i = 0; i < kTerms; i += kWarpSize) {
        const uint32_t place = begin + i + lane_index();
        const Use use = grouped.use_at(place);
        terms[i + lane_index()] = {use.position, grouped.scale_at(place)};
        count += count_lanes(ballot(use.key == key && place < stop));
      }
      const auto add_as = [&](auto in_flight, const OutputGradient<kWholeLines>& known) {
        add_terms<decltype(in_flight)::value>(
            count, [&](uint32_t offset) { return known.template load<4>(offset + column, valid); },
            [&](const Words<4>& loaded, float scale) { known.add(sum, loaded, scale); });
      };
      // The usual cases have loops of their own, which do nothing but load and add.
      const bool is_usual = kWholeLines && gradient.limit == INFINITY;
      if (is_usual && gradient.format == Format::single) {
        add_as(Constant<8>{}, {gradient.data, Format::single, INFINITY});
      } else if (is_usual && gradient.format == Format::brain) {
        add_as(Constant<8>{}, {gradient.data, Format::brain, INFINITY});
      } else {
        add_as(Constant<4>{}, gradient);
      }
    }
    return sum;
  }

  // The slots that the first `count` terms name.
  WS_DEVICE Sum sum_slots(int count, int column) const {
    Sum sum{};
    add_terms<8>(
        count, [&](uint32_t slot) { return *reinterpret_cast<const Words<4>*>(slots.sum_at(slot) + column); },
        [&](const Words<4>& loaded, float) { sum += bit_cast<Sum>(loaded); });
    return sum;
  }

  WS_DEVICE bool owns(uint32_t slot) const {
    return slot < slots.count && grouped.uses[slot * Slots::kSpacing].key == key;
  }

  // Sums the piece that starts at `begin`, and says whether `result` now has the whole run's sum.
  // is_last(counter, count) counts all who work on this piece in, once, and tells them if they came last.
  template <class IsLast>
  WS_DEVICE bool sum_piece(const OutputGradient<kWholeLines>& gradient, uint32_t begin, float* result,
                           IsLast is_last) const {
    const uint32_t slot = (begin + Slots::kSpacing - 1) / Slots::kSpacing;
    const uint32_t stop = (slot + 1) * Slots::kSpacing;
    const bool is_cut = owns(slot - 1) | owns(slot + 1);
    by_slices(is_cut ? slots.sum_at(slot) + first_column : result,
              [&](int column, int valid) { return sum_uses(gradient, begin, stop, column, valid); });
    return !is_cut || join(slot, result, is_last);
  }

  // A node of the tree keeps its sum in its first slot if the run owns that, and else in its last.
  template <class IsLast>
  WS_DEVICE bool join(uint32_t slot, float* result, IsLast is_last) const {
    for (uint32_t child = 1;; child *= kWarpSize) {
      const uint32_t size = child * kWarpSize, first = slot & ~(size - 1), own = first + lane_index() * child;
      const bool owns_first = owns(own), is_root = !(owns(first - 1) | owns(first + size));
      const LaneMask children = ballot(owns_first | owns(own + child - 1));
      const int count = count_lanes(children);
      if (children >> lane_index() & 1)
        terms[count_lanes(children & lanes_below())] = {owns_first ? own : own + child - 1, 1};
      const uint32_t kept = ballot(owns_first) & 1 ? first : first + size - 1;
      // No slot is that of a second child twice, so its counter is free.
      sync_warp();
      if (count > 1 && !is_last(slots.arrivals + terms[1].offset, count)) return false;
      by_slices(is_root ? result : slots.sum_at(kept) + first_column,
                [&](int column, int) { return sum_slots(count, column); });
      if (is_root) return true;
    }
  }
};

}  // namespace ws::tbe
