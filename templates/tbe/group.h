// Groups a batch's uses by row. It needs no gradient, so it can run beside the forward pass.
//
//   the plan      gives each table a stretch of the list, as long as its features' positions together
//   list_uses     turns each index into a use (list.h)
//   the sort      takes each table's stretch alone, over only that table's bits (grouping/segmented_sort.h)
#pragma once

#include "grouping/segmented_sort.h"
#include "tbe/list.h"

namespace ws::tbe {

template <class Shape>
struct GroupParams {
  const Table *tables, *features;
  int table_count;
  Bags bags;
  grouping::SegmentedSort<Shape> sort;
  uint32_t* starts;   // of each feature's uses, by Table::place, and their end
  Listing* listings;  // null if the features come in the order of their tables
};

template <class Shape>
WS_DEVICE void plan(const GroupParams<Shape>& params) {
  const uint32_t features = params.bags.features;
  uint32_t* const starts = params.starts;
  for (uint32_t feature = thread_index(); feature < features; feature += kThreads) {
    const Table& table = params.features[feature];
    const Bags::Range positions = params.bags.positions_of(feature);
    starts[table.place] = positions.end - positions.begin;
    if (params.listings)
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
  for (uint32_t feature = thread_index(); params.listings && feature < features; feature += kThreads)
    params.listings[feature].shift += starts[params.features[feature].place];
  params.sort.plan(params.table_count, [&](int index) {
    const Table& table = params.tables[index];
    const int64_t next = index + 1 < params.table_count ? params.tables[index + 1].place : features;
    return grouping::Segment{starts[table.place], starts[next], static_cast<uint32_t>(table.first_key),
                             static_cast<uint32_t>(table.rows)};
  });
}

template <class Shape>
WS_KERNEL(kThreads) plan_groups(GroupParams<Shape> params) {
  plan(params);
}

template <class Shape, class Index>
struct ListParams : GroupParams<Shape> {
  Lister<Index> lister;
};

// Features in the order of their tables keep their positions, so a first block can plan meanwhile.
template <class Shape, class Index>
WS_RESIDENT_KERNEL(kThreads, 4) list_uses(ListParams<Shape, Index> params) {
  constexpr int kWarps = kThreads / kWarpSize;
  const uint32_t planners = !params.listings, block = static_cast<uint32_t>(block_index());
  if (block < planners) return plan(params);
  auto& marks = static_shared<Array<typename Lister<Index>::Marks, kWarps>>()[warp_index()];
  const auto listing_of = [&](uint32_t feature) {
    return params.listings
               ? params.listings[feature]
               : Listing{params.sort.input_for(static_cast<uint32_t>(params.features[feature].rows)),
                         0 - params.bags.offset(0)};
  };
  for (uint32_t first = ((block - planners) * kWarps + warp_index()) * kListedPerWarp;
       first < params.bags.positions;
       first += (static_cast<uint32_t>(block_count()) - planners) * kWarps * kListedPerWarp) {
    params.lister.list_stretch(first, marks, listing_of);
  }
}

struct Ungrouped {
  Tables<> tables;
  int64_t table_count;
  Bags bags;
  const void* indices;
  const float* per_sample_weights;
  int64_t most_listing_blocks = INT32_MAX;
};

template <class Call>
Ungrouped ungrouped_of(const Call& call) {
  return {call.tables, call.table_count, bags_of(call), call.batch.indices, call.batch.per_sample_weights};
}

// `spare` is as long as `uses`, and is free again afterwards.
template <class Index, class Shape>
void enqueue_group(const Ungrouped& batch, Launcher& launcher, Arena& arena, Use* uses, Use* spare,
                   float* scales) {
  const int64_t count = batch.bags.positions, features = batch.bags.features;
  if (count == 0) return;
  const GroupParams<Shape> params{
      batch.tables.by_table,
      batch.tables.by_feature,
      static_cast<int>(batch.table_count),
      batch.bags,
      {launcher, arena, uses, spare, count, batch.table_count},
      arena.take<uint32_t>(features + 1),
      arena.take<Listing>(batch.tables.in_order ? 0 : features),
  };
  const Scaling scaling{arena.take<Term>(scales ? count : 0), scales, static_cast<uint32_t>(count - 1)};
  const Lister<Index> lister{batch.bags,
                             static_cast<const Index*>(batch.indices),
                             batch.per_sample_weights,
                             batch.tables.by_feature,
                             scaling,
                             uses,
                             static_cast<uint32_t>(batch.tables.rows)};
  if (params.listings) launcher.launch<plan_groups<Shape>>({1, kThreads}, params);
  launcher.launch<list_uses<Shape, Index>>(
      {min<int64_t>(ceil_div(count, kThreads * kListedPerLane), batch.most_listing_blocks) + !params.listings,
       kThreads},
      ListParams<Shape, Index>{params, lister});
  params.sort.run(launcher, static_cast<uint32_t>(batch.tables.max_rows), scaling);
}

// Beside a forward pass, it leaves that pass room on every multiprocessor: it lists with few blocks, and
// sorts with small ones unless they would need another pass.
template <class Call>
void group(const Call& call, Launcher& launcher, Arena& arena) {
  using Index = typename Call::index_dtype;
  using Small = grouping::SortShapeFor<Call::smem_tier, 8>;
  using Large = grouping::SortShapeFor<Call::smem_tier>;
  Ungrouped batch = ungrouped_of(call);
  batch.most_listing_blocks = 2 * launcher.multiprocessors();
  const auto rows = static_cast<uint32_t>(call.tables.max_rows);
  const bool small_will_do =
      grouping::Digits::passes_for<Small>(rows) == grouping::Digits::passes_for<Large>(rows);
  const auto enqueue = small_will_do ? &enqueue_group<Index, Small> : &enqueue_group<Index, Large>;
  launcher.together([&] {
    enqueue(batch, launcher, arena, reinterpret_cast<Use*>(call.uses), arena.take<Use>(call.N), call.scales);
  });
}

}  // namespace ws::tbe
