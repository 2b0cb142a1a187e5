// The lookup of all tables in one launch, for training and for serving. A block takes some bags of one
// feature, and cuts its threads into teams as wide as that feature's rows, so that narrow rows leave no lane
// idle. Each team takes a bag, except that all share a long one, and several blocks a very long one
// (split_bags.h).
//
// A Rows type (rows.h) says how rows are stored:
//   Element                        a lane takes as many columns as a line has of these
//   Feature, source_of(feature)    a feature's record, and what a lane keeps of it
//   kWholeLines, kResidentBlocks   no lane's columns end early; the blocks that a multiprocessor should hold
//   sum_rows(rows, source, ...)    one lane's part of a sum
#pragma once

#include "tbe/rows.h"
#include "tbe/split_bags.h"

namespace ws::tbe {

constexpr uint32_t kLongBag = 256;

template <bool kWholeLines>
struct Output {
  void* data;
  Format format;

  template <int N>
  WS_DEVICE void store(int64_t at, const Array<float, N>& values, int valid) const {
    if (format == Format::single) return store_as<float>(at, values, valid);
    format == Format::half ? store_as<float16>(at, values, valid) : store_as<bfloat16>(at, values, valid);
  }

  template <class Out, int N>
  WS_DEVICE void store_as(int64_t at, const Array<float, N>& values, int valid) const {
    Packed<Out, N> narrowed;
    WS_UNROLL
    for (int i = 0; i < N; ++i) narrowed[i] = narrow<Out>(values[i]);
    store_part<kWholeLines>(static_cast<Out*>(data) + at, narrowed, valid);
  }
};

// A block's bags, or without pooling its positions. Bag b goes to the element `base + b * pitch` of the
// output.
struct Assignment {
  uint32_t feature, first_bag, end_bag, pitch;
  int64_t base;
};

template <class StoredRows, class HitRateSwitch>
struct ForwardParams {
  using Rows = StoredRows;
  static constexpr bool kWholeLines = Rows::kWholeLines;

  Rows rows;
  const typename Rows::Feature* features;
  Bags bags;
  Pieces pieces;
  Output<kWholeLines> output;
  uint32_t bags_per_block, blocks_per_feature, first_piece_block;
  Alarm alarm;
  bool allows_holes;
  const int32_t* hit_rate;
  HitRateSwitch with_hit_rate;

  WS_DEVICE Assignment in_feature(uint32_t feature, uint32_t first_bag) const {
    const int64_t start = feature * bags.batch;
    return {feature, first_bag, min(first_bag + bags_per_block, (feature + 1) * bags.batch), bags.columns,
            features[feature].column - start * bags.columns};
  }

  WS_DEVICE Assignment in_span(uint32_t index, uint32_t first_bag) const {
    const Span span = bags.spans[index];
    const uint32_t feature = index / bags.ranks, dim = static_cast<uint32_t>(features[feature].dim);
    const auto end = static_cast<uint32_t>(bags.spans[index + 1].first_bag);
    return {feature, first_bag, min(first_bag + bags_per_block, end), dim,
            span.first_output - span.first_bag * dim};
  }

  WS_DEVICE Assignment of_block(uint32_t block) const {
    if (bags.pooling == Pooling::none) {
      const uint32_t first = block * bags_per_block;
      return {0, first, min(first + bags_per_block, bags.positions), bags.columns, 0};
    }
    if (!bags.spans) {
      const uint32_t feature = block / blocks_per_feature;
      return in_feature(feature, feature * bags.batch + block % blocks_per_feature * bags_per_block);
    }
    // This leaves each span enough blocks, and at most one too many.
    const auto first_bag = [&](uint32_t span) { return static_cast<uint32_t>(bags.spans[span].first_bag); };
    const auto first_block = [&](uint32_t span) { return first_bag(span) / bags_per_block + span; };
    const uint32_t span =
        last_where(bags.features * bags.ranks, [&](uint32_t i) { return first_block(i) <= block; });
    return in_span(span, first_bag(span) + (block - first_block(span)) * bags_per_block);
  }

