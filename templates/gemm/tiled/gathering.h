// The tiled kernel's loaders for rows that an index picks.
#pragma once

#include "gemm/picked_rows.h"
#include "gemm/tiled/loader.h"

namespace ws::gemm::tiled {

// The lines that a thread holds on their way into shared memory. Neighbouring threads read neighbouring
// addresses.
template <class Math, int kRows, bool kTransposed>
class HeldLines {
 public:
  WS_DEVICE void store(Line* tile) const {
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i)
      tile[cell_of(i).row * (kPitch / 4) + cell_of(i).column] = Math::store(held_[i]);
  }

 protected:
  static constexpr int kPer = kPerLine<typename Math::Stored>, kDepth = kPer * kRowLines,
                       kHeld = kRows * kRowLines / kThreads;
  static_assert(kHeld > 0, "each thread holds a line");
  using Held = Words<kPer / 2>;

  static WS_DEVICE Cell cell_of(int i) {
    const int index = static_cast<uint32_t>(thread_index()) % kThreads + i * kThreads;
    return kTransposed ? Cell{index % kRows, index / kRows} : Cell{index / kRowLines, index % kRowLines};
  }

  // Those past `count` are zeros.
  template <class AddressOf>
  static WS_DEVICE Held read_elements(int count, AddressOf address_of) {
    Held held{};
    WS_UNROLL
    for (int i = 0; i < kPer; ++i) {
      if (i < count) held[i / 2] |= uint32_t{address_of(i)->bits} << i % 2 * 16;
    }
    return held;
  }

  Held held_[kHeld]{};
};

template <class Math, int kRows, class T>
class TileLoader<Math, kRows, PickedRows<T>> : public HeldLines<Math, kRows, false> {
  using Lines = HeldLines<Math, kRows, false>;

 public:
  WS_DEVICE TileLoader(const PickedRows<T>& from, int, int, Range rows, int, bool) : from_(from) {
    WS_UNROLL
    for (int i = 0; i < Lines::kHeld; ++i)
      rows_[i] = from.row_of(min(rows.begin + Lines::cell_of(i).row, rows.end - 1));
  }

  WS_DEVICE void fetch(int step) {
    const int first = step * Lines::kDepth + Lines::cell_of(0).column * Lines::kPer;
    const bool is_whole = from_.columns % Lines::kPer == 0 && first < from_.columns;
    WS_UNROLL
    for (int i = 0; i < Lines::kHeld; ++i) {
      const T* const line = from_.at(rows_[i], first);
      this->held_[i] = is_whole
                           ? *reinterpret_cast<const typename Lines::Held*>(line)
                           : Lines::read_elements(from_.columns - first, [&](int j) { return line + j; });
    }
  }

 private:
  const PickedRows<T>& from_;
  int rows_[Lines::kHeld];
};

template <class Math, int kRows, class T>
class TileLoader<Math, kRows, RowsInDepth<T>> : public HeldLines<Math, kRows, true> {
  using Lines = HeldLines<Math, kRows, true>;

 public:
  WS_DEVICE TileLoader(const RowsInDepth<T>& from, int group, int, Range rows, int, bool)
      : from_(from),
        depth_(from.groups.depth_of(group)),
        column_(min(rows.begin + Lines::cell_of(0).row, rows.end - 1)) {}

  WS_DEVICE void fetch(int step) {
    WS_UNROLL
    for (int i = 0; i < Lines::kHeld; ++i) {
      const int first = depth_.begin + step * Lines::kDepth + Lines::cell_of(i).column * Lines::kPer;
      this->held_[i] = Lines::read_elements(
          depth_.end - first, [&](int j) { return from_.at(from_.row_of(first + j), column_); });
    }
  }

 private:
  const RowsInDepth<T>& from_;
  Range depth_;
  int column_;
};

}  // namespace ws::gemm::tiled
