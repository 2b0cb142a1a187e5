// How the embedding backward reads indices and gradient rows, and writes rows of the result.
#pragma once

#include "grouping/block_sum.h"

namespace ws::embedding {

using grouping::Place;

// An index's row, or `rows` if it is the padding or out of range.
template <class Index>
struct RowKeys {
  const Index* indices;
  uint32_t rows;
  int64_t padding;

  WS_DEVICE uint32_t operator()(uint32_t i) const {
    const int64_t index = indices[i];
    return static_cast<uint64_t>(index) >= rows || index == padding ? rows : static_cast<uint32_t>(index);
  }
};

// One thread's line of every row. If rows are not whole lines, its elements lie a team's width apart instead,
// so that the single accesses of neighbouring lanes still coalesce.
template <class T, bool kWholeLines>
class Columns {
 public:
  WS_DEVICE Columns(int64_t width, int slice, int lanes, int lane)
      : width_(width),
        first_(int64_t{slice} * lanes * kPerLine<T> + lane * (kWholeLines ? kPerLine<T> : 1)),
        stride_(lanes) {}

  WS_DEVICE Line load(const T* matrix, uint32_t row) const {
    const T* from = matrix + row * width_ + first_;
    if constexpr (kWholeLines) {
      return first_ < width_ ? load_once(reinterpret_cast<const Line*>(from)) : Line{};
    } else {
      Array<T, kPerLine<T>> elements;
      WS_UNROLL
      for (int i = 0; i < kPerLine<T>; ++i)
        elements[i] = i * stride_ < width_ - first_ ? from[i * stride_] : T{};
      return bit_cast<Line>(elements);
    }
  }

  WS_DEVICE void store(T* matrix, uint32_t row, Line line) const {
    T* to = matrix + row * width_ + first_;
    if constexpr (kWholeLines) {
      if (first_ < width_) store_once(reinterpret_cast<Line*>(to), line);
    } else {
      const auto elements = bit_cast<Array<T, kPerLine<T>>>(line);
      WS_UNROLL
      for (int i = 0; i < kPerLine<T>; ++i) {
        if (i * stride_ < width_ - first_) to[i * stride_] = elements[i];
      }
    }
  }

 private:
  int64_t width_, first_;
  int stride_;
};

// The Job of grouping/segmented_sum.h.
template <class T, bool kWholeLines>
struct SumRows {
  static_assert(sizeof(T) >= 2,
                "the sums that a block keeps in shared memory need a dtype of at least 16 bits");
  using Wide = decltype(widen(T{}));
  using Sum = grouping::Sum<Wide, kPerLine<T>>;
  // Pieces are short, since their rows are not in the L2 cache and a long one would end the launch late.
  static constexpr uint32_t kSpacing = kWarpSize;

  struct Reader {
    static constexpr int kInFlight = kWholeLines ? 8 : 4;

    const T* grad;
    Columns<T, kWholeLines> columns;

    WS_DEVICE Line load(uint32_t token) const { return columns.load(grad, token); }
    WS_DEVICE static void add(Sum& sum, Line line, float) { sum += unpack<T, Wide>(line); }
  };

  struct Source {
    using Sum = typename SumRows::Sum;

    const T* grad;
    int64_t width;
    int slice, lines;
    uint32_t end_key;

    WS_DEVICE Reader reader(int line) const { return {grad, {width, slice, lines, line}}; }
    template <class Read>
    WS_DEVICE void with_reader(int line, Read read) const {
      read(reader(line));
    }
  };

  const T* grad;
  T* result;
  int64_t width;
  uint32_t rows;
  int lanes;  // of a slice
  bool take_mean;

  WS_DEVICE Source source(int slice, uint32_t = 0) const { return {grad, width, slice, lanes, rows}; }
  WS_DEVICE bool needs_bounds() const { return take_mean; }
  WS_DEVICE static void settle(const Source&, int64_t) {}

  WS_DEVICE void finish(const Source& source, int line, grouping::Run run, Sum sum) const {
    if (take_mean) {
      WS_UNROLL
      for (int i = 0; i < kPerLine<T>; ++i) sum[i] /= static_cast<Wide>(run.length());
    }
    source.reader(line).columns.store(result, run.key, pack<T, Wide>(sum));
  }

  WS_DEVICE void clear(Place place, uint32_t row) const {
    source(place.slice).reader(place.lane).columns.store(result, row, Line{});
  }
};

}  // namespace ws::embedding
