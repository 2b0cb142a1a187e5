// One pass of a stable least-significant-digit radix sort, in two launches.
//
// count_digits makes each block's histogram. scatter_by_digit scans those, ranks a tile's keys with warp
// ballots, sorts the tile in shared memory and writes it out in coalesced runs. No block waits for another,
// so it needs no forward-progress guarantee.
//
// Both kernels take a Pass. It derives from Share, the range of the list that one block sorts, and adds:
//   bool find_share()        sets that range for this block, and returns false if it is empty
//   uint32_t digit(Use)      the digit that this pass sorts by. The padding key, ~0, must get the highest
//   Use load(uint32_t)       the input at a position
//   void with_store(write)   calls write(store), where store(uint32_t, Use) writes the output at a position.
//                            A Pass with several destinations picks one here, outside the loop that stores
#pragma once

#include <type_traits>

#include "grouping/uses.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"

namespace ws::grouping {

constexpr int kUsesPerThread = 8;
constexpr int kMaxSortBlocks = 128;  // each reads the counts of all the others

// Each thread owns one value of a digit. Wider digits mean fewer passes and larger tiles, but beyond 9 bits
// a tile leaves in runs so short that the stores cost more than another pass.
template <int kBits>
struct SortShape {
  static constexpr int kDigitBits = kBits, kDigits = 1 << kBits, kThreads = kDigits;
  static constexpr int kWarps = kThreads / kWarpSize, kTile = kThreads * kUsesPerThread;

  struct Shared {
    uint32_t in_all_blocks[kDigits], in_earlier_blocks[kDigits];
    uint32_t warp_totals[kWarps];
    // For each digit, from a use's place in `sorted` to its place in the output.
    uint32_t distances[kDigits];
    union {
      alignas(Line) uint32_t by_warp[kWarps][kDigits];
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
  uint32_t* counts;     // [blocks, 1 << bits], or null if each block counts the whole list itself
  uint32_t list_begin;  // in the input and in the output
  uint32_t begin, end;  // whole tiles, except at the list's end
  int block, blocks;    // among those of this list
  int shift, bits;
  uint32_t list_end = 0;  // only without counts
};

// A warp holds consecutive uses, so ranking by warp, then step, then lane keeps their order.
WS_DEVICE uint32_t index_in(uint32_t tile, int step) {
  return tile + (warp_index() * kUsesPerThread + step) * kWarpSize + lane_index();
}

template <class Pass>
WS_DEVICE Array<Use, kUsesPerThread> load_tile(const Pass& pass, uint32_t tile, uint32_t end) {
  Array<Use, kUsesPerThread> uses;
  WS_UNROLL
  for (int step = 0; step < kUsesPerThread; ++step)
    uses[step] = pass.load(min(index_in(tile, step), end - 1));
  return uses;
}

template <class Pass>
WS_KERNEL(Pass::Shape::kThreads) count_digits(Pass pass) {
  using Shape = typename Pass::Shape;
  if (!pass.find_share()) return;
  auto& counts = static_shared<Array<uint32_t, Shape::kDigits>>();
  const int own = thread_index();
  counts[own] = 0;
  sync_block();
  for (uint32_t tile = pass.begin; tile < pass.end; tile += Shape::kTile) {
    const auto uses = load_tile(pass, tile, pass.end);
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (index_in(tile, step) < pass.end) atomic_add(&counts[pass.digit(uses[step])], 1u);
    }
  }
  sync_block();
  if (own >> pass.bits == 0) pass.counts[(pass.block << pass.bits) + own] = counts[own];
}

// The sum over all earlier threads of the block. A barrier must pass before the next call.
template <class Shape>
WS_DEVICE uint32_t exclusive_sum(uint32_t value, typename Shape::Shared& shared) {
  const uint32_t through = inclusive_sum(value);
  if (lane_index() == kWarpSize - 1) shared.warp_totals[warp_index()] = through;
  sync_block();
  const uint32_t of_warp = lane_index() < warp_index() ? shared.warp_totals[lane_index()] : 0;
  return through - value + shuffle(inclusive_sum(of_warp), kWarpSize - 1);
}

template <class Pass>
WS_DEVICE void count_whole_list(const Pass& pass, typename Pass::Shape::Shared& shared) {
  for (uint32_t tile = pass.list_begin; tile < pass.list_end; tile += Pass::Shape::kTile) {
    const auto uses = load_tile(pass, tile, pass.list_end);
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      const uint32_t digit = pass.digit(uses[step]);
      if (index_in(tile, step) < pass.list_end) atomic_add(&shared.in_all_blocks[digit], 1u);
      if (tile < pass.begin) atomic_add(&shared.in_earlier_blocks[digit], 1u);
    }
  }
}

template <class Pass>
WS_DEVICE void add_counts_of_blocks(const Pass& pass, typename Pass::Shape::Shared& shared) {
  uint32_t all = 0, earlier = 0;
  WS_UNROLL_BY(16)
  for (int i = thread_index(); i < pass.blocks << pass.bits; i += Pass::Shape::kDigits) {
    const uint32_t count = pass.counts[i];
    all += count;
    earlier += i >> pass.bits < pass.block ? count : 0;
  }
  const int digit = thread_index() & ((1 << pass.bits) - 1);
  atomic_add(&shared.in_all_blocks[digit], all);
  atomic_add(&shared.in_earlier_blocks[digit], earlier);
}

// Where this block's first use with this thread's digit belongs.
template <class Pass>
WS_DEVICE uint32_t first_destination(const Pass& pass, typename Pass::Shape::Shared& shared) {
  const int own = thread_index();
  shared.in_all_blocks[own] = shared.in_earlier_blocks[own] = 0;
  sync_block();
  pass.counts ? add_counts_of_blocks(pass, shared) : count_whole_list(pass, shared);
  sync_block();
  const uint32_t with_lower_digits = exclusive_sum<typename Pass::Shape>(shared.in_all_blocks[own], shared);
  return pass.list_begin + with_lower_digits + shared.in_earlier_blocks[own];
}

// The lanes that have this lane's digit. The sort is bound by these instructions, and nvcc makes eight for
// each bit of the portable form, where the PTX becomes three.
template <int kBits>
WS_DEVICE LaneMask lanes_with_digit(uint32_t digit) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  LaneMask same = ~LaneMask{0};
  WS_UNROLL
  for (int bit = 0; bit < kBits; ++bit) {
    LaneMask alike;
    asm volatile(
        "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
        "vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
        : "=r"(alike)
        : "r"(digit), "r"(1u << bit));
    same &= alike;
  }
  return same;
#else
  return lanes_with_same<kBits>(digit, kBits);
#endif
}

