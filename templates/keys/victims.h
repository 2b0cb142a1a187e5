// Chooses the rows that full tables give up: the most expendable, and among equals the lowest. Three kernels
// read the rows' stamps, and each returns at once for a table that needs none. A block takes a share of a
// table.
#pragma once

#include "keys/index.h"
#include "primitives/block.h"

namespace ws::keys {

constexpr int kScanThreads = 1024, kRowsAtOnce = 4;

// What one call asks of a table, and gets.
struct Demand {
  uint32_t due;                          // keys
  uint32_t fresh;                        // of those, how many get rows that have never had a key
  uint32_t filled;                       // where those rows start
  uint32_t first_victim;                 // in the list of all tables'
  uint32_t victims, lowest_grade, ties;  // every row above that grade goes, and so many of it

  WS_DEVICE uint32_t wanted() const { return due - fresh; }
};

// An age in a floating-point format: exact below 2^(kBits + 1), and to that many bits beyond.
template <int kBits>
WS_DEVICE uint32_t coarse(uint32_t age) {
  if (age < 2u << kBits) return age;
  return (bit_cast<uint32_t>(static_cast<float>(min(age, (1u << 24) - 1))) >> (23 - kBits)) -
         ((126 + kBits) << kBits);
}

struct Victims {
  Map map;
  Demand* demands;
  uint32_t* histograms;  // of each table's grades
  uint64_t* tallies;     // of each share: its rows above the lowest grade, and in the high half those of it
  uint32_t* rows;
  uint32_t shares, pending;

  WS_DEVICE uint32_t table_index() const { return static_cast<uint32_t>(block_index()) / shares; }
  WS_DEVICE uint32_t share() const { return static_cast<uint32_t>(block_index()) % shares; }
  WS_DEVICE Demand& demand() const { return demands[table_index()]; }

  // By the whole block: visit(first row, grades), for each thread's rows in turn. A row of grade 0 stays.
  template <class Visit>
  WS_DEVICE void for_own_rows(Visit visit) const {
    constexpr uint32_t kStride = kScanThreads * kRowsAtOnce;
    const MappedTable& table = map.tables[table_index()];
    const uint32_t filled = demand().filled, tick = static_cast<uint32_t>(*map.tick) + 1;
    const auto each = static_cast<uint32_t>(ceil_div(filled, shares * kStride)) * kStride;
    const Eviction eviction = table.eviction;
    const uint32_t* const stamps = map.stamps + table.first_row;
    const uint8_t* const uses = map.uses + table.first_row;
    for (uint32_t start = share() * each; start < min(share() * each + each, filled); start += kStride) {
      const uint32_t first = start + thread_index() * kRowsAtOnce;
      Array<uint32_t, kRowsAtOnce> grades{};
      WS_UNROLL
      for (int i = 0; i < kRowsAtOnce; ++i) {
        if (first + i < filled) grades[i] = grade_of(eviction, tick - stamps[first + i], uses[first + i]);
      }
      visit(first, grades);
    }
  }

  static WS_DEVICE uint64_t tally_of(uint32_t grade, uint32_t lowest) {
    return grade == lowest ? uint64_t{1} << 32 : grade > lowest;
  }

 private:
  WS_DEVICE uint32_t grade_of(Eviction eviction, uint32_t age, uint32_t uses) const {
    if (uses == 0) return kGrades - 1;
    if (age <= pending || eviction == Eviction::never) return 0;
    if (eviction == Eviction::lru) return coarse<7>(age);
    return (kMostUses - min<uint32_t>(uses, kMostUses)) * 64 + coarse<1>(age);
  }
};

WS_KERNEL(kScanThreads) count_grades(Victims victims) {
  if (!victims.demand().wanted()) return;
  auto& counts = static_shared<Array<uint32_t, kGrades>>();
  for (int grade = thread_index(); grade < kGrades; grade += kScanThreads) counts[grade] = 0;
  sync_block();
  victims.for_own_rows([&](uint32_t, const auto& grades) {
    WS_UNROLL
    for (int i = 0; i < kRowsAtOnce; ++i) {
      if (grades[i]) atomic_add(&counts[grades[i]], 1u);
    }
  });
  sync_block();
  for (int grade = thread_index(); grade < kGrades; grade += kScanThreads) {
    if (counts[grade])
      atomic_add(victims.histograms + int64_t{victims.table_index()} * kGrades + grade, counts[grade]);
  }
}

WS_KERNEL(kScanThreads) tally_victims(Victims victims) {
  constexpr int kOwn = kGrades / kScanThreads;
  Demand& demand = victims.demand();
  const uint32_t wanted = demand.wanted();
  if (!wanted) return;
  const uint32_t* const histogram = victims.histograms + int64_t{victims.table_index()} * kGrades;
  const int highest = kGrades - 1 - thread_index() * kOwn;
  uint32_t own = 0;
  for (int i = 0; i < kOwn; ++i) own += histogram[highest - i];
  const auto scan = block_scan(own);
  const uint32_t taken = min(wanted, scan.total);
  if (!taken) return;
  uint32_t lowest = 0;
  for (uint32_t i = 0, above = scan.before; i < kOwn; above += histogram[highest - i++]) {
    if (above >= taken || above + histogram[highest - i] < taken) continue;
    lowest = highest - i;
    if (victims.share() == 0)
      demand.victims = taken, demand.lowest_grade = lowest, demand.ties = taken - above;
  }
  lowest = block_sum(lowest);
  uint64_t tally = 0;
  victims.for_own_rows([&](uint32_t, const auto& grades) {
    WS_UNROLL
    for (int i = 0; i < kRowsAtOnce; ++i) tally += Victims::tally_of(grades[i], lowest);
  });
  tally = block_sum(tally);
  if (thread_index() == 0) victims.tallies[block_index()] = tally;
}

// They are listed in the order of their rows.
WS_KERNEL(kScanThreads) list_victims(Victims victims) {
  const Demand demand = victims.demand();
  if (!demand.victims) return;
  const auto taken_of = [&](uint64_t tally) {
    return static_cast<uint32_t>(tally) + min(static_cast<uint32_t>(tally >> 32), demand.ties);
  };
  const uint64_t* const tallies = victims.tallies + victims.table_index() * victims.shares;
  uint64_t passed =
      block_sum(static_cast<uint32_t>(thread_index()) < victims.share() ? tallies[thread_index()] : 0);
  if (taken_of(passed + tallies[victims.share()]) == taken_of(passed)) return;
  victims.for_own_rows([&](uint32_t first, const auto& grades) {
    uint64_t own = 0;
    WS_UNROLL
    for (int i = 0; i < kRowsAtOnce; ++i) own += Victims::tally_of(grades[i], demand.lowest_grade);
    const auto scan = block_scan(own);
    uint64_t before = passed + scan.before;
    WS_UNROLL
    for (int i = 0; i < kRowsAtOnce; ++i) {
      const uint64_t through = before + Victims::tally_of(grades[i], demand.lowest_grade);
      if (taken_of(through) != taken_of(before))
        victims.rows[demand.first_victim + taken_of(before)] = first + i;
      before = through;
    }
    passed += scan.total;
  });
}

}  // namespace ws::keys
