// Groups equal keys with a stable least-significant-digit radix sort, over only the bits that keys can have.
//
// A pass is two launches. count_digits makes each block's histogram. scatter_by_digit scans those, ranks a
// tile's keys with warp ballots, sorts the tile in shared memory and writes it out in coalesced runs. No
// block waits for another, so it needs no forward-progress guarantee.
//
// Sorting waits on latency and leaves the memory system idle, so each launch also runs a share of a side job:
// a functor with `int64_t units`, whose operator()(unit) is called once for each, by a block of the sort's
// threads.
#pragma once

#include <type_traits>

#include "grouping/uses.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"

namespace ws::grouping {

constexpr int kUsesPerThread = 8;
constexpr int kMaxSortBlocks = 128;  // each reads the counts of all the others

// A block has one thread for each value of a digit. Wider digits mean fewer passes and larger tiles.
template <int kBits>
struct SortShape {
  static constexpr int kDigitBits = kBits, kThreads = 1 << kBits;
  static constexpr int kWarps = kThreads / kWarpSize, kTile = kThreads * kUsesPerThread;

  struct Shared {
    uint32_t in_all_blocks[kThreads], in_earlier_blocks[kThreads];
    uint32_t warp_totals[kWarps];
    uint32_t
        distances[kThreads];  // for each digit, from a use's place in `sorted` to its place in the output
    union {
      uint32_t by_warp[kWarps][kThreads];
      Use sorted[kTile];
    };
  };
};

// The widest digits that a tier has room for. Those of 10 bits would pass the 48 KiB of static shared memory.
template <int kTier, int kBits = 9>
constexpr int widest_digit() {
  if constexpr (sizeof(typename SortShape<kBits>::Shared) <= kTier) {
    return kBits;
  } else {
    static_assert(kBits > 6, "the sort needs an smem_tier of at least 5KiB");
    return widest_digit<kTier, kBits - 1>();
  }
}

template <int kTier>
using SortShapeFor = SortShape<widest_digit<kTier>()>;

// The scratch memory for sorting up to `capacity` uses.
template <class Shape>
struct SortSpace {
  int64_t capacity, blocks;
  Use* uses;         // two lists, which the passes alternate between
  uint32_t* counts;  // [blocks, Shape::kThreads]

  SortSpace(Arena& arena, int64_t capacity)
      : capacity(capacity),
        blocks(min<int64_t>(ceil_div(capacity, Shape::kTile), kMaxSortBlocks)),
        uses(arena.take<Use>(2 * capacity)),
        counts(arena.take<uint32_t>(blocks * Shape::kThreads)) {}

  // Where a kernel may write the unsorted list.
  Use* input() const { return uses + capacity; }
};

template <class Keys>
struct Unsorted {
  Keys keys;
  WS_DEVICE Use operator[](uint32_t i) const { return {keys(i), i}; }
};

struct NoSideJob {
  int64_t units = 0;
  WS_DEVICE void operator()(int64_t) const {}
};

// In place of a side job: the list's true length is in device memory, and the host knows only a bound.
struct DeviceCount : NoSideJob {
  const uint32_t* count;
};

template <class Shape>
WS_HOST_DEVICE uint32_t uses_per_block(int64_t count, int64_t blocks) {
  return static_cast<uint32_t>(max<int64_t>(ceil_div(count, blocks * Shape::kTile), 1) * Shape::kTile);
}

template <class ShapeOfSort, class Input, class SideJob>
struct Pass {
  using Shape = ShapeOfSort;

  Input input;
  Use* output;
  uint32_t* counts;
  uint32_t count, per_block;
  int blocks, shift, bits;
  SideJob side_job;
  int64_t first_unit;

