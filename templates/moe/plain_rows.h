// The Rows of an MoE layer whose activations stay in 16 bits.
#pragma once

#include "moe/layer.h"

namespace ws::moe {

// They are padded with zeros, so that each starts on 16 bytes.
template <class T>
struct PlainRows {
  int columns, pitch;
  T* data;

  PlainRows(Arena& arena, int64_t count, int columns)
      : columns(columns), pitch(ceil_div(columns, kWidth) * kWidth), data(arena.take<T>(count * pitch)) {}

  template <int kCopies, class LineAt>
  WS_DEVICE void write(Copies<kCopies> copies, LineAt line_at) const {
    for (int line = thread_index(); line < pitch / kWidth; line += kRowThreads)
      copies.store(data, pitch, line, line_at(line));
  }

  template <class Call, class Operands>
  static constexpr bool kTakesTilesOf = true;
  bool takes_tiles() const { return pitch == columns; }

  template <class Chain>
  static Chain rounded(const Chain& chain) {
    return chain;
  }

  template <class Chain>
  auto filled_by(const Chain& chain) const {
    return chain.into(data);
  }
};

// The base of Experts whose GEMMs have no scales to apply.
template <class T>
struct Unscaled {
  using Rows = PlainRows<T>;

  template <class Chain>
  static auto start(const Chain& chain, const Rows&, const gemm::Shape&, gemm::PerColumn bias) {
    return gemm::with_bias(chain, bias);
  }
};

}  // namespace ws::moe
