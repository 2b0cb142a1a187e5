// The forward pass of all tables in one launch. A block takes some bags of one feature. Its threads check
// each index and turn it into an address once, and its teams then share those rows equally, however ragged
// the bags.
#pragma once

#include "tbe/batch.h"

namespace ws::tbe {

// Where a batch's rows are: in the tables, in the cache, or some in each.
enum class CacheHitRate { none, mixed, all };

constexpr int kMaxBags = 512, kRowsPerThread = 4, kChunk = kThreads * kRowsPerThread;

// `bad` is a count, then the address of a flag in host memory, or 0. The host reads that without
// synchronising.
WS_DEVICE void count_bad(int64_t* bad) {
  atomic_add(bad, int64_t{1});
  if (bad[1]) *reinterpret_cast<volatile int32_t*>(bad[1]) = 1;
}

template <class T, class Out, class Index, class HitRateSwitch>
struct ForwardParams {
  const Line* weights;
  const Table* features;
  const Index* indices;
  const float* per_sample_weights;
  Bags bags;
  int64_t* bad;
  Out* output;
  int64_t columns;
  bool whole_lines;
  uint32_t bags_per_block, blocks_per_feature;

  const Line* cache;
  int64_t lines_per_slot;
  const int32_t* slots;  // for each position, or -1
  const int32_t* hit_rate;
  HitRateSwitch with_hit_rate;
};

// The block's bags, laid end to end. Without pooling, each position is a bag of its own.
struct BlockBags {
  uint32_t begins[kMaxBags + 1];  // in `indices`
  int64_t starts[kMaxBags + 1];   // among the block's rows
  int reversed;
};

template <class T>
struct Chunk {
  const Line* rows[kChunk];  // null for a bad index
  float scales[kChunk];
  uint16_t bags[kChunk];
  Floats<T> carried[2][32];  // the sum so far of a bag that spans chunks

  WS_DEVICE grouping::Use operator[](int i) const { return {bags[i], static_cast<uint32_t>(i)}; }
};

template <class T>
struct ChunkSource {
  using Sum = Floats<T>;
  static constexpr int kInFlight = 8;

  const Chunk<T>& chunk;
  int line;
  bool in_row;

  WS_DEVICE Line load(uint32_t i) const {
    const Line* row = chunk.rows[i];
    return row && in_row ? load_cached(row + line) : Line{};
  }

