// Groups equal keys with a stable radix sort over only the bits that keys can have.
//
// Sorting waits on latency and leaves the memory system idle, so each launch also runs a share of a side job:
// a functor with `int64_t units`, whose operator()(unit) is called once for each, by a block of kSortThreads.
#pragma once

#include "grouping/uses.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"

namespace ws::grouping {

constexpr int kMaxDigitBits = 9;
constexpr int kSortThreads = 1 << kMaxDigitBits;  // one for each value of a digit
constexpr int kSortWarps = kSortThreads / kWarpSize;
constexpr int kUsesPerThread = 8;
constexpr int kSortTile = kSortThreads * kUsesPerThread;

struct SortSpace {
  Use* uses;         // [2, count]
  uint32_t* counts;  // [blocks, kSortThreads]
  int64_t blocks;    // each reads the counts of all the others, so a few hundred at most
};

template <class Keys>
struct Unsorted {
  Keys keys;
  WS_DEVICE Use operator[](uint32_t i) const { return {keys(i), i}; }
};

template <class Input, class SideJob>
struct Pass {
  Input input;
  Use* output;
  uint32_t* counts;
  uint32_t count, per_block;
  int blocks, shift, bits;
  SideJob side_job;
  int64_t first_unit;

  WS_DEVICE uint32_t digit(Use use) const { return use.key >> shift & ((1u << bits) - 1); }
  WS_DEVICE uint32_t begin() const { return static_cast<uint32_t>(block_index()) * per_block; }
  WS_DEVICE uint32_t end() const { return min(begin() + per_block, count); }

  // A warp holds consecutive uses, so ranking by warp, then step, then lane keeps their order.
  WS_DEVICE static uint32_t index(uint32_t tile, int step) {
    return tile + (warp_index() * kUsesPerThread + step) * kWarpSize + lane_index();
  }

  WS_DEVICE Array<Use, kUsesPerThread> load(uint32_t tile) const {
    Array<Use, kUsesPerThread> uses;
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) uses[step] = input[min(index(tile, step), count - 1)];
    return uses;
  }
};

template <class Pass>
WS_KERNEL(kSortThreads) count_digits(Pass pass) {
  if (block_index() >= pass.blocks) return pass.side_job(pass.first_unit + block_index() - pass.blocks);
  auto& counts = static_shared<Array<uint32_t, kSortThreads>>();
  const int thread = thread_index();
  counts[thread] = 0;
  sync_block();
  for (uint32_t tile = pass.begin(); tile < pass.end(); tile += kSortTile) {
    const auto uses = pass.load(tile);
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (pass.index(tile, step) < pass.count) atomic_add(&counts[pass.digit(uses[step])], 1u);
    }
  }
  sync_block();
  if (thread >> pass.bits == 0) pass.counts[(block_index() << pass.bits) + thread] = counts[thread];
}

struct ScatterShared {
  uint32_t in_all_blocks[kSortThreads], in_earlier_blocks[kSortThreads];
  uint32_t warp_totals[kSortWarps];
  uint32_t by_warp[kSortWarps][kSortThreads];
};

// Where this block's first use with the digit thread_index() belongs.
template <class Pass>
WS_DEVICE uint32_t first_destination(const Pass& pass, ScatterShared& shared) {
  const int thread = thread_index(), digit = thread & ((1 << pass.bits) - 1);
  shared.in_all_blocks[thread] = shared.in_earlier_blocks[thread] = 0;
  sync_block();
  uint32_t all = 0, earlier = 0;
  WS_UNROLL_BY(8)
  for (int i = thread; i < pass.blocks << pass.bits; i += kSortThreads) {
    const uint32_t count = pass.counts[i];
    all += count;
    earlier += i >> pass.bits < block_index() ? count : 0;
  }
  atomic_add(&shared.in_all_blocks[digit], all);
  atomic_add(&shared.in_earlier_blocks[digit], earlier);
  sync_block();

  const uint32_t total = shared.in_all_blocks[thread];
  uint32_t through = inclusive_sum(total);
  if (lane_index() == kWarpSize - 1) shared.warp_totals[warp_index()] = through;
  sync_block();
  for (int warp = 0; warp < warp_index(); ++warp) through += shared.warp_totals[warp];
  return through - total + shared.in_earlier_blocks[thread];
}