  WS_DEVICE Assignment of_bag(uint32_t bag) const {
    const auto starts_by = [&](uint32_t span) { return bags.spans[span].first_bag <= bag; };
    Assignment alone = bags.spans ? in_span(last_where(bags.features * bags.ranks, starts_by), bag)
                                  : in_feature(bag / bags.batch, bag);
    alone.end_bag = bag + 1;
    return alone;
  }
};

// One thread's part in pooling the bags of one feature.
template <class T, bool kWeighted, CacheHitRate kRate, class Params>
struct Pooler {
  using Source = typename Params::Rows::Source;

  const Params& params;
  Source table;
  Assignment work;
  grouping::Place place;

  WS_DEVICE Pooler(const Params& params, Assignment work, Source table)
      : params(params), table(table), work(work) {
    int slices;
    place = place_in_block(table.lines(), slices);
  }

  template <int kInFlight>
  WS_DEVICE Floats<T> sum(int line, uint32_t begin, uint32_t end) const {
    if (begin >= end) return {};
    uint32_t bad = 0;
    const auto total = sum_rows<kWeighted, kRate, kInFlight>(params.rows, table, line, begin, end, bad);
    if (bad && line == 0) {
      WS_UNROLL_BY(1)
      for (uint32_t i = begin; params.allows_holes && i < end; ++i) bad -= params.rows.indices[i] == -1;
      if (bad) params.alarm.count(bad);
    }
    return total;
  }

  WS_DEVICE void finish(uint32_t bag, int line, Floats<T> total, uint32_t begin, uint32_t end) const {
    if (params.bags.pooling == Pooling::mean && begin < end) {
      const float share = 1 / static_cast<float>(end - begin);
      WS_UNROLL
      for (int i = 0; i < kPerLine<T>; ++i) total[i] *= share;
    }
    const int column = line * kPerLine<T>;
    params.output.store(work.base + int64_t{bag} * work.pitch + column, total,
                        static_cast<int>(table.dim) - column);
  }

  // Without pooling, each position is a bag of its own.
  WS_DEVICE void pool_in_teams() {
    const Bags& bags = params.bags;
    for (uint32_t bag = work.first_bag + place.team; place.in_a_team() && bag < work.end_bag;
         bag += place.teams) {
      uint32_t begin = bag, end = bag;
      if (bags.pooling != Pooling::none) {
        begin = bags.offset(bag), end = bags.offset(bag + 1);
        if (end > begin + kLongBag) continue;
      } else if (const Bags::Range all = bags.all_features(); all.holds(bag)) {
        table = params.rows.source_of(params.features[bags.feature_with(bag, all).low]);
        ++end;
      }
      for (int line = place.lane; line < table.lines(); line += place.lanes) {
        finish(bag, line, end - begin == 1 ? sum<1>(line, begin, end) : sum<4>(line, begin, end), begin, end);
      }
    }
  }

  // For bags of one id each, from this position on. One row is too little to keep in flight, so a team takes
  // several.
  WS_DEVICE void pool_single_ids(uint32_t position) const {
    constexpr int kAtOnce = 4;
    const uint32_t count = place.in_a_team() ? work.end_bag - work.first_bag : 0;
    for (uint32_t next = place.team; next < count; next += kAtOnce * place.teams) {
      for (int line = place.lane; line < table.lines(); line += place.lanes) {
        Floats<T> rows[kAtOnce];
        uint32_t bad = 0;
        WS_UNROLL
        for (int i = 0; i < kAtOnce; ++i) {
          // The mask tells the compiler that the stretch is not empty.
          const uint32_t own = (position + min(next + i * place.teams, count - 1)) & INT32_MAX;
          rows[i] = sum_rows<kWeighted, kRate, 1>(params.rows, table, line, own, own + 1, bad);
        }
        WS_UNROLL
        for (int i = 0; i < kAtOnce; ++i) {
          if (const uint32_t bag = next + i * place.teams; bag < count)
            finish(work.first_bag + bag, line, rows[i], 0, 0);
        }
        WS_UNROLL_BY(1)
        for (uint32_t i = 0, bag = next; bad && i < kAtOnce && bag < count; ++i, bag += place.teams)
          sum<1>(line, position + bag, position + bag + 1);  // only to count them
      }
    }
  }

