// How the tiled kernel multiplies by packed weights: they are decoded, with their scales, on their way into
// shared memory.
#pragma once

#include "gemm/decoding/panels.h"
#include "gemm/tiled/mainloop.h"

namespace ws::gemm::tiled {

template <Engine kEngine, class T, class Type>
struct DecodedMath : Plain<T, float> {};

template <class T, class Type>
struct DecodedMath<Engine::mma, T, Type> : OnMatrixUnits {
  using Element = T;
  using Stored = Type;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<2> words) { return Plain<T, float>::store(words); }
  static WS_DEVICE Line store(Words<4> words) { return bit_cast<Line>(words); }

  static WS_DEVICE void multiply(Sums& sums, const Factor& a, const Factor& b) {
    mma::multiply_add<Stored>(sums, a, b);
  }
};

// A thread takes one slice of a pair of rows.
template <class Math, int kRows, class Decoder>
class TileLoader<Math, kRows, Panels<Decoder>> {
 public:
  WS_DEVICE TileLoader(Panels<Decoder> weights, int slab, int, Range rows, int, bool)
      : panels_(weights.with_row(slab, rows.begin + 2 * pair())) {}

  WS_DEVICE void fetch(uint32_t step) {
    if (pair() >= kRows / 2) return;
    WS_UNROLL
    for (int thread = 0; thread < 4; ++thread)
      shares_[thread] = {panels_[step * kSlices / kPanelSlices], static_cast<int>(pair() % (kPanelRows / 2)),
                         static_cast<int>(step * kSlices % kPanelSlices | own_slice()), thread};
  }

  WS_DEVICE void store(Line* tile) const {
    if (pair() >= kRows / 2) return;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) {
      Array<Words<kWidening>, 4> values;
      WS_UNROLL
      for (int thread = 0; thread < 4; ++thread)
        values[thread] = shares_[thread].template word<typename Math::Stored, true>(i);
      Line* const to = tile + (2 * pair() + i % 2) * (kPitch / 4) + (2 * own_slice() + i / 2) * kWidening;
      WS_UNROLL
      for (int j = 0; j < kWidening; ++j) to[j] = bit_cast<Array<Line, kWidening>>(values)[j];
    }
  }

 private:
  static constexpr int kWidening = sizeof(typename Math::Stored) / 2;
  static constexpr uint32_t kSlices = TileLoader<Math, kRows>::kDepth / kSliceDepth;
  static_assert(kRows % kPanelRows == 0 && kRows / 2 * kSlices <= kThreads,
                "a tile is one or two panels wide");

  static WS_DEVICE uint32_t pair() { return static_cast<uint32_t>(thread_index()) % kThreads / kSlices; }
  static WS_DEVICE uint32_t own_slice() { return static_cast<uint32_t>(thread_index()) % kSlices; }

  const typename Decoder::Panel* panels_;
  typename Decoder::Share shares_[4];
};

}  // namespace ws::gemm::tiled
