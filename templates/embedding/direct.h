// The embedding backward of a small batch, in one launch and with no scratch memory. Each block owns some
// rows of the result: it reads all the indices, keeps its own, sums them, and clears the rest of its rows.
#pragma once

#include "embedding/rows.h"
#include "primitives/launcher.h"

namespace ws::embedding {

using grouping::kSumBlocksPerMultiprocessor;
using grouping::kSumThreads;
using grouping::Use;

constexpr int kMaxDirectTokens = 3072;  // one block may own them all

// Rows are dealt out like cards, because frequent tokens tend to be neighbours. Narrow rows go in bands, so
// that writes stay long.
struct Owners {
  uint32_t count;
  int band_bits;

  WS_DEVICE uint32_t of(uint32_t row) const { return (row >> band_bits) % count; }

  WS_DEVICE int64_t nth_row(uint32_t owner, int64_t n) const {
    return ((n >> band_bits) * count + owner) << band_bits | (n & ((1 << band_bits) - 1));
  }
};

template <class Job>
struct DirectParams {
  Job job;
  RowKeys keys;
  uint32_t tokens;
  grouping::Slicing slicing;
  Owners owners;
};

struct OwnUses {
  Use uses[kMaxDirectTokens];
  int count;
};

template <class Job>
WS_RESIDENT_KERNEL(kSumThreads, kSumBlocksPerMultiprocessor) direct_kernel(DirectParams<Job> params) {
  constexpr int kPerThread = kMaxDirectTokens / kSumThreads;
  auto& own = static_shared<OwnUses>();
  const Place place = params.slicing.place();
  const uint32_t rows = params.keys.rows;

  uint32_t keys[kPerThread];
  WS_UNROLL
  for (int i = 0; i < kPerThread; ++i) {
    const uint32_t token = i * kSumThreads + thread_index();
    keys[i] = token < params.tokens ? params.keys(token) : rows;
  }
  if (thread_index() == 0) own.count = 0;
  sync_block();
  WS_UNROLL
  for (int i = 0; i < kPerThread; ++i) {
    if (keys[i] != rows && params.owners.of(keys[i]) == place.part) {
      own.uses[atomic_add(&own.count, 1)] = {keys[i],
                                             static_cast<uint32_t>(i * kSumThreads + thread_index())};
    }
  }
  sync_block();
  const int count = own.count;
  grouping::sort_in_block<kSumThreads>(own.uses, count);

  grouping::sum_runs_in_block(own.uses, count, place, params.job.source(place),
                              [&](grouping::Run run, const auto& sum) {
                                params.job.finish(place, run.key, sum, run.end - run.begin);
                              });

  if (!place.in_a_team()) return;
  for (int64_t n = place.team; params.owners.nth_row(place.part, n) < rows; n += place.teams) {
    const auto row = static_cast<uint32_t>(params.owners.nth_row(place.part, n));
    const int found = grouping::lower_bound(own.uses, count, row);
    if (found == count || own.uses[found].key != row) params.job.clear(place, row);
  }
}

template <class Job>
void run_direct(Launcher& launcher, Job job, RowKeys keys, int64_t tokens, grouping::Slicing slicing) {
  if (tokens > kMaxDirectTokens) return launcher.refuse("the direct path takes at most 3072 indices");
  constexpr int kLinesPerBand = 32;
  const int band_bits = 31 - __builtin_clz(max(kLinesPerBand / slicing.lanes, 1));
  const int64_t resident =
      max<int64_t>(launcher.multiprocessors() * kSumBlocksPerMultiprocessor / slicing.slices, 1);
  const Owners owners{static_cast<uint32_t>(min(resident, ceil_div(keys.rows, 1 << band_bits))), band_bits};
  launcher.launch<direct_kernel<Job>>(
      {int64_t{owners.count} * slicing.slices, kSumThreads},
      DirectParams<Job>{job, keys, static_cast<uint32_t>(tokens), slicing, owners});
}

}  // namespace ws::embedding
