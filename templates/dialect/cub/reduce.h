// CUB's WarpReduce and BlockReduce. Only the first thread gets the result.
#pragma once

#include "dialect/cub/common.h"

namespace cub {

template <class T, int kThreads = 32, int = 0>
struct WarpReduce : ws::dialect::Collective<1> {
  using Collective::Collective;

  template <class Combine>
  WS_DEVICE T Reduce(T value, Combine combine, int count = kThreads, ws::Site site = {}) {
    using Lanes = ws::dialect::SubWarp<kThreads>;
    return ws::dialect::defined_if(Lanes::rank() == 0, Lanes::reduce(value, combine, count, site));
  }

  WS_DEVICE T Sum(T value, int count = kThreads, ws::Site site = {}) {
    return Reduce(value, cub::Sum{}, count, site);
  }
};

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

template <class T, int kX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int kY = 1, int kZ = 1,
          int = 0>
struct BlockReduce : ws::dialect::Collective<sizeof(T) * ((kX * kY * kZ + 31) / 32)> {
  using BlockReduce::Collective::Collective;
  static constexpr int kThreads = kX * kY * kZ;

  template <class Combine>
  WS_ACCESSOR T Reduce(T value, Combine combine, int count = kThreads, ws::Site site = {}) {
    using Block = ws::dialect::WholeBlock<kThreads>;
    const int rank = Block::rank(), end = count < kThreads ? count : kThreads;
    Block::check_size(end);
    T* const totals = this->template shared<T>();
    value = ws::dialect::SubWarp<32>::reduce(value, combine, end - rank / 32 * 32, site);
    if (rank % 32 == 0) totals[rank / 32] = value;
    Block::sync(site);
    for (int warp = 1; rank == 0 && warp * 32 < end; ++warp) value = combine(value, totals[warp]);
    return ws::dialect::defined_if(rank == 0, value);
  }

  template <int kItems, class Combine>
  WS_ACCESSOR T Reduce(T (&items)[kItems], Combine combine, ws::Site site = {}) {
    return Reduce(ws::dialect::combined(items, combine), combine, kThreads, site);
  }

  WS_ACCESSOR T Sum(T value, int count = kThreads, ws::Site site = {}) {
    return Reduce(value, cub::Sum{}, count, site);
  }

  template <int kItems>
  WS_ACCESSOR T Sum(T (&items)[kItems], ws::Site site = {}) {
    return Reduce(items, cub::Sum{}, site);
  }
};

}  // namespace cub
