// What CUB's warp and block collectives share, for HIP and the simulator.
//
// A collective uses its TempStorage between barriers where CUB's does. So the sanitizer finds one that is
// used again without a barrier. Every algorithm of a collective gives the same results, and so they are one
// here.
#pragma once

#include "dialect/functional.h"
#include "dialect/sub_warp.h"

namespace cub {

struct NullType {};

using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;

template <class K, class V>
struct KeyValuePair {
  using Key = K;
  using Value = V;
  K key;
  V value;

  KeyValuePair() = default;
  WS_HOST_DEVICE KeyValuePair(const K& key, const V& value) : key(key), value(value) {}
};

// Of equal values, the lower key wins.
struct ArgMax {
  template <class Pair>
  WS_HOST_DEVICE Pair operator()(const Pair& a, const Pair& b) const {
    return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

struct ArgMin {
  template <class Pair>
  WS_HOST_DEVICE Pair operator()(const Pair& a, const Pair& b) const {
    return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

}  // namespace cub

namespace ws::dialect {

template <int kThreads>
struct WholeBlock {
  WS_DEVICE static int rank() { return flat_thread_index(); }
  WS_DEVICE static void sync(Site site = {}) { backend::sync_block(site); }

  // A smaller block will do if it has the `count` threads that have a value.
  WS_DEVICE static void check_size([[maybe_unused]] int count = kThreads) {
#ifdef WS_SIMULATOR
    if (thread_count() > kThreads || thread_count() < count)
      simulator::fail("a collective of CUB's for %d threads runs in a block of %d", kThreads, thread_count());
#endif
  }
};

template <size_t kBytes>
class Collective {
 public:
  // Bytes, since `__shared__` takes no type that has a constructor.
  struct alignas(16) TempStorage {
    char bytes[kBytes];
  };

  WS_DEVICE Collective() : storage_(static_shared<TempStorage>()) {}
  WS_DEVICE explicit Collective(TempStorage& storage) : storage_(storage) {}

 protected:
  template <class T>
  WS_DEVICE T* shared() const {
    return reinterpret_cast<T*>(storage_.bytes);
  }

 private:
  TempStorage& storage_;
};

template <class T, int kItems, class Combine>
WS_DEVICE T combined(const T (&items)[kItems], Combine combine) {
  T total = items[0];
  for (int i = 1; i < kItems; ++i) total = combine(total, items[i]);
  return total;
}

}  // namespace ws::dialect
