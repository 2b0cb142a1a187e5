// Chooses the rows that full tables give up: the most expendable, and among equals the lowest. Two kernels
// read the rows' stamps, and each returns at once for a table that needs none. A block takes a share of a
// table.
#pragma once

#include "keys/index.h"
#include "primitives/block.h"

namespace ws::keys {

constexpr int kScanThreads = 1024, kRowsAtOnce = 4;

// What one call asks of a table, and gets.
struct Demand {
  uint32_t due;           // keys
  uint32_t fresh;         // of those, how many get rows that have never had a key
  uint32_t filled;        // where those rows start
  uint32_t first_victim;  // in the list of all tables'
  uint32_t victims;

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
  static constexpr int kOwnGrades = kGrades / kScanThreads;

  Map map;
  Demand* demands;
  uint32_t* histograms;  // of each table's grades
  uint32_t* at_least;    // for each share and grade, its rows of that grade or above
  uint32_t* rows;
  uint32_t shares, pending;

  WS_DEVICE uint32_t table_index() const { return static_cast<uint32_t>(block_index()) / shares; }
  WS_DEVICE uint32_t share() const { return static_cast<uint32_t>(block_index()) % shares; }
  WS_DEVICE Demand& demand() const { return demands[table_index()]; }
  WS_DEVICE uint32_t* histogram() const { return histograms + int64_t{table_index()} * kGrades; }
  static WS_DEVICE int highest_own_grade() { return kGrades - 1 - thread_index() * kOwnGrades; }

  // Each warp has a run of the share, and its lanes call visit(row, grade) together. A row of grade 0 stays.
  template <class Visit>
  WS_DEVICE void for_own_rows(Visit visit) const {
    constexpr uint32_t kWarps = kScanThreads / kWarpSize, kStride = kWarpSize * kRowsAtOnce;
    const MappedTable& table = map.tables[table_index()];
    const uint32_t filled = demand().filled, tick = static_cast<uint32_t>(*map.tick);
    const uint32_t run = (filled + shares * kWarps * kStride - 1) / (shares * kWarps * kStride) * kStride;
    const uint32_t begin = (share() * kWarps + warp_index()) * run, end = min(begin + run, filled);
    const Eviction eviction = table.eviction;
    const uint32_t* const stamps = map.stamps + table.first_row;
    const uint8_t* const uses = map.uses + table.first_row;
    for (uint32_t first = begin; first < end; first += kStride) {
      uint32_t ages[kRowsAtOnce], counts[kRowsAtOnce];
      WS_UNROLL
      for (int i = 0; i < kRowsAtOnce; ++i) {
        const uint32_t row = min(first + i * kWarpSize + lane_index(), end - 1);
        ages[i] = tick - stamps[row], counts[i] = uses[row];
      }
      WS_UNROLL
      for (int i = 0; i < kRowsAtOnce; ++i) {
        const uint32_t row = first + i * kWarpSize + lane_index();
        visit(row, row < end ? grade_of(eviction, ages[i], counts[i]) : 0);
      }
    }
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
  victims.for_own_rows([&](uint32_t, uint32_t grade) {
    if (grade) atomic_add(&counts[grade], 1u);
  });
  sync_block();
  const int highest = Victims::highest_own_grade();
  uint32_t own = 0;
  for (int i = 0; i < Victims::kOwnGrades; ++i) own += counts[highest - i];
  uint32_t passed = block_scan(own).before;
  for (int grade = highest; grade > highest - Victims::kOwnGrades; --grade) {
    victims.at_least[block_index() * kGrades + grade] = passed += counts[grade];
    if (counts[grade]) atomic_add(victims.histogram() + grade, counts[grade]);
  }
}

// Every row above the grade goes, and the first `ties` of those that have it.
struct Threshold {
  uint32_t grade, ties;

  // By the whole block. The first share's also notes how many rows that makes.
  static WS_DEVICE Threshold of(const Victims& victims) {
    const uint32_t* const histogram = victims.histogram();
    const int highest = Victims::highest_own_grade();
    uint32_t own = 0;
    for (int i = 0; i < Victims::kOwnGrades; ++i) own += histogram[highest - i];
    const auto scan = block_scan(own);
    const uint32_t taken = min(victims.demand().wanted(), scan.total);
    if (victims.share() == 0 && thread_index() == 0) victims.demand().victims = taken;
    Threshold found{};
    for (uint32_t i = 0, above = scan.before; i < Victims::kOwnGrades; above += histogram[highest - i++]) {
      if (above < taken && above + histogram[highest - i] >= taken) found = {highest - i, taken - above};
    }
    return bit_cast<Threshold>(block_sum(bit_cast<uint64_t>(found)));
  }
};

// Some rows above a threshold's grade, and some of it. As one integer, two of these add up.
struct Tally {
  uint32_t above, equal;

  WS_DEVICE uint32_t taken(Threshold threshold) const { return above + min(equal, threshold.ties); }
};

// They are listed in the order of their rows.
WS_KERNEL(kScanThreads) list_victims(Victims victims) {
  if (!victims.demand().wanted()) return;
  const Threshold threshold = Threshold::of(victims);
  if (!threshold.ties) return;
  const auto tally_of = [&](uint32_t share) {
    const uint32_t* const at_least = victims.at_least + (block_index() - victims.share() + share) * kGrades;
    const uint32_t above = threshold.grade + 1 < kGrades ? at_least[threshold.grade + 1] : 0;
    return bit_cast<uint64_t>(Tally{above, at_least[threshold.grade] - above});
  };
  const uint32_t thread = thread_index();
  const uint64_t earlier = block_sum(thread < victims.share() ? tally_of(thread) : 0);
  if (bit_cast<Tally>(earlier + tally_of(victims.share())).taken(threshold) ==
      bit_cast<Tally>(earlier).taken(threshold))
    return;
  Tally own{};
  victims.for_own_rows([&](uint32_t, uint32_t grade) {
    own.above += grade > threshold.grade, own.equal += grade == threshold.grade;
  });
  Tally passed = bit_cast<Tally>(earlier + block_scan(bit_cast<uint64_t>(own)).before);
  passed = {shuffle(passed.above, 0), shuffle(passed.equal, 0)};
  uint32_t* const rows = victims.rows + victims.demand().first_victim;
  victims.for_own_rows([&](uint32_t row, uint32_t grade) {
    const LaneMask above = ballot(grade > threshold.grade), equal = ballot(grade == threshold.grade);
    const Tally before{passed.above + count_lanes(above & lanes_below()),
                       passed.equal + count_lanes(equal & lanes_below())};
    if (grade > threshold.grade || (grade == threshold.grade && before.equal < threshold.ties))
      rows[before.taken(threshold)] = row;
    passed.above += count_lanes(above), passed.equal += count_lanes(equal);
  });
}

}  // namespace ws::keys