template <class Pass>
WS_KERNEL(kSortThreads) scatter_by_digit(Pass pass) {
  if (block_index() >= pass.blocks) return pass.side_job(pass.first_unit + block_index() - pass.blocks);
  auto& shared = static_shared<ScatterShared>();
  uint32_t* const seen = shared.by_warp[warp_index()];
  auto uses = pass.load(pass.begin());
  uint32_t destination = first_destination(pass, shared);

  for (uint32_t tile = pass.begin(); tile < pass.end(); tile += kSortTile) {
    if (tile != pass.begin()) uses = pass.load(tile);
    for (int digit = lane_index(); digit >> pass.bits == 0; digit += kWarpSize) seen[digit] = 0;
    sync_warp();
    uint32_t ranks[kUsesPerThread];
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      // Lanes past the end hold copies of the last use. They rank after it, and are dropped below.
      const uint32_t digit = pass.digit(uses[step]);
      const LaneMask peers = lanes_with_same(digit, pass.bits);
      ranks[step] = seen[digit] + count_lanes(peers & lanes_below());
      sync_warp();
      if (peers >> lane_index() == 1) seen[digit] = ranks[step] + 1;
      sync_warp();
    }
    sync_block();
    if (thread_index() >> pass.bits == 0) {
      WS_UNROLL
      for (auto& counts : shared.by_warp) {
        const uint32_t count = counts[thread_index()];
        counts[thread_index()] = destination;
        destination += count;
      }
    }
    sync_block();
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (pass.index(tile, step) < pass.count)
        pass.output[seen[pass.digit(uses[step])] + ranks[step]] = uses[step];
    }
    sync_warp();
  }
}

// Sorts the uses {keys(i), i} for i < count, where 0 < count < 2^31, and returns where in `space` they lie.
template <class Keys, class SideJob>
const Use* sort_uses(Launcher& launcher, Keys keys, int64_t count, uint32_t largest_key, SortSpace space,
                     SideJob side_job) {
  const int key_bits = 32 - __builtin_clz(largest_key | 1);
  const int passes = static_cast<int>(ceil_div(key_bits, kMaxDigitBits));
  const int bits = static_cast<int>(ceil_div(key_bits, passes));
  const int64_t per_block = ceil_div(ceil_div(count, space.blocks), kSortTile) * kSortTile;
  const int blocks = static_cast<int>(ceil_div(count, per_block));

  const auto run_pass = [&](auto input, int index) {
    using ThisPass = Pass<decltype(input), SideJob>;
    // Scattering takes longer than counting, so it gets three quarters of the pass's share.
    const auto unit = [&](int quarter) { return side_job.units * (4 * index + quarter) / (4 * passes); };
    ThisPass pass{input,
                  space.uses + index % 2 * count,
                  space.counts,
                  static_cast<uint32_t>(count),
                  static_cast<uint32_t>(per_block),
                  blocks,
                  index * bits,
                  bits,
                  side_job,
                  unit(0)};
    launcher.launch<count_digits<ThisPass>>({blocks + unit(1) - unit(0), kSortThreads}, pass);
    pass.first_unit = unit(1);
    launcher.launch<scatter_by_digit<ThisPass>>({blocks + unit(4) - unit(1), kSortThreads}, pass);
    return pass.output;
  };
  const Use* sorted = run_pass(Unsorted<Keys>{keys}, 0);
  for (int index = 1; index < passes; ++index) sorted = run_pass(sorted, index);
  return sorted;
}

}  // namespace ws::grouping
