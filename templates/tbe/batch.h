// A batch of bags in FBGEMM's layout, and the search for the bag that holds a position of `indices`.
//
// Offsets may be anything. They are clamped, and every search keeps a range that holds the position, so it
// ends on a bag that has it even if offsets go back.
#pragma once

#include "primitives/warp.h"
#include "shared/tbe.h"
#include "tbe/tables.h"

namespace ws::tbe {

template <class Call>
constexpr bool kHasIndices = kOneOf<typename Call::index_dtype, int32_t, int64_t> &&
                             kOneOf<typename Call::offset_dtype, int32_t, int64_t>;

// What one position of `indices` stands for.
struct Lookup {
  int feature;   // -1 if no bag holds the position
  uint32_t bag;  // without pooling, the position
  uint32_t divisor;
};

// This many lanes search for one position together.
constexpr int kProbes = 16;

struct Bags {
  const void* offsets;
  const Span* spans;  // null unless the batch is variable
  bool wide_offsets;
  Pooling pooling;
  uint32_t features, batch, ranks, count, positions, columns;

  WS_DEVICE int64_t raw_offset(uint32_t bag) const {
    return wide_offsets ? static_cast<const int64_t*>(offsets)[bag]
                        : static_cast<const int32_t*>(offsets)[bag];
  }

  WS_DEVICE uint32_t offset(uint32_t bag) const {
    return static_cast<uint32_t>(min<int64_t>(max<int64_t>(raw_offset(bag), 0), positions));
  }

  WS_DEVICE bool goes_back(uint32_t bag) const { return bag > 0 && offset(bag) < offset(bag - 1); }
  WS_DEVICE bool is_bad_offset(uint32_t bag) const {
    return raw_offset(bag) != offset(bag) || goes_back(bag);
  }

  WS_DEVICE uint32_t first_bag(uint32_t feature) const {
    return spans ? static_cast<uint32_t>(spans[feature * ranks].first_bag) : feature * batch;
  }

  // The element of the output where a position's row is added.
  WS_DEVICE int64_t output_of(Lookup lookup, const Table& table) const {
    if (pooling == Pooling::none) return int64_t{lookup.bag} * columns;
    if (!spans) return int64_t{lookup.bag - lookup.feature * batch} * columns + table.column;
    const Span* const own = spans + lookup.feature * ranks;
    const Span span =
        own[last_where(ranks, [&](uint32_t rank) { return own[rank].first_bag <= lookup.bag; })];
    return span.first_output + (lookup.bag - span.first_bag) * table.dim;
  }

  // Some consecutive features or bags, and the positions that they hold.
  struct Range {
    uint32_t low, high, begin, end;

    WS_DEVICE bool holds(uint32_t position) const { return begin <= position && position < end; }
  };

  template <class Start>
  WS_DEVICE static Range narrow_to(uint32_t position, Range range, Start start_of) {
    while (range.high - range.low > 1) {
      const uint32_t middle = (range.low + range.high) / 2, at = start_of(middle);
      range = at <= position ? Range{middle, range.high, at, range.end}
                             : Range{range.low, middle, range.begin, at};
    }
    return range;
  }

  WS_DEVICE Range all_features() const { return {0, features, offset(0), max(offset(0), offset(count))}; }

  WS_DEVICE Range feature_with(uint32_t position, Range within) const {
    return narrow_to(position, within, [&](uint32_t feature) { return offset(first_bag(feature)); });
  }

  // The positions for which feature_with() gives this feature. Those of two features never overlap.
  WS_DEVICE Range positions_of(uint32_t feature) const {
    Range range = all_features();
    while (range.high - range.low > 1) {
      const uint32_t middle = (range.low + range.high) / 2;
      const uint32_t at = min(max(offset(first_bag(middle)), range.begin), range.end);
      range = middle <= feature ? Range{middle, range.high, at, range.end}
                                : Range{range.low, middle, range.begin, at};
    }
    return range;
  }

  WS_DEVICE Range bags_of(Range feature) const {
    return {first_bag(feature.low), first_bag(feature.high), feature.begin, feature.end};
  }

  WS_DEVICE Lookup find_among(uint32_t position, uint32_t feature, Range bags) const {
    if (pooling == Pooling::none) return {static_cast<int>(feature), position, 1};
    const Range bag = narrow_to(position, bags, [&](uint32_t i) { return offset(i); });
    return {static_cast<int>(feature), bag.low, pooling == Pooling::mean ? bag.end - bag.begin : 1};
  }

