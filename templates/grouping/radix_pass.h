// One pass of a stable least-significant-digit radix sort, in two launches.
//
// count_digits makes each block's histogram. scatter_by_digit scans those, ranks a tile's keys with warp
// ballots, sorts the tile in shared memory and writes it out in coalesced runs. No block waits for another,
// so it needs no forward-progress guarantee.
//
// A Pass is a Share, with:
//   bool find_share()                  sets the Share's fields for this block, and says whether it has uses
//   uint32_t digit(Use)                all ones for the key ~0
//   Use load(uint32_t), void store(uint32_t, Use)
#pragma once

#include <type_traits>

#include "grouping/uses.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"

namespace ws::grouping {

constexpr int kUsesPerThread = 8;
constexpr int kMaxSortBlocks = 128;  // each reads the counts of all the others

// Each thread owns one value of a digit, or two of 10 bits. Wider digits mean fewer passes and larger tiles.
template <int kBits>
struct SortShape {
  static constexpr int kDigitBits = kBits, kDigits = 1 << kBits, kThreads = min(kDigits, 512);
  static constexpr int kOwned = kDigits / kThreads;
  static constexpr int kWarps = kThreads / kWarpSize, kTile = kThreads * kUsesPerThread;

  using Count = std::conditional_t<kOwned == 1, uint32_t, uint16_t>;  // of some of a tile's uses

