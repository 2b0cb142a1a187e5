// Turns each index of a batch into a use: its row's key, and where in the output it was added.
//
// A search for each position's bag would take longer than all the rest. So a warp takes a stretch of one
// feature's positions, marks in shared memory where each of its bags begins, and gives each position the last
// mark before it. Only offsets that go back, mostly empty bags and very short features need searches.
#pragma once

#include "tbe/batch.h"

namespace ws::tbe {

constexpr int kListedPerLane = 8, kListedPerWarp = kListedPerLane * kWarpSize;

// Where one feature's uses are listed.
struct alignas(16) Listing {
  Use* list;
  uint32_t shift;  // from a position to a place in that list, modulo 2^32
};

// Uses with scales are sorted with their positions in `indices`, and the last pass looks their terms up.
struct Scaling {
  Term* terms;
  float* scales;
  uint32_t last;

  WS_DEVICE explicit operator bool() const { return terms != nullptr; }
  WS_DEVICE Use operator()(uint32_t place, Use use) const {
    const Term term = terms[min(use.position, last)];
    scales[place] = term.scale;
    return {use.key, term.offset};
  }
};

template <class Index>
struct Lister {
  // For each position of a stretch, 0, or which of the nearby bags begins there, counted from 1.
  using Marks = Packed<uint16_t, kListedPerWarp>;

  Bags bags;
  const Index* indices;
  const float* per_sample_weights;
  const Table* features;
  Scaling scaling;
  Use* result;
  uint32_t no_key;

  // Lanes take positions in reverse, so that the last mark before one is the lowest bit of a ballot.
  WS_DEVICE static uint32_t turn() { return kWarpSize - 1 - lane_index(); }

  WS_DEVICE void list(const Table& table, Listing listing, uint32_t position, Lookup lookup,
                      int64_t index) const {
    const auto offset = static_cast<uint32_t>(bags.output_of(lookup, table));
    const uint32_t key = has_row(table, index) ? static_cast<uint32_t>(table.first_key + index) : no_key;
    listing.list[min(position + listing.shift, bags.positions - 1)] = {key, scaling ? position : offset};
    if (scaling) {
      const float weight = per_sample_weights ? per_sample_weights[position] : 1;
      scaling.terms[position] = {offset, weight / static_cast<float>(lookup.divisor)};
    }
  }

  // Positions that no bag holds fill the list up, after the last table's.
  WS_DEVICE void list_stray(uint32_t position) const {
    const Bags::Range all = bags.all_features();
    const uint32_t place = position < all.begin ? position + (all.end - all.begin) : position;
    result[place] = {no_key, 0};
    if (scaling) scaling.scales[place] = 0;
  }

  // Says whether the marks can be trusted.
  WS_DEVICE bool mark_bags(Bags::Range nearby, uint32_t first, uint32_t last, Marks& marks) const {
    if (!nearby.holds(first) || !nearby.holds(last)) return false;
    if (bags.pooling == Pooling::none) return true;
    if (nearby.high - nearby.low > 8 * kListedPerWarp) return false;
    reinterpret_cast<Packed<uint16_t, kListedPerLane>*>(&marks)[lane_index()] = {};
    sync_warp();
    bool goes_back = false;
    WS_UNROLL_BY(4)
    for (uint32_t bag = nearby.low + lane_index(); bag < nearby.high; bag += kWarpSize) {
      const uint32_t begin = max(bags.offset(bag), first), end = bags.offset(bag + 1);
      goes_back |= end < bags.offset(bag);
      if (begin < end && begin <= last)
        store_racy(&marks[begin - first], static_cast<uint16_t>(bag - nearby.low + 1));
    }
    sync_warp();
    return !ballot(goes_back);
  }

  // The whole warp lists the positions from `first` on. It marks those of the first few features, one at a
  // time.
  template <class ListingOf>
  WS_DEVICE void list_stretch(uint32_t first, Marks& marks, ListingOf listing_of) const {
    constexpr int kMostParts = 3;
    const uint32_t end = min(first + kListedPerWarp, bags.positions);
    WS_UNROLL_BY(1)
    for (uint32_t parts = 1, stop = end; first < end;) {
      Index own[kListedPerLane];
      WS_UNROLL
      for (int i = 0; i < kListedPerLane; ++i)
        own[i] = indices[min(first + i * kWarpSize + turn(), stop - 1)];
      const Nearby nearby = Nearby::of(bags, first, stop - 1);
      if (!nearby.bags.holds(first) && stop == end && parts++ < kMostParts) {
        const uint32_t next = bags.positions_of(bags.feature_with(first, bags.all_features()).low).end;
        if (first < next && next < end) {
          stop = next;
          continue;
        }
      }
      list_part(first, stop - 1, nearby, marks, own, listing_of);
      sync_warp();
      first = stop, stop = end;
    }
  }

  template <class ListingOf>
  WS_DEVICE void list_part(uint32_t first, uint32_t last, Nearby nearby, Marks& marks,
                           const Index (&own)[kListedPerLane], ListingOf listing_of) const {
    if (!mark_bags(nearby.bags, first, last, marks)) return list_by_search(first, last, nearby, listing_of);
    const Listing listing = listing_of(nearby.feature);
    if (scaling || bags.spans || bags.pooling != Pooling::sum)
      return list_marked(first, last, nearby, listing, marks, own);
    Lister plain = *this;  // the usual case, compiled without the others' branches
    plain.scaling = {}, plain.bags.spans = nullptr, plain.bags.pooling = Pooling::sum;
    plain.list_marked(first, last, nearby, listing, marks, own);
  }

  WS_DEVICE void list_marked(uint32_t first, uint32_t last, Nearby nearby, Listing listing,
                             const Marks& marks, const Index (&own)[kListedPerLane]) const {
    const Table table = features[nearby.feature];
    uint32_t carried = 0;
    WS_UNROLL
    for (int i = 0; i < kListedPerLane; ++i) {
      const uint32_t position = first + i * kWarpSize + turn();
      Lookup lookup{static_cast<int>(nearby.feature), position, 1};
      if (bags.pooling != Pooling::none) {
        const uint32_t mark = marks[i * kWarpSize + turn()];
        const LaneMask earlier = ballot(mark != 0) >> lane_index();
        const uint32_t latest = shuffle(mark, earlier ? lane_index() + lanes_before(earlier) : 0);
        lookup.bag = earlier ? nearby.bags.low - 1 + latest : carried;
        carried = shuffle(lookup.bag, 0);
      }
      if (bags.pooling == Pooling::mean)
        lookup.divisor = bags.offset(lookup.bag + 1) - bags.offset(lookup.bag);
      if (position <= last) list(table, listing, position, lookup, own[i]);
    }
  }

  template <class ListingOf>
  WS_DEVICE void list_by_search(uint32_t first, uint32_t last, Nearby nearby, ListingOf listing_of) const {
    WS_UNROLL_BY(1)
    for (uint32_t position = first + lane_index(); position <= last; position += kWarpSize) {
      const Lookup lookup = nearby.find(bags, position);
      lookup.feature < 0
          ? list_stray(position)
          : list(features[lookup.feature], listing_of(lookup.feature), position, lookup, indices[position]);
    }
  }
};

}  // namespace ws::tbe
