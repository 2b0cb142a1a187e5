// CUB's loads and stores of a tile, for a warp or a block. A thread's items are neighbours, unless they are
// striped.
#pragma once

#include "dialect/cub/common.h"

namespace ws::dialect {

enum class Arrangement { blocked, striped, transposed, warp_transposed };

template <class T, int kItems, int kThreads, class Group, Arrangement kArrangement>
class Transfer
    : public Collective<kArrangement >= Arrangement::transposed ? sizeof(T) * kItems * kThreads : 1> {
 public:
  using Transfer::Collective::Collective;

 protected:
  // Items past `count` keep their values, but a transposing load leaves them undefined.
  template <class Iterator>
  WS_ACCESSOR void load(Iterator from, T (&items)[kItems], int count, bool is_padded) {
    for (int i = 0; i < kItems; ++i) {
      if (in_memory(i) < count) {
        items[i] = from[in_memory(i)];
      } else {
        items[i] = defined_if(is_padded || !kIsTransposed, items[i]);
      }
    }
    if constexpr (kIsTransposed) rearrange<striped, blocked>(items);
  }

  template <class Iterator>
  WS_ACCESSOR void store(Iterator to, T (&items)[kItems], int count) {
    if constexpr (kIsTransposed) rearrange<blocked, striped>(items);  // as in CUB, the caller's items change
    for (int i = 0; i < kItems; ++i) {
      if (in_memory(i) < count) to[in_memory(i)] = items[i];
    }
  }

 private:
  static constexpr bool kIsTransposed = kArrangement >= Arrangement::transposed;
  static constexpr bool kByWarps = kArrangement == Arrangement::warp_transposed;
  static constexpr int kStripe = kByWarps && kThreads > 32 ? 32 : kThreads;
  static_assert(kThreads % kStripe == 0, "a warp's transpose needs a block of whole warps");

  WS_DEVICE static int blocked(int i) { return Group::rank() * kItems + i; }
  WS_DEVICE static int striped(int i) {
    return Group::rank() / kStripe * kStripe * kItems + i * kStripe + Group::rank() % kStripe;
  }
  WS_DEVICE static int in_memory(int i) {
    return kArrangement == Arrangement::blocked ? blocked(i) : striped(i);
  }

  template <auto kFrom, auto kTo>
  WS_ACCESSOR void rearrange(T (&items)[kItems]) {
    T* const tile = this->template shared<T>();
    for (int i = 0; i < kItems; ++i) tile[kFrom(i)] = items[i];
    kByWarps ? SubWarp<32>::sync() : Group::sync();
    for (int i = 0; i < kItems; ++i) items[i] = tile[kTo(i)];
  }
};

// In each of CUB's four enums, the algorithms come in this order.
constexpr Arrangement arrangement_of(int algorithm) {
  if (algorithm == 4) return Arrangement::warp_transposed;
  return algorithm == 1  ? Arrangement::striped
         : algorithm < 3 ? Arrangement::blocked
                         : Arrangement::transposed;
}

template <class T, int kItems, int kThreads, class Group, int kAlgorithm>
struct Loader : Transfer<T, kItems, kThreads, Group, arrangement_of(kAlgorithm)> {
  using Loader::Transfer::Transfer;

  template <class Iterator>
  WS_ACCESSOR void Load(Iterator from, T (&items)[kItems], int count = kItems * kThreads) {
    this->load(from, items, count, false);
  }

  template <class Iterator, class Padding>
  WS_ACCESSOR void Load(Iterator from, T (&items)[kItems], int count, Padding padding) {
    for (T& item : items) item = padding;
    this->load(from, items, count, true);
  }
};

template <class T, int kItems, int kThreads, class Group, int kAlgorithm>
struct Storer : Transfer<T, kItems, kThreads, Group, arrangement_of(kAlgorithm)> {
  using Storer::Transfer::Transfer;

  template <class Iterator>
  WS_ACCESSOR void Store(Iterator to, T (&items)[kItems], int count = kItems * kThreads) {
    this->store(to, items, count);
  }
};

}  // namespace ws::dialect

namespace cub {

// Item i of a thread lies at `first + i * step`.
#define WS_DIRECT(Arranged, first, step, ...)                                                    \
  template <__VA_ARGS__ class Iterator, class T, int kItems>                                     \
  WS_ACCESSOR void LoadDirect##Arranged(int thread, Iterator from, T(&items)[kItems],            \
                                        int count = INT32_MAX) {                                 \
    for (int i = 0, at = first; i < kItems && at < count; ++i, at += step) items[i] = from[at];  \
  }                                                                                              \
  template <__VA_ARGS__ class Iterator, class T, int kItems, class Padding>                      \
  WS_ACCESSOR void LoadDirect##Arranged(int thread, Iterator from, T(&items)[kItems], int count, \
                                        Padding padding) {                                       \
    for (int i = 0, at = first; i < kItems; ++i, at += step)                                     \
      items[i] = at < count ? T(from[at]) : T(padding);                                          \
  }                                                                                              \
  template <__VA_ARGS__ class Iterator, class T, int kItems>                                     \
  WS_ACCESSOR void StoreDirect##Arranged(int thread, Iterator to, T(&items)[kItems],             \
                                         int count = INT32_MAX) {                                \
    for (int i = 0, at = first; i < kItems && at < count; ++i, at += step) to[at] = items[i];    \
  }
WS_DIRECT(Blocked, (thread * kItems), 1, )
WS_DIRECT(Striped, thread, kThreads, int kThreads, )

#define WS_WARP_ALGORITHMS(name) name##_DIRECT, name##_STRIPED, name##_VECTORIZE, name##_TRANSPOSE
#define WS_BLOCK_ALGORITHMS(name) \
  WS_WARP_ALGORITHMS(name), name##_WARP_TRANSPOSE, name##_WARP_TRANSPOSE_TIMESLICED
enum WarpLoadAlgorithm { WS_WARP_ALGORITHMS(WARP_LOAD) };
enum WarpStoreAlgorithm { WS_WARP_ALGORITHMS(WARP_STORE) };
enum BlockLoadAlgorithm { WS_BLOCK_ALGORITHMS(BLOCK_LOAD) };
enum BlockStoreAlgorithm { WS_BLOCK_ALGORITHMS(BLOCK_STORE) };

template <class T, int kItems, WarpLoadAlgorithm kAlgorithm = WARP_LOAD_DIRECT, int kThreads = 32>
using WarpLoad = ws::dialect::Loader<T, kItems, kThreads, ws::dialect::SubWarp<kThreads>, kAlgorithm>;

template <class T, int kItems, WarpStoreAlgorithm kAlgorithm = WARP_STORE_DIRECT, int kThreads = 32>
using WarpStore = ws::dialect::Storer<T, kItems, kThreads, ws::dialect::SubWarp<kThreads>, kAlgorithm>;

template <class T, int kX, int kItems, BlockLoadAlgorithm kAlgorithm = BLOCK_LOAD_DIRECT, int kY = 1,
          int kZ = 1>
using BlockLoad =
    ws::dialect::Loader<T, kItems, kX * kY * kZ, ws::dialect::WholeBlock<kX * kY * kZ>, kAlgorithm>;

template <class T, int kX, int kItems, BlockStoreAlgorithm kAlgorithm = BLOCK_STORE_DIRECT, int kY = 1,
          int kZ = 1>
using BlockStore =
    ws::dialect::Storer<T, kItems, kX * kY * kZ, ws::dialect::WholeBlock<kX * kY * kZ>, kAlgorithm>;

}  // namespace cub
