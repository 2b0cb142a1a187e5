// A whole warp sums a run of many uses. It does so inside the launch that sums the short ones, where its
// reads overlap the other warps' waits for memory.
//
// The sorted uses have boundaries at a fixed spacing. Each boundary has a slot for one partial sum.
// A long run is cut into pieces at the boundaries that it crosses, and one warp sums each piece. The run is
// not cut at its first boundary, so it has as many pieces as slots. The warp that finishes last adds the
// slots in order, so no warp waits and results repeat. For a very long run, the slots are added as a tree
// whose fan-in is the warp size.
#pragma once

#include "grouping/runs.h"

namespace ws::grouping {

template <class Sum, uint32_t kSpacing>
struct Slots {
  static_assert(kSpacing % kWarpSize == 0);

  Sum* sums;           // [boundaries, width]
  uint32_t* arrivals;  // [boundaries], zero at first
  uint32_t count, width;

  WS_DEVICE Sum* sum_at(int64_t slot) const { return sums + slot * width; }
};

// Counts a warp in, and tells it whether all `count` have now come.
WS_DEVICE bool warp_is_last(uint32_t* counter, int count) {
  fence_device();
  sync_warp();
  if (!ballot(lane_index() == 0 && static_cast<int>(atomic_add(counter, 1u)) == count - 1)) return false;
  fence_device();
  return sync_warp(), true;
}

// A Source's lines of one run, as a warp takes them: one for each lane, in as many teams as there is room
// for.
template <class Source, uint32_t kSpacing>
struct WarpSum {
  using Sum = typename Source::Sum;

  const SortedUses& list;
  const Slots<Sum, kSpacing>& slots;
  const Source& source;
  Term* terms;  // [kTerms], in shared memory
  uint32_t key;
  int first_line;  // where in a slot the Source's lines begin
  int lane_bits = lane_bits_for(min(source.lines, kWarpSize));

  // sum_of(line) gives a team's part, and their total goes to `to`.
  template <class SumOf>
  WS_DEVICE void by_lines(Sum* to, SumOf sum_of) const {
    for (int first = 0; first < source.lines; first += kWarpSize) {
      const int own = first + (lane_index() & ((1 << lane_bits) - 1));
      Sum sum = sum_of(min(own, source.lines - 1));
      for (int mask = 1 << lane_bits; mask < kWarpSize; mask *= 2) sum += shuffle_xor(sum, mask);
      if (own < source.lines && lane_index() >> lane_bits == 0) to[own] = sum;
    }
  }

  // The teams share the first `count` terms evenly.
  template <class Reader>
  WS_DEVICE void add_terms(Sum& sum, int count, const Reader& reader) const {
    using Loaded = decltype(reader.load(0));
    constexpr int kInFlight = Reader::kInFlight;
    const int share = ((count << lane_bits) + kWarpSize - 1) / kWarpSize;
    int next = (lane_index() >> lane_bits) * share;
    const int end = min(next + share, count);
    sync_warp();
    WS_UNROLL_BY(1)
    for (; kInFlight > 4 && next + kInFlight <= end; next += kInFlight) {
      Loaded loaded[kInFlight];
      WS_UNROLL
      for (int i = 0; i < kInFlight; ++i) loaded[i] = reader.load(terms[next + i].offset);
      WS_UNROLL
      for (int i = 0; i < kInFlight; ++i) reader.add(sum, loaded[i], terms[next + i].scale);
    }
    WS_UNROLL_BY(1)
    for (; next < end; next += 4) {
      Loaded loaded[4];
      WS_UNROLL
      for (int i = 0; i < 4; ++i) loaded[i] = reader.load(terms[min(next + i, end - 1)].offset);
      WS_UNROLL
      for (int i = 0; i < 4; ++i) {
        const bool exists = next + i < end;
        reader.add(sum, exists ? loaded[i] : Loaded{}, exists ? terms[next + i].scale : 0);
      }
    }
    sync_warp();
  }

  // The run's uses from `begin` on, and before `stop`.
  WS_DEVICE Sum sum_uses(uint32_t begin, uint32_t stop, int line) const {
    Sum sum{};
    for (int count = kTerms; count == kTerms && begin < stop; begin += kTerms) {
      count = 0;
      WS_UNROLL
      for (int i = 0; i < kTerms; i += kWarpSize) {
        const uint32_t place = begin + i + lane_index();
        const Use use = list.use_at(place);
        terms[i + lane_index()] = {use.position, list.scale_at(place)};
        count += count_lanes(ballot(use.key == key && place < stop));
      }
      source.with_reader(line, [&](const auto& reader) { add_terms(sum, count, reader); });
    }
    return sum;
  }

  // Takes a term's offset for a slot.
  struct SlotReader {
    static constexpr int kInFlight = 8 * sizeof(Line) / sizeof(Sum);

    const Slots<Sum, kSpacing>& slots;
    int line;

    WS_DEVICE Sum load(uint32_t slot) const { return slots.sum_at(slot)[line]; }
    WS_DEVICE static void add(Sum& sum, const Sum& piece, float) { sum += piece; }
  };

  WS_DEVICE bool owns(uint32_t slot) const {
    return slot < slots.count && list.uses[slot * kSpacing].key == key;
  }

  // Sums the piece that starts at `begin`, and says whether `result` now has the whole run's sum.
  // is_last(counter, count) counts all who work on this piece in, once, and tells them if they came last.
  template <class IsLast>
  WS_DEVICE bool sum_piece(uint32_t begin, Sum* result, IsLast is_last) const {
    const uint32_t slot = (begin + kSpacing - 1) / kSpacing;
    const uint32_t stop = (slot + 1) * kSpacing;
    const bool is_cut = owns(slot - 1) | owns(slot + 1);
    by_lines(is_cut ? slots.sum_at(slot) + first_line : result,
             [&](int line) { return sum_uses(begin, stop, line); });
    return !is_cut || join(slot, result, is_last);
  }

  // A node of the tree keeps its sum in its first slot if the run owns that, and else in its last.
  template <class IsLast>
  WS_DEVICE bool join(uint32_t slot, Sum* result, IsLast is_last) const {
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
      by_lines(is_root ? result : slots.sum_at(kept) + first_line, [&](int line) {
        Sum sum{};
        add_terms(sum, count, SlotReader{slots, first_line + line});
        return sum;
      });
      if (is_root) return true;
    }
  }
};

}  // namespace ws::grouping
