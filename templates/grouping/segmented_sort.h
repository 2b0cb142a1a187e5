// Sorts many lists at once, each with a range of keys of its own, where only the device knows their lengths.
//
// A list takes as many passes (radix_pass.h) as its own range needs, and a block reads the histograms of its
// own list alone. Lists begin in whichever of two buffers makes their last pass end in the result.
#pragma once

#include "grouping/radix_pass.h"
#include "primitives/block.h"

namespace ws::grouping {

// Keys outside [first_key, first_key + keys) go to its end.
struct Segment {
  uint32_t begin, end, first_key, keys;
};

// What one block does in every pass. One that has nothing to do has no passes.
struct alignas(16) Chunk {
  uint32_t list_begin, list_end, begin, end, first_key, keys;
  uint16_t block, blocks;
  Digits digits;
};

// If `finish` is true, finish(i, use) gives what to store at place i of the result.
template <class ShapeOfSort, class Finish>
struct SegmentPass : Share {
  using Shape = ShapeOfSort;

  const Chunk* chunks;
  Use *result, *spare;
  int index;
  Finish finish;
  uint32_t first_key = 0, keys = 0;
  int passes_left = 0;

  WS_DEVICE bool find_share() {
    const Chunk chunk = chunks[block_index()];
    if (counts) counts += (block_index() - chunk.block) * Shape::kDigits;
    list_begin = chunk.list_begin, list_end = chunk.list_end, begin = chunk.begin, end = chunk.end;
    block = chunk.block, blocks = chunk.blocks;
    bits = chunk.digits.bits, shift = index * bits;
    first_key = chunk.first_key, keys = chunk.keys;
    passes_left = chunk.digits.passes - index;
    return passes_left > 0;
  }

  WS_DEVICE uint32_t digit(Use use) const {
    return (use.key - first_key < keys ? use.key - first_key : ~0u) >> shift & ((1u << bits) - 1);
  }

  WS_DEVICE Use load(uint32_t i) const { return (passes_left & 1 ? spare : result)[i]; }

  template <class Write>
  WS_DEVICE void with_store(Write write) const {
    if (passes_left == 1 && finish) return write([&](uint32_t i, Use use) { result[i] = finish(i, use); });
    Use* const output = passes_left & 1 ? result : spare;
    write([&](uint32_t i, Use use) { output[i] = use; });
  }
};

template <class Shape>
struct SegmentedSort {
  Use *result, *spare;
  uint32_t per_block, blocks;
  Chunk* chunks;
  uint32_t* counts;

  // For `count` uses in all, of which there is at least one.
  SegmentedSort(const Launcher& launcher, Arena& arena, Use* result, Use* spare, int64_t count,
                int64_t segments)
      : result(result),
        spare(spare),
        per_block(uses_per_block<Shape>(count, 2 * launcher.multiprocessors())),
        blocks(static_cast<uint32_t>(count / per_block + min(segments, count))),
        chunks(arena.take<Chunk>(blocks)),
        counts(arena.take<uint32_t>(are_short(count, segments) ? 0 : int64_t{blocks} * Shape::kDigits)) {}

  // Then it is quicker for each block to count its whole list than to launch a kernel for that.
  static bool are_short(int64_t count, int64_t segments) {
    constexpr int64_t kTilesOfEach = 3, kMostLists = 8;  // one list may turn out to have all the uses
    return count <= min(segments, kMostLists) * kTilesOfEach * Shape::kTile;
  }

  // Where the unsorted list of a segment with this many keys belongs.
  WS_DEVICE Use* input_for(uint32_t keys) const {
    return Digits::passes_for<Shape>(keys) & 1 ? spare : result;
  }

  // One whole block deals the segments out to the sort's blocks.
  template <class SegmentAt>
  WS_DEVICE void plan(int segments, SegmentAt segment_at) const {
    uint32_t planned = 0;
    for (int first = 0; first < segments; first += thread_count()) {
      const Segment segment =
          first + thread_index() < segments ? segment_at(first + thread_index()) : Segment{};
      const uint32_t count = segment.end - segment.begin;
      const uint32_t length = max(per_block, uses_per_block<Shape>(count, kMaxSortBlocks));
      const auto own = static_cast<uint16_t>((count + length - 1) / length);
      const Scan<uint32_t> scan = block_scan<uint32_t>(own);
      const Digits digits = Digits::of<Shape>(segment.keys);
      for (uint16_t block = 0; block < own; ++block) {
        const uint32_t begin = segment.begin + block * length, end = min(begin + length, segment.end);
        chunks[planned + scan.before + block] = {segment.begin, segment.end, begin, end,   segment.first_key,
                                                 segment.keys,  block,       own,   digits};
      }
      planned += scan.total;
    }
    for (uint32_t idle = planned + thread_index(); idle < blocks; idle += thread_count()) chunks[idle] = {};
  }

  template <class Finish>
  void run(Launcher& launcher, uint32_t most_keys, Finish finish) const {
    using Pass = SegmentPass<Shape, Finish>;
    for (int index = 0; index < Digits::of<Shape>(most_keys).passes; ++index) {
      const Pass pass{{counts}, chunks, result, spare, index, finish};
      if (counts) launcher.launch<count_digits<Pass>>({blocks, Shape::kThreads}, pass);
      launcher.launch<scatter_by_digit<Pass>>({blocks, Shape::kThreads}, pass);
    }
  }
};

}  // namespace ws::grouping
