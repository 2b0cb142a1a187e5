// A bag that is too long for one block is split among several, within the forward pass's one launch.
//
// The batch's positions are cut into equal pieces, and an extra block looks at the start of each. If a bag
// that is longer than a piece lies there, the block sums its part of that bag. The last one to finish adds
// the parts, in their order.
#pragma once

#include "primitives/block.h"
#include "tbe/batch.h"

namespace ws::tbe {

struct Pieces {
  static constexpr int64_t kShortest = 4096, kMost = 256;

  uint32_t length, count, width;
  float* sums;         // [count, width]
  uint64_t* arrivals;  // [count], for the bag whose first piece that is

  static Pieces of(Arena& arena, const Bags& bags, int64_t width) {
    const int64_t length = max(ceil_div(bags.positions, kMost), kShortest);
    const bool may_split = bags.pooling != Pooling::none && bags.count > 0 && bags.positions > length;
    const int64_t count = may_split ? ceil_div(bags.positions, length) : 0;
    return {static_cast<uint32_t>(length), static_cast<uint32_t>(count), static_cast<uint32_t>(width),
            arena.take<float>(count * width), arena.take<uint64_t>(count)};
  }

  WS_DEVICE uint32_t first_from(uint32_t position) const { return (position + length - 1) / length; }
  WS_DEVICE uint32_t bag_at(const Bags& bags, uint32_t piece) const {
    return bags.probe_for(piece * length, 0, bags.count);
  }

  // The whole block asks. If offsets go back, some of a bag's pieces may find another, and it is not split.
  WS_DEVICE bool splits(const Bags& bags, uint32_t bag, uint32_t begin, uint32_t end) const {
    if (end - begin <= length) return false;
    int strays = 0;
    for (uint32_t piece = first_from(begin), stop = first_from(end); piece < stop;
         piece += kThreads / kProbes)
      strays += bag_at(bags, min(piece + thread_index() / kProbes, stop - 1)) != bag;
    return block_sum(strays) == 0;
  }

  // The whole block calls this once its sum is stored, and learns whether all the bag's others are.
  //
  // Clearing the counters would cost every forward pass a launch. So a count stands beside a mark of 52 bits,
  // which the first block to arrive finds missing, and the last one removes.
  WS_DEVICE bool is_last_of(uint32_t first, uint32_t stop) const {
    constexpr uint64_t kMark = 0xA7C15B3E90D46000, kCountMask = 0xFFF;
    static_assert(kMost <= kCountMask);
    fence_device();
    sync_block();
    int is_last = 0;
    if (thread_index() == 0) {
      uint64_t* const counter = arrivals + first;
      if (const uint64_t old = load_racy(counter); (old & ~kCountMask) != kMark)
        atomic_replace(counter, old, kMark);
      const uint64_t all = kMark + (stop - first);
      is_last = atomic_add(counter, uint64_t{1}) + 1 == all;
      if (is_last) atomic_replace(counter, all, 0);
    }
    if (block_sum(is_last) == 0) return false;
    fence_device();
    return true;
  }
};

}  // namespace ws::tbe
