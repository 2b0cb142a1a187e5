// The forward pass of all tables in one launch. A block takes some bags of one feature, and cuts its threads
// into teams as wide as that feature's rows, so that narrow rows leave no lane idle. Each team takes a bag,
// except that all share a very long one. A lane keeps four 16-byte loads in flight and reads the next indices
// meanwhile; the bounds check and the cache lookup only select an address, so the loop has no branch
// (rows.h).
#pragma once

#include <type_traits>

#include "tbe/rows.h"

namespace ws::tbe {

constexpr uint32_t kLongBag = 256;

// Its type is a uniform branch at the end of each bag, which costs less than compiling the kernel for each.
struct Output {
  enum class Type { single, half, brain };

  void* data;
  Type type;
  int64_t columns;
  bool whole_lines;

  template <class Out>
  static Output of(Out* data, int64_t columns, bool whole_lines) {
    static_assert(sizeof(Out) == 2 || std::is_same_v<Out, float>,
                  "the output is float32, float16 or bfloat16");
    const Type type = sizeof(Out) == 4               ? Type::single
                      : std::is_same_v<Out, float16> ? Type::half
                                                     : Type::brain;
    return {data, type, columns, whole_lines};
  }

  template <int N>
  WS_DEVICE void store(int64_t at, const Array<float, N>& values, int valid) const {
    if (type == Type::single) return store_as<float>(at, values, valid);
    type == Type::half ? store_as<float16>(at, values, valid) : store_as<bfloat16>(at, values, valid);
  }

  template <class Out, int N>
  WS_DEVICE void store_as(int64_t at, const Array<float, N>& values, int valid) const {
    Out* const to = static_cast<Out*>(data) + at;
    Packed<Out, N> narrowed;
    WS_UNROLL
    for (int i = 0; i < N; ++i) narrowed[i] = narrow<Out>(values[i]);
    if (whole_lines) {
      *reinterpret_cast<Packed<Out, N>*>(to) = narrowed;
    } else {
      WS_UNROLL
      for (int i = 0; i < N; ++i) {
        if (i < valid) to[i] = narrowed[i];
      }
    }
  }
};

template <class Index, class HitRateSwitch>
struct ForwardParams {
  Rows<Index> rows;
  const Table* features;
  Bags bags;
  Output output;
  uint32_t bags_per_block, blocks_per_feature;
  BadIndices* bad;
  const int32_t* hit_rate;
  HitRateSwitch with_hit_rate;

  WS_DEVICE void count_bad(uint32_t count) const {
    atomic_add(&bad->total, int64_t{count});
    if (bad->flag_address) *reinterpret_cast<volatile int32_t*>(bad->flag_address) = 1;
  }
};

// One thread's part in pooling the bags of one feature.
template <class T, bool kWeighted, CacheHitRate kRate, class Params>
struct Pooler {
  const Params& params;
  Source table;

  WS_DEVICE Floats<T> sum(int line, uint32_t begin, uint32_t end) const {
    if (begin >= end) return {};
    uint32_t bad = 0;
    const auto total = end - begin == 1
                           ? sum_rows<T, kWeighted, kRate, 1>(params.rows, table, line, begin, end, bad)
                           : sum_rows<T, kWeighted, kRate, 4>(params.rows, table, line, begin, end, bad);
    if (bad && line == 0) params.count_bad(bad);
    return total;
  }

  WS_DEVICE void finish(uint32_t row, int line, Floats<T> total, uint32_t begin, uint32_t end) const {
    if (params.bags.pooling == Pooling::mean && begin < end) {
      const float share = 1 / static_cast<float>(end - begin);
      WS_UNROLL
      for (int i = 0; i < kPerLine<T>; ++i) total[i] *= share;
    }
    const int column = line * kPerLine<T>;
    params.output.store(row * params.output.columns + table.column + column, total,
                        static_cast<int>(table.dim) - column);
  }

  // Without pooling, each position is a bag of its own.
  WS_DEVICE void pool_in_teams(uint32_t first_bag, uint32_t first_row, uint32_t end_row,
                               grouping::Place place) {
    const Bags& bags = params.bags;
    for (uint32_t row = first_row + place.team; place.in_a_team() && row < end_row; row += place.teams) {
      uint32_t begin = row, end = row;
      if (bags.pooling != Pooling::none) {
        begin = bags.offset(first_bag + row), end = bags.offset(first_bag + row + 1);
        if (end > begin + kLongBag) continue;
      } else if (const int feature = bags.find(row).feature; feature >= 0) {
        table = params.rows.source_of(params.features[feature]);
        ++end;
      }
      for (int line = place.lane; line < table.lines<T>(); line += place.lanes) {
        finish(row, line, sum(line, begin, end), begin, end);
      }
    }
  }

