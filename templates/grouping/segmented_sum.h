// The whole GPU sums the runs in a sorted list of uses, without atomics: blocks take equal tiles, and a
// second kernel joins the runs that cross tiles. A Job supplies, for each thread:
//   source(place)                     a Source, as block_sum.h describes it
//   finish(place, key, sum, count)    called once for each key that has uses
#pragma once

#include "grouping/block_sum.h"
#include "primitives/launcher.h"

namespace ws::grouping {

constexpr int kMaxTile = 2048;

// A tile's head belongs to a run from an earlier tile. Its tail starts a run that goes on in the next one.
enum Edge { kHead, kTail };

template <class Job>
struct Segments {
  using Sum = typename Job::Source::Sum;

  Job job;
  const Use* uses;
  uint32_t count;
  uint32_t key_limit;  // uses with this key, which sorts last, are ignored
  uint32_t tile;
  Slicing slicing;
  Sum* edge_sums;         // [tiles, 2, slices, lanes]
  uint32_t* edge_counts;  // [tiles, 2]

  WS_DEVICE uint32_t key_at(int64_t index) const {
    return 0 <= index && index < count ? uses[index].key : key_limit;
  }

  WS_DEVICE Sum& edge_sum(uint32_t index, Edge edge, Place place) const {
    return edge_sums[((int64_t{index} * 2 + edge) * slicing.slices + place.slice) * place.lanes + place.lane];
  }
};

template <class Job>
WS_RESIDENT_KERNEL(kSumThreads, 4) sum_tiles(Segments<Job> segments) {
  auto& uses = static_shared<Array<Use, kMaxTile>>();
  const Place place = segments.slicing.place();
  const uint32_t first = place.part * segments.tile;
  int count = static_cast<int>(min(segments.tile, segments.count - first));
  const uint32_t key_before = segments.key_at(int64_t{first} - 1), key_after = segments.key_at(first + count);
  for (int i = thread_index(); i < count; i += kSumThreads) uses[i] = segments.uses[first + i];
  sync_block();
  if (uses[count - 1].key == segments.key_limit) count = lower_bound(uses.items, count, segments.key_limit);

  sum_runs_in_block(uses, count, place, segments.job.source(place), [&](Run run, const auto& sum) {
    if (run.key != key_before && run.key != key_after) {
      return segments.job.finish(place, run.key, sum, run.end - run.begin);
    }
    const Edge edge = run.key == key_before ? kHead : kTail;
    segments.edge_sum(place.part, edge, place) = sum;
    if (place.slice == 0 && place.lane == 0)
      segments.edge_counts[place.part * 2 + edge] = run.end - run.begin;
  });
}

// The pieces of one run, as both the uses and the Source of a block sum: a tail, then the following heads.
template <class Job>
struct Pieces {
  using Sum = typename Job::Source::Sum;
  static constexpr int kInFlight = 4;

  const Segments<Job>& segments;
  Place place;

  WS_DEVICE Use operator[](int i) const { return {0, static_cast<uint32_t>(i)}; }
  WS_DEVICE Sum load(uint32_t i) const { return segments.edge_sum(place.part + i, i ? kHead : kTail, place); }
  WS_DEVICE static void add(Sum& sum, const Sum& piece, uint32_t) { sum += piece; }
};

template <class Job>
WS_KERNEL(kSumThreads) join_tiles(Segments<Job> segments) {
  const Place place = segments.slicing.place();
  const int64_t tile = segments.tile, end = (place.part + 1) * tile;
  const uint32_t key = segments.key_at(end - 1), key_before = segments.key_at(end - tile - 1);
  const uint32_t key_after = segments.key_at(end);
  if (key == segments.key_limit || key == key_before || key != key_after) return;

  // Exactly one thread sees the run stop between two tiles' first keys.
  auto& heads = static_shared<int>();
  for (int i = thread_index(); segments.key_at(end + i * tile) == key; i += kSumThreads) {
    if (segments.key_at(end + (i + 1) * tile) != key) heads = i + 1;
  }
  sync_block();
  const uint32_t count = segments.edge_counts[place.part * 2 + kTail] + (heads - 1) * segments.tile +
                         segments.edge_counts[(place.part + heads) * 2 + kHead];
  const Pieces<Job> pieces{segments, place};
  sum_runs_in_block(pieces, heads + 1, place, pieces,
                    [&](Run, const auto& sum) { segments.job.finish(place, key, sum, count); });
}

// Each team of a block takes 8 to 64 uses: as many as still leave about 512 blocks.
inline int64_t tile_for(int64_t count, Slicing slicing) {
  constexpr int64_t kUsesAtOnce = 8, kMaxRounds = 8, kWantedBlocks = 512;
  const int64_t least = kSumThreads / slicing.lanes * kUsesAtOnce;
  const int64_t rounds = count * slicing.slices / (least * kWantedBlocks);
  return min<int64_t>(least * min(max<int64_t>(rounds, 1), kMaxRounds), kMaxTile);
}

template <class Job>
void sum_segments(Launcher& launcher, Arena& arena, Job job, const Use* sorted, int64_t count,
                  uint32_t key_limit, Slicing slicing) {
  const int64_t tile = tile_for(count, slicing), tiles = ceil_div(count, tile);
  const Segments<Job> segments{
      job,
      sorted,
      static_cast<uint32_t>(count),
      key_limit,
      static_cast<uint32_t>(tile),
      slicing,
      arena.take<typename Segments<Job>::Sum>(tiles * 2 * slicing.slices * slicing.lanes),
      arena.take<uint32_t>(tiles * 2),
  };
  launcher.launch<sum_tiles<Job>>({tiles * slicing.slices, kSumThreads}, segments);
  launcher.launch<join_tiles<Job>>({(tiles - 1) * slicing.slices, kSumThreads}, segments);
}

}  // namespace ws::grouping
