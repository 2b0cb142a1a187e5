// The tiled kernel's loader of a TransposedWeight. A thread takes one slice of a pair of rows.
#pragma once

#include "gemm/decoding/transposed.h"
#include "gemm/tiled/loader.h"

namespace ws::gemm::tiled {

template <class Math, int kRows, class T, class Codes, bool kScaled>
class TileLoader<Math, kRows, TransposedWeight<T, Codes, kScaled>> {
  using Weight = TransposedWeight<T, Codes, kScaled>;

 public:
  WS_DEVICE TileLoader(const Weight& weight, int group, int, Range columns, int rows, bool)
      : weight_(weight),
        group_(group),
        rows_(rows),
        left_(min<uint32_t>(columns.begin / kSliceDepth + slice(), (columns.end - 1) / kSliceDepth) *
              kSliceDepth) {}

  WS_DEVICE void fetch(int step) {
    if (!is_busy()) return;
    const int row = 2 * (step * kPairs + pair());
    WS_UNROLL
    for (int thread = 0; thread < 4; ++thread)
      shares_[thread] = weight_.codes.share_at(group_, row, left_, thread);
    if constexpr (kScaled) factors_ = weight_.outer.of_pair(group_, row, rows_, left_);
  }

  WS_DEVICE void store(Line* tile) const {
    if (!is_busy()) return;
    WS_UNROLL
    for (int thread = 0; thread < 4; ++thread) {
      const auto words = Weight::template by_column<true>(shares_[thread], factors_);
      WS_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int column = slice() * kSliceDepth + 2 * thread + i % 2 + i / 2 * 8;
        auto* const to = reinterpret_cast<Stored*>(tile + column * (kPitch / 4)) + 2 * pair();
        if constexpr (sizeof(Stored) == 2) {
          *reinterpret_cast<uint32_t*>(to) = words[i];
        } else {
          to[0] = widen(T{static_cast<uint16_t>(words[i])}),
          to[1] = widen(T{static_cast<uint16_t>(words[i] >> 16)});
        }
      }
    }
  }

 private:
  using Stored = typename Math::Stored;
  static constexpr int kPairs = TileLoader<Math, kRows>::kDepth / 2, kBusy = kPairs * kRows / kSliceDepth;
  static_assert(kBusy <= kThreads, "a tile is at most one panel wide");

  static WS_DEVICE bool is_busy() { return kBusy == kThreads || thread_index() < kBusy; }
  static WS_DEVICE int pair() { return static_cast<uint32_t>(thread_index()) % kPairs; }
  static WS_DEVICE int slice() { return static_cast<uint32_t>(thread_index()) / kPairs; }

  const Weight& weight_;
  int group_, rows_, left_;
  typename Weight::Decoder::Share shares_[4];
  Array<float, 2> factors_{{1, 1}};
};

}  // namespace ws::gemm::tiled
