// How the tiled kernel multiplies by MXFP4. The weights are decoded, with their scales, on their way into
// shared memory. Only a type with float32's exponent holds every scale, so float16 activations go through
// TF32.
#pragma once

#include "gemm/tiled/mainloop.h"
#include "mx4/panel.h"

namespace ws::mx4 {

using gemm::Engine;

template <Engine kEngine, class T>
struct Math : gemm::tiled::Plain<T, float> {};

template <class T>
struct Math<Engine::mma, T> : gemm::tiled::OnMatrixUnits {
  using Element = T;
  using Stored = std::conditional_t<kSame<T, bfloat16>, bfloat16, tfloat32>;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<2> words) { return gemm::tiled::Plain<T, float>::store(words); }
  static WS_DEVICE Line store(Words<4> words) { return bit_cast<Line>(words); }

  static WS_DEVICE void multiply(Sums& sums, const Factor& a, const Factor& b) {
    mma::multiply_add<Stored>(sums, a, b);
  }
};

}  // namespace ws::mx4

namespace ws::gemm::tiled {

// A thread takes one slice of a pair of rows.
template <class Math, int kRows>
class TileLoader<Math, kRows, mx4::Panels> {
 public:
  WS_DEVICE TileLoader(mx4::Panels weights, int slab, int, Range rows, int)
      : panels_(weights.with_row(slab, rows.begin + 2 * pair())) {}

  WS_DEVICE void fetch(uint32_t step) {
    if (pair() >= kRows / 2) return;
    const mx4::Panel& panel = panels_[step * kSlices / mx4::kPanelSlices];
    const uint32_t in_panel = pair() % (mx4::kPanelRows / 2),
                   slice = step * kSlices % mx4::kPanelSlices | own_slice();
    WS_UNROLL
    for (int i = 0; i < 4; ++i) words_[i] = panel.word(in_panel, i, slice);
    WS_UNROLL
    for (int row = 0; row < 2; ++row) scales_[row] = panel.scale(in_panel, row, slice);
  }

  WS_DEVICE void store(Line* tile) const {
    if (pair() >= kRows / 2) return;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) {
      Line line;
      WS_UNROLL
      for (int j = 0; j < 4; ++j)
        line.words[j] = mx4::decode_pair(words_[j], i, mx4::factors_of(scales_[i % 2], 0));
      Line* const to = tile + (2 * pair() + i % 2) * (kPitch / 4) + (2 * own_slice() + i / 2) * kWidening;
      if constexpr (kWidening == 1) {
        *to = line;
      } else {
        const auto halves = bit_cast<Array<Line, 2>>(unpack<bfloat16>(line));
        to[0] = halves[0], to[1] = halves[1];
      }
    }
  }

 private:
  static constexpr int kWidening = sizeof(typename Math::Stored) / sizeof(bfloat16);
  static constexpr uint32_t kSlices = TileLoader<Math, kRows>::kDepth / mx4::kSliceDepth;
  static_assert(kRows % mx4::kPanelRows == 0 && kRows / 2 * kSlices <= kThreads);

  static WS_DEVICE uint32_t pair() { return static_cast<uint32_t>(thread_index()) % kThreads / kSlices; }
  static WS_DEVICE uint32_t own_slice() { return static_cast<uint32_t>(thread_index()) % kSlices; }

  const mx4::Panel* panels_;
  Words<4> words_{};
  Words<2> scales_{};
};

}  // namespace ws::gemm::tiled