// Each use's digit, and above its 16 bits the use's rank among its warp's uses of that digit. Leaves the
// warp's counts in `seen`.
template <class Pass>
WS_DEVICE Array<uint32_t, kUsesPerThread> rank_in_warp(const Pass& pass,
                                                       const Array<Use, kUsesPerThread>& uses,
                                                       uint32_t* seen) {
  constexpr int kLines = Pass::Shape::kDigits / kPerLine<uint32_t>;
  WS_UNROLL
  for (int first = 0; first < kLines; first += kWarpSize) {
    if (first + lane_index() < kLines) reinterpret_cast<Line*>(seen)[first + lane_index()] = {};
  }
  sync_warp();
  Array<uint32_t, kUsesPerThread> ranks;
  WS_UNROLL
  for (int step = 0; step < kUsesPerThread; ++step) {
    const uint32_t digit = pass.digit(uses[step]);
    const LaneMask peers = lanes_with_digit<Pass::Shape::kDigitBits>(digit);
    const uint32_t rank = seen[digit] + count_lanes(peers & lanes_below());
    sync_warp();
    if (peers >> lane_index() == 1) seen[digit] = rank + 1;
    sync_warp();
    ranks[step] = rank << 16 | digit;
  }
  return ranks;
}

// Turns each warp's count of a digit into the place in `sorted` of its first such use, and moves the
// destination on by this tile.
template <class Shape>
WS_DEVICE void place_digits(int bits, uint32_t& destination, typename Shape::Shared& shared) {
  const int own = thread_index();
  const bool owns_a_digit = own >> bits == 0;
  uint32_t total = 0;
  if (owns_a_digit) {
    WS_UNROLL
    for (const auto& counts : shared.by_warp) total += counts[own];
  }
  uint32_t place = exclusive_sum<Shape>(total, shared);
  if (!owns_a_digit) return;
  shared.distances[own] = destination - place;
  destination += total;
  WS_UNROLL
  for (auto& counts : shared.by_warp) {
    const uint32_t of_warp = counts[own];
    counts[own] = place;
    place += of_warp;
  }
}

// Each tile is sorted in shared memory first, so that it leaves in runs rather than use by use.
template <class Pass>
WS_RESIDENT_KERNEL(Pass::Shape::kThreads, 1024 / Pass::Shape::kThreads) scatter_by_digit(Pass pass) {
  using Shape = typename Pass::Shape;
  if (!pass.find_share()) return;
  auto& shared = static_shared<typename Shape::Shared>();
  auto* const seen = shared.by_warp[warp_index()];
  auto uses = load_tile(pass, pass.begin, pass.end);
  uint32_t destination = first_destination(pass, shared);

  for (uint32_t tile = pass.begin; tile < pass.end; tile += Shape::kTile) {
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) {
      if (index_in(tile, step) >= pass.end) uses[step].key = ~0u;  // sorts last, and is dropped
    }
    auto ranks = rank_in_warp(pass, uses, seen);
    sync_block();
    place_digits<Shape>(pass.bits, destination, shared);
    sync_block();
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step)
      ranks[step] = (ranks[step] >> 16) + seen[ranks[step] & 0xFFFF];
    sync_block();
    WS_UNROLL
    for (int step = 0; step < kUsesPerThread; ++step) shared.sorted[ranks[step]] = uses[step];
    if (tile + Shape::kTile < pass.end) uses = load_tile(pass, tile + Shape::kTile, pass.end);
    sync_block();
    pass.with_store([&](auto store) {
      WS_UNROLL
      for (uint32_t step = 0; step < Shape::kTile; step += Shape::kThreads) {
        const uint32_t i = step + thread_index();
        const Use use = shared.sorted[i];
        const uint32_t place = shared.distances[pass.digit(use)] + i;
        if (tile + i < pass.end) store(place, use);
      }
    });
    sync_block();
  }
}

// How keys from 0 to `largest` are cut into as few equal digits as a shape allows.
struct Digits {
  int passes, bits;

  template <class Shape>
  WS_HOST_DEVICE static int passes_for(uint32_t largest) {
    int passes = 1;
    for (int bits = Shape::kDigitBits; bits < 32; bits += Shape::kDigitBits) passes += largest >> bits != 0;
    return passes;
  }

  template <class Shape>
  WS_HOST_DEVICE static Digits of(uint32_t largest) {
    int key_bits = 1;
    for (int step = 16; step > 0; step /= 2) key_bits += largest >> (key_bits + step - 1) ? step : 0;
    const int passes = passes_for<Shape>(largest);
    return {passes, (key_bits + passes - 1) / passes};
  }
};

}  // namespace ws::grouping
