// The dense gradient of an embedding table.
#pragma once

#include "embedding/direct.h"
#include "grouping/radix_sort.h"
#include "grouping/segmented_sum.h"

namespace ws::embedding {

enum class Path { direct, sorted };

// The sort's side job: it clears the whole result, and the sums then overwrite the rows that have uses.
struct Clear {
  static constexpr int kLinesPerThread = 4;
  static constexpr int64_t kUnitBytes = grouping::kSortThreads * kLinesPerThread * sizeof(Line);

  uint8_t* bytes;
  int64_t size;
  int64_t units = ceil_div(size, kUnitBytes);

  WS_DEVICE void operator()(int64_t unit) const {
    constexpr int kLine = sizeof(Line);
    WS_UNROLL
    for (int i = 0; i < kLinesPerThread; ++i) {
      const int64_t at = unit * kUnitBytes + (i * grouping::kSortThreads + thread_index()) * kLine;
      if (at + kLine <= size) store_once(reinterpret_cast<Line*>(bytes + at), Line{});
    }
    if (unit == 0 && thread_index() < size % kLine) bytes[size - 1 - thread_index()] = 0;
  }
};

template <class Call, class Job, class Keys>
void run_sorted(Launcher& launcher, const Call& call, Job job, Keys keys, grouping::Slicing slicing) {
  const Clear clear{reinterpret_cast<uint8_t*>(job.result),
                    call.num_weights * call.D * int64_t{sizeof(*job.result)}};
  const grouping::SortSpace space{reinterpret_cast<Use*>(call.uses),
                                  reinterpret_cast<uint32_t*>(call.digit_counts), call.sort_blocks};
  const grouping::Segments<Job> segments{
      job,
      grouping::sort_uses(launcher, grouping::Unsorted<Keys>{keys}, call.tokens, keys.rows, space, clear),
      static_cast<uint32_t>(call.tokens),
      keys.rows,
      static_cast<uint32_t>(call.tile),
      slicing,
      reinterpret_cast<typename Job::Source::Sum*>(call.edge_sums),
      reinterpret_cast<uint32_t*>(call.edge_counts),
  };
  grouping::sum_segments(launcher, segments);
}

template <class Call>
void dense_backward(const Call& call, Launcher& launcher) {
  if (call.num_weights == 0 || call.D == 0) return;
  const SumRows<typename Call::dtype, Call::whole_lines> job{call.grad, call.grad_weight, call.D,
                                                             call.scale_grad_by_freq != 0};
  const RowKeys<typename Call::index_dtype> keys{call.indices, static_cast<uint32_t>(call.num_weights),
                                                 call.padding_idx};
  const grouping::Slicing slicing{static_cast<int>(call.slices), static_cast<int>(call.lanes)};
  if (Call::path == Path::direct || call.tokens == 0) {
    run_direct(launcher, job, keys, call.tokens, slicing);
  } else {
    run_sorted(launcher, call, job, keys, slicing);
  }
}

}  // namespace ws::embedding