  struct Shared {
    uint32_t in_all_blocks[kDigits], in_earlier_blocks[kDigits];
    uint32_t warp_totals[kWarps];
    // For each digit, from a use's place in `sorted` to its place in the output.
    uint32_t distances[kDigits];
    union {
      Count by_warp[kWarps][kDigits];
      Use sorted[kTile];
    };
  };
};

// The widest digits, up to kBits, that a tier has room for.
template <int kTier, int kBits>
constexpr int widest_digit() {
  if constexpr (sizeof(typename SortShape<kBits>::Shared) <= kTier) {
    return kBits;
  } else {
    static_assert(kBits > 6, "the sort needs an smem_tier of at least 5KiB");
    return widest_digit<kTier, kBits - 1>();
  }
}

template <int kTier, int kMostBits = 9>
using SortShapeFor = SortShape<widest_digit<kTier, kMostBits>()>;

template <class Shape>
WS_HOST_DEVICE uint32_t uses_per_block(int64_t count, int64_t blocks) {
  return static_cast<uint32_t>(max<int64_t>(ceil_div(count, blocks * Shape::kTile), 1) * Shape::kTile);
}

// One block's part of a list.
struct Share {
  uint32_t* counts;     // [blocks, 1 << bits]
  uint32_t list_begin;  // in the input and in the output
  uint32_t begin, end;  // whole tiles, except at the list's end
  int block, blocks;    // among those of this list
  int shift, bits;
};

// A warp holds consecutive uses, so ranking by warp, then step, then lane keeps their order.
WS_DEVICE uint32_t index_in(uint32_t tile, int step) {
  return tile + (warp_index() * kUsesPerThread + step) * kWarpSize + lane_index();
}

template <class Pass>
WS_DEVICE Array<Use, kUsesPerThread> load_tile(const Pass& pass, uint32_t tile) {
  Array<Use, kUsesPerThread> uses;
  WS_UNROLL
  for (int step = 0; step < kUsesPerThread; ++step)
    uses[step] = pass.load(min(index_in(tile, step), pass.end - 1));
  return uses;
}

template <class Pass>
WS_KERNEL(Pass::Shape::kThreads) count_digits(Pass pass) {
  using Shape = typename Pass::Shape;
  if (!pass.find_share()) return;
  auto& counts = static_shared<Array<uint32_t, Shape::kDigits>>();
  WS_UNROLL
  for (int first = 0; first < Shape::kDigits; first += Shape::kThreads) counts[first + thread_index()] = 0;
  sync_block();
  for (uint32_t tile = pass.begin; tile < pass.end; tile += Shape::kTile) {
    const auto uses = load_tile(pass, tile);
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (index_in(tile, step) < pass.end) atomic_add(&counts[pass.digit(uses[step])], 1u);
    }
  }
  sync_block();
  WS_UNROLL
  for (int first = 0; first < Shape::kDigits; first += Shape::kThreads) {
    const int digit = first + thread_index();
    if (digit >> pass.bits == 0) pass.counts[(pass.block << pass.bits) + digit] = counts[digit];
  }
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

// Where this block's first use with each of this thread's digits belongs.
template <class Pass>
WS_DEVICE auto first_destinations(const Pass& pass, typename Pass::Shape::Shared& shared) {
  using Shape = typename Pass::Shape;
  const int own = thread_index() * Shape::kOwned;
  WS_UNROLL
  for (int i = 0; i < Shape::kOwned; ++i)
    shared.in_all_blocks[own + i] = shared.in_earlier_blocks[own + i] = 0;
  sync_block();
  WS_UNROLL
  for (int first = 0; first < Shape::kDigits; first += Shape::kThreads) {
    uint32_t all = 0, earlier = 0;
    WS_UNROLL_BY(16)
    for (int i = first + thread_index(); i < pass.blocks << pass.bits; i += Shape::kDigits) {
      const uint32_t count = pass.counts[i];
      all += count;
      earlier += i >> pass.bits < pass.block ? count : 0;
    }
    const int digit = (first + thread_index()) & ((1 << pass.bits) - 1);
    atomic_add(&shared.in_all_blocks[digit], all);
    atomic_add(&shared.in_earlier_blocks[digit], earlier);
  }
  sync_block();
  uint32_t total = 0;
  WS_UNROLL
  for (int i = 0; i < Shape::kOwned; ++i) total += shared.in_all_blocks[own + i];
  uint32_t start = pass.list_begin + exclusive_sum<Shape>(total, shared);
  Array<uint32_t, Shape::kOwned> destinations;
  WS_UNROLL
  for (int i = 0; i < Shape::kOwned; ++i) {
    destinations[i] = start + shared.in_earlier_blocks[own + i];
    start += shared.in_all_blocks[own + i];
  }
  return destinations;
}

// Each use's rank among its warp's uses of the same digit. Leaves the warp's counts in `seen`.
template <class Pass, class Count>
WS_DEVICE Array<uint32_t, kUsesPerThread> rank_in_warp(const Pass& pass,
                                                       const Array<Use, kUsesPerThread>& uses, Count* seen) {
  using Counts = Packed<Count, Pass::Shape::kOwned>;
  for (int i = lane_index(); i * Pass::Shape::kOwned >> pass.bits == 0; i += kWarpSize)
    reinterpret_cast<Counts*>(seen)[i] = {};
  sync_warp();
  Array<uint32_t, kUsesPerThread> ranks;
  WS_UNROLL
  for (int step = 0; step < kUsesPerThread; ++step) {
    const uint32_t digit = pass.digit(uses[step]);
    const LaneMask peers = lanes_with_same<Pass::Shape::kDigitBits>(digit, pass.bits);
    ranks[step] = seen[digit] + count_lanes(peers & lanes_below());
    sync_warp();
    if (peers >> lane_index() == 1) seen[digit] = static_cast<Count>(ranks[step] + 1);
    sync_warp();
  }
  return ranks;
}

// Turns each warp's count of a digit into the place in `sorted` of its first such use, and moves the
// destinations on by this tile.
template <class Shape>
WS_DEVICE void place_digits(int bits, Array<uint32_t, Shape::kOwned>& destinations,
                            typename Shape::Shared& shared) {
  using Counts = Packed<typename Shape::Count, Shape::kOwned>;
  const int own = thread_index() * Shape::kOwned;
  const bool owns_digits = own >> bits == 0;
  Counts totals{};
  WS_UNROLL
  for (auto& counts : shared.by_warp)
    totals += owns_digits ? reinterpret_cast<Counts&>(counts[own]) : Counts{};
  uint32_t total = 0;
  WS_UNROLL
  for (int i = 0; i < Shape::kOwned; ++i) total += totals[i];
  uint32_t place = exclusive_sum<Shape>(total, shared);
  if (!owns_digits) return;
  Counts places;
  WS_UNROLL
  for (int i = 0; i < Shape::kOwned; ++i) {
    places[i] = static_cast<typename Shape::Count>(place);
    shared.distances[own + i] = destinations[i] - place;
    destinations[i] += totals[i];
    place += totals[i];
  }
  WS_UNROLL
  for (auto& counts : shared.by_warp) {
    const Counts of_warp = reinterpret_cast<Counts&>(counts[own]);
    reinterpret_cast<Counts&>(counts[own]) = places;
    places += of_warp;
  }
}

// Each tile is sorted in shared memory first, so that it leaves in runs rather than use by use.
template <class Pass>
WS_RESIDENT_KERNEL(Pass::Shape::kThreads, 2) scatter_by_digit(Pass pass) {
  using Shape = typename Pass::Shape;
  if (!pass.find_share()) return;
  auto& shared = static_shared<typename Shape::Shared>();
  auto* const seen = shared.by_warp[warp_index()];
  auto uses = load_tile(pass, pass.begin);
  auto destinations = first_destinations(pass, shared);

  for (uint32_t tile = pass.begin; tile < pass.end; tile += Shape::kTile) {
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (index_in(tile, step) >= pass.end) uses[step].key = ~0u;  // sorts last, and is dropped
    }
    auto ranks = rank_in_warp(pass, uses, seen);
    sync_block();
    place_digits<Shape>(pass.bits, destinations, shared);
    sync_block();
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) ranks[step] += seen[pass.digit(uses[step])];
    sync_block();
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) shared.sorted[ranks[step]] = uses[step];
    if (tile + Shape::kTile < pass.end) uses = load_tile(pass, tile + Shape::kTile);
    sync_block();
    WS_UNROLL
    for (uint32_t step = 0; step < Shape::kTile; step += Shape::kThreads) {
      const uint32_t i = step + thread_index();
      const Use use = shared.sorted[i];
      if (tile + i < pass.end) pass.store(shared.distances[pass.digit(use)] + i, use);
    }
    sync_block();
  }
}

// How keys from 0 to `largest` are cut into as few equal digits as a shape allows.
struct Digits {
  int passes, bits;

  template <class Shape>
  WS_HOST_DEVICE static Digits of(uint32_t largest) {
    int key_bits = 1;
    while (uint64_t{largest} >> key_bits) ++key_bits;
    const int passes = (key_bits + Shape::kDigitBits - 1) / Shape::kDigitBits;
    return {passes, (key_bits + passes - 1) / passes};
  }
};

}  // namespace ws::grouping
