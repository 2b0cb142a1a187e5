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

  WS_DEVICE Array<float, kWidth> line_at(int row, int first, int end) const {
    const float* const from = data + int64_t{row} * columns + first;
    if (first + kWidth <= end && is_line_aligned(from)) {
      const auto* const lines = reinterpret_cast<const Line*>(from);
      return bit_cast<Array<float, kWidth>>(Array<Line, 2>{{load_global(lines), load_global(lines + 1)}});
    }
    Array<float, kWidth> values{};
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      if (first + i < end) values[i] = from[i];
    }
    return values;
  }
};

template <class T>
constexpr bool kHasNarrowRange = std::is_same_v<T, float16>;

// The element of the GEMMs' results.
template <class T>
using Intermediate = std::conditional_t<kHasNarrowRange<T>, float, T>;

WS_DEVICE Array<float, kWidth> values_of(const Line& line) { return unpack<bfloat16>(line); }
WS_DEVICE Array<float, kWidth> values_of(const Array<float, kWidth>& values) { return values; }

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
      const bool in_halves = chain.pairing() == gemm::Pairing::halves;
      const Array<Array<float, kWidth>, 2> both{
          {values_of(projected.line_at(row, in_halves ? first : 2 * first, in_halves ? half : end)),
           values_of(projected.line_at(row, in_halves ? half + first : 2 * first + kWidth, end))}};
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i)
        given[i] = in_halves ? gemm::Pair{both[0][i], both[1][i]}
                             : gemm::Pair{both[i / 4][i % 4 * 2], both[i / 4][i % 4 * 2 + 1]};
    } else {
      given = values_of(projected.line_at(row, first, end));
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

WS_HOST_DEVICE uint32_t blocks_across(int columns) { return ceil_div(columns, kRowThreads * kWidth); }

// Adds each token's rows, times their gates, in the order of its slots.
template <class T>
WS_KERNEL(kRowThreads) combine(Routes routes, gemm::Vectors gates, Matrix<Intermediate<T>> results, Gained gained, T* y) {
  using Loaded = decltype(results.line_at(0, 0, 0));
  constexpr int kAtOnce = 8 * sizeof(Line) / sizeof(Loaded);
  const int end = results.columns;
  const auto block = static_cast<uint32_t>(block_index());
  const int token = block / blocks_across(end),
            first = (block % blocks_across(end) * kRowThreads + thread_index()) * kWidth;
  gates.prefetch(token);
  gemm::await_earlier_kernels();
  if (first >= end) return;
  Array<float, kWidth> sums{};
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
      auto values = values_of(lines[j]);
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
  T* const to = y + int64_t{token} * end + first;
  if (end % kWidth == 0) {
    *reinterpret_cast<Line*>(to) = pack<T>(sums);
  } else {
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      if (first + i < end) to[i] = narrow<T>(sums[i]);
    }
  }
}

}  // namespace ws::moe
