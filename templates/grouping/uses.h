// A use is one occurrence of a key. Sorted, the uses of each key form a run, in the order in which they came.
#pragma once

#include "primitives/numeric.h"

namespace ws::grouping {

struct alignas(8) Use {
  uint32_t key;
  uint32_t position;

  WS_DEVICE bool operator<(Use other) const {
    return (uint64_t{key} << 32 | position) < (uint64_t{other.key} << 32 | other.position);
  }
};

struct Run {
  uint32_t key;
  int begin, end;

  WS_DEVICE int length() const { return end - begin; }
};

// What one lane adds up.
template <class T, int N>
struct alignas(sizeof(Line)) Sum : Array<T, N> {};

// The whole block sorts uses in shared memory, and ends with a barrier unless there is nothing to do.
// In this form of the bitonic network every comparison points one way, so any count works without padding.
template <int kThreads>
WS_DEVICE void sort_in_block(Use* uses, int count) {
  for (int half = 1; half < count; half *= 2) {
    for (int distance = half; distance > 0; distance /= 2) {
      for (int pair = thread_index();; pair += kThreads) {
        const int low = 2 * pair - (pair & (distance - 1));
        const int high = low ^ (distance == half ? 2 * half - 1 : distance);
        if (low >= count) break;
        if (high >= count) continue;
        const Use a = uses[low], b = uses[high];
        if (b < a) uses[low] = b, uses[high] = a;
      }
      sync_block();
    }
  }
}

}  // namespace ws::grouping
