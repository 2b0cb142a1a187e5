// The whole GPU sums the runs in a sorted list of uses, in one launch and in a fixed order. A warp takes one
// window (runs.h) of one slice of the columns. Its teams stream through the short runs, and then all its
// lanes sum each long one (long_runs.h). A Job supplies:
//   kSpacing                          of the boundaries at which long runs are cut
//   source(slice, key)                the Source (runs.h) for the keys from this one to its `end_key`. It has
//                                     at most kSliceLines lines, and 0 or less if the rows end before the
//                                     slice
//   finish(source, line, run, sum)    called once for each line of each run
//   needs_bounds()                    whether finish() reads a run's `begin` or `end`, or settle() its cell
//   settle(source, cell)              called by the whole warp once it has finished some runs. No two warps
//                                     have one cell, and the list alone decides which runs a cell gets
#pragma once

#include "grouping/block_sum.h"
#include "grouping/long_runs.h"
#include "primitives/launcher.h"

namespace ws::grouping {

constexpr int kSliceLines = 32;

template <class Job>
struct Segments {
  using Source = typename Job::Source;
  using Sum = typename Source::Sum;

  Job job;
  SortedUses list;
  Slots<Sum, Job::kSpacing> slots;
  Slicing slicing;  // of the widest rows

  Segments(Arena& arena, Job job, SortedUses list, Slicing slicing)
      : job(job), list(list), slots(), slicing(slicing) {
    slots.count = static_cast<uint32_t>(ceil_div(list.count, Job::kSpacing));
    slots.width = slicing.slices * slicing.lanes;
    slots.sums = arena.take<Sum>(int64_t{slots.count} * slots.width);
    slots.arrivals = arena.take<uint32_t>(counters());
  }

  // How many `slots.arrivals` must be zero before the launch.
  int64_t counters() const { return int64_t{slots.count} * slicing.slices; }

  // A window has one for its short runs, and one for the long run that begins in it.
  WS_DEVICE int64_t cell(uint32_t place, bool is_long, int slice) const {
    return (int64_t{place / kWarpSize} * 2 + is_long) * slicing.slices + slice;
  }
};

template <class Sum>
struct SumWindow {
  Term terms[kTerms];
  uint32_t keys[kWarpSize];
  Sum long_sums[kSliceLines];
};

// One lane adds the terms from `begin` to `end`, where a run starts at each of `starts`.
template <class Sum, class Reader, class Finish>
WS_DEVICE void stream_runs(const Reader& reader, const Term* terms, LaneMask starts, int begin, int end,
                           Finish finish) {
  Sum sum{};
  WS_UNROLL_BY(1)
  for (int next = begin; next < end; next += Reader::kInFlight) {
    decltype(reader.load(0)) loaded[Reader::kInFlight];
    WS_UNROLL
    for (int i = 0; i < Reader::kInFlight; ++i) {
      if (next + i < end) loaded[i] = reader.load(terms[next + i].offset);
    }
    WS_UNROLL
    for (int i = 0; i < Reader::kInFlight; ++i) {
      const int after = next + i + 1;
      if (after > end) break;
      reader.add(sum, loaded[i], terms[next + i].scale);
      if (after == end || (after < kWarpSize && starts >> after & 1)) {
        finish(begin, after, sum);
        sum = {}, begin = after;
      }
    }
  }
}

// Sums runs that follow each other, from their `starts` in the window up to `stop`. A team takes those that
// begin at its own lanes.
template <class Job, class Source, class Window>
WS_DEVICE void sum_short_runs(const Job& job, Source& source, const Window& window, int first,
                              LaneMask starts, int stop) {
  using Sum = typename Source::Sum;
  const int lanes = 1 << lane_bits_for(source.lines), line = lane_index() & (lanes - 1);
  if (line >= source.lines) return;
  const auto start_from = [&](int place) {
    return place < kWarpSize && starts >> place ? place + lanes_before(starts >> place) : stop;
  };
  const int from = start_from(lane_index() - line), to = start_from(lane_index() - line + lanes);
  source.with_reader(line, [&](const auto& reader) {
    stream_runs<Sum>(reader, window.terms, starts, from, to, [&](int begin, int end, const Sum& sum) {
      job.finish(source, line, Run{window.keys[begin], first + begin, first + end}, sum);
    });
  });
}

template <class Job, class Window>
WS_DEVICE void sum_long_run(const Segments<Job>& segments, Window& window, int slice, uint32_t begin,
                            uint32_t key) {
  const Job& job = segments.job;
  auto source = job.source(slice, key);
  if (source.lines <= 0) return;
  auto slots = segments.slots;
  slots.arrivals += int64_t{slots.count} * slice;
  const WarpSum<typename Job::Source, Job::kSpacing> sum{
      segments.list, slots, source, window.terms, key, slice * segments.slicing.lanes};
  const auto is_last = [](uint32_t* counter, int count) { return warp_is_last(counter, count); };
  if (!sum.sum_piece(begin, window.long_sums, is_last)) return;
  const Run run = job.needs_bounds() ? run_around(segments.list, begin, key) : Run{key, 0, 0};
  sync_warp();
  if (lane_index() < source.lines) job.finish(source, lane_index(), run, window.long_sums[lane_index()]);
  job.settle(source, segments.cell(run.begin, true, slice));
}

// One warp is launched, because a block keeps its place until its busiest warp is done. The bound names two,
// which limits registers alike and is valid on GPUs that hold only 16 blocks.
template <class Job>
WS_RESIDENT_KERNEL(2 * kWarpSize, 384 / kWarpSize) sum_windows(Segments<Job> segments) {
  auto& window = static_shared<SumWindow<typename Segments<Job>::Sum>>();
  const auto block = static_cast<uint32_t>(block_index());
  const int slice = static_cast<int>(block % segments.slicing.slices), lane = lane_index();
  const uint32_t first = block / segments.slicing.slices * kWarpSize;
  const Sight own = read_window<Job::kSpacing>(segments.list, first, window.terms);
  const bool is_long = own.is_cut || own.length > kWarpSize;
  window.keys[lane] = own.key;
  sync_warp();

  for (LaneMask left = ballot(own.begins && !is_long); left;) {
    const int head = lanes_before(left);
    auto source = segments.job.source(slice, window.keys[head]);
    const LaneMask others = ballot(lane > head && (is_long || own.key >= source.end_key));
    const LaneMask starts = left & ~others & (others - 1);
    const int stop = shuffle(lane + own.length, lanes_before(others) - 1);
    left &= ~starts;
    if (source.lines <= 0) continue;
    sum_short_runs(segments.job, source, window, static_cast<int>(first), starts, stop);
    segments.job.settle(source, segments.cell(first, false, slice));
  }
  for (LaneMask left = ballot(own.begins && is_long); left; left &= left - 1) {
    const int head = lanes_before(left);
    sync_warp();
    sum_long_run(segments, window, slice, first + head, window.keys[head]);
  }
}

template <class Job>
void sum_segments(Launcher& launcher, const Segments<Job>& segments) {
  launcher.launch<sum_windows<Job>>(
      {ceil_div(segments.list.count, kWarpSize) * segments.slicing.slices, kWarpSize}, segments);
}

}  // namespace ws::grouping
