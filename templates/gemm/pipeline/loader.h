// One operand's way into a stage, by TMA. Two blocks of a cluster that need the same rows each load half of
// them and multicast it, which halves that traffic from the L2 cache.
#pragma once

#include "gemm/pipeline/ring.h"

namespace ws::gemm::pipeline {

// This block's part in loading an operand.
struct Share {
  int half;        // that it loads
  uint16_t ranks;  // of the blocks that get it, or 0 if this one loads both halves for itself

  static WS_DEVICE Share of_a(const Cluster& cluster) {
    const Cell own = cluster.place();
    return {own.column,
            static_cast<uint16_t>(cluster.across == 1 ? 0 : (1 + (1 << cluster.down)) << own.row)};
  }

  static WS_DEVICE Share of_b(const Cluster& cluster) {
    const Cell own = cluster.place();
    return {own.row, static_cast<uint16_t>(cluster.down == 1 ? 0 : 3 << 2 * own.column)};
  }

  WS_DEVICE void load(Line* to, const TensorMap& map, Corner corner, Barrier& full, uint64_t policy) const {
    ranks ? load_box<true>(to, map, corner, full, policy, ranks)
          : load_box<false>(to, map, corner, full, policy, 0);
  }
};

// kRows rows of an operand, one step deep. A transposed one arrives in boxes of 64 rows. With kPaired, the
// first half of the stage gets the first of each pair, and the second half the second.
template <class Loaded, int kRows, bool kTransposed, bool kPaired>
struct BoxLoader {
  static constexpr int kDepth = kRowBytes / sizeof(Loaded), kHalf = kRows / 2;
  static_assert(kHalf % 8 == 0, "each half of a stage starts where the swizzle does");
  static_assert(!kTransposed || (sizeof(Loaded) == 2 && kRows % (kDepth << kPaired) == 0),
                "a transposed operand has 16 bits, and its tile a multiple of 64");

  TensorMap maps[1 + kPaired];
  int second_half;  // how far its rows lie beyond those of the first
  int bytes;        // that a stage receives

  template <class Element>
  static BoxLoader describe(Operand<Element> operand, int rows, int k, int64_t slabs, bool is_shared,
                            Pairing pairing, Launcher& launcher) {
    // The rows that a short operand leaves out keep what shared memory held, and reach only dropped
    // accumulators.
    const bool is_whole = !kTransposed && !kPaired && !is_shared;
    const int box_rows = kTransposed ? kDepth >> is_shared : is_whole ? min(kRows, rows) : kHalf;
    BoxLoader loader{{}, kPaired ? rows / 2 : kHalf, (is_whole ? box_rows : kRows) * kRowBytes};
    if (kPaired && pairing == Pairing::neighbours) {
      for (int i = 0; i <= kPaired; ++i)
        loader.maps[i] = map_of<Loaded>(operand.data + i * operand.pitch,
                                        {k, 2 * operand.pitch, rows / 2, slabs}, box_rows, launcher);
      loader.second_half = 0;
    } else {
      const TensorExtent extent{kTransposed ? rows : k, operand.pitch, kTransposed ? k : rows, slabs};
      loader.maps[kPaired] = loader.maps[0] = map_of<Loaded>(operand.data, extent, box_rows, launcher);
    }
    return loader;
  }

  WS_DEVICE void prefetch() const {
    WS_UNROLL
    for (const TensorMap& map : maps) prefetch_map(map);
  }

  WS_DEVICE void load(Line* to, int step, int first, int slab, Share share, Barrier& full,
                      uint64_t policy) const {
    const int k = step * kDepth, top = kPaired ? first / 2 : first;
    if constexpr (kTransposed) {
      const int deeper = share.half * (kDepth / 2);
      WS_UNROLL
      for (int row = 0; row < kRows; row += kDepth) {
        const int own = kPaired && row >= kHalf ? top + second_half + row - kHalf : top + row;
        share.load(to + (row + deeper) * kRowLines, maps[0], {own, k + deeper, slab}, full, policy);
      }
    } else {
      const auto load_half = [&](int half) {
        share.load(to + half * kHalf * kRowLines, maps[kPaired ? half : 0],
                   {k, top + half * second_half, slab}, full, policy);
      };
      load_half(share.half);
      if (kPaired && !share.ranks) load_half(1);
    }
  }
};

}  // namespace ws::gemm::pipeline