  WS_DEVICE void add(Sum& sum, Line loaded, uint32_t i) const {
    add_clamped(sum, unpack<T>(loaded), chunk.scales[i], INFINITY);
  }
};

template <class Params>
WS_DEVICE void read_bags(const Params& params, uint32_t first, int count, BlockBags& block) {
  const Bags& bags = params.bags;
  const bool pooled = bags.pooling != Pooling::none;
  if (thread_index() == 0) block.reversed = 0;
  sync_block();
  const uint32_t origin = pooled ? bags.offset(first) : first;
  for (int i = thread_index(); i <= count; i += kThreads) {
    block.begins[i] = pooled ? bags.offset(first + i) : first + i;
    block.starts[i] = int64_t{block.begins[i]} - origin;
    if (pooled && (i > 0 || first == 0) && bags.is_bad_offset(first + i)) {
      count_bad(params.bad);
      atomic_add(&block.reversed, 1);
    }
  }
  for (int64_t i = block_index() * kThreads + thread_index(); !pooled && i <= bags.features * bags.batch;
       i += block_count() * kThreads) {
    if (bags.is_bad_offset(static_cast<uint32_t>(i))) count_bad(params.bad);
  }
  sync_block();
  if (block.reversed == 0) return;
  for (int i = 0; thread_index() == 0 && i < count; ++i) {
    block.starts[i + 1] = block.starts[i] + max<int64_t>(int64_t{block.begins[i + 1]} - block.begins[i], 0);
  }
  sync_block();
}

template <CacheHitRate kRate, class T, class Params>
WS_DEVICE void stage_chunk(const Params& params, Table table, const BlockBags& block, int bags, int64_t first,
                           int count, bool first_visit, Chunk<T>& chunk) {
  uint32_t positions[kRowsPerThread];
  int64_t indices[kRowsPerThread];
  int32_t slots[kRowsPerThread];
  float scales[kRowsPerThread];
  WS_UNROLL
  for (int step = 0; step < kRowsPerThread; ++step) {
    const int i = step * kThreads + thread_index();
    if (i >= count) break;
    int bag = 0;
    for (int high = bags; high - bag > 1;) {
      const int middle = (bag + high) >> 1;
      (block.starts[middle] <= first + i ? bag : high) = middle;
    }
    chunk.bags[i] = static_cast<uint16_t>(bag);
    const uint32_t position = positions[step] =
        block.begins[bag] + static_cast<uint32_t>(first + i - block.starts[bag]);
    if constexpr (kRate != CacheHitRate::all) indices[step] = params.indices[position];
    if constexpr (kRate != CacheHitRate::none) slots[step] = params.slots[position];
    scales[step] = params.per_sample_weights ? params.per_sample_weights[position] : 1;
  }
  WS_UNROLL
  for (int step = 0; step < kRowsPerThread; ++step) {
    const int i = step * kThreads + thread_index();
    if (i >= count) break;
    const int feature = params.bags.pooling == Pooling::none ? params.bags.find(positions[step]).feature : 0;
    if (params.bags.pooling == Pooling::none) table = params.features[max(feature, 0)];
    const Line* row = nullptr;
    if (feature < 0) {
      // In no bag, so neither read nor counted.
    } else if (kRate == CacheHitRate::all || (kRate == CacheHitRate::mixed && slots[step] >= 0)) {
      row = params.cache + slots[step] * params.lines_per_slot;
    } else if (table.has(indices[step])) {
      row = params.weights + table.first_line + indices[step] * table.lines<T>();
    } else if (first_visit) {
      count_bad(params.bad);
    }
    chunk.rows[i] = row;
    chunk.scales[i] = row ? scales[step] : 0;
  }
}

template <class T, class Out>
WS_DEVICE void store_floats(Out* to, const Floats<T>& values, int valid, bool whole_lines) {
  Packed<Out, kPerLine<T>> narrowed;
  WS_UNROLL
  for (int i = 0; i < kPerLine<T>; ++i) narrowed[i] = narrow<Out>(values[i]);
  if (whole_lines) {
    if (valid > 0) *reinterpret_cast<Packed<Out, kPerLine<T>>*>(to) = narrowed;
  } else {
    WS_UNROLL
    for (int i = 0; i < kPerLine<T>; ++i) {
      if (i < valid) to[i] = narrowed[i];
    }
  }
}

template <class T, class Params>
WS_RESIDENT_KERNEL(kThreads, 3) forward_kernel(Params params) {
  auto& block = static_shared<BlockBags>();
  auto& chunk = static_shared<Chunk<T>>();
  const bool pooled = params.bags.pooling != Pooling::none;
  const uint32_t feature = static_cast<uint32_t>(block_index()) / params.blocks_per_feature;
  const uint32_t first_row =
      static_cast<uint32_t>(block_index()) % params.blocks_per_feature * params.bags_per_block;
  const int bags =
      min(params.bags_per_block, (pooled ? params.bags.batch : params.bags.positions) - first_row);
  const Table table = params.features[feature];
  const auto hit_rate = params.cache ? static_cast<CacheHitRate>(*params.hit_rate) : CacheHitRate::none;
  read_bags(params, feature * params.bags.batch + first_row, bags, block);

  int slices;
  const grouping::Place place = place_in_block(table.lines<T>(), slices);
  for (int slice = 0; slice < slices; ++slice) {
    const int line = slice * place.lanes + place.lane,
              valid = static_cast<int>(table.dim) - line * kPerLine<T>;
    auto* const output = params.output + first_row * params.columns + table.column + line * kPerLine<T>;
    const auto store = [&](int bag, const Floats<T>& sum) {
      store_floats<T>(output + bag * params.columns, sum, valid, params.whole_lines);
    };

    int parity = 0;
    for (int64_t first = 0; first < block.starts[bags]; first += kChunk, parity ^= 1) {
      const int count = static_cast<int>(min<int64_t>(block.starts[bags] - first, kChunk));
      if (first > 0 || slice > 0) sync_block();
      const auto stage = [&](auto rate) {
        stage_chunk<decltype(rate)::value>(params, table, block, bags, first, count, slice == 0, chunk);
      };
      params.cache ? params.with_hit_rate(hit_rate, stage) : stage(Constant<CacheHitRate::none>{});
      sync_block();
      const ChunkSource<T> source{chunk, line, valid > 0};
      grouping::sum_runs_in_block(chunk, count, place, source, [&](grouping::Run run, Floats<T> sum) {
        // Only a chunk's first and last bags can reach beyond it.
        if (run.begin == 0 && block.starts[run.key] < first) sum += chunk.carried[parity ^ 1][place.lane];
        if (run.end == count && block.starts[run.key + 1] > first + count) {
          chunk.carried[parity][place.lane] = sum;
          return;
        }
        if (params.bags.pooling == Pooling::mean) {
          const float share = 1.0f / static_cast<float>(block.begins[run.key + 1] - block.begins[run.key]);
          WS_UNROLL
          for (int i = 0; i < kPerLine<T>; ++i) sum[i] *= share;
        }
        store(run.key, sum);
      });
    }
    for (int bag = place.team; place.in_a_team() && bag < bags; bag += place.teams) {
      if (block.begins[bag + 1] <= block.begins[bag]) store(bag, {});
    }
  }
}

template <class Call>
void forward(const Call& call, Launcher& launcher) {
  using T = typename Call::dtype;
  const bool pooled = Call::pooling != Pooling::none;
  const int64_t features = pooled ? call.T : 1, rows = pooled ? call.B : call.N;
  // A block takes about a chunk of rows, or fewer if they are wide or the GPU would not fill.
  const int64_t row_bytes = ceil_div(call.columns * sizeof(T), features);
  const int64_t wanted =
      min(ceil_div(256 * 1024, row_bytes), ceil_div(call.N, 3 * launcher.multiprocessors()));
  const int64_t fitting = min<int64_t>(wanted, kChunk) * features * rows / max<int64_t>(call.N, 1);
  const int64_t bags_per_block = call.N ? min<int64_t>(max<int64_t>(fitting, 1), kMaxBags) : kMaxBags;
  const int64_t blocks_per_feature = max<int64_t>(ceil_div(rows, bags_per_block), 1);

  using Params = ForwardParams<T, typename Call::output_dtype, typename Call::index_dtype,
                               decltype(call.cache_hit_rate)>;
  const Params params{
      reinterpret_cast<const Line*>(call.weights),
      reinterpret_cast<const Table*>(call.features),
      call.indices,
      call.per_sample_weights,
      bags_of(call),
      call.bad,
      call.output,
      call.columns,
      call.whole_lines != 0,
      static_cast<uint32_t>(bags_per_block),
      static_cast<uint32_t>(blocks_per_feature),
      reinterpret_cast<const Line*>(call.cache),
      call.slot_width / kPerLine<T>,
      call.slots,
      call.hit_rate,
      call.cache_hit_rate,
  };
  if (call.cache && !(call.slots && call.hit_rate))
    return launcher.refuse("a cache needs slots and hit_rate");
  launcher.launch<forward_kernel<T, Params>>({(rows ? features : 1) * blocks_per_feature, kThreads}, params);
}

}  // namespace ws::tbe
