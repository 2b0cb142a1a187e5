// The passes around an MoE layer's GEMMs: gathering, the activation and the weighted sum. A thread takes a
// line of eight elements at a time.
//
// The first two hand their lines to the next GEMM's Rows, which may quantise them:
//   write(copies, line_at)   by a block of kRowThreads. line_at(i) is the i-th line, or zeros past the end
// Where kTakesTilesOf<Call, Operands> and takes_tiles(), the first GEMM writes them itself, through
// filled_by(chain).
#pragma once

#include "gemm/epilogue/chain.h"
#include "moe/routing.h"

namespace ws::moe {

constexpr int kRowThreads = 128, kWidth = 8;
using Values = Array<float, kWidth>;

template <class T>
struct Matrix {
  static_assert(kPerLine<T> == kWidth, "an MoE layer takes a dtype of bfloat16 or float16");
  T* data;
  int columns;

  // The elements from `first` on, with zeros from `end` on.
  WS_DEVICE Line line_at(int row, int first, int end) const {
    const T* const from = data + int64_t{row} * columns + first;
    if (first + kWidth <= end && is_line_aligned(from))
      return load_global(reinterpret_cast<const Line*>(from));
    Line line{};
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      if (first + i < end) line.words[i / 2] |= uint32_t{from[i].bits} << i % 2 * 16;
    }
    return line;
  }

  static WS_DEVICE Values values_of(const Line& line) { return unpack<std::remove_const_t<T>>(line); }

  // The elements from `end` on are dropped.
  WS_DEVICE void store(int row, int first, int end, const Values& values) const {
    T* const to = data + int64_t{row} * columns + first;
    if (first + kWidth <= end && is_line_aligned(to))
      return void(*reinterpret_cast<Line*>(to) = pack<T>(values));
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      if (first + i < end) to[i] = narrow<T>(values[i]);
    }
  }

  // By a whole block.
  WS_DEVICE void prefetch_row(int row) const {
    constexpr int kStride = 128 / sizeof(T);
    for (int i = thread_index() * kStride; i < columns; i += kRowThreads * kStride)
      prefetch(data + int64_t{row} * columns + i);
  }
};

// What the GEMMs of a float16 layer write. An expert's results may pass 65504 where the layer's do not.
template <>
struct Matrix<float> {
  float* data;
  int columns;

  WS_DEVICE Values line_at(int row, int first, int end) const {
    const float* const from = data + int64_t{row} * columns + first;
    if (first + kWidth <= end && is_line_aligned(from)) {
      const auto* const lines = reinterpret_cast<const Line*>(from);
      return bit_cast<Values>(Array<Line, 2>{{load_global(lines), load_global(lines + 1)}});
    }
    Values values{};
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      if (first + i < end) values[i] = from[i];
    }
    return values;
  }

  static WS_DEVICE Values values_of(const Values& line) { return line; }
};

// The two columns that make each of a line's gated values. `first` is counted among those.
struct PairedLines {
  bool in_halves;
  int first, columns;

  WS_DEVICE int start(int line) const {
    return in_halves ? first + line * (columns / 2) : 2 * first + line * kWidth;
  }
  WS_DEVICE int end(int line) const { return in_halves && line == 0 ? columns / 2 : columns; }

  template <class T>
  WS_DEVICE Array<gemm::Pair, kWidth> load(const Matrix<T>& from, int row) const {
    const Values both[] = {from.values_of(from.line_at(row, start(0), end(0))),
                           from.values_of(from.line_at(row, start(1), end(1)))};
    Array<gemm::Pair, kWidth> pairs;
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i)
      pairs[i] = in_halves ? gemm::Pair{both[0][i], both[1][i]}
                           : gemm::Pair{both[i / 4][i % 4 * 2], both[i / 4][i % 4 * 2 + 1]};
    return pairs;
  }

  template <class T>
  WS_DEVICE void store(const Matrix<T>& to, int row, const Array<gemm::Pair, kWidth>& pairs) const {
    WS_UNROLL
    for (int line = 0; line < 2; ++line) {
      Values values;
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i) {
        const gemm::Pair own = pairs[i], neighbours = pairs[line * kWidth / 2 + i / 2];
        values[i] =
            in_halves ? (line ? own.second : own.first) : (i % 2 ? neighbours.second : neighbours.first);
      }
      to.store(row, start(line), end(line), values);
    }
  }
};

