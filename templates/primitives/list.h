// An argument that its spec declares as a `list`, or a size that `each` item of one has.
#pragma once

#include "primitives/numeric.h"

namespace ws {

/// Pointers or integers, in the host's memory. Only a host function can read them.
template <class T>
struct List {
  const T* items;
  int64_t length;

  /// Its item at this place.
  T operator[](int64_t place) const {
#ifdef WS_SIMULATOR
    if (simulator::block.running)
      simulator::fail("a kernel reads a list, which is on the host: pass it a slice()");
#endif
    return items[place];
  }

  /// N items from `first` on, with zeros past the end. A kernel takes these as an argument, so nothing is
  /// copied to the GPU and a CUDA graph keeps them. A kernel's arguments may have 4 KiB in all.
  template <int N>
  Array<T, N> slice(int64_t first = 0) const {
    Array<T, N> some{};
    for (int i = 0; i < N && first + i < length; ++i) some[i] = (*this)[first + i];
    return some;
  }
};

}  // namespace ws