  WS_DEVICE Lookup find(uint32_t position) const {
    const Range all = all_features();
    if (!all.holds(position)) return {-1, 0, 1};
    const Range feature = feature_with(position, all);
    return find_among(position, feature.low, bags_of(feature));
  }

  // The whole warp calls this with the same bags, and each kProbes lanes with the same position. Such a
  // search waits for memory a quarter as often as a bisection.
  WS_DEVICE uint32_t probe_for(uint32_t position, uint32_t low, uint32_t high) const {
    const int probe = lane_index() % kProbes;
    for (uint32_t step = high - low; step > 1;) {
      step = (step + kProbes - 1) / kProbes;
      const uint32_t bag = low + (probe + 1) * step;
      const LaneMask votes = ballot(bag < high && offset(bag) <= position) >> (lane_index() - probe);
      low += (count_lanes(votes ^ (votes + 1)) - 1) * step;  // the last probe never votes
      high = min(low + step, high);
    }
    return low;
  }
};

constexpr int kVisitedPerThread = 4, kVisitedPerBlock = kVisitedPerThread * kThreads;

// The bags between those of two positions, if one feature has both. Otherwise they hold no position.
struct Nearby {
  uint32_t feature;
  Bags::Range bags;

  // The whole warp calls this with the same positions.
  WS_DEVICE static Nearby of(const Bags& bags, uint32_t first, uint32_t last) {
    const uint32_t own_end = lane_index() < kProbes ? first : last;
    const Bags::Range all = bags.all_features(), feature = bags.feature_with(own_end, all);
    if (!all.holds(first) || !all.holds(last) || shuffle(feature.low, 0) != shuffle(feature.low, kProbes))
      return {};
    const Bags::Range own = bags.bags_of(feature);
    if (bags.pooling == Pooling::none) return {feature.low, own};
    const uint32_t bag = bags.probe_for(own_end, own.low, own.high);
    const uint32_t low = shuffle(bag, 0), high = shuffle(bag, kProbes) + 1;
    return {feature.low, low < high ? Bags::Range{low, high, bags.offset(low), bags.offset(high)} : own};
  }

  WS_DEVICE Lookup find(const Bags& all, uint32_t position) const {
    return bags.holds(position) ? all.find_among(position, feature, bags) : all.find(position);
  }
};

// The whole block calls visit(position, lookup, index) for each position of one share of the batch. A warp
// first finds the bags of its first and last positions, which leaves little to search for the others.
template <class Index, class Visit>
WS_DEVICE void visit_positions(const Bags& bags, const Index* all_indices, int64_t share, Visit visit) {
  constexpr uint32_t kPerWarp = kVisitedPerThread * kWarpSize;
  const uint32_t first = static_cast<uint32_t>(share) * kVisitedPerBlock + warp_index() * kPerWarp;
  if (first >= bags.positions) return;
  const uint32_t last = min(first + kPerWarp, bags.positions) - 1;
  int64_t indices[kVisitedPerThread];
  WS_UNROLL
  for (int i = 0; i < kVisitedPerThread; ++i)
    indices[i] = all_indices[min(first + i * kWarpSize + lane_index(), last)];

  const Nearby nearby = Nearby::of(bags, first, last);
  WS_UNROLL
  for (int i = 0; i < kVisitedPerThread; ++i) {
    const uint32_t position = first + i * kWarpSize + lane_index();
    if (position > last) break;
    visit(position, nearby.find(bags, position), indices[i]);
  }
}

template <class Call>
Bags bags_of(const Call& call, int64_t columns) {
  static_assert(kHasIndices<Call>, "tables take indices and offsets of int32 or int64");
  return {call.batch.offsets,
          call.batch.spans,
          sizeof(*call.batch.offsets) == 8,
          Call::pooling,
          static_cast<uint32_t>(call.T),
          static_cast<uint32_t>(call.B),
          static_cast<uint32_t>(call.batch.ranks),
          static_cast<uint32_t>(call.offset_count - 1),
          static_cast<uint32_t>(call.N),
          static_cast<uint32_t>(columns)};
}

template <class Call>
Bags bags_of(const Call& call) {
  return bags_of(call, call.tables.columns);
}

}  // namespace ws::tbe