  WS_DEVICE void pool_in_block(uint32_t row, uint32_t begin, uint32_t end, grouping::Place place) const {
    auto& shares = static_shared<Array<Floats<T>, kThreads>>();
    const uint32_t length = (end - begin + place.teams - 1) / place.teams, from = begin + place.team * length;
    for (int first_line = 0; first_line < table.lines<T>(); first_line += place.lanes) {
      const int line = first_line + place.lane;
      if (line < table.lines<T>()) shares[thread_index()] = sum(line, from, min(from + length, end));
      sync_block();
      if (place.team == 0 && line < table.lines<T>()) {
        Floats<T> total{};
        for (int team = 0; team < place.teams; ++team) total += shares[team * place.lanes + place.lane];
        finish(row, line, total, begin, end);
      }
      sync_block();
    }
  }
};

template <class T, bool kWeighted, class Params>
WS_RESIDENT_KERNEL(kThreads, 4) forward_kernel(Params params) {
  const Bags& bags = params.bags;
  const bool pooled = bags.pooling != Pooling::none;
  const auto block = static_cast<uint32_t>(block_index());
  const uint32_t feature = block / params.blocks_per_feature, first_bag = feature * bags.batch;
  const uint32_t first_row = block % params.blocks_per_feature * params.bags_per_block;
  const uint32_t end_row = min(first_row + params.bags_per_block, pooled ? bags.batch : bags.positions);
  const Source table = params.rows.source_of(params.features[feature]);
  const bool may_hit = params.hit_rate && (!pooled || params.features[feature].location == Location::cached);

  // Every warp looks for long bags itself, so that a block without any needs no barrier.
  bool has_long_bag = false;
  for (uint32_t row = first_row + lane_index(); pooled && row < end_row; row += kWarpSize) {
    const uint32_t begin = bags.offset(first_bag + row), end = bags.offset(first_bag + row + 1);
    has_long_bag |= end > begin + kLongBag;
    if (begin < end && warp_index() == 0) prefetch(params.rows.indices + begin);
  }
  for (int64_t i = block_index() * kThreads + thread_index(); i <= bags.features * bags.batch;
       i += block_count() * kThreads) {
    if (bags.is_bad_offset(static_cast<uint32_t>(i))) params.count_bad(1);
  }
  has_long_bag = ballot(has_long_bag) != 0;

  int slices;
  const grouping::Place place = place_in_block(table.lines<T>(), slices);
  const auto hit_rate = may_hit ? static_cast<CacheHitRate>(*params.hit_rate) : CacheHitRate::none;
  params.with_hit_rate(hit_rate, [&](auto rate) {
    Pooler<T, kWeighted, decltype(rate)::value, Params> pooler{params, table};
    pooler.pool_in_teams(first_bag, first_row, end_row, place);
    for (uint32_t row = first_row; has_long_bag && row < end_row; ++row) {
      const uint32_t begin = bags.offset(first_bag + row), end = bags.offset(first_bag + row + 1);
      if (end > begin + kLongBag) pooler.pool_in_block(row, begin, end, place);
    }
  });
}

// Enough bags for each team of an average feature to read some tens of rows, if the GPU still fills.
inline int64_t bags_per_block(int64_t bags, int64_t positions, int64_t average_lines,
                              int64_t multiprocessors) {
  constexpr int64_t kRowsPerTeam = 40, kMaxRounds = 16;
  const int64_t length = max<int64_t>(ceil_div(positions, max<int64_t>(bags, 1)), 1);
  if (length > kLongBag) return 1;
  const int64_t teams = kThreads / min<int64_t>(average_lines, 32);
  const int64_t rounds = min(min(kRowsPerTeam / length, kMaxRounds), bags / (teams * multiprocessors * 16));
  return teams * max<int64_t>(rounds, 1);
}

template <class Call>
void forward(const Call& call, Launcher& launcher) {
  static_assert(kIsWeight<typename Call::dtype>, "tables take a dtype of float32, float16 or bfloat16");
  static_assert(kHasIndices<Call>, "tables take indices and offsets of int32 or int64");
  static_assert(kIsWeight<typename Call::output_dtype>,
                "tables take an output_dtype of float32, float16 or bfloat16");
  using T = typename Call::dtype;
  if (!call.slot_count != !call.hit_rate || (call.N > 0 && !call.slot_count != !call.slots)) {
    return launcher.refuse("a cache, slots and hit_rate go together");
  }
  const bool pooled = Call::pooling != Pooling::none;
  const int64_t features = pooled ? call.T : 1, rows = pooled ? call.B : call.N;
  const int64_t average_lines = ceil_div(call.tables.columns, features * kPerLine<T>);
  const int64_t per_block =
      bags_per_block(features * rows, call.N, average_lines, launcher.multiprocessors());
  const int64_t blocks_per_feature = max<int64_t>(ceil_div(rows, per_block), 1);

  using Params = ForwardParams<typename Call::index_dtype, decltype(call.cache_hit_rate)>;
  const Params params{
      {stores_of<const Line>(call), call.batch.indices, call.batch.per_sample_weights, call.slots},
      call.tables.by_feature,
      bags_of(call),
      Output::of(call.output, call.tables.columns, call.tables.whole_lines),
      static_cast<uint32_t>(per_block),
      static_cast<uint32_t>(blocks_per_feature),
      call.bad,
      call.hit_rate,
      call.cache_hit_rate,
  };
  const Grid grid{features * blocks_per_feature, kThreads};
  call.batch.per_sample_weights ? launcher.launch<forward_kernel<T, true, Params>>(grid, params)
                                : launcher.launch<forward_kernel<T, false, Params>>(grid, params);
}

}  // namespace ws::tbe
