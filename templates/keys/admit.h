// The lookup of keys that may give them rows, for all of a module's tables at once:
//
//   probe          finds each key, and stamps its row. The first position of each missing key speaks for it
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

struct Miss {
  int32_t feature;  // or -1, if this position has its row
  uint32_t seat;
};

struct Admission {
  Map map;
  Indices indices;
  int64_t* found;
  Grant* grants;
  int32_t* grant_count;
  Miss* misses;
  Seat* seats;
  uint32_t seat_count;
  // Counts of the keys that are due, which `plan` turns into where each block's or feature's start.
  uint32_t *of_blocks, *of_features;
  Demand* demands;
  const uint32_t* victims;

  WS_DEVICE uint32_t position() const {
    return static_cast<uint32_t>(block_index()) * kThreads + thread_index();
  }
  WS_DEVICE Miss own_miss() const {
    return position() < indices.bags.positions ? misses[position()] : Miss{-1, 0};
  }
  WS_DEVICE int table_of(Miss miss) const { return map.table_of_feature[miss.feature]; }
  WS_DEVICE bool is_first(Miss miss) const {
    return miss.feature >= 0 && ~seats[miss.seat].first == position();
  }
  WS_DEVICE uint32_t tick() const { return static_cast<uint32_t>(*map.tick) + 1; }

  WS_DEVICE bool is_due(Miss miss) const {
    const int64_t needed = map.tables[table_of(miss)].admit_after;
    return needed == 1 || seats[miss.seat].seen >= needed;
  }

  // Most positions of a hot key only read.
  WS_DEVICE void touch(const MappedTable& table, int64_t row) const {
    const int64_t own = table.first_row + row;
    if (table.eviction != Eviction::lfu) {
      if (load_racy(map.stamps + own) != tick()) store_racy(map.stamps + own, tick());
    } else if (const uint32_t old = load_racy(map.stamps + own);
               old != tick() && atomic_replace(map.stamps + own, old, tick())) {
      map.uses[own] = static_cast<uint8_t>(min<int>(map.uses[own] + 1, kMostUses));
    }
  }

