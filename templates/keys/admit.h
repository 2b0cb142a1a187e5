// The lookup of keys that may give them rows, for all of a module's tables at once:
//
//   probe          finds each key, and stamps its row. A block lists the misses among its span of positions,
//   and
//                  the later kernels read only those. The first position of a missing key speaks for it
//   decide         which of those keys are due a row
//   plan           numbers them by position, and works out how many rows each table must give up
//   victims.h      chooses those
//   grant          gives each key its row, and takes the former owner out of the index
//   finish         enters the new keys, and tells the other positions
//
// No result depends on the order in which threads run, and all counts stay on the device.
#pragma once

#include "keys/find.h"
#include "keys/sightings.h"
#include "keys/victims.h"

namespace ws::keys {

// A seat of the batch's missing keys, which are a hash set of positions.
struct Seat {
  uint32_t first;  // the complement of the key's first position, or 0 if the seat is empty
  uint32_t seen;   // how often, as far as that matters
};

constexpr int kOwnPositions = 4, kSpan = kOwnPositions * kThreads;

struct Miss {
  int32_t feature;  // or -1, past the end of a span's list
  uint32_t position, seat;
};

struct Admission {
  Map map;
  Indices indices;
  int64_t* found;
  Grant* grants;
  int32_t* grant_count;
  Miss* misses;  // each span's, in order, from its first position on
  uint32_t* miss_counts;
  Seat* seats;
  uint32_t seat_count, spans;
  // Counts of the keys that are due. `plan` turns those of spans into where each starts.
  uint32_t *of_spans, *of_features;
  uint32_t* shifts;  // a key's number among its table's is its number in the batch plus its feature's shift
  Demand* demands;
  const uint32_t* victims;

  WS_DEVICE int table_of(Miss miss) const { return map.table_of_feature[miss.feature]; }
  WS_DEVICE int64_t key_of(Miss miss) const { return indices.at(miss.position); }
  WS_DEVICE bool is_first(Miss miss) const {
    return miss.feature >= 0 && ~seats[miss.seat].first == miss.position;
  }

  // All of a block's threads call visit(miss) together.
  template <class Visit>
  WS_DEVICE void for_misses(Visit visit) const {
    const uint32_t count = miss_counts[block_index()];
    for (uint32_t own = thread_index(); own - thread_index() < count; own += kThreads)
      visit(own < count ? misses[block_index() * kSpan + own] : Miss{-1, 0, 0});
  }

  WS_DEVICE bool is_due(Miss miss) const {
    const int64_t needed = map.tables[table_of(miss)].admit_after;
    return needed == 1 || seats[miss.seat].seen >= needed;
  }

  WS_DEVICE void touch(const MappedTable& table, int64_t place, uint32_t tick) const {
    if (table.eviction != Eviction::lfu) return store_racy(map.stamps + place, tick);
    const uint32_t old = load_racy(map.stamps + place);
    if (old != tick && atomic_replace(map.stamps + place, old, tick))
      map.uses[place] = static_cast<uint8_t>(min<int>(map.uses[place] + 1, kMostUses));
  }

  WS_DEVICE uint32_t take_seat(Miss miss) const {
    const int table = table_of(miss);
    const int64_t key = key_of(miss);
    const uint32_t own = ~miss.position;
    uint32_t at = place_among(hash_of(hash_of(key) + table), seat_count);
    for (;;) {
      const uint32_t theirs = load_racy(&seats[at].first);
      if (!theirs) {
        if (atomic_replace(&seats[at].first, 0u, own)) break;
      } else if (indices.at(~theirs) == key && map.table_of_feature[indices.feature_of(~theirs)] == table) {
        if (own > theirs) atomic_max(&seats[at].first, own);
        break;
      } else {
        at = at + 1 < seat_count ? at + 1 : 0;
      }
    }
    const int64_t needed = map.tables[table].admit_after;
    if (needed > 1 && load_racy(&seats[at].seen) < needed) atomic_add(&seats[at].seen, 1u);
    return at;
  }
};

// The rows that a block has stamped lately. Without it, every use of a hot key would go to one address.
class StampedRows {
 public:
  WS_DEVICE void clear() {
    for (int i = thread_index(); i < kSpan; i += kThreads) places_[i] = -1;
  }

