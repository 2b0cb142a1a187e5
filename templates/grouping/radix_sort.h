// Groups equal keys with a radix sort of one list, over only the bits that keys can have (radix_pass.h).
//
// Sorting waits on latency and leaves the memory system idle, so each launch also runs a share of a side job:
// a functor with `int64_t units`, whose operator()(unit) is called once for each, by a block of the sort's
// threads.
#pragma once

#include "grouping/radix_pass.h"

namespace ws::grouping {

// The scratch memory for sorting up to `capacity` uses.
template <class Shape>
struct SortSpace {
  int64_t capacity, blocks;
  Use* uses;         // two lists, which the passes alternate between
  uint32_t* counts;  // [blocks, Shape::kDigits]

  SortSpace(Arena& arena, int64_t capacity)
      : capacity(capacity),
        blocks(min<int64_t>(ceil_div(capacity, Shape::kTile), kMaxSortBlocks)),
        uses(arena.take<Use>(2 * capacity)),
        counts(arena.take<uint32_t>(blocks * Shape::kDigits)) {}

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

template <class ShapeOfSort, class Input, class SideJob>
struct Pass : Share {
  using Shape = ShapeOfSort;

  Input input;
  Use* output;
  uint32_t count, per_block;
  SideJob side_job;
  int64_t first_unit;

  WS_DEVICE bool find_share() {
    if constexpr (std::is_same_v<SideJob, DeviceCount>) {
      count = *side_job.count;
      per_block = uses_per_block<Shape>(count, blocks);
      blocks = static_cast<int>((count + per_block - 1) / per_block);
    }
    if (block_index() >= blocks) return side_job(first_unit + block_index() - blocks), false;
    block = static_cast<int>(block_index());
    list_begin = 0, begin = block * per_block, end = min(begin + per_block, count);
    return true;
  }

  WS_DEVICE uint32_t digit(Use use) const { return use.key >> shift & ((1u << bits) - 1); }
  WS_DEVICE Use load(uint32_t i) const { return input[i]; }
  template <class Write>
  WS_DEVICE void with_store(Write write) const {
    write([&](uint32_t i, Use use) { output[i] = use; });
  }
};

// Sorts unsorted[i] for i < space.capacity, which is 1 to 2^31 - 1, and returns where in `space` the result
// lies.
template <class Shape, class Input, class SideJob>
Use* sort_uses(Launcher& launcher, Input unsorted, uint32_t largest_key, SortSpace<Shape> space,
               SideJob side_job) {
  const int64_t count = space.capacity;
  const Digits digits = Digits::of<Shape>(largest_key);
  const int passes = digits.passes;
  const int64_t per_block = uses_per_block<Shape>(count, space.blocks);
  const int blocks = static_cast<int>(ceil_div(count, per_block));

  const auto run_pass = [&](auto input, int index) {
    using ThisPass = Pass<Shape, decltype(input), SideJob>;
    // Scattering takes longer than counting, so it gets three quarters of the pass's share.
    const auto unit = [&](int quarter) { return side_job.units * (4 * index + quarter) / (4 * passes); };
    ThisPass pass{{space.counts, 0, 0, 0, 0, blocks, index * digits.bits, digits.bits},
                  input,
                  space.uses + index % 2 * count,
                  static_cast<uint32_t>(count),
                  static_cast<uint32_t>(per_block),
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
