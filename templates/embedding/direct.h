// The embedding backward of a small batch, in one launch and with no scratch memory. Every block reads all
// the indices. The first blocks each own some rows, and sum them; the others clear the rows that no index
// names.
#pragma once

#include "embedding/rows.h"
#include "primitives/launcher.h"
#include "shared/embedding.h"

namespace ws::embedding {

using grouping::kSumThreads;
using grouping::Use;

constexpr int kDirectBlocksPerMultiprocessor = 3;

// A thread holds kPerThread indices, or clears that many lines.
template <int kCount, class Job, class Keys>
struct DirectParams {
  static constexpr int kPerThread = kCount;

  Job job;
  Keys keys;
  uint32_t tokens;
  grouping::Slicing slicing;
  uint32_t owners;
};

template <int kPerThread>
struct DirectShared {
  union {
    Use uses[kSumThreads * kPerThread];
    int uses_of_row[kSumThreads * kPerThread + 1];
  };
  int count;
};

template <class Params>
using ThreadKeys = Array<uint32_t, Params::kPerThread>;

// Rows are dealt out to their owners like cards, because frequent tokens tend to be neighbours.
template <class Params>
WS_DEVICE void sum_own_rows(const Params& params, const ThreadKeys<Params>& keys, Place place,
                            DirectShared<Params::kPerThread>& shared) {
  if (thread_index() == 0) shared.count = 0;
  sync_block();
  WS_UNROLL
  for (int i = 0; i < Params::kPerThread; ++i) {
    if (keys[i] != params.keys.rows && keys[i] % params.owners == place.part) {
      shared.uses[atomic_add(&shared.count, 1)] = {keys[i],
                                                   static_cast<uint32_t>(i * kSumThreads + thread_index())};
    }
  }
  sync_block();
  grouping::sort_in_block<kSumThreads>(shared.uses, shared.count);
  const auto source = params.job.source(place.slice);
  grouping::sum_runs_in_block<typename decltype(source)::Sum>(
      shared.uses, shared.count, place, source.reader(place.lane),
      [&](grouping::Run run, const auto& sum) { params.job.finish(source, place.lane, run, sum); });
}

// Each block takes one stretch of the result, counted in slices of rows.
template <class Params>
WS_DEVICE void clear_unused_rows(const Params& params, const ThreadKeys<Params>& keys, Place place,
                                 DirectShared<Params::kPerThread>& shared) {
  const uint32_t slices = params.slicing.slices, length = place.teams * Params::kPerThread;
  const int64_t start = (block_index() - params.owners * slices) * length;
  const auto first_row = static_cast<uint32_t>(start / slices),
             first_slice = static_cast<uint32_t>(start % slices);
  const uint32_t rows = min((first_slice + length - 1) / slices + 1, params.keys.rows - first_row);

  for (uint32_t row = thread_index(); row < rows; row += kSumThreads) shared.uses_of_row[row] = 0;
  sync_block();
  WS_UNROLL
  for (int i = 0; i < Params::kPerThread; ++i) {
    if (keys[i] - first_row < rows) atomic_add(&shared.uses_of_row[keys[i] - first_row], 1);
  }
  sync_block();
  if (!place.in_a_team()) return;
  WS_UNROLL_BY(4)
  for (int i = 0; i < Params::kPerThread; ++i) {
    const uint32_t at = first_slice + i * place.teams + place.team, row = at / slices;
    place.slice = at % slices;
    if (row < rows && shared.uses_of_row[row] == 0) params.job.clear(place, first_row + row);
  }
}

template <class Params>
WS_RESIDENT_KERNEL(kSumThreads, kDirectBlocksPerMultiprocessor) direct_kernel(Params params) {
  ThreadKeys<Params> keys;
  WS_UNROLL
  for (int i = 0; i < Params::kPerThread; ++i) keys[i] = params.keys.rows;
  if (params.tokens) {
    // Every load is made, and then perhaps dropped: behind a branch each would wait for the one before.
    WS_UNROLL
    for (int i = 0; i < Params::kPerThread; ++i) {
      const uint32_t token = i * kSumThreads + thread_index(),
                     key = params.keys(min(token, params.tokens - 1));
      if (token < params.tokens) keys[i] = key;
    }
  }
  const Place place = params.slicing.place();
  if (place.part < params.owners) {
    sum_own_rows(params, keys, place, static_shared<DirectShared<Params::kPerThread>>());
  } else {
    clear_unused_rows(params, keys, place, static_shared<DirectShared<Params::kPerThread>>());
  }
}

template <int kTier, class Job, class Keys>
void run_direct(Launcher& launcher, Job job, Keys keys, int64_t tokens, grouping::Slicing slicing) {
  constexpr int kPerThread = min(kTier / kTierBytesPerToken, kMaxDirectTokens) / kSumThreads;
  static_assert(kTier % (kTierBytesPerToken * kSumThreads) == 0 && kTier >= 24 * 1024,
                "the embedding backward needs an smem_tier of at least 24KiB, in steps of 4KiB");
  if (tokens > kPerThread * kSumThreads)
    return launcher.refuse("the direct path cannot hold this many indices");
  // Owners fill half the GPU, so that clearing keeps the memory busy from the start.
  const int64_t owning_blocks = launcher.multiprocessors() * kDirectBlocksPerMultiprocessor / 2;
  const int64_t owners = min<int64_t>(ceil_div(owning_blocks, slicing.slices), keys.rows);
  const int64_t clearing_blocks =
      ceil_div(int64_t{keys.rows} * slicing.slices, kSumThreads / slicing.lanes * kPerThread);
  using Params = DirectParams<kPerThread, Job, Keys>;
  launcher.launch<direct_kernel<Params>>(
      {owners * slicing.slices + clearing_blocks, kSumThreads},
      Params{job, keys, static_cast<uint32_t>(tokens), slicing, static_cast<uint32_t>(owners)});
}

}  // namespace ws::embedding