  WS_DEVICE bool adds(int64_t place) {
    int64_t* const own = places_ + (place & (kSpan - 1));
    if (load_racy(own) == place) return false;
    store_racy(own, place);
    return true;
  }

 private:
  int64_t places_[kSpan];
};

WS_KERNEL(kThreads) probe(Admission all) {
  constexpr int kCountBits = 64 / kOwnPositions;
  const Map& map = all.map;
  const uint32_t first = static_cast<uint32_t>(block_index()) * kSpan + thread_index(),
                 tick = static_cast<uint32_t>(*map.tick) + 1;
  auto& stamped = static_shared<StampedRows>();
  stamped.clear();
  int features[kOwnPositions];
  int64_t indices[kOwnPositions];
  tbe::Bags::Range nearby{};
  WS_UNROLL
  for (int i = 0; i < kOwnPositions; ++i) {
    const uint32_t position = first + i * kThreads;
    indices[i] = position < all.indices.bags.positions ? all.indices.at(position) : 0;
    features[i] = all.indices.feature_of(position, nearby);
  }
  WS_UNROLL
  for (int i = 0; i < kOwnPositions; ++i) {
    const MappedTable& table = map.tables[map.table_of_feature[max(features[i], 0)]];
    if (table.ids == Ids::keys) Search(map, table, indices[i]).prefetch_home();
  }
  sync_block();
  uint64_t missing = 0;  // a count for each of the thread's positions, so that one scan serves all
  WS_UNROLL
  for (int i = 0; i < kOwnPositions; ++i) {
    int64_t row = kNoRow;
    if (features[i] >= 0) {
      const MappedTable& table = map.tables[map.table_of_feature[features[i]]];
      row = all.indices.row_of(map, table, indices[i]);
      if (table.ids == Ids::keys && row < 0) missing |= uint64_t{1} << i * kCountBits;
      if (table.ids == Ids::keys && row >= 0 && stamped.adds(table.first_row + row))
        all.touch(table, table.first_row + row, tick);
    }
    if (const uint32_t position = first + i * kThreads; position < all.indices.bags.positions)
      all.found[position] = row;
  }
  const auto scan = block_scan(missing);
  const auto part_of = [](uint64_t counts, int i) {
    return static_cast<uint32_t>(counts >> i * kCountBits) & ((1u << kCountBits) - 1);
  };
  Miss* const misses = all.misses + block_index() * kSpan;
  uint32_t count = 0;
  WS_UNROLL
  for (int i = 0; i < kOwnPositions; count += part_of(scan.total, i++)) {
    if (part_of(missing, i)) misses[count + part_of(scan.before, i)] = {features[i], first + i * kThreads, 0};
  }
  if (thread_index() == 0) all.miss_counts[block_index()] = count;
  sync_block();
  for (uint32_t i = thread_index(); i < count; i += kThreads) misses[i].seat = all.take_seat(misses[i]);
}

// By the whole block: count(group, n), for the group of each thread that has one. Most share theirs, and
// count once.
template <class Count>
WS_DEVICE uint32_t count_by_group(int group, Count count) {
  const int last = block_max(group);
  if (last < 0) return 0;
  const uint32_t sums = block_sum(group < 0 ? 0 : 1u + (group == last ? 1u << 16 : 0));
  if (group >= 0 && group != last) count(group, 1u);
  if (thread_index() == 0) count(last, sums >> 16);
  return sums & 0xFFFF;
}

WS_KERNEL(kThreads) decide(Admission all) {
  uint32_t due = 0;
  all.for_misses([&](Miss miss) {
    const bool is_first = all.is_first(miss);
    if (is_first) {
      const MappedTable& table = all.map.tables[all.table_of(miss)];
      if (uint32_t& seen = all.seats[miss.seat].seen; table.admit_after > 1)
        seen = min(seen + Sightings(all.map, table, all.key_of(miss)).count(),
                   static_cast<uint32_t>(table.admit_after));
    }
    due += count_by_group(is_first && all.is_due(miss) ? miss.feature : -1,
                          [&](int feature, uint32_t count) { atomic_add(all.of_features + feature, count); });
  });
  if (thread_index() == 0) all.of_spans[block_index()] = due;
}

// By one block. Calls store(i, the sum of those before) for each, and gives the total.
template <class CountOf, class Store>
WS_DEVICE uint32_t scan_all(int64_t count, CountOf count_of, Store store) {
  uint32_t passed = 0;
  for (int64_t first = 0; first < count; first += kScanThreads) {
    const int64_t i = first + thread_index();
    const auto scan = block_scan(i < count ? count_of(i) : 0);
    if (i < count) store(i, passed + scan.before);
    passed += scan.total;
  }
  return passed;
}

WS_KERNEL(kScanThreads) plan(Admission all) {
  const Map& map = all.map;
  const int features = static_cast<int>(all.indices.bags.features);
  const auto due_before = [&](int end, int64_t table) {
    uint32_t count = 0;
    WS_UNROLL_BY(8)
    for (int i = 0; i < end; ++i) count += (map.table_of_feature[i] == table) * all.of_features[i];
    return count;
  };
  // A block for each of three jobs, which would otherwise wait for each other's loads.
  if (block_index() == 0) {
    const uint32_t total = scan_all(
        all.spans, [&](int64_t i) { return all.of_spans[i]; },
        [&](int64_t i, uint32_t before) { all.of_spans[i] = before; });
    if (thread_index() == 0) *all.grant_count = static_cast<int32_t>(total), ++*map.tick;
  } else if (block_index() == 1) {
    scan_all(
        features, [&](int64_t i) { return all.of_features[i]; },
        [&](int64_t i, uint32_t before) {
          all.shifts[i] = due_before(static_cast<int>(i), map.table_of_feature[i]) - before;
        });
  } else {
    scan_all(
        map.table_count,
        [&](int64_t i) {
          const uint32_t filled = static_cast<uint32_t>(map.ledgers[i].filled), due = due_before(features, i);
          all.demands[i] = {due, min(due, static_cast<uint32_t>(map.tables[i].rows) - filled), filled};
          return all.demands[i].wanted();
        },
        [&](int64_t i, uint32_t before) { all.demands[i].first_victim = before; });
  }
}

WS_KERNEL(kThreads) grant(Admission all) {
  const Map& map = all.map;
  uint32_t passed = all.of_spans[block_index()];
  all.for_misses([&](Miss miss) {
    const bool is_first = all.is_first(miss), is_due = is_first && all.is_due(miss);
    const int which = is_first ? all.table_of(miss) : 0;
    const int64_t key = is_first ? all.key_of(miss) : 0;
    const MappedTable& table = map.tables[which];
    const Demand demand = all.demands[which];
    const auto scan = block_scan(uint32_t{is_due});
    if (is_first && table.admit_after > 1) Sightings(map, table, key).forget();
    bool evicts = false;
    if (is_due) {
      const uint32_t number = passed + scan.before, own = number + all.shifts[miss.feature];
      const int64_t row = own < demand.fresh ? demand.filled + own
                          : own - demand.fresh < demand.victims
                              ? all.victims[demand.first_victim + own - demand.fresh]
                              : kRefused;
      all.found[miss.position] = row, all.grants[number] = {which, max(row, kNoRow), key};
      if (const int64_t place = table.first_row + row; row >= 0) {
        if (own >= demand.fresh) {
          const int64_t former = map.keys[place];
          if ((evicts = map.uses[place])) Search(map, table, former).take_out(static_cast<uint32_t>(row));
        }
        map.keys[place] = key, map.stamps[place] = static_cast<uint32_t>(*map.tick), map.uses[place] = 1;
      }
    }
    passed += scan.total;
    count_by_group(evicts ? which : -1,
                   [&](int own, uint32_t count) { atomic_add(&map.ledgers[own].evictions, int64_t{count}); });
  });
}

WS_KERNEL(kThreads) finish(Admission all) {
  const Map& map = all.map;
  for (int i = thread_index(); block_index() == 0 && i < map.table_count; i += kThreads) {
    const Demand demand = all.demands[i];
    KeyLedger& ledger = map.ledgers[i];
    ledger.filled += demand.fresh, ledger.inserts += demand.fresh + demand.victims;
    ledger.refusals += demand.wanted() - demand.victims;
  }
  all.for_misses([&](Miss miss) {
    if (miss.feature < 0) return;
    const Seat seat = all.seats[miss.seat];
    const int64_t key = all.key_of(miss), row = all.found[~seat.first];
    if (~seat.first != miss.position) return void(all.found[miss.position] = row);
    const MappedTable& table = map.tables[all.table_of(miss)];
    if (row >= 0) {
      Search(map, table, key).enter(static_cast<uint32_t>(row));
    } else if (table.admit_after > 1) {
      Sightings(map, table, key).note(seat.seen, *map.tick);
    }
  });
}

// Enough blocks to fill the GPU if all tables evict, and more if one is large.
inline int64_t shares_for(int64_t most_rows, int64_t tables, int64_t blocks) {
  constexpr int64_t kFewestRows = 2 * kScanThreads * kRowsAtOnce, kManyRows = 1 << 18;
  return min(min(ceil_div(most_rows, kFewestRows), blocks),
             max(blocks / tables, ceil_div(most_rows, kManyRows)));
}

// It takes no Call, so that an operator's variants share it.
inline void enqueue(Admission all, int64_t most_rows, uint32_t pending, Launcher& launcher, Arena& arena) {
  const int64_t positions = all.indices.bags.positions, features = all.indices.bags.features,
                tables = all.map.table_count, spans = max<int64_t>(ceil_div(positions, kSpan), 1);
  const int64_t shares =
      shares_for(most_rows, tables, min<int64_t>(2 * launcher.multiprocessors(), kScanThreads));
  all.seat_count = static_cast<uint32_t>(positions + positions / 2 + 1),
  all.spans = static_cast<uint32_t>(spans);
  // One piece, so that one launch clears it.
  uint32_t* const zeros =
      arena.take_zeroed<uint32_t>(2 * int64_t{all.seat_count} + features + tables * kGrades);
  all.misses = arena.take<Miss>(positions), all.demands = arena.take<Demand>(tables);
  all.miss_counts = arena.take<uint32_t>(spans), all.of_spans = arena.take<uint32_t>(spans),
  all.shifts = arena.take<uint32_t>(features);
  uint32_t *const rows = arena.take<uint32_t>(positions), *const at_least =
                                                              arena.take<uint32_t>(tables * shares * kGrades);
  if (launcher.is_sizing()) return;
  all.seats = reinterpret_cast<Seat*>(zeros), all.of_features = zeros + 2 * int64_t{all.seat_count},
  all.victims = rows;
  const Victims victims{all.map,  all.demands, all.of_features + features,
                        at_least, rows,        static_cast<uint32_t>(shares),
                        pending};
  const Grid by_span{spans, kThreads}, by_share{tables * shares, kScanThreads};
  launcher.together([&] {
    launcher.launch<probe>(by_span, all);
    launcher.launch<decide>(by_span, all);
    launcher.launch<plan>({3, kScanThreads}, all);
    launcher.launch<count_grades>(by_share, victims);
    launcher.launch<list_victims>(by_share, victims);
    launcher.launch<grant>(by_span, all);
    launcher.launch<finish>(by_span, all);
  });
}

template <class Call>
void admit(const Call& call, Launcher& launcher, Arena& arena) {
  const Admission all{Map::of(call), Indices::of(call), call.found, reinterpret_cast<Grant*>(call.grants),
                      call.grant_count};
  enqueue(all, call.key_map.most_rows, static_cast<uint32_t>(min<int64_t>(call.pending, UINT32_MAX)),
          launcher, arena);
}

}  // namespace ws::keys
