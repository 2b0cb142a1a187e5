// Groups a batch's uses by row. It needs no gradient, so it can run beside the forward pass.
//
//   plan_groups   gives each table a stretch of the list, as long as its features' positions together
//   list_uses     turns each index into a use: its row's key, and where in the output it was added
//   the sort      takes each table's stretch alone, over only that table's bits (grouping/segmented_sort.h)
//
// If no backward pass follows, the caller may overwrite the batch meanwhile. So whatever is read stays in
// bounds.
#pragma once

#include "grouping/segmented_sort.h"
#include "tbe/batch.h"

namespace ws::tbe {

// Uses with scales are sorted with their positions in `indices`, and the last pass looks their terms up.
struct Scaling {
  Term* terms;
  float* scales;
  uint32_t last;

  WS_DEVICE Use operator()(uint32_t place, Use use) const {
    if (!terms) return use;
    const Term term = terms[min(use.position, last)];
    scales[place] = term.scale;
    return {use.key, term.offset};
  }
};

// Where one feature's uses are listed.
struct alignas(16) Listing {
  Use* list;
  uint32_t shift;  // from a position to a place in that list, modulo 2^32
};

template <class Shape>
struct GroupParams {
  const Table *tables, *features;
  int table_count;
  uint32_t no_key;
  Bags bags;
  grouping::SegmentedSort<Shape> sort;
  uint32_t* starts;  // of each feature's uses, by Table::place, and their end
  Listing* listings;
  Scaling scaling;
  const float* per_sample_weights;
};

template <class Shape>
WS_KERNEL(kThreads) plan_groups(GroupParams<Shape> params) {
  const uint32_t features = params.bags.features;
  uint32_t* const starts = params.starts;
  for (uint32_t feature = thread_index(); feature < features; feature += kThreads) {
    const Table& table = params.features[feature];
    const Bags::Range positions = params.bags.positions_of(feature);
    starts[table.place] = positions.end - positions.begin;
    params.listings[feature] = {params.sort.input_for(static_cast<uint32_t>(table.rows)),
                                0 - positions.begin};
  }
  sync_block();
  for (uint32_t first = 0, listed = 0; first <= features; first += kThreads) {
    const uint32_t place = first + thread_index();
    const Scan<uint32_t> scan = block_scan(place < features ? starts[place] : 0);
    if (place <= features) starts[place] = listed + scan.before;
    listed += scan.total;
  }
  sync_block();
  for (uint32_t feature = thread_index(); feature < features; feature += kThreads)
    params.listings[feature].shift += starts[params.features[feature].place];
  params.sort.plan(params.table_count, [&](int index) {
    const Table& table = params.tables[index];
    const int64_t next = index + 1 < params.table_count ? params.tables[index + 1].place : features;
    return grouping::Segment{starts[table.place], starts[next], static_cast<uint32_t>(table.first_key),
                             static_cast<uint32_t>(table.rows)};
  });
}

template <class Shape, class Index>
struct ListParams : GroupParams<Shape> {
  const Index* indices;
};

template <class Shape, class Index>
WS_KERNEL(kThreads) list_uses(ListParams<Shape, Index> params) {
  const Bags& bags = params.bags;
  const Scaling scaling = params.scaling;
  visit_positions(bags, params.indices, block_index(), [&](uint32_t position, Lookup lookup, int64_t index) {
    if (lookup.feature < 0) {  // such positions fill the list up, after the last table's
      const Bags::Range all = bags.all_features();
      const uint32_t place = position < all.begin ? position + (all.end - all.begin) : position;
      params.sort.result[place] = {params.no_key, 0};
      if (scaling.scales) scaling.scales[place] = 0;
      return;
    }
    const Table& table = params.features[lookup.feature];
    const Listing listing = params.listings[lookup.feature];
    const auto offset = static_cast<uint32_t>(bags.output_of(lookup, table));
    const uint32_t key =
        has_row(table, index) ? static_cast<uint32_t>(table.first_key + index) : params.no_key;
    listing.list[min(position + listing.shift, bags.positions - 1)] = {key,
                                                                       scaling.terms ? position : offset};
    if (scaling.terms) {
      const float weight = params.per_sample_weights ? params.per_sample_weights[position] : 1;
      scaling.terms[position] = {offset, weight / static_cast<float>(lookup.divisor)};
    }
  });
}

struct Ungrouped {
  Tables<> tables;
  int64_t table_count;
  Bags bags;
  const void* indices;
  const float* per_sample_weights;
};

template <class Call>
Ungrouped ungrouped_of(const Call& call) {
  return {call.tables, call.table_count, bags_of(call), call.batch.indices, call.batch.per_sample_weights};
}

template <class Index, int kSmemTier>
void enqueue_group(const Ungrouped& batch, Launcher& launcher, Arena& arena, Use* uses, float* scales) {
  using Shape = grouping::SortShapeFor<kSmemTier, 10>;
  const int64_t count = batch.bags.positions, features = batch.bags.features;
  if (count == 0) return;
  const GroupParams<Shape> params{
      batch.tables.by_table,
      batch.tables.by_feature,
      static_cast<int>(batch.table_count),
      static_cast<uint32_t>(batch.tables.rows),
      batch.bags,
      {launcher, arena, uses, count, batch.table_count},
      arena.take<uint32_t>(features + 1),
      arena.take<Listing>(features),
      {arena.take<Term>(scales ? count : 0), scales, static_cast<uint32_t>(count - 1)},
      batch.per_sample_weights,
  };
  launcher.launch<plan_groups<Shape>>({1, kThreads}, params);
  launcher.launch<list_uses<Shape, Index>>(
      {ceil_div(count, kVisitedPerBlock), kThreads},
      ListParams<Shape, Index>{params, static_cast<const Index*>(batch.indices)});
  params.sort.run(launcher, static_cast<uint32_t>(batch.tables.max_rows), params.scaling);
}

template <class Call>
void group(const Call& call, Launcher& launcher, Arena& arena) {
  launcher.together([&] {
    enqueue_group<typename Call::index_dtype, Call::smem_tier>(
        ungrouped_of(call), launcher, arena, reinterpret_cast<Use*>(call.uses), call.scales);
  });
}

}  // namespace ws::tbe
