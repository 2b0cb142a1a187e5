// The dense gradient of an embedding table, without atomics, so that it repeats bit for bit.
//
// A small batch takes one launch (direct.h). A larger one is radix-sorted by row, and a segmented sum then
// adds each row's gradients in a fixed order. A hot row is cut into pieces for many warps, so it is as fast
// as many cold ones. Most of the traffic is zeros for the unused rows, which are written while the sort waits
// on latency.
#pragma once

#include "embedding/direct.h"
#include "grouping/radix_sort.h"
#include "grouping/segmented_sum.h"
#include "shared/embedding.h"

namespace ws::embedding {

// Writes zeros, a unit for each block.
template <int kThreads>
struct Clear {
  static constexpr int kLinesPerThread = 4;
  static constexpr int64_t kUnitBytes = kThreads * kLinesPerThread * sizeof(Line);

  uint8_t* bytes;
  int64_t size;
  int64_t units = ceil_div(size, kUnitBytes);

  WS_DEVICE void operator()(int64_t unit) const {
    constexpr int kLine = sizeof(Line);
    WS_UNROLL
    for (int i = 0; i < kLinesPerThread; ++i) {
      const int64_t at = unit * kUnitBytes + (i * kThreads + thread_index()) * kLine;
      if (at + kLine <= size) store_once(reinterpret_cast<Line*>(bytes + at), Line{});
    }
    if (unit == 0 && thread_index() < size % kLine) bytes[size - 1 - thread_index()] = 0;
  }
};

// The sort's side job: it clears the sums' counters and the whole result, whose used rows they then
// overwrite.
template <int kThreads>
struct Prepare {
  Clear<kThreads> result, counters;
  int64_t units = result.units + counters.units;

  WS_DEVICE void operator()(int64_t unit) const {
    unit < result.units ? result(unit) : counters(unit - result.units);
  }
};

template <class Shape, class Job, class Keys>
void run_sorted(Launcher& launcher, Arena& arena, Job job, Keys keys, int64_t tokens,
                grouping::Slicing slicing) {
  grouping::Segments<Job> segments{
      arena, job, {nullptr, nullptr, static_cast<uint32_t>(tokens), keys.rows}, slicing};
  const Prepare<Shape::kThreads> prepare{
      {reinterpret_cast<uint8_t*>(job.result), keys.rows * job.width * int64_t{sizeof(*job.result)}},
      {reinterpret_cast<uint8_t*>(segments.slots.arrivals), segments.counters() * int64_t{sizeof(uint32_t)}}};
  segments.list.uses = grouping::sort_uses(launcher, grouping::Unsorted<Keys>{keys}, keys.rows,
                                           grouping::SortSpace<Shape>{arena, tokens}, prepare);
  grouping::sum_segments(launcher, segments);
}

template <class Call>
void dense_backward(const Call& call, Launcher& launcher, Arena& arena) {
  static_assert(kOneOf<typename Call::dtype, double, float, float16, bfloat16>,
                "the embedding backward takes a dtype of float64, float32, float16 or bfloat16");
  static_assert(kOneOf<typename Call::index_dtype, int16_t, int32_t, int64_t, uint8_t>,
                "the embedding backward takes an index_dtype of uint8, int16, int32 or int64");
  using T = typename Call::dtype;
  if (call.num_weights == 0 || call.D == 0) return;
  const RowKeys<typename Call::index_dtype> keys{call.indices, static_cast<uint32_t>(call.num_weights),
                                                 call.padding_idx};
  const int64_t lines = ceil_div(call.D, kPerLine<T>), slices = ceil_div(lines, kSliceBytes / sizeof(Line));
  const grouping::Slicing slicing{static_cast<int>(slices), static_cast<int>(ceil_div(lines, slices))};
  static_assert(kSliceBytes <= grouping::kSliceLines * sizeof(Line));
  const SumRows<T, Call::whole_lines> job{call.grad, call.grad_weight, call.D,
                                          keys.rows, slicing.lanes,    call.scale_grad_by_freq != 0};
  if (Call::path == Path::direct || call.tokens == 0) {
    run_direct<Call::smem_tier>(launcher, job, keys, call.tokens, slicing);
  } else {
    run_sorted<grouping::SortShapeFor<Call::smem_tier>>(launcher, arena, job, keys, call.tokens, slicing);
  }
}

}  // namespace ws::embedding
