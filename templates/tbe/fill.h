// Brings a batch's rows into the set-associative cache: probe once, sort the misses, give each distinct one a
// slot, write the dirty victims back, and fetch. Sorting removes duplicates, and sends rows over the link in
// address order (transfer.h). All counts stay on the device, so the host never waits. A row that finds no
// slot stays in host memory, where the other kernels reach it.
#pragma once

#include "grouping/radix_sort.h"
#include "tbe/batch.h"
#include "tbe/replacement.h"
#include "tbe/rows.h"
#include "tbe/transfer.h"

namespace ws::tbe {

struct Tally {
  uint32_t misses, victims;
  uint32_t any_inside, any_outside;  // of the positions that the hit rate speaks for
};

struct Fill {
  Cache cache;
  Bags bags;
  CachePolicy policy;
  bool ahead;
  int32_t* slots;
  int32_t* hit_rate;
  Tally* tally;
  Use* misses;   // a tag and its position
  Use* victims;  // a dirty row's tag and its slot

  WS_DEVICE Replacement replacement() const {
    return {cache.marks, static_cast<uint32_t>(cache.ledger->tick), policy, ahead};
  }

  WS_DEVICE bool is_first_of_its_row(uint32_t miss) const {
    return miss == 0 || misses[miss - 1].key != misses[miss].key;
  }
};

// Offsets that go back let two tables share a position, which has only one slot. Such a batch reads the host.
WS_KERNEL(kThreads) begin_fill(Fill fill) {
  const int64_t bag = block_index() * kThreads + thread_index();
  if (bag == 0) *fill.tally = {}, ++fill.cache.ledger->tick;
  if (bag <= fill.bags.count && fill.bags.goes_back(static_cast<uint32_t>(bag))) {
    fill.cache.ledger->bags_overlap = 1;
  }
}

template <class Index>
struct ProbeParams {
  Fill fill;
  const Table* features;
  const Index* indices;
};

template <class Index>
WS_KERNEL(kThreads) probe(ProbeParams<Index> params) {
  struct Found {
    Use misses[kVisitedPerBlock];
    uint32_t miss_count, hit_count, inside, outside, first;
  };
  auto& found = static_shared<Found>();
  const Fill& fill = params.fill;
  if (thread_index() == 0) found.miss_count = found.hit_count = found.inside = found.outside = 0;
  const Replacement replacement = fill.replacement();
  const bool bypass = fill.cache.ledger->bags_overlap;
  sync_block();

  bool inside = false, outside = false;
  visit_positions(fill.bags, params.indices, block_index(),
                  [&](uint32_t position, Lookup lookup, int64_t index) {
                    const Table& table = params.features[max(lookup.feature, 0)];
                    const bool cached = table.location == Location::cached;
                    int slot = -1;
                    if (lookup.feature >= 0 && cached && has_row(table, index) && !bypass) {
                      const auto tag = static_cast<uint32_t>(table.first_tag + index);
                      slot = fill.cache.directory().find(tag);
                      if (slot < 0) found.misses[atomic_add(&found.miss_count, 1u)] = {tag, position};
                      if (slot >= 0 && replacement.touch(slot)) atomic_add(&found.hit_count, 1u);
                      inside |= slot >= 0;
                    } else {
                      // With pooling, the blocks of the other tables ignore the hit rate.
                      outside |= lookup.feature >= 0 && (cached || fill.bags.pooling == Pooling::none);
                    }
                    fill.slots[position] = slot;
                  });
  count_votes(&found.inside, inside);
  count_votes(&found.outside, outside);
  sync_block();

  if (thread_index() == 0) {
    found.first = found.miss_count ? atomic_add(&fill.tally->misses, found.miss_count) : 0;
    if (found.hit_count) atomic_add(&fill.cache.ledger->hits, int64_t{found.hit_count});
    if (found.inside) fill.tally->any_inside = 1;
    if (found.outside) fill.tally->any_outside = 1;
  }
  sync_block();
  for (uint32_t i = thread_index(); i < found.miss_count; i += kThreads)
    fill.misses[found.first + i] = found.misses[i];
}

WS_KERNEL(kThreads) assign_slots(Fill fill) {
  const Cache& cache = fill.cache;
  const uint32_t count = fill.tally->misses;
  for (int64_t first = block_index() * kThreads; first < count; first += block_count() * kThreads) {
    const uint32_t i = static_cast<uint32_t>(first) + thread_index();
    const bool missed = i < count && fill.is_first_of_its_row(i);
    const uint32_t tag = missed ? fill.misses[i].key : 0;
    Mark old{};
    const int slot = missed ? fill.replacement().claim(cache.directory().first_slot_of(tag), old) : -1;
    const bool placed = slot >= 0, homeless = missed && !placed;

    const uint32_t victim = count_votes(&fill.tally->victims, placed && old.dirty());
    if (placed && old.dirty()) fill.victims[victim] = {cache.tags[slot], static_cast<uint32_t>(slot)};
    if (placed) cache.tags[slot] = tag;
    if (missed) (placed ? fill.tally->any_inside : fill.tally->any_outside) = 1;
    // What a prefetch cannot place, its forward pass will miss.
    count_votes(&cache.ledger->misses, fill.ahead ? placed : missed);
    count_votes(&cache.ledger->no_slot, homeless && !fill.ahead);
    count_votes(&cache.ledger->evictions, placed && old.bits != 0);
  }
}

WS_KERNEL(kTransferThreads) write_back_victims(Fill fill) {
  if (fill.cache.ledger->bags_overlap) return fill.cache.clean(false);
  move_rows<Toward::host>(fill.cache.link, fill.tally->victims, [&](uint32_t i) {
    return RowMove{fill.victims[i].key, static_cast<int>(fill.victims[i].position)};
  });
}

WS_KERNEL(kTransferThreads) fetch_misses(Fill fill) {
  const Tally tally = *fill.tally;
  if (block_index() == 0 && thread_index() == 0) {
    *fill.hit_rate = static_cast<int32_t>(!tally.any_inside   ? CacheHitRate::none
                                          : tally.any_outside ? CacheHitRate::mixed
                                                              : CacheHitRate::all);
    fill.cache.ledger->write_backs += tally.victims;
    fill.cache.ledger->bags_overlap = 0;
  }
  move_rows<Toward::cache>(fill.cache.link, tally.misses, [&](uint32_t i) {
    const Use miss = fill.misses[i];
    const int slot = fill.slots[miss.position] = fill.cache.directory().find(miss.key);
    return RowMove{miss.key, fill.is_first_of_its_row(i) ? slot : -1};
  });
}

struct Filled {
  int32_t* slots;  // each position's row of the cache, or -1
  int32_t* hit_rate;
};

// It takes no Call, so that an operator's many variants share a few copies of it.
template <int kSmemTier, class Index>
void enqueue_fill(Fill fill, const Tables<>& tables, const Index* indices, Launcher& launcher, Arena& arena) {
  using SortSpace = grouping::SortSpace<grouping::SortShapeFor<kSmemTier>>;
  const int64_t positions = fill.bags.positions;
  const SortSpace misses(arena, positions), victims(arena, min<int64_t>(positions, fill.cache.slots));
  fill.tally = arena.take<Tally>(1), fill.misses = misses.input(), fill.victims = victims.input();
  const auto sort = [&](const SortSpace& space, const uint32_t* count) -> Use* {
    if (space.capacity == 0) return nullptr;
    return grouping::sort_uses(launcher, static_cast<const Use*>(space.input()),
                               static_cast<uint32_t>(tables.cached_rows - 1), space,
                               grouping::DeviceCount{{}, count});
  };
  const Grid transfer{min<int64_t>(kTransferBlocks, launcher.multiprocessors()), kTransferThreads};

  launcher.launch<begin_fill>({ceil_div(int64_t{fill.bags.count} + 1, kThreads), kThreads}, fill);
  launcher.launch<probe<Index>>({ceil_div(positions, kVisitedPerBlock), kThreads},
                                ProbeParams<Index>{fill, tables.by_feature, indices});
  fill.misses = sort(misses, &fill.tally->misses);
  launcher.launch<assign_slots>(
      {min(ceil_div(positions, kThreads), 4 * launcher.multiprocessors()), kThreads}, fill);
  fill.victims = sort(victims, &fill.tally->victims);
  launcher.launch<write_back_victims>(transfer, fill);
  launcher.launch<fetch_misses>(transfer, fill);
}

template <class Call>
void fill_into(const Call& call, Launcher& launcher, Arena& arena, Filled filled, bool ahead) {
  static_assert(kIsWeight<typename Call::dtype>, "tables take a dtype of float32, float16 or bfloat16");
  Fill fill{cache_of(call), bags_of(call), Call::cache_policy, ahead, filled.slots, filled.hit_rate};
  launcher.together(
      [&] { enqueue_fill<Call::smem_tier>(fill, call.tables, call.batch.indices, launcher, arena); });
}

template <class Call>
void fill(const Call& call, Launcher& launcher, Arena& arena) {
  fill_into(call, launcher, arena, {call.slots, call.hit_rate}, call.ahead != 0);
}

}  // namespace ws::tbe