  WS_DEVICE void read_count() {
    if constexpr (std::is_same_v<SideJob, DeviceCount>) {
      count = *side_job.count;
      per_block = uses_per_block<Shape>(count, blocks);
      blocks = static_cast<int>((count + per_block - 1) / per_block);
    }
  }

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
WS_KERNEL(Pass::Shape::kThreads) count_digits(Pass pass) {
  using Shape = typename Pass::Shape;
  pass.read_count();
  if (block_index() >= pass.blocks) return pass.side_job(pass.first_unit + block_index() - pass.blocks);
  auto& counts = static_shared<Array<uint32_t, Shape::kThreads>>();
  const int thread = thread_index();
  counts[thread] = 0;
  sync_block();
  for (uint32_t tile = pass.begin(); tile < pass.end(); tile += Shape::kTile) {
    const auto uses = pass.load(tile);
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (pass.index(tile, step) < pass.count) atomic_add(&counts[pass.digit(uses[step])], 1u);
    }
  }
  sync_block();
  if (thread >> pass.bits == 0) pass.counts[(block_index() << pass.bits) + thread] = counts[thread];
}

// The sum over all earlier threads of the block. A barrier must pass before the next call.
template <class Shape>
WS_DEVICE uint32_t exclusive_sum(uint32_t value, typename Shape::Shared& shared) {
  const uint32_t through = inclusive_sum(value);
  if (lane_index() == kWarpSize - 1) shared.warp_totals[warp_index()] = through;
  sync_block();
  uint32_t sum = through - value;
  WS_UNROLL
  for (int warp = 0; warp < Shape::kWarps; ++warp) sum += warp < warp_index() ? shared.warp_totals[warp] : 0;
  return sum;
}

// Where this block's first use with the digit thread_index() belongs.
template <class Pass>
WS_DEVICE uint32_t first_destination(const Pass& pass, typename Pass::Shape::Shared& shared) {
  using Shape = typename Pass::Shape;
  const int thread = thread_index(), digit = thread & ((1 << pass.bits) - 1);
  shared.in_all_blocks[thread] = shared.in_earlier_blocks[thread] = 0;
  sync_block();
  uint32_t all = 0, earlier = 0;
  WS_UNROLL_BY(16)
  for (int i = thread; i < pass.blocks << pass.bits; i += Shape::kThreads) {
    const uint32_t count = pass.counts[i];
    all += count;
    earlier += i >> pass.bits < block_index() ? count : 0;
  }
  atomic_add(&shared.in_all_blocks[digit], all);
  atomic_add(&shared.in_earlier_blocks[digit], earlier);
  sync_block();
  return exclusive_sum<Shape>(shared.in_all_blocks[thread], shared) + shared.in_earlier_blocks[thread];
}

// Each use's rank among its warp's uses of the same digit. Leaves the warp's counts in `seen`.
template <class Pass>
WS_DEVICE Array<uint32_t, kUsesPerThread> rank_in_warp(const Pass& pass,
                                                       const Array<Use, kUsesPerThread>& uses,
                                                       uint32_t* seen) {
  for (int digit = lane_index(); digit >> pass.bits == 0; digit += kWarpSize) seen[digit] = 0;
  sync_warp();
  Array<uint32_t, kUsesPerThread> ranks;
  WS_UNROLL
  for (int step = 0; step < kUsesPerThread; ++step) {
    const uint32_t digit = pass.digit(uses[step]);
    const LaneMask peers = lanes_with_same<Pass::Shape::kDigitBits>(digit, pass.bits);
    ranks[step] = seen[digit] + count_lanes(peers & lanes_below());
    sync_warp();
    if (peers >> lane_index() == 1) seen[digit] = ranks[step] + 1;
    sync_warp();
  }
  return ranks;
}

// Each tile is sorted in shared memory first, so that it leaves in runs rather than use by use.
template <class Pass>
WS_RESIDENT_KERNEL(Pass::Shape::kThreads, 2) scatter_by_digit(Pass pass) {
  using Shape = typename Pass::Shape;
  pass.read_count();
  if (block_index() >= pass.blocks) return pass.side_job(pass.first_unit + block_index() - pass.blocks);
  auto& shared = static_shared<typename Shape::Shared>();
  const int thread = thread_index();
  const bool owns_a_digit = thread >> pass.bits == 0;
  uint32_t* const seen = shared.by_warp[warp_index()];
  auto uses = pass.load(pass.begin());
  uint32_t destination = first_destination(pass, shared);

  for (uint32_t tile = pass.begin(); tile < pass.end(); tile += Shape::kTile) {
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (pass.index(tile, step) >= pass.count) uses[step].key = ~0u;  // sorts last, and is dropped
    }
    auto ranks = rank_in_warp(pass, uses, seen);
    sync_block();
    uint32_t total = 0;
    WS_UNROLL
    for (auto& counts : shared.by_warp) total += owns_a_digit ? counts[thread] : 0;
    uint32_t place = exclusive_sum<Shape>(total, shared);
    if (owns_a_digit) {
      shared.distances[thread] = destination - place;
      destination += total;
      WS_UNROLL
      for (auto& counts : shared.by_warp) {
        const uint32_t count = counts[thread];
        counts[thread] = place;
        place += count;
      }
    }
    sync_block();
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) ranks[step] += seen[pass.digit(uses[step])];
    sync_block();
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) shared.sorted[ranks[step]] = uses[step];
    if (tile + Shape::kTile < pass.end()) uses = pass.load(tile + Shape::kTile);
    sync_block();
    WS_UNROLL
    for (uint32_t step = 0; step < Shape::kTile; step += Shape::kThreads) {
      const uint32_t i = step + thread;
      const Use use = shared.sorted[i];
      if (tile + i < pass.count) pass.output[shared.distances[pass.digit(use)] + i] = use;
    }
    sync_block();
  }
}

// Sorts unsorted[i] for i < space.capacity, which is 1 to 2^31 - 1, and returns where in `space` the result
// lies.
template <class Shape, class Input, class SideJob>
Use* sort_uses(Launcher& launcher, Input unsorted, uint32_t largest_key, SortSpace<Shape> space,
               SideJob side_job) {
  const int64_t count = space.capacity;
  const int key_bits = 32 - __builtin_clz(largest_key | 1);
  const int passes = static_cast<int>(ceil_div(key_bits, Shape::kDigitBits));
  const int bits = static_cast<int>(ceil_div(key_bits, passes));
  const int64_t per_block = uses_per_block<Shape>(count, space.blocks);
  const int blocks = static_cast<int>(ceil_div(count, per_block));

  const auto run_pass = [&](auto input, int index) {
    using ThisPass = Pass<Shape, decltype(input), SideJob>;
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
    launcher.launch<count_digits<ThisPass>>({blocks + unit(1) - unit(0), Shape::kThreads}, pass);
    pass.first_unit = unit(1);
    launcher.launch<scatter_by_digit<ThisPass>>({blocks + unit(4) - unit(1), Shape::kThreads}, pass);
    return pass.output;
  };
  Use* sorted = run_pass(unsorted, 0);
  for (int index = 1; index < passes; ++index) sorted = run_pass(static_cast<const Use*>(sorted), index);
  return sorted;
}

}  // namespace ws::grouping