  // Teams share [begin, end) evenly. For each line, one thread gives `emit` the total of their sum_of().
  template <class SumOf, class Emit>
  WS_DEVICE void sum_in_block(uint32_t begin, uint32_t end, SumOf sum_of, Emit emit) const {
    auto& shares = static_shared<Array<Floats<T>, kThreads>>();
    const uint32_t length = (end - begin + place.teams - 1) / place.teams, from = begin + place.team * length;
    for (int first_line = 0; first_line < table.lines(); first_line += place.lanes) {
      const int line = first_line + place.lane;
      if (line < table.lines()) shares[thread_index()] = sum_of(line, from, min(from + length, end));
      sync_block();
      if (place.team == 0 && line < table.lines()) {
        Floats<T> total{};
        for (int team = 0; team < place.teams; ++team) total += shares[team * place.lanes + place.lane];
        emit(line, total);
      }
      sync_block();
    }
  }

  WS_DEVICE void pool_in_block(uint32_t bag, uint32_t begin, uint32_t end) const {
    const Pieces& pieces = params.pieces;
    const bool is_piece = block_index() >= params.first_piece_block;
    if (pieces.splits(params.bags, bag, begin, end) != is_piece) return;
    const uint32_t piece = static_cast<uint32_t>(block_index()) - params.first_piece_block;
    const uint32_t first = pieces.first_from(begin), stop = pieces.first_from(end);
    const auto stored = [&](uint32_t i, int line) -> Floats<T>& {
      return reinterpret_cast<Floats<T>*>(pieces.sums + i * pieces.width)[line];
    };
    const auto finish_bag = [&](int line, const Floats<T>& total) { finish(bag, line, total, begin, end); };
    sum_in_block(
        is_piece && piece > first ? piece * pieces.length : begin,
        is_piece ? min((piece + 1) * pieces.length, end) : end,
        [&](int line, uint32_t from, uint32_t to) { return sum<4>(line, from, to); },
        [&](int line, const Floats<T>& total) {
          is_piece ? void(stored(piece, line) = total) : finish_bag(line, total);
        });
    if (!is_piece || !pieces.is_last_of(first, stop)) return;
    const auto sum_of_pieces = [&](int line, uint32_t from, uint32_t to) {
      Floats<T> total{};
      for (uint32_t i = from; i < to; ++i) total += stored(i, line);
      return total;
    };
    sum_in_block(first, stop, sum_of_pieces, finish_bag);
  }
};

// The rare path. It works the block's bags out anew, so that the usual one keeps no registers for it.
template <class T, bool kWeighted, class Params>
WS_DEVICE void pool_long_bags(const Params& params) {
  const Bags& bags = params.bags;
  const auto block = static_cast<uint32_t>(block_index());
  Assignment work;
  if (block < params.first_piece_block) {
    work = params.of_block(block);
  } else {
    const uint32_t piece = block - params.first_piece_block, bag = params.pieces.bag_at(bags, piece);
    const Bags::Range range{bag, bag + 1, bags.offset(bag), bags.offset(bag + 1)};
    if (!range.holds(piece * params.pieces.length) || range.end - range.begin <= params.pieces.length) return;
    work = params.of_bag(bag);
  }
  const Pooler<T, kWeighted, CacheHitRate::mixed, Params> pooler(
      params, work, params.rows.source_of(params.features[work.feature]));
  for (uint32_t bag = work.first_bag; bag < work.end_bag; ++bag) {
    const uint32_t begin = bags.offset(bag), end = bags.offset(bag + 1);
    if (end > begin + kLongBag) pooler.pool_in_block(bag, begin, end);
  }
}

// Says whether it left any long ones.
template <class T, bool kWeighted, bool kOneHot, class Params>
WS_DEVICE bool pool_short_bags(const Params& params) {
  const Bags& bags = params.bags;
  const bool pooled = bags.pooling != Pooling::none;
  const Assignment work = params.of_block(static_cast<uint32_t>(block_index()));
  const bool may_hit =
      params.hit_rate && (!pooled || params.features[work.feature].location == Location::cached);
  const auto table = params.rows.source_of(params.features[work.feature]);

  // Every warp looks for long bags itself, so that a block without any needs no barrier.
  bool has_long_bag = false, are_single = pooled;
  for (uint32_t bag = work.first_bag + lane_index(); pooled && bag < work.end_bag; bag += kWarpSize) {
    const uint32_t begin = bags.offset(bag), end = bags.offset(bag + 1);
    has_long_bag |= end > begin + kLongBag;
    are_single &= end == begin + 1;
    if (begin < end && warp_index() == 0) prefetch(params.rows.indices + begin);
  }
  for (int64_t i = block_index() * kThreads + thread_index(); i <= bags.count;
       i += int64_t{params.first_piece_block} * kThreads) {
    if (bags.is_bad_offset(static_cast<uint32_t>(i))) params.alarm.count(1);
  }
  has_long_bag = ballot(has_long_bag) != 0;

  if constexpr (kOneHot) {
    if (!ballot(!are_single) && work.first_bag < work.end_bag) {
      Pooler<T, kWeighted, CacheHitRate::none, Params>(params, work, table)
          .pool_single_ids(bags.offset(work.first_bag));
      return false;
    }
  }
  const auto pool = [&](auto rate) {
    Pooler<T, kWeighted, decltype(rate)::value, Params>(params, work, table).pool_in_teams();
  };
  if constexpr (Params::kWholeLines) {
    params.with_hit_rate(may_hit ? static_cast<CacheHitRate>(*params.hit_rate) : CacheHitRate::none, pool);
  } else {  // its loads have branches anyway, and three copies would take long to compile
    pool(Constant<CacheHitRate::mixed>{});
  }
  return has_long_bag;
}

// With kOneHot, a block first looks whether each of its bags has one id. That path costs the others
// registers.
template <class T, bool kWeighted, bool kOneHot, class Params>
WS_RESIDENT_KERNEL(kThreads, Params::Rows::kResidentBlocks) forward_kernel(Params params) {
  if (block_index() >= params.first_piece_block || pool_short_bags<T, kWeighted, kOneHot>(params))
    pool_long_bags<T, kWeighted>(params);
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

// The HitRateSwitch of tables that have no cache.
struct NoCache {
  template <class Pool>
  WS_DEVICE void operator()(CacheHitRate, Pool pool) const {
    pool(Constant<CacheHitRate::none>{});
  }
};

template <class Call, class Rows, class HitRateSwitch>
void pool(const Call& call, Launcher& launcher, Arena& arena, Rows rows, const int32_t* hit_rate,
          HitRateSwitch with_hit_rate) {
  static_assert(kIsWeight<typename Call::output_dtype>,
                "tables take an output_dtype of float32, float16 or bfloat16");
  using T = typename Rows::Element;
  const Bags bags = bags_of(call);
  const bool pooled = Call::pooling != Pooling::none;
  const int64_t features = pooled ? call.T : 1, count = pooled ? bags.count : call.N;
  const int64_t average_lines = ceil_div(call.tables.columns, features * kPerLine<T>);
  const int64_t per_block = bags_per_block(count, call.N, average_lines, launcher.multiprocessors());
  const int64_t blocks_per_feature = max<int64_t>(ceil_div(count / features, per_block), 1);
  const int64_t blocks =
      pooled && bags.spans ? count / per_block + call.T * bags.ranks : features * blocks_per_feature;

  using Params = ForwardParams<Rows, HitRateSwitch>;
  const Params params{
      rows,
      call.tables.by_feature,
      bags,
      Pieces::of(arena, bags, lines_for<T>(static_cast<uint32_t>(call.tables.max_dim)) * kPerLine<T>),
      {call.output, kFormatOf<typename Call::output_dtype>},
      static_cast<uint32_t>(per_block),
      static_cast<uint32_t>(blocks_per_feature),
      static_cast<uint32_t>(blocks),
      {call.bad.total, call.bad.flag},
      call.bad.allows_holes != 0,
      hit_rate,
      with_hit_rate,
  };
  const Grid grid{blocks + params.pieces.count, kThreads};
  if (call.batch.per_sample_weights)
    return launcher.launch<forward_kernel<T, true, false, Params>>(grid, params);
  if constexpr (Rows::kWholeLines && kSame<typename Rows::Source, Source<T>> &&
                kSame<HitRateSwitch, NoCache>) {
    if (pooled && call.N == count)
      return launcher.launch<forward_kernel<T, false, true, Params>>(grid, params);
  }
  launcher.launch<forward_kernel<T, false, false, Params>>(grid, params);
}

}  // namespace ws::tbe
