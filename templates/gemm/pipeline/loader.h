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

// What the host says of an operand.
template <class Element>
struct Loadable {
  Operand<Element> operand;
  int rows, k;
  int64_t slabs;
  bool is_shared;  // by two blocks
  int edge_rows;   // that a tile at an edge is likely to have
  Pairing pairing = Pairing::none;
};

// Each loader brings kRows rows of an operand, one step deep. Its Tile has what one tile's steps share.
//
// TMA takes several times as long to fill a row outside the tensor with zeros as to load one inside, so a
// tile at an edge has a shorter box. The stage's other rows keep what they held, and reach only dropped
// accumulators.
template <class Loaded, int kRows>
struct BoxLoader {
  static constexpr int kDepth = kRowBytes / sizeof(Loaded);

  TensorMap maps[2];  // for inner tiles, and for those at an edge
  int box_rows[2];

  template <class Element>
  static BoxLoader describe(const Loadable<Element>& given, Launcher& launcher) {
    const TensorExtent extent{given.k, given.operand.pitch, given.rows, given.slabs};
    // A shared box is half of the rows. Each starts where the swizzle does.
    const auto box_for = [&](int rows) {
      rows = min(min(rows, given.rows), kRows);
      return given.is_shared ? (rows + 15) / 16 * 8 : rows;
    };
    const int inner = box_for(kRows), edge = given.edge_rows ? box_for(given.edge_rows) : inner;
    const TensorMap map = map_of<Loaded>(given.operand.data, extent, inner, launcher);
    return {{map, edge == inner ? map : map_of<Loaded>(given.operand.data, extent, edge, launcher)},
            {inner, edge}};
  }

  WS_DEVICE void prefetch() const { prefetch_map(maps[0]), prefetch_map(maps[1]); }

  struct Tile {
    const TensorMap* map;
    Share share;
    int offset, row, bytes;

    WS_DEVICE void load(Line* to, int step, int slab, Barrier& full, uint64_t policy) const {
      share.load(to + offset * kRowLines, *map, {step * kDepth, row, slab}, full, policy);
    }
  };

  // A cluster's second tile may lie wholly past the end, and then loads the operand's first rows.
  WS_DEVICE Tile tile(Range rows, Share share) const {
    const int boxes = share.ranks ? 2 : 1;
    const bool is_edge = rows.size() <= boxes * box_rows[1];
    const int box = is_edge ? box_rows[1] : box_rows[0], offset = share.half * box;
    return {is_edge ? maps + 1 : maps, share, offset, (rows.size() > 0 ? rows.begin : 0) + offset,
            boxes * box * kRowBytes};
  }
};

// The first half of the stage gets the first row of each pair, and the second half the second.
template <class Loaded, int kRows>
struct PairLoader {
  static constexpr int kDepth = kRowBytes / sizeof(Loaded), kHalf = kRows / 2;
  static_assert(kHalf % 8 == 0, "each half of a stage starts where the swizzle does");

  TensorMap maps[2];
  int second_half;  // how far its rows lie beyond those of the first

  template <class Element>
  static PairLoader describe(const Loadable<Element>& given, Launcher& launcher) {
    const auto [data, pitch, _] = given.operand;
    if (given.pairing == Pairing::neighbours) {
      const TensorExtent extent{given.k, 2 * pitch, given.rows / 2, given.slabs};
      return {{map_of<Loaded>(data, extent, kHalf, launcher),
               map_of<Loaded>(data + pitch, extent, kHalf, launcher)},
              0};
    }
    const TensorMap map = map_of<Loaded>(data, {given.k, pitch, given.rows, given.slabs}, kHalf, launcher);
    return {{map, map}, given.rows / 2};
  }

  WS_DEVICE void prefetch() const { prefetch_map(maps[0]), prefetch_map(maps[1]); }

  struct Tile {
    static constexpr int bytes = kRows * kRowBytes;
    const PairLoader& loader;
    Share share;
    int top;

    WS_DEVICE void load(Line* to, int step, int slab, Barrier& full, uint64_t policy) const {
      const auto load_half = [&](int half) {
        const Corner corner{step * kDepth, top + half * loader.second_half, slab};
        share.load(to + half * kHalf * kRowLines, loader.maps[half], corner, full, policy);
      };
      load_half(share.half);
      if (!share.ranks) load_half(1);
    }
  };

  WS_DEVICE Tile tile(Range rows, Share share) const { return {*this, share, rows.begin / 2}; }
};

// A transposed operand arrives in boxes of 64 rows. Its columns can be paired only in halves.
template <class Loaded, int kRows, bool kPaired>
struct TransposedLoader {
  static constexpr int kDepth = kRowBytes / sizeof(Loaded), kHalf = kRows / 2;
  static_assert(sizeof(Loaded) == 2 && kRows % (kDepth << kPaired) == 0,
                "a transposed operand has 16 bits, and its tile a multiple of 64");

  TensorMap map;
  int second_half;  // how far its rows lie beyond those of the first

  template <class Element>
  static TransposedLoader describe(const Loadable<Element>& given, Launcher& launcher) {
    const TensorExtent extent{given.rows, given.operand.pitch, given.k, given.slabs};
    return {map_of<Loaded>(given.operand.data, extent, kDepth >> given.is_shared, launcher),
            kPaired ? given.rows / 2 : kHalf};
  }

  WS_DEVICE void prefetch() const { prefetch_map(map); }

  struct Tile {
    static constexpr int bytes = kRows * kRowBytes;
    const TransposedLoader& loader;
    Share share;
    int top;

    WS_DEVICE void load(Line* to, int step, int slab, Barrier& full, uint64_t policy) const {
      load_from(to, step * kDepth, slab, full, policy);
    }

    WS_DEVICE void load_from(Line* to, int k, int slab, Barrier& full, uint64_t policy) const {
      const int deeper = share.half * (kDepth / 2);
      WS_UNROLL
      for (int row = 0; row < kRows; row += kDepth) {
        const int own = kPaired && row >= kHalf ? top + loader.second_half + row - kHalf : top + row;
        share.load(to + (row + deeper) * kRowLines, loader.map, {own, k + deeper, slab}, full, policy);
      }
    }
  };

  WS_DEVICE Tile tile(Range rows, Share share) const { return {*this, share, rows.begin >> kPaired}; }
};

template <class Loaded, int kRows, bool kTransposed, bool kPaired>
using Loader =
    std::conditional_t<kTransposed, TransposedLoader<Loaded, kRows, kPaired>,
                       std::conditional_t<kPaired, PairLoader<Loaded, kRows>, BoxLoader<Loaded, kRows>>>;

}  // namespace ws::gemm::pipeline
