// The tiled kernel's loader for groups that are ragged along k.
#pragma once

#include "gemm/groups.h"
#include "gemm/tiled/loader.h"

namespace ws::gemm::tiled {

// A thread holds lines of one column on their way into shared memory, so that neighbours read neighbouring
// addresses.
template <class Math, int kRows, class T>
class TileLoader<Math, kRows, RowsInDepth<T>> {
 public:
  WS_DEVICE TileLoader(const RowsInDepth<T>& from, int group, int, Range rows, int, bool)
      : from_(from),
        depth_(from.groups.depth_of(group)),
        column_(min(rows.begin + cell_of(0).row, rows.end - 1)) {}

  WS_DEVICE void fetch(int step) {
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i) {
      const int first = depth_.begin + (step * kRowLines + cell_of(i).column) * kPer;
      const int count = depth_.end - first;
      const T* const from = from_.data + column_ +
                            uint64_t{static_cast<uint32_t>(first)} * static_cast<uint32_t>(from_.columns);
      Words<kPer / 2> held{};
      WS_UNROLL
      for (int j = 0; j < kPer; ++j) {
        if (j < count) held[j / 2] |= uint32_t{from[int64_t{j} * from_.columns].bits} << j % 2 * 16;
      }
      held_[i] = held;
    }
  }

  WS_DEVICE void store(Line* tile) const {
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i)
      tile[cell_of(i).row * (kPitch / 4) + cell_of(i).column] = Math::store(held_[i]);
  }

 private:
  static constexpr int kPer = kPerLine<typename Math::Stored>, kHeld = kRows * kRowLines / kThreads;
  static_assert(kHeld > 0, "each thread holds a line");

  static WS_DEVICE Cell cell_of(int i) {
    const int index = static_cast<uint32_t>(thread_index()) % kThreads + i * kThreads;
    return {index % kRows, index / kRows};
  }

  const RowsInDepth<T>& from_;
  Range depth_;
  int column_;
  Words<kPer / 2> held_[kHeld]{};
};

}  // namespace ws::gemm::tiled
