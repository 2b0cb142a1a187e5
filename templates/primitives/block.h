// Reductions and scans over a block of any shape. Every thread must make the call, and each gets the result.
//
// They may be called again at once. They take 32 threads at a time on every GPU, so the order of additions
// depends only on the size of the block.
#pragma once

#include "primitives/numeric.h"

namespace ws {
namespace block_detail {

constexpr int kGroup = 32;

template <class T>
struct Totals : Array<T, 1024 / kGroup> {};

WS_DEVICE int member() { return static_cast<uint32_t>(flat_thread_index()) % kGroup; }
WS_DEVICE int group() { return static_cast<uint32_t>(flat_thread_index()) / kGroup; }

// The value of another member of this thread's group. It is undefined if the block has no such thread.
template <class T>
WS_DEVICE T value_of(int other, T value, Site site) {
  const int first = group() * kGroup % kWarpSize;
  const LaneMask lanes = LaneMask{~uint32_t{0}} << first;
  return by_words(value,
                  [&](uint32_t word) { return backend::shuffle_among(lanes, word, first + other, site); });
}

// The first barrier lets the last call's readers finish.
template <class T>
WS_DEVICE const Totals<T>& share(bool has_total, T total, Site site) {
  auto& totals = static_shared<Totals<T>>();
  backend::sync_block(site);
  if (has_total) totals[group()] = total;
  backend::sync_block(site);
  return totals;
}

}  // namespace block_detail

/// Combines the values of all the block's threads, in a fixed order. `combine` must be associative.
template <class T, class Combine>
WS_DEVICE T block_reduce(T value, Combine combine, Site site = {}) {
  using namespace block_detail;
  const int threads = thread_count();
  WS_UNROLL
  for (int distance = 1; distance < kGroup; distance *= 2) {
    const T later = value_of((member() + distance) % kGroup, value, site);
    if (member() + distance < kGroup && flat_thread_index() + distance < threads)
      value = combine(value, later);
  }
  const auto& totals = share(member() == 0, value, site);
  value = totals[0];
  for (int i = 1; i * kGroup < threads; ++i) value = combine(value, totals[i]);
  return value;
}

/// The sum over the block.
template <class T>
WS_DEVICE T block_sum(T value, Site site = {}) {
  return block_reduce(value, [](T a, T b) { return a + b; }, site);
}

/// The largest value in the block, or a NaN if there is one.
template <class T>
WS_DEVICE T block_max(T value, Site site = {}) {
  return block_reduce(value, [](T a, T b) { return a < b || b != b ? b : a; }, site);
}

/// What block_scan() gives a thread: the sums over the threads `before` it, `through` itself, and in `total`.
template <class T>
struct Scan {
  T before, through, total;
};

/// Prefix sums, in the order of flat_thread_index().
template <class T>
WS_DEVICE Scan<T> block_scan(T value, Site site = {}) {
  using namespace block_detail;
  WS_UNROLL
  for (int distance = 1; distance < kGroup; distance *= 2) {
    const T earlier = value_of(max(member() - distance, 0), value, site);
    if (member() >= distance) value = earlier + value;
  }
  const T previous = value_of(max(member() - 1, 0), value, site);
  const int threads = thread_count();
  const auto& totals = share(member() == kGroup - 1 || flat_thread_index() == threads - 1, value, site);
  T start{}, total{};
  for (int i = 0; i * kGroup < threads; ++i) {
    if (i == group()) start = total;
    total = total + totals[i];
  }
  return {member() ? start + previous : start, start + value, total};
}

}  // namespace ws
