// CUB's WarpScan and BlockScan.
#pragma once

#include "dialect/cub/common.h"

namespace ws::dialect {

// What comes before a thread's own values, which is nothing for the first thread, and the total.
template <class T>
struct Prefix {
  bool is_empty;
  T before, total;

  template <class Combine>
  WS_DEVICE void prepend(T start, Combine combine) {
    before = is_empty ? start : combine(start, before), is_empty = false;
  }
};

// The overloads of both scans. `Self` supplies prefix_of(), and a block's also share().
// Each takes one value or an array. It may end with a place for the total, or with a callback that gives the
// start.
template <class Self, class T>
class Scans {
  template <class Combine>
  using IfFunction = std::enable_if_t<!std::is_convertible_v<Combine, T>>;
  template <class Start>
  using IfValue = std::enable_if_t<std::is_convertible_v<Start, T>, int>;

 public:
  template <class Items, class Out, class... Last>
  WS_ACCESSOR void InclusiveSum(const Items& in, Out& out, Last&... last) {
    run<true>(in, out, cub::Sum{}, nullptr, last...);
  }

  template <class Items, class Out, class... Last>
  WS_ACCESSOR void ExclusiveSum(const Items& in, Out& out, Last&... last) {
    const T zero{};
    run<false>(in, out, cub::Sum{}, &zero, last...);
  }

  template <class Items, class Out, class Combine, class... Last, class = IfFunction<Combine>>
  WS_ACCESSOR void InclusiveScan(const Items& in, Out& out, Combine combine, Last&... last) {
    run<true>(in, out, combine, nullptr, last...);
  }

  template <class Items, class Out, class Combine, class... Last, class = IfFunction<Combine>>
  WS_ACCESSOR void ExclusiveScan(const Items& in, Out& out, Combine combine, Last&... last) {
    run<false>(in, out, combine, nullptr, last...);
  }

  template <class Items, class Out, class Start, class Combine, class... Last, IfValue<Start> = 0>
  WS_ACCESSOR void InclusiveScan(const Items& in, Out& out, Start start, Combine combine, Last&... last) {
    const T first = start;
    run<true>(in, out, combine, &first, last...);
  }

  template <class Items, class Out, class Start, class Combine, class... Last, IfValue<Start> = 0>
  WS_ACCESSOR void ExclusiveScan(const Items& in, Out& out, Start start, Combine combine, Last&... last) {
    const T first = start;
    run<false>(in, out, combine, &first, last...);
  }

 private:
  template <bool kInclusive, class Items, class Out, class Combine, class... Last>
  WS_ACCESSOR void run(const Items& in, Out& out, Combine combine, const T* start, Last&... last) {
    constexpr int kItems = std::is_array_v<Out> ? std::extent_v<Out> : 1;
    T items[kItems];
    for (int i = 0; i < kItems; ++i) items[i] = item(in, i);
    Prefix<T> prefix = static_cast<Self*>(this)->prefix_of(combined(items, combine), combine);
    (..., finish(prefix, combine, last));
    if (start) prefix.prepend(*start, combine);
    for (int i = 0; i < kItems; ++i) {
      const T through = prefix.is_empty ? items[i] : T(combine(prefix.before, items[i]));
      item(out, i) = kInclusive ? through : defined_if(!prefix.is_empty, prefix.before);
      prefix.before = through, prefix.is_empty = false;
    }
  }

  template <class Combine>
  WS_ACCESSOR void finish(Prefix<T>& prefix, Combine, T& total) {
    total = prefix.total;
  }

  // The first warp calls it, and the first thread's answer counts.
  template <class Combine, class Callback>
  WS_ACCESSOR void finish(Prefix<T>& prefix, Combine combine, Callback& callback) {
    const T start = flat_thread_index() < 32 ? T(callback(prefix.total)) : prefix.total;
    prefix.prepend(static_cast<Self*>(this)->share(start), combine);
  }

  template <class Items>
  WS_ACCESSOR static auto& item(Items& items, [[maybe_unused]] int i) {
    if constexpr (std::is_array_v<Items>) {
      return items[i];
    } else {
      return items;
    }
  }
};

}  // namespace ws::dialect

namespace cub {

template <class T, int kThreads = 32, int = 0>
struct WarpScan : ws::dialect::Collective<1>, ws::dialect::Scans<WarpScan<T, kThreads>, T> {
  using Collective::Collective;
  using Lanes = ws::dialect::SubWarp<kThreads>;

  template <class... StartAndCombine>
  WS_DEVICE void Scan(T in, T& through, T& before, StartAndCombine... rest) {
    this->InclusiveScan(in, through, rest...), this->ExclusiveScan(in, before, rest...);
  }

  WS_DEVICE T Broadcast(T value, unsigned lane) { return Lanes::value_of(lane, value); }

  template <class Combine>
  WS_DEVICE ws::dialect::Prefix<T> prefix_of(T value, Combine combine) {
    const T through = Lanes::inclusive_scan(value, combine);
    return {Lanes::rank() == 0, Lanes::value_of(Lanes::rank() - 1, through),
            Broadcast(through, kThreads - 1)};
  }
};

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

// Its storage has a total for each warp, and then a callback's answer.
template <class T, int kX, BlockScanAlgorithm kAlgorithm = BLOCK_SCAN_RAKING, int kY = 1, int kZ = 1, int = 0>
struct BlockScan : ws::dialect::Collective<sizeof(T) * ((kX * kY * kZ + 31) / 32 + 1)>,
                   ws::dialect::Scans<BlockScan<T, kX, kAlgorithm, kY, kZ>, T> {
  using BlockScan::Collective::Collective;
  static constexpr int kThreads = kX * kY * kZ, kWarps = (kThreads + 31) / 32;
  using Block = ws::dialect::WholeBlock<kThreads>;

  template <class Combine>
  WS_ACCESSOR ws::dialect::Prefix<T> prefix_of(T value, Combine combine) {
    using Lanes = ws::dialect::SubWarp<32>;
    Block::check_size();
    const int rank = Block::rank();
    const T through = Lanes::inclusive_scan(value, combine);
    ws::dialect::Prefix<T> prefix{rank % 32 == 0, Lanes::value_of(rank % 32 - 1, through), through};
    if constexpr (kWarps == 1) {
      prefix.total = Lanes::value_of(kThreads - 1, through);
    } else {
      T* const totals = this->template shared<T>();
      if (rank % 32 == 31 || rank == kThreads - 1) totals[rank / 32] = through;
      Block::sync();
      prefix.total = totals[0];
      for (int warp = 1; warp < kWarps; ++warp) {
        if (warp == rank / 32) prefix.prepend(prefix.total, combine);
        prefix.total = combine(prefix.total, totals[warp]);
      }
    }
    return prefix;
  }

  WS_ACCESSOR T share(T value) {
    T& shared = this->template shared<T>()[kWarps];
    if (Block::rank() == 0) shared = value;
    Block::sync();
    return shared;
  }
};

}  // namespace cub
