// How a block's threads cover the unquantised values: as 16-byte lines of rows padded to whole groups.
#pragma once

#include "primitives/warp.h"

namespace ws::mx4 {

constexpr int kUsualThreads = 256;

template <class T, int kGroupSize, int kThreadCount = kUsualThreads>
struct Tile {
  static_assert(kGroupSize >= 8 && (kGroupSize & (kGroupSize - 1)) == 0,
                "group_size must be a power of two, and at least 8");
  static_assert(kPerLine<T> <= 8, "a line's nibbles must fit 32 bits, so dtype needs at least 16");

  static constexpr int kThreads = kThreadCount;
  static constexpr int kLinesPerGroup = kGroupSize / kPerLine<T>;
  // Several lines in flight hide memory latency; a large group takes more, to stay within one warp.
  static constexpr int kLinesPerThread = max(4, kLinesPerGroup / kWarpSize);
  static constexpr int kLines = kThreads * kLinesPerThread;
  static constexpr int kGroups = kLines / kLinesPerGroup;
  static constexpr int kBytesPerLine = kPerLine<T> / 2;  // once quantised

  static Grid grid(int64_t groups) { return {ceil_div(groups, kGroups), kThreads}; }

  // Which of the tile's lines is this thread's i-th.
  WS_DEVICE static uint32_t line(int i) {
    return (warp_index() * kLinesPerThread + i) * kWarpSize + lane_index();
  }
};

// Contiguous rows of any length and alignment, addressed by padded line.
template <class T>
struct PaddedRows {
  T* data;
  int64_t columns;
  int64_t lines_per_row;
  int64_t lines;
  int64_t plain_lines;  // how many leading lines lie in memory as a plain aligned array

  PaddedRows(T* data, int64_t rows, int64_t columns, int64_t padded_columns)
      : data(data),
        columns(columns),
        lines_per_row(padded_columns / kPerLine<T>),
        lines(rows * lines_per_row),
        plain_lines(!is_line_aligned(data) ? 0
                                           : (columns == padded_columns ? lines : columns / kPerLine<T>)) {}

  struct Span {
    T* first;
    int count;  // elements of the line that are no padding
  };

  WS_DEVICE Span find(int64_t line) const {
    const int64_t row = line / lines_per_row, column = line % lines_per_row * kPerLine<T>;
    if (line >= lines || column >= columns) return {data, 0};
    return {data + row * columns + column, static_cast<int>(min<int64_t>(columns - column, kPerLine<T>))};
  }
};

// These two serve ragged and misaligned rows. Outlined, they stay out of the way of the plain path.
template <class T>
WS_DEVICE_OUTLINED Line load_padded(PaddedRows<const T> rows, int64_t line) {
  const auto [first, count] = rows.find(line);
  if (count == kPerLine<T> && is_line_aligned(first)) return *reinterpret_cast<const Line*>(first);
  Array<T, kPerLine<T>> elements;
  WS_UNROLL
  for (int i = 0; i < kPerLine<T>; ++i) elements[i] = i < count ? first[i] : T{};
  return bit_cast<Line>(elements);
}

template <class T>
WS_DEVICE_OUTLINED void store_padded(PaddedRows<T> rows, int64_t line, Line value) {
  const auto [first, count] = rows.find(line);
  if (count == kPerLine<T> && is_line_aligned(first)) {
    *reinterpret_cast<Line*>(first) = value;
    return;
  }
  const auto elements = bit_cast<Array<T, kPerLine<T>>>(value);
  WS_UNROLL
  for (int i = 0; i < kPerLine<T>; ++i) {
    if (i < count) first[i] = elements[i];
  }
}

}  // namespace ws::mx4
