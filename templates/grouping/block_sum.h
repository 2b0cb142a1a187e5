// One block sums the runs in a sorted list of uses. The order of additions depends on that list alone.
//
// Columns are cut into slices, one to a block. A block's threads form teams, each as wide as the slice. Teams
// take equal shares of the list, however long its runs are, so a hot key slows nothing down.
//
// The reader is as in runs.h, with a use's position for its offset.
#pragma once

#include "grouping/uses.h"

namespace ws::grouping {

constexpr int kSumThreads = 256;

// One thread's place in the grid.
struct Place {
  uint32_t part;  // the same in all the blocks that differ only in their slice
  int slice, team, teams, lane, lanes;

  WS_DEVICE bool in_a_team() const { return team < teams; }
};

struct Slicing {
  int slices, lanes;

  WS_DEVICE Place place() const {
    const auto block = static_cast<uint32_t>(block_index());
    const int thread = thread_index();
    return {block / slices, static_cast<int>(block % slices),
            thread / lanes, kSumThreads / lanes,
            thread % lanes, lanes};
  }
};

// The whole block calls this. For each run, every lane of one team calls emit(run, sum).
template <class Sum, class Reader, class Emit>
WS_DEVICE void sum_runs_in_block(const Use* uses, int count, Place place, const Reader& reader, Emit emit) {
  struct Continuations {  // what each team adds to a run that began before its share
    Sum sums[kSumThreads];
    int ends[kSumThreads];
  };
  auto& continuations = static_shared<Continuations>();
  const int share = (count + place.teams - 1) / place.teams;
  const int begin = min(place.team * share, count), end = min(begin + share, count);

  Sum sum{};
  Run run{begin < end ? uses[begin].key : 0, begin, end};
  bool continues = 0 < begin && begin < end && uses[begin - 1].key == run.key;
  const auto hand_over = [&] {
    continuations.sums[thread_index()] = sum;
    continuations.ends[thread_index()] = run.end;
  };
  const auto begin_run_at = [&](int i, uint32_t key) {
    run.end = i;
    continues ? hand_over() : emit(run, sum);
    run = {key, i, end};
    sum = {};
    continues = false;
  };

  for (int first = begin; first < end; first += Reader::kInFlight) {
    decltype(reader.load(0)) loaded[Reader::kInFlight];
    WS_UNROLL
    for (int i = 0; i < Reader::kInFlight; ++i) {
      if (first + i < end) loaded[i] = reader.load(uses[first + i].position);
    }
    WS_UNROLL
    for (int i = 0; i < Reader::kInFlight; ++i) {
      if (first + i >= end) break;
      if (const uint32_t key = uses[first + i].key; key != run.key) begin_run_at(first + i, key);
      reader.add(sum, loaded[i], 1);
    }
  }
  if (continues) hand_over();
  sync_block();

  if (begin == end || continues) return;
  for (int next = thread_index() + place.lanes; run.end < count && uses[run.end].key == run.key;
       next += place.lanes) {
    sum += continuations.sums[next];
    run.end = continuations.ends[next];
  }
  emit(run, sum);
}

}  // namespace ws::grouping
