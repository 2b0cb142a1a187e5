// The passes around an MoE layer's products: gathering, the activation and the weighted sum. A thread takes a
// line of eight elements at a time.
//
// The first two hand their lines to the next product's Rows, which may quantise them:
//   write(copies, line_at)   by a block of kRowThreads. line_at(i) is the i-th line, or zeros past the end
#pragma once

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

WS_DEVICE float swish(float gate, float slope) { return quick_divide(gate, 1 + expf(-slope * gate)); }

// Unlike fminf and fmaxf, min and max keep a NaN that comes first.
WS_DEVICE float gpt_oss_activation(float gate, float up) {
  constexpr float kLimit = 7, kSlope = 1.702f;
  return swish(min<float>(gate, kLimit), kSlope) * (max<float>(min<float>(up, kLimit), -kLimit) + 1);
}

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

// A block for each row.
template <class T, class Rows>
WS_KERNEL(kRowThreads) activate(Routes routes, Matrix<T> projected, bool gpt_oss, Rows to) {
  const int row = static_cast<int>(block_index()), end = projected.columns, half = end / 2;
  gemm::await_earlier_kernels();
  if (row >= routes.offsets[routes.experts - 1]) return;
  to.write(Copies<1>{row}, [&](int line) {
    const int first = line * kWidth;
    const Array<Array<float, kWidth>, 2> pair{
        {unpack<T>(projected.line_at(row, gpt_oss ? 2 * first : first, gpt_oss ? end : half)),
         unpack<T>(projected.line_at(row, gpt_oss ? 2 * first + kWidth : half + first, end))}};
    Array<float, kWidth> values;
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      values[i] = gpt_oss ? gpt_oss_activation(pair[i / 4][i % 4 * 2], pair[i / 4][i % 4 * 2 + 1])
                          : swish(pair[0][i], 1) * pair[1][i];
    }
    return pack<T>(values);
  });
}

WS_HOST_DEVICE uint32_t blocks_across(int columns) { return ceil_div(columns, kRowThreads * kWidth); }

// Adds each token's rows, times their gates, in the order of its slots.
template <class T>
WS_KERNEL(kRowThreads) combine(Routes routes, gemm::Bias gates, Matrix<T> results, T* y) {
  constexpr int kAtOnce = 8;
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
    Line lines[kAtOnce];
    WS_UNROLL
    for (int j = 0; j < kAtOnce; ++j) {
      rows[j] = done + j < routes.top_k ? routes.rows[token * routes.top_k + done + j] : -1;
      weights[j] = gates.at(token, min(done + j, routes.top_k - 1));
    }
    WS_UNROLL
    for (int j = 0; j < kAtOnce; ++j) lines[j] = rows[j] < 0 ? Line{} : results.line_at(rows[j], first, end);
    WS_UNROLL
    for (int j = 0; j < kAtOnce; ++j) {
      const auto values = unpack<T>(lines[j]);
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