  WS_DEVICE uint32_t take_seat(int table, int64_t key) const {
    const uint32_t own = ~position();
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

WS_KERNEL(kThreads) probe(Admission all) {
  const uint32_t position = all.position();
  if (position >= all.indices.bags.positions) return;
  const int64_t index = all.indices.at(position);
  const int feature = all.indices.feature_of(position);
  Miss miss{-1, 0};
  int64_t row = kNoRow;
  if (feature >= 0) {
    const int which = all.map.table_of_feature[feature];
    const MappedTable& table = all.map.tables[which];
    row = all.indices.row_of(all.map, table, index);
    if (table.ids == Ids::keys && row >= 0) all.touch(table, row);
    if (table.ids == Ids::keys && row < 0) miss = {feature, all.take_seat(which, index)};
  }
  all.found[position] = row, all.misses[position] = miss;
}

WS_KERNEL(kThreads) decide(Admission all) {
  const Miss miss = all.own_miss();
  bool is_due = false;
  if (all.is_first(miss)) {
    const MappedTable& table = all.map.tables[all.table_of(miss)];
    if (uint32_t& seen = all.seats[miss.seat].seen; table.admit_after > 1)
      seen = min(seen + Sightings(all.map, table, all.indices.at(all.position())).count(),
                 static_cast<uint32_t>(table.admit_after));
    is_due = all.is_due(miss);
  }
  // Most blocks have one feature, and then add to its count once.
  const int last = block_max(is_due ? miss.feature : -1);
  const uint32_t counts = block_sum(is_due ? 1u + (miss.feature == last ? 1u << 16 : 0) : 0);
  if (is_due && miss.feature != last) atomic_add(all.of_features + miss.feature, 1u);
  if (thread_index() != 0) return;
  all.of_blocks[block_index()] = counts & 0xFFFF;
  if (counts) atomic_add(all.of_features + last, counts >> 16);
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

// A key's number among its table's is its number in the batch plus its feature's shift.
WS_KERNEL(kScanThreads) plan(Admission all, int64_t blocks, uint32_t* shifts) {
  const Map& map = all.map;
  const int features = static_cast<int>(all.indices.bags.features);
  const auto due_before = [&](int end, int64_t table) {
    uint32_t count = 0;
    for (int i = 0; i < end; ++i) count += map.table_of_feature[i] == table ? all.of_features[i] : 0;
    return count;
  };
  const uint32_t total = scan_all(
      blocks, [&](int64_t i) { return all.of_blocks[i]; },
      [&](int64_t i, uint32_t before) { all.of_blocks[i] = before; });
  if (thread_index() == 0) *all.grant_count = static_cast<int32_t>(total);
  scan_all(
      features, [&](int64_t i) { return all.of_features[i]; },
      [&](int64_t i, uint32_t before) {
        shifts[i] = due_before(static_cast<int>(i), map.table_of_feature[i]) - before;
      });
  scan_all(
      map.table_count,
      [&](int64_t i) {
        const uint32_t due = due_before(features, i), filled = static_cast<uint32_t>(map.ledgers[i].filled);
        all.demands[i] = {due, min(due, static_cast<uint32_t>(map.tables[i].rows) - filled), filled};
        return all.demands[i].wanted();
      },
      [&](int64_t i, uint32_t before) { all.demands[i].first_victim = before; });
}

WS_KERNEL(kThreads) grant(Admission all, const uint32_t* shifts) {
  const Map& map = all.map;
  const Miss miss = all.own_miss();
  const bool is_first = all.is_first(miss), is_due = is_first && all.is_due(miss);
  const uint32_t number = all.of_blocks[block_index()] + block_scan(uint32_t{is_due}).before;
  const int which = is_first ? all.table_of(miss) : 0;
  const MappedTable& table = map.tables[which];
  const int64_t key = is_first ? all.indices.at(all.position()) : 0;
  if (is_first && table.admit_after > 1) Sightings(map, table, key).forget();
  bool evicts = false;
  if (is_due) {
    const Demand demand = all.demands[which];
    const uint32_t own = number + shifts[miss.feature];
    const int64_t row = own < demand.fresh ? demand.filled + own
                        : own - demand.fresh < demand.victims
                            ? all.victims[demand.first_victim + own - demand.fresh]
                            : kRefused;
    all.found[all.position()] = row, all.grants[number] = {which, max(row, kNoRow), key};
    if (const int64_t place = table.first_row + row; row >= 0) {
      if ((evicts = map.uses[place]))
        Search(map, table, map.keys[place]).take_out(static_cast<uint32_t>(row));
      map.keys[place] = key, map.stamps[place] = all.tick(), map.uses[place] = 1;
    }
  }
  const int last = block_max(evicts ? which : -1);
  const uint32_t count = block_sum(uint32_t{evicts && which == last});
  if (evicts && which != last) atomic_add(&map.ledgers[which].evictions, int64_t{1});
  if (count && thread_index() == 0) atomic_add(&map.ledgers[last].evictions, int64_t{count});
}

WS_KERNEL(kThreads) finish(Admission all) {
  const Miss miss = all.own_miss();
  if (miss.feature < 0) return;
  const Seat seat = all.seats[miss.seat];
  const int64_t row = all.found[~seat.first];
  if (~seat.first != all.position()) return void(all.found[all.position()] = row);
  const MappedTable& table = all.map.tables[all.table_of(miss)];
  const int64_t key = all.indices.at(all.position());
  if (row >= 0) {
    Search(all.map, table, key).enter(static_cast<uint32_t>(row));
  } else if (table.admit_after > 1) {
    Sightings(all.map, table, key).note(seat.seen, *all.map.tick + 1);
  }
}

WS_KERNEL(kThreads) close_ledgers(Map map, const Demand* demands) {
  for (int i = thread_index(); i < map.table_count; i += kThreads) {
    const Demand demand = demands[i];
    KeyLedger& ledger = map.ledgers[i];
    ledger.filled += demand.fresh, ledger.inserts += demand.fresh + demand.victims;
    ledger.refusals += demand.wanted() - demand.victims;
  }
  if (thread_index() == 0) ++*map.tick;
}

// It takes no Call, so that an operator's variants share it.
inline void enqueue(Admission all, int64_t most_rows, uint32_t pending, Launcher& launcher, Arena& arena) {
  const int64_t positions = all.indices.bags.positions, features = all.indices.bags.features,
                tables = all.map.table_count, blocks = ceil_div(positions, kThreads);
  const int64_t shares =
      min<int64_t>(ceil_div(most_rows, 2 * kScanThreads * kRowsAtOnce), 2 * launcher.multiprocessors());
  all.seat_count = static_cast<uint32_t>(positions + positions / 2 + 1);
  // One piece, so that one launch clears it.
  uint32_t* const zeros =
      arena.take_zeroed<uint32_t>(2 * int64_t{all.seat_count} + features + tables * kGrades);
  all.misses = arena.take<Miss>(positions), all.of_blocks = arena.take<uint32_t>(blocks);
  all.demands = arena.take<Demand>(tables);
  uint32_t *const shifts = arena.take<uint32_t>(features), *const rows = arena.take<uint32_t>(positions);
  uint64_t* const tallies = arena.take<uint64_t>(tables * shares);
  if (launcher.is_sizing()) return;
  all.seats = reinterpret_cast<Seat*>(zeros), all.of_features = zeros + 2 * int64_t{all.seat_count},
  all.victims = rows;
  const Victims victims{all.map, all.demands, all.of_features + features,
                        tallies, rows,        static_cast<uint32_t>(shares),
                        pending};
  const Grid by_position{blocks, kThreads}, by_share{tables * shares, kScanThreads};
  launcher.together([&] {
    launcher.launch<probe>(by_position, all);
    launcher.launch<decide>(by_position, all);
    launcher.launch<plan>({1, kScanThreads}, all, blocks, shifts);
    launcher.launch<count_grades>(by_share, victims);
    launcher.launch<tally_victims>(by_share, victims);
    launcher.launch<list_victims>(by_share, victims);
    launcher.launch<grant>(by_position, all, shifts);
    launcher.launch<finish>(by_position, all);
    launcher.launch<close_ledgers>({1, kThreads}, all.map, all.demands);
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
