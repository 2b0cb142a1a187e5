// One operand's way from memory, through registers, into shared memory. It takes any pitch, and transposes.
#pragma once

#include "gemm/scheduler.h"
#include "gemm/tiled/warps.h"

namespace ws::gemm::tiled {

constexpr int kRowLines = kStepBytes / sizeof(Line);
// In words, padded so that the same line of eight rows is in different banks.
constexpr int kPitch = (kStepBytes + sizeof(Line)) / 4;

// Other kinds of Source specialise it.
template <class Math, int kRows, class Source = Operand<typename Math::Element>>
class TileLoader {
 public:
  using Element = typename Math::Element;
  static constexpr int kPer = kPerLine<typename Math::Stored>, kDepth = kPer * kRowLines;

  // For these rows of a slab, whose height is `slab_rows`. With `interleaves`, they count the rows of its two
  // halves in turn.
  WS_DEVICE TileLoader(Source operand, int slab, int slab_rows, Range rows, int k, bool interleaves)
      : transposed_(sizeof(Element) > 1 && operand.transposed),
        whole_(!transposed_ && operand.pitch % kPer == 0),
        first_(first_cell(transposed_)),
        pitch_(operand.pitch),
        rows_(first_.column < kRowLines ? min(rows.size(), kRows) - first_.row : 0),
        k_(k),
        down_(interleaves ? kDown / 2 : kDown) {
    const int own = rows.begin + first_.row, row = interleaves ? own / 2 + own % 2 * (slab_rows / 2) : own;
    data_ = operand.data + (transposed_ ? (int64_t{slab} * k + first_.column * kPer) * pitch_ + row
                                        : (int64_t{slab} * slab_rows + row) * pitch_ + first_.column * kPer);
  }

  // Rows past the end stay zeros.
  WS_DEVICE void fetch(int step) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
    asm volatile("" : "+r"(step));  // or nvcc keeps a pointer for each row, and spills them
#endif
    const int k = step * kDepth, left = k_ - k - first_.column * kPer;
    if (whole_ && k + kDepth <= k_) {
      fetch_down(k, [&](const Element* from) { return *reinterpret_cast<const Held*>(from); });
    } else if (!transposed_) {
      fetch_down(k, [&](const Element* from) { return read_elements(from, 1, left); });
    } else if (k + kDepth <= k_) {
      fetch_along(k, [&](const Element* from, int) { return read_elements(from, pitch_, kPer); });
    } else {
      fetch_along(
          k, [&](const Element* from, int passed) { return read_elements(from, pitch_, left - passed); });
    }
  }

  WS_DEVICE void store(Line* tile) const {
    if (kRows < kDown && (first_.row >= kRows || first_.column >= kRowLines)) return;
    Line* const to = tile + first_.row * (kPitch / 4) + first_.column;
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i)
      to[i * (transposed_ ? kAlong : kDown * kPitch / 4)] = Math::store(held_[i]);
  }

 private:
  static constexpr int kHeld = ceil_div(kRows * kRowLines, kThreads), kPerWord = 4 / sizeof(Element);
  // From one of a thread's lines to the next: rows or, if the operand is transposed, lines of one row.
  static constexpr int kDown = kThreads / kRowLines, kAlong = kThreads / kRows;
  static_assert(kThreads % kRows == 0, "a thread keeps to one row of a transposed operand");
  using Held = Words<kPer / kPerWord>;

  // Neighbouring threads read neighbouring addresses.
  static WS_DEVICE Cell first_cell(bool transposed) {
    const int index = static_cast<uint32_t>(thread_index()) % kThreads;
    return transposed ? Cell{index % kRows, index / kRows} : Cell{index / kRowLines, index % kRowLines};
  }

  template <class Read>
  WS_DEVICE void fetch_down(int k, Read read) {
    const Element* from = data_ + k;
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i, from += down_ * pitch_) {
      if (i * kDown < rows_) held_[i] = read(from);
    }
  }

  template <class Read>
  WS_DEVICE void fetch_along(int k, Read read) {
    if (rows_ <= 0) return;
    const Element* from = data_ + k * pitch_;
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i, from += kAlong * kPer * pitch_) held_[i] = read(from, i * kAlong * kPer);
  }

  // Those past `count` are zeros.
  static WS_DEVICE Held read_elements(const Element* from, int64_t stride, int count) {
    Held held{};
    WS_UNROLL
    for (int i = 0; i < kPer; ++i, from += stride) {
      if constexpr (kPerWord == 1) {
        if (i < count) held[i] = bit_cast<uint32_t>(*from);
      } else {
        if (i < count) held[i / kPerWord] |= uint32_t{from->bits} << i % kPerWord * (32 / kPerWord);
      }
    }
    return held;
  }

  bool transposed_, whole_;
  Cell first_;           // this thread's first line in the tile
  const Element* data_;  // and in memory, at step 0
  int64_t pitch_;
  int rows_, k_;  // the rows are counted from that line's
  int down_;      // in memory, to this thread's next row
  Held held_[kHeld]{};
};

}  // namespace ws::gemm::tiled