template <class T>
constexpr bool kHasNarrowRange = std::is_same_v<T, float16>;

// The element of the GEMMs' results.
template <class T>
using Intermediate = std::conditional_t<kHasNarrowRange<T>, float, T>;

// The rows that get the same values. A negative one gets nothing.
template <int kCount>
struct Copies {
  int rows[kCount];

  template <class T, class Value>
  WS_DEVICE void store(T* data, int pitch, int index, const Value& value) const {
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (rows[i] >= 0) reinterpret_cast<Value*>(data + int64_t{rows[i]} * pitch)[index] = value;
    }
  }
};

// For slots that have no ranks: a block for each, and then one for each expert, which finds its offset.
template <class T, class Rows>
WS_KERNEL(kRowThreads) gather_slots(Routes routes, Matrix<const T> x, Rows to) {
  const int slot = static_cast<int>(block_index());
  gemm::await_earlier_kernels();
  if (slot >= routes.slots) {
    const int expert = slot - routes.slots, end = routes.count_before(expert + 1, 0);
    if (thread_index() == 0) routes.offsets[expert] = end;
    return;
  }
  const int token = slot / routes.top_k;
  x.prefetch_row(token);
  const int expert = routes.expert_of(slot), before = routes.count_before(expert, slot);
  const int row = expert < routes.experts ? before : -1;
  if (thread_index() == 0) routes.rows[slot] = row;
  if (row >= 0)
    to.write(Copies<1>{row}, [&](int line) { return x.line_at(token, line * kWidth, x.columns); });
}

// For slots that have ranks: a block for each token, which it quantises once for kCopiesAtOnce of them.
template <class T, class Rows>
WS_KERNEL(kRowThreads) gather_tokens(Routes routes, Matrix<const T> x, Rows to) {
  constexpr int kCopiesAtOnce = 8;
  const int token = static_cast<int>(block_index()), end = (token + 1) * routes.top_k;
  x.prefetch_row(token);
  gemm::await_earlier_kernels();
  for (int first = token * routes.top_k; first < end; first += kCopiesAtOnce) {
    const int slot = first + lane_index() % kCopiesAtOnce, row = slot < end ? routes.ranked_row_of(slot) : -1;
    if (thread_index() < kCopiesAtOnce && slot < end) routes.rows[slot] = row;
    Copies<kCopiesAtOnce> copies;
    WS_UNROLL
    for (int i = 0; i < kCopiesAtOnce; ++i) copies.rows[i] = shuffle(row, i);
    to.write(copies, [&](int line) { return x.line_at(token, line * kWidth, x.columns); });
    sync_block();  // Rows may use shared memory
  }
}

// The power of two that brings a row's largest magnitude into float16's range. It is 1 for any usual row.
WS_DEVICE float gain_for(float largest) {
  constexpr uint32_t kExponent = 0x7F800000, kOfLargestHalf = 15u << 23;
  const bool overflows = largest > 65504 && largest < INFINITY;
  return overflows ? bit_cast<float>((bit_cast<uint32_t>(largest) & kExponent) - kOfLargestHalf) * 2 : 1;
}

