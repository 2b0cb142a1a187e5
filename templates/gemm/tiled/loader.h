// One operand's way from memory, through registers, into shared memory. It takes any pitch, and transposes.
#pragma once

#include "gemm/scheduler.h"
#include "gemm/tiled/warps.h"

namespace ws::gemm::tiled {

constexpr int kRowLines = kStepBytes / sizeof(Line);
// In words, padded so that mma::load has no bank conflict.
constexpr int kPitch = kStepBytes / 4 + mma::kWords;

// Other kinds of Source specialise it.
template <class Math, int kRows, class Source = Operand<typename Math::Element>>
class TileLoader {
 public:
  using Element = typename Math::Element;
  static constexpr int kPer = kPerLine<typename Math::Stored>, kDepth = kPer * kRowLines;

  // For these rows of a slab, whose height is `slab_rows`.
  WS_DEVICE TileLoader(Source operand, int slab, int slab_rows, Range rows, int k)
      : transposed_(sizeof(Element) == 4 && operand.transposed),
        whole_(!transposed_ && operand.pitch % kPer == 0),
        data_(operand.data + (int64_t{slab} * slab_rows + rows.begin) * (transposed_ ? 1 : operand.pitch)),
        pitch_(operand.pitch),
        rows_(min(rows.size(), kRows)),
        k_(k) {}

  // Rows past the end repeat the last one, and reach only sums that are dropped.
  WS_DEVICE void fetch(int step) {
    const auto fetch_with = [&](auto read) {
      WS_UNROLL
      for (int i = 0; i < kHeld; ++i) {
        const Cell cell = cell_of(i);
        held_[i] = read(min(cell.row, rows_ - 1), step * kDepth + min(cell.column, kRowLines - 1) * kPer);
      }
    };
    if (whole_ && (step + 1) * kDepth <= k_) {
      fetch_with([&](int row, int k) { return *reinterpret_cast<const Held*>(data_ + row * pitch_ + k); });
    } else if (transposed_ && (step + 1) * kDepth <= k_) {
      fetch_with([&](int row, int k) { return read_elements(data_ + k * pitch_ + row, pitch_, kPer); });
    } else {
      fetch_with([&](int row, int k) {
        return transposed_ ? read_elements(data_ + k * pitch_ + row, pitch_, k_ - k)
                           : read_elements(data_ + row * pitch_ + k, 1, k_ - k);
      });
    }
  }

  WS_DEVICE void store(Line* tile) const {
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i) {
      const Cell cell = cell_of(i);
      if (kRows * kRowLines % kThreads == 0 || (cell.row < kRows && cell.column < kRowLines))
        tile[cell.row * (kPitch / 4) + cell.column] = Math::store(held_[i]);
    }
  }

 private:
  static constexpr int kHeld = ceil_div(kRows * kRowLines, kThreads), kPerWord = 4 / sizeof(Element);
  using Held = Words<kPer / kPerWord>;

  // Neighbouring threads read neighbouring addresses.
  WS_DEVICE Cell cell_of(int i) const {
    const int line = i * kThreads + thread_index() % kThreads;
    return transposed_ ? Cell{line % kRows, line / kRows} : Cell{line / kRowLines, line % kRowLines};
  }

  // Those past `count` are zeros.
  static WS_DEVICE Held read_elements(const Element* from, int64_t stride, int count) {
    Held held{};
    WS_UNROLL
    for (int i = 0; i < kPer; ++i) {
      if constexpr (kPerWord == 1) {
        if (i < count) held[i] = bit_cast<uint32_t>(from[i * stride]);
      } else {
        if (i < count)
          held[i / kPerWord] |= uint32_t{from[i * stride].bits} << i % kPerWord * (32 / kPerWord);
      }
    }
    return held;
  }

  bool transposed_, whole_;
  const Element* data_;
  int64_t pitch_;
  int rows_, k_;
  Held held_[kHeld];
};

}  // namespace ws::gemm::tiled
