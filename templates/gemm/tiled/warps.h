// How the tiled kernel's warps share a tile. Each takes kDown x kAcross products of primitives/mma.h.
#pragma once

#include "gemm/problem.h"
#include "primitives/mma.h"

namespace ws::gemm::tiled {

constexpr int kThreads = 256, kWarps = kThreads / kWarpSize;

template <class Tile>
struct Warps {
  static constexpr int kWarpsDown = Tile::kM > mma::kRows ? 2 : 1, kWarpsAcross = kWarps / kWarpsDown;
  static constexpr int kDown = Tile::kM / mma::kRows / kWarpsDown,
                       kAcross = Tile::kN / mma::kRows / kWarpsAcross;
  static constexpr int kProducts = kDown * kAcross;
  static_assert(kDown * kWarpsDown * mma::kRows == Tile::kM &&
                    kAcross * kWarpsAcross * mma::kRows == Tile::kN,
                "warps share a tile evenly");

  using Sums = Array<mma::Sums, kProducts>;

  // Where this warp's i-th product lies in the tile.
  static WS_DEVICE int top_of(int i) {
    return warp_index() / kWarpsAcross * kDown * mma::kRows + i / kAcross * mma::kRows;
  }
  static WS_DEVICE int left_of(int i) {
    return warp_index() % kWarpsAcross * kAcross * mma::kRows + i % kAcross * mma::kRows;
  }
};

}  // namespace ws::gemm::tiled
