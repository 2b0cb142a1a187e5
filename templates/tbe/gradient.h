// A row's gradient, as the sum of a run of sorted uses. The team that updates a row adds up a short run
// itself. Two kernels sum the long runs beforehand: first the tiles that lie wholly inside one, then each
// run's pieces.
#pragma once

#include "tbe/batch.h"

namespace ws::tbe {

using grouping::Use;

constexpr uint32_t kShortRun = 64;
constexpr uint32_t kTile = 512;

// What one use adds: `scale` times the output gradient from this element on.
struct alignas(8) Term {
  uint32_t offset;
  float scale;
};

struct Gradients {
  const Table* tables;
  int table_count;
  const Use* uses;
  uint32_t count, no_key;
  const Term* terms;  // by Use::position. If every scale is 1, this is null and the position is the offset
  const float* grad;
  float limit;
  float* sums;
  int64_t sum_width;
  uint32_t* long_runs;  // how many, then where each begins

  WS_DEVICE uint32_t key_at(uint32_t i) const { return i < count ? uses[i].key : no_key; }
  WS_DEVICE Term term(uint32_t position) const { return terms ? terms[position] : Term{position, 1}; }

  // Long runs begin more than kShortRun apart, and none begins inside another's tile.
  WS_DEVICE float* sum_of_run(uint32_t begin) const { return sums + begin / kShortRun * sum_width; }
  WS_DEVICE float* sum_of_tile(uint32_t tile) const { return sum_of_run(tile * kTile + kShortRun); }

  WS_DEVICE int table_of(uint32_t key) const {
    return table_with<&Table::first_key>(tables, table_count, key);
  }
};

// Some terms, then the sums of some tiles: both the uses and the Source of a block sum.
template <class T, bool kWholeLines>
struct Pieces {
  using Sum = Floats<T>;
  static constexpr int kInFlight = 32 / kPerLine<T>;

  const Gradients& gradients;
  const Term* terms;
  uint32_t term_count, first_tile;
  int column, valid;

  WS_DEVICE Use operator[](int i) const { return {0, static_cast<uint32_t>(i)}; }

  WS_DEVICE Sum load(uint32_t i) const {
    const float* row = i < term_count ? gradients.grad + terms[i].offset
                                      : gradients.sum_of_tile(first_tile + i - term_count);
    return load_floats<T, kWholeLines>(row + (valid > 0 ? column : 0), valid);
  }

  WS_DEVICE void add(Sum& sum, const Sum& loaded, uint32_t i) const {
    add_clamped(sum, loaded, i < term_count ? terms[i].scale : 1,
                i < term_count ? gradients.limit : INFINITY);
  }
};

// The whole block sums the uses [begin, end), of which the tiles [first_tile, end_tile) are summed already.
template <class T, bool kWholeLines>
WS_DEVICE void sum_in_block(const Gradients& gradients, uint32_t begin, uint32_t end, uint32_t first_tile,
                            uint32_t end_tile, float* result) {
  auto& terms = static_shared<Array<Term, 2 * kTile>>();
  const uint32_t tiles = end_tile - first_tile, term_count = end - begin - tiles * kTile;
  for (uint32_t i = thread_index(); i < term_count; i += kThreads) {
    const uint32_t skipped = begin + i >= first_tile * kTile ? tiles * kTile : 0;
    terms[i] = gradients.term(gradients.uses[begin + i + skipped].position);
  }
  const Table table = gradients.tables[gradients.table_of(gradients.uses[begin].key)];
  int slices;
  const grouping::Place place = place_in_block(lines_of<T>(table), slices);
  for (int slice = 0; slice < slices; ++slice) {
    sync_block();
    const int column = (slice * place.lanes + place.lane) * kPerLine<T>,
              valid = static_cast<int>(table.dim) - column;
    const Pieces<T, kWholeLines> pieces{gradients, terms.items, term_count, first_tile, column, valid};
    grouping::sum_runs_in_block(pieces, term_count + tiles, place, pieces,
                                [&](grouping::Run, const Floats<T>& sum) {
                                  if (valid > 0) *reinterpret_cast<Floats<T>*>(result + column) = sum;
                                });
  }
}

// Also lists the long runs. The list's order varies, and no result depends on it.
template <class T, bool kWholeLines>
WS_RESIDENT_KERNEL(kThreads, 4) sum_whole_tiles(Gradients gradients) {
  const uint32_t tile = static_cast<uint32_t>(block_index()), begin = tile * kTile, end = begin + kTile;
  const uint32_t first_key = gradients.key_at(begin), last_key = gradients.key_at(end - 1);
  WS_UNROLL
  for (uint32_t step = 0; step < kTile; step += kThreads) {
    const uint32_t i = begin + step + thread_index(), key = gradients.key_at(i),
                   before = gradients.key_at(i - 1);
    if (key == gradients.key_at(i + kShortRun) && key != before && key != gradients.no_key) {
      gradients.long_runs[1 + atomic_add(gradients.long_runs, 1u)] = i;
    }
  }
  if (first_key == last_key && first_key != gradients.no_key) {
    sum_in_block<T, kWholeLines>(gradients, begin, end, 0, 0, gradients.sum_of_tile(tile));
  }
}

// The whole block finds where a run ends. Each round narrows the range by a factor of kThreads.
WS_DEVICE uint32_t end_of_run(const Gradients& gradients, uint32_t begin) {
  auto& last_known = static_shared<Array<uint32_t, 2>>();
  const uint32_t key = gradients.uses[begin].key;
  const auto inside = [&](uint64_t i) { return i < gradients.count && gradients.uses[i].key == key; };
  uint64_t step = 1;
  while (inside(begin + step * kThreads)) step *= kThreads;
  uint32_t last = begin;
  for (int round = 0; step > 0; step /= kThreads, round ^= 1) {
    const uint64_t i = last + thread_index() * step;
    if (inside(i) && !inside(i + step)) last_known[round] = static_cast<uint32_t>(i);
    sync_block();
    last = last_known[round];
  }
  return last + 1;
}

template <class T, bool kWholeLines>
WS_RESIDENT_KERNEL(kThreads, 4) sum_long_runs(Gradients gradients) {
  for (int64_t i = block_index(); i < gradients.long_runs[0]; i += block_count()) {
    const uint32_t begin = gradients.long_runs[1 + i], end = end_of_run(gradients, begin);
    const uint32_t first_tile = (begin + kTile - 1) / kTile;
    sum_in_block<T, kWholeLines>(gradients, begin, end, first_tile, max(end / kTile, first_tile),
                                 gradients.sum_of_run(begin));
  }
}

}  // namespace ws::tbe
