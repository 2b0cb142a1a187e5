// CUB's sorts for a warp or a block. All are one stable merge sort, in which each key looks up its own next
// place.
#pragma once

#include "dialect/cub/scan.h"

namespace ws::dialect {

template <class Key, class Value, int kItems, int kThreads, class Group>
class Sorter
    : public Collective<(sizeof(Key) < sizeof(Value) ? sizeof(Value) : sizeof(Key)) * kItems * kThreads> {
 public:
  using Sorter::Collective::Collective;

 protected:
  // Items past `count` stay where they are. `values` may be null.
  template <class Less>
  WS_ACCESSOR void sort(Key* keys, Value* values, Less less, bool to_striped = false,
                        int count = kItems * kThreads) {
    int places[kItems];
    for (int i = 0; i < kItems; ++i) places[i] = Group::rank() * kItems + i;
    count = count < kItems * kThreads ? count : kItems * kThreads;
    Key* const tile = this->template shared<Key>();
    for (int width = 1; width < count; width *= 2) {
      for (int i = 0; i < kItems; ++i) tile[places[i]] = keys[i];
      Group::sync();
      for (int i = 0; i < kItems; ++i) {
        if (places[i] < count) places[i] = merged_place(tile, places[i], width, count, less);
      }
      Group::sync();
    }
    move(keys, places, to_striped);
    if (!values) return;
    Group::sync();
    move(values, places, to_striped);
  }

 private:
  // Of equal keys, those of the first run go first.
  template <class Less>
  WS_DEVICE static int merged_place(const Key* tile, int place, int width, int count, Less less) {
    const int other = (place & -width) ^ width;
    const bool is_first = other > place;
    const Key key = tile[place];
    int low = other, high = other + width < count ? other + width : count;
    while (low < high) {
      const int middle = (low + high) / 2;
      (is_first ? less(tile[middle], key) : !less(key, tile[middle])) ? low = middle + 1 : high = middle;
    }
    return (place & ~width) + low - other;
  }

  template <class T>
  WS_ACCESSOR void move(T* items, const int* places, bool to_striped) {
    T* const tile = this->template shared<T>();
    for (int i = 0; i < kItems; ++i) tile[places[i]] = items[i];
    Group::sync();
    for (int i = 0; i < kItems; ++i)
      items[i] = tile[to_striped ? i * kThreads + Group::rank() : Group::rank() * kItems + i];
  }
};

template <class Key, class Value, int kItems, int kThreads, class Group>
struct MergeSorter : Sorter<Key, Value, kItems, kThreads, Group> {
  using MergeSorter::Sorter::Sorter;

  template <class Less>
  WS_ACCESSOR void Sort(Key (&keys)[kItems], Less less, int count = kItems * kThreads, Key padding = {}) {
    this->sort(keys, nullptr, less, false, count), pad(keys, count, padding);
  }

  template <class Less>
  WS_ACCESSOR void Sort(Key (&keys)[kItems], Value (&values)[kItems], Less less,
                        int count = kItems * kThreads, Key padding = {}) {
    this->sort(keys, values, less, false, count), pad(keys, count, padding);
  }

  template <class... Arguments>
  WS_ACCESSOR void StableSort(Arguments&&... arguments) {
    Sort(arguments...);
  }

 private:
  // CUB leaves only some of these keys equal to the padding, so none can be relied on.
  WS_DEVICE static void pad(Key (&keys)[kItems], int count, Key padding) {
    for (int i = 0; i < kItems; ++i) {
      if (Group::rank() * kItems + i >= count) keys[i] = defined_if(false, padding);
    }
  }
};

// Orders keys by some bits of the unsigned integers that order as they do. The two zeros of a float are
// equal.
template <class Key, bool kDescending>
struct RadixOrder {
  int begin_bit, end_bit;

  WS_DEVICE uint64_t digits(Key key) const {
    constexpr uint64_t kSign = uint64_t{1} << (8 * sizeof(Key) - 1);
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &key, sizeof(Key));
    if constexpr (!std::is_integral_v<Key>) {
      bits = bits > kSign ? ~bits : bits | kSign;
    } else if constexpr (std::is_signed_v<Key>) {
      bits ^= kSign;
    }
    return begin_bit < end_bit ? bits << (64 - end_bit) >> (64 - end_bit + begin_bit) : 0;
  }

  WS_DEVICE bool operator()(Key a, Key b) const {
    return kDescending ? digits(b) < digits(a) : digits(a) < digits(b);
  }
};

}  // namespace ws::dialect

namespace cub {

template <class Key, int kItems, int kThreads = 32, class Value = NullType>
using WarpMergeSort = ws::dialect::MergeSorter<Key, Value, kItems, kThreads, ws::dialect::SubWarp<kThreads>>;

template <class Key, int kX, int kItems, class Value = NullType, int kY = 1, int kZ = 1>
using BlockMergeSort =
    ws::dialect::MergeSorter<Key, Value, kItems, kX * kY * kZ, ws::dialect::WholeBlock<kX * kY * kZ>>;

template <class Key, int kThreads, int kItems, class Value = NullType, int kRadixBits = 4,
          bool kMemoizes = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS>
struct BlockRadixSort : ws::dialect::Sorter<Key, Value, kItems, kThreads, ws::dialect::WholeBlock<kThreads>> {
  using BlockRadixSort::Sorter::Sorter;

#define WS_RADIX_SORT(name, descending, to_striped)                                                      \
  WS_ACCESSOR void name(Key(&keys)[kItems], int begin_bit = 0, int end_bit = 8 * sizeof(Key)) {          \
    this->sort(keys, nullptr, ws::dialect::RadixOrder<Key, descending>{begin_bit, end_bit}, to_striped); \
  }                                                                                                      \
  WS_ACCESSOR void name(Key(&keys)[kItems], Value(&values)[kItems], int begin_bit = 0,                   \
                        int end_bit = 8 * sizeof(Key)) {                                                 \
    this->sort(keys, values, ws::dialect::RadixOrder<Key, descending>{begin_bit, end_bit}, to_striped);  \
  }
  WS_RADIX_SORT(Sort, false, false)
  WS_RADIX_SORT(SortDescending, true, false)
  WS_RADIX_SORT(SortBlockedToStriped, false, true)
  WS_RADIX_SORT(SortDescendingBlockedToStriped, true, true)
#undef WS_RADIX_SORT
};

}  // namespace cub
