// The whole GPU sums the runs in a sorted list of uses, without atomics: blocks take equal tiles, and a
// second kernel joins the runs that cross tiles. A Job supplies:
//   Item, kMaxTile              what a block keeps of each use, and of how many
//   source(place, key)          one thread's Source (block_sum.h) for the keys from this one to its
//                               `end_key`. Its `place` suits their width, and `has_slice` says that they
//                               reach that far
//   finish(source, run, sum)    called once for each run
//   kSelects                    whether ignored uses may lie anywhere, and the Sources differ. Then
//                               item(use, index) makes an Item, which has that `index`
#pragma once

#include "grouping/block_sum.h"
#include "primitives/block.h"
#include "primitives/launcher.h"

namespace ws::grouping {

// A tile's head belongs to a run from an earlier tile. Its tail starts a run that goes on in the next one.
enum Edge { kHead, kTail };

template <class Job>
struct Segments {
  using Sum = typename Job::Source::Sum;

  Job job;
  const Use* uses;
  uint32_t count;
  uint32_t key_limit;  // uses with this key are ignored
  uint32_t tile;
  Slicing slicing;        // of the widest rows
  Sum* edge_sums;         // [tiles, 2, slices, lanes]
  uint32_t* edge_counts;  // [tiles, 2]

  WS_DEVICE uint32_t key_at(int64_t index) const {
    return 0 <= index && index < count ? uses[index].key : key_limit;
  }

  WS_DEVICE Sum& edge_sum(uint32_t index, Edge edge, Place place) const {
    return edge_sums[((int64_t{index} * 2 + edge) * slicing.slices + place.slice) * slicing.lanes +
                     place.lane];
  }
};

// The whole block fills `items` with those of a tile's uses that the job takes, and counts them.
template <class Job>
WS_DEVICE int load_items(const Segments<Job>& segments, uint32_t first, typename Job::Item* items) {
  if constexpr (Job::kSelects) {
    constexpr int kOwn = Job::kMaxTile / kSumThreads;
    const uint32_t own = first + thread_index() * kOwn;
    int count = 0;
    WS_UNROLL
    for (int i = 0; i < kOwn; ++i) count += segments.key_at(own + i) != segments.key_limit;
    Scan<int> scan = block_scan(count);
    WS_UNROLL
    for (int i = 0; i < kOwn; ++i) {
      if (segments.key_at(own + i) != segments.key_limit)
        items[scan.before++] = segments.job.item(segments.uses[own + i], own + i);
    }
    sync_block();
    return scan.total;
  } else {
    const int count = static_cast<int>(min(segments.tile, segments.count - first));
    for (int i = thread_index(); i < count; i += kSumThreads) items[i] = segments.uses[first + i];
    sync_block();
    return items[count - 1].key == segments.key_limit ? lower_bound(items, count, segments.key_limit) : count;
  }
}

template <class Job>
WS_RESIDENT_KERNEL(kSumThreads, 4) sum_tiles(Segments<Job> segments) {
  auto& all_items = static_shared<Array<typename Job::Item, Job::kMaxTile>>();
  const Place in_grid = segments.slicing.place();
  const uint32_t tile = in_grid.part, first = tile * segments.tile;
  const uint32_t key_before = segments.key_at(int64_t{first} - 1);
  const uint32_t key_after = segments.key_at(int64_t{first} + segments.tile);
  if (Job::kSelects && in_grid.slice == 0 && thread_index() == 0) segments.edge_counts[tile * 2 + kTail] = 0;

  const auto* items = all_items.items;
  for (int left = load_items(segments, first, all_items.items); left > 0;) {
    const auto source = segments.job.source(in_grid, items[0].key);
    const int count = Job::kSelects ? lower_bound(items, left, source.end_key) : left;
    const auto emit = [&](Run run, const auto& sum) {
      if (run.key != key_before && run.key != key_after) {
        int begin = static_cast<int>(first) + run.begin;
        if constexpr (Job::kSelects) begin = static_cast<int>(items[run.begin].index);
        return segments.job.finish(source, {run.key, begin, begin + run.length()}, sum);
      }
      const Edge edge = run.key == key_before ? kHead : kTail;
      segments.edge_sum(tile, edge, source.place) = sum;
      if (in_grid.slice == 0 && source.place.lane == 0) segments.edge_counts[tile * 2 + edge] = run.length();
    };
    if (source.has_slice) sum_runs_in_block(items, count, source.place, source, emit);
    items += count, left -= count;
    if (left > 0) sync_block();
  }
}

// The pieces of one run, as both the list and the Source of a block sum: a tail, then the following heads.
template <class Job>
struct Pieces {
  using Sum = typename Job::Source::Sum;
  static constexpr int kInFlight = 4;

  const Segments<Job>& segments;
  Place place;

  WS_DEVICE Use operator[](int i) const { return {0, static_cast<uint32_t>(i)}; }
  WS_DEVICE Sum load(Use piece) const {
    return segments.edge_sum(place.part + piece.position, piece.position ? kHead : kTail, place);
  }
  WS_DEVICE static void add(Sum& sum, const Sum& piece, Use) { sum += piece; }
};

template <class Job>
WS_KERNEL(kSumThreads) join_tiles(Segments<Job> segments) {
  const Place in_grid = segments.slicing.place();
  const int64_t tile = segments.tile, end = (in_grid.part + 1) * tile;
  const uint32_t* const counts = segments.edge_counts + in_grid.part * 2;
  if (Job::kSelects && counts[kTail] == 0) return;
  const uint32_t key = segments.key_at(end - 1), key_before = segments.key_at(end - tile - 1);
  const uint32_t key_after = segments.key_at(end);
  if (key == segments.key_limit || key == key_before || key != key_after) return;
  const auto source = segments.job.source(in_grid, key);
  if (!source.has_slice) return;

  // Exactly one thread sees the run stop between two tiles' first keys.
  auto& heads = static_shared<int>();
  for (int i = thread_index(); segments.key_at(end + i * tile) == key; i += kSumThreads) {
    if (segments.key_at(end + (i + 1) * tile) != key) heads = i + 1;
  }
  sync_block();
  const Run run{key, static_cast<int>(end - counts[kTail]),
                static_cast<int>(end + (heads - 1) * tile + counts[heads * 2 + kHead])};
  const Pieces<Job> pieces{segments, source.place};
  sum_runs_in_block(pieces, heads + 1, source.place, pieces,
                    [&](Run, const auto& sum) { segments.job.finish(source, run, sum); });
}

// Each team of a block takes 8 to 64 uses: as many as still leave about 512 blocks.
template <class Job>
int64_t tile_for(int64_t count, Slicing slicing) {
  constexpr int64_t kUsesAtOnce = 8, kMaxRounds = 8, kWantedBlocks = 512;
  const int64_t least = kSumThreads / slicing.lanes * kUsesAtOnce;
  const int64_t rounds = count * slicing.slices / (least * kWantedBlocks);
  return min<int64_t>(least * min(max<int64_t>(rounds, 1), kMaxRounds), Job::kMaxTile);
}

// A job that selects takes tiles of kMaxTile.
template <class Job>
void sum_segments(Launcher& launcher, Arena& arena, Job job, const Use* sorted, int64_t count,
                  uint32_t key_limit, Slicing slicing, int64_t tile = Job::kMaxTile) {
  const int64_t tiles = ceil_div(count, tile);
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