// Applies what is left of the up GEMM's epilogue, a chain without operands, with a block for each row. For
// float16, it divides the row by a gain, which `combine` multiplies by again.
template <class T, class Rows, class Chain>
WS_KERNEL(kRowThreads) activate_rows(Routes routes, Matrix<Intermediate<T>> projected, Chain chain, Rows to, float* gains) {
  using Tile = gemm::Tile<1, 2 * kWidth, 0, 0, 1, Chain::kPaired>;
  const int row = static_cast<int>(block_index()), end = projected.columns,
            half = Chain::kPaired ? end / 2 : end;
  gemm::await_earlier_kernels();
  if (row >= routes.offsets[routes.experts - 1]) return;
  const auto activated = [&](int line) {
    const int first = line * kWidth;
    Array<typename Chain::Accumulator, kWidth> given;
    if constexpr (Chain::kPaired) {
      given = PairedLines{chain.pairing() == gemm::Pairing::halves, first, end}.load(projected, row);
    } else {
      given = projected.values_of(projected.line_at(row, first, end));
    }
    return chain.template apply<false, Tile>({}, {}, {}, given, [](int) { return gemm::Cell{}; });
  };
  if constexpr (kHasNarrowRange<T>) {
    float largest = 0;
    for (int line = thread_index(); line * kWidth < half; line += kRowThreads) {
      const auto values = activated(line);
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i) largest = fmaxf(largest, fabsf(values[i]));
    }
    const float gain = gain_for(block_max(largest)), inverse = 1 / gain;
    if (thread_index() == 0) gains[row] = gain;
    sync_block();  // Rows may use the same shared memory
    to.write(Copies<1>{row}, [&](int line) {
      auto values = activated(line);
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i) values[i] *= inverse;
      return pack<T>(values);
    });
  } else {
    to.write(Copies<1>{row}, [&](int line) { return pack<T>(activated(line)); });
  }
}

// What is left of the down GEMM's epilogue if its rows were divided by gains.
struct Gained {
  const float* gains;  // of each row, or null
  gemm::Vectors bias;
};

WS_HOST_DEVICE uint32_t blocks_across(int columns) {
  return static_cast<uint32_t>(ceil_div(columns, kRowThreads * kWidth));
}

// Adds each token's rows, times their gates, in the order of its slots.
template <class T, class Result = Intermediate<T>>
WS_KERNEL(kRowThreads) combine(Routes routes, gemm::Vectors gates, Matrix<Result> results, Gained gained, T* y) {
  using Loaded = decltype(results.line_at(0, 0, 0));
  constexpr int kAtOnce = 8 * sizeof(Line) / sizeof(Loaded);
  const int end = results.columns;
  const auto block = static_cast<uint32_t>(block_index());
  const int token = block / blocks_across(end),
            first = (block % blocks_across(end) * kRowThreads + thread_index()) * kWidth;
  gates.prefetch(token);
  gemm::await_earlier_kernels();
  if (first >= end) return;
  Values sums{};
  for (int done = 0; done < routes.top_k; done += kAtOnce) {
    int rows[kAtOnce];
    float weights[kAtOnce];
    Loaded lines[kAtOnce];
    WS_UNROLL
    for (int j = 0; j < kAtOnce; ++j) {
      rows[j] = done + j < routes.top_k ? routes.rows[token * routes.top_k + done + j] : -1;
      weights[j] = gates.at(token, min(done + j, routes.top_k - 1));
    }
    WS_UNROLL
    for (int j = 0; j < kAtOnce; ++j)
      lines[j] = rows[j] < 0 ? Loaded{} : results.line_at(rows[j], first, end);
    WS_UNROLL
    for (int j = 0; j < kAtOnce; ++j) {
      auto values = results.values_of(lines[j]);
      if (kHasNarrowRange<T> && gained.gains && rows[j] >= 0) {
        const int expert = routes.expert_of(token * routes.top_k + done + j);
        const float gain = gained.gains[rows[j]];
        WS_UNROLL
        for (int i = 0; i < kWidth; ++i)
          values[i] = fmaf(values[i], gain, gained.bias.at(expert, min(first + i, end - 1)));
      }
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i) sums[i] = fmaf(rows[j] < 0 ? 0 : weights[j], values[i], sums[i]);
    }
  }
  Matrix<T>{y, end}.store(token, first, end, sums);
}

}  // namespace ws::moe
