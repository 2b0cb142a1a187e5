// Weights of a few bits, which are packed once into panels of 64 rows and 128 columns, and decoded on their
// way to the tensor cores. The activations have 16 bits.
//
// A format is a Decoder. The unit of its work is a slice, 16 columns deep, of a pair of neighbouring rows.
// Four threads share it, and word i of thread t has columns 2t + 8 * (i / 2) and the next, of row i % 2.
//
//   Panel                                 its bytes, a multiple of 128
//   Share(panel, pair, slice, thread)     one thread's four words
//     word<Stored, kUnusual>(i)           two values, as bfloat16 or float16, or as two floats
//   Held(panel, pair)                     for Hopper's forward pass: this thread's share of all eight slices
//     is_unusual()                        the warp needs the slower of two ways to decode
//     fragment<T, kUnusual>(slice)        the four words, as T
//     factor(row, slice)                  what the products of kScaledDepth<T> columns are worth
//   kScaledDepth<T>                       0 if fragment() applies the scales itself
//   kUnit<T>                              what a sum of 1 is worth
//   Stored<T>                             the type in which the tiled kernel's tensor cores take the values
#pragma once

#include "gemm/problem.h"

namespace ws::gemm {

constexpr int kSliceDepth = 16, kPanelSlices = kPanelDepth / kSliceDepth;

// [groups][down][across], padded with zeros.
template <class Format>
struct Panels {
  using Decoder = Format;
  using Panel = typename Decoder::Panel;
  const Panel* data;
  int down, across;

  static Panels of(const uint8_t* bytes, int64_t n, int64_t k) {
    return {reinterpret_cast<const Panel*>(bytes), static_cast<int>(ceil_div(n, kPanelRows)),
            static_cast<int>(ceil_div(k, kPanelDepth))};
  }

  // The panels of that row. What lies past the edge takes the last ones, and reaches only dropped
  // accumulators.
  WS_DEVICE const Panel* with_row(int group, uint32_t row) const {
    return data + (int64_t{group} * down + min<int>(row / kPanelRows, down - 1)) * across;
  }

  // Of the pair of rows and the slice that start there.
  WS_DEVICE typename Decoder::Share share_at(int group, uint32_t row, uint32_t left, int thread) const {
    return {with_row(group, row)[left / kPanelDepth], static_cast<int>(row % kPanelRows / 2),
            static_cast<int>(left % kPanelDepth / kSliceDepth), thread};
  }
};

template <class T, class Decoder>
struct PackedOperands {
  Operand<T> a;
  Panels<Decoder> b;
};

}  // namespace ws::gemm
