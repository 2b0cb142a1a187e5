// What an epilogue's functor reads beside the accumulator. A kernel stages a tile's part of each operand
// while its mainloop runs, and then reads it for several cells at once.
#pragma once

#include "gemm/problem.h"

namespace ws::gemm {

/// The values of two paired columns, or those of two outputs.
struct alignas(8) Pair {
  float first, second;

  friend WS_DEVICE Pair operator+(Pair a, Pair b) { return {a.first + b.first, a.second + b.second}; }
  friend WS_DEVICE Pair operator*(Pair a, Pair b) { return {a.first * b.first, a.second * b.second}; }
  friend WS_DEVICE Pair operator*(Pair a, float b) { return {a.first * b, a.second * b}; }
};

// Where a tile lies in the output.
struct Window {
  int batch, group, slab, top, left;
  Range rows;  // of the whole group

  template <class Tile>
  static WS_DEVICE Window of(const Work& work) {
    return {work.batch, work.group, work.slab, work.top, Tile::kPaired ? work.left / 2 : work.left,
            work.rows};
  }

  // The nearest that exist. What is read for a cell outside the output is dropped with it.
  WS_DEVICE int row_near(int row) const { return min(top + row, rows.end - 1); }
  WS_DEVICE int column_near(const Shape& shape, int column) const {
    return min(left + column, shape.width() - 1);
  }
};

// The threads that stage a tile's operands, and how many loads each has registers for.
template <int kCount, int kLoads = 8>
struct Stagers {
  static constexpr int kThreads = kCount, kAtOnce = kLoads;
  int index;
};

// A vector for each group, whose dtype is read at run time.
class Vectors {
 public:
  Vectors() = default;

  template <class T>
  Vectors(const T* data, int64_t group_stride = 0) : data_(data), group_stride_(group_stride) {
    take_dtype_of(data);
  }

  template <class... Types>
  Vectors(OneOf<false, Types...> given, int64_t group_stride = 0)
      : data_(given.data), group_stride_(group_stride) {
    (..., take_dtype_of(given.template as<Types>()));
  }

  Vectors(const Scales& scales)
      : data_(scales.data), group_stride_(scales.group_stride), stride_(scales.row_stride), absent_(1) {}

  WS_HOST_DEVICE explicit operator bool() const { return data_; }

  WS_DEVICE float at(int group, int index) const {
    return at<1>(group, [&](int) { return index; })[0];
  }

  // All the loads are under way before the first is used.
  template <int kCount, class IndexOf>
  WS_DEVICE Array<float, kCount> at(int group, IndexOf index_of) const {
    Array<float, kCount> values;
    const auto fill = [&](auto value_at) {
      WS_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] = value_at(group * group_stride_ + index_of(i) * stride_);
    };
    if (!data_) {
      fill([&](int64_t) { return absent_; });
    } else if (is_wide_) {
      fill([&](int64_t place) { return static_cast<const float*>(data_)[place]; });
    } else {
      fill([&](int64_t place) {
        const uint16_t bits = static_cast<const uint16_t*>(data_)[place];
        return is_bfloat16_ ? widen(bfloat16{bits}) : widen(float16{bits});
      });
    }
    return values;
  }

  WS_DEVICE void prefetch(int group) const {
    if (data_) ws::prefetch(static_cast<const uint16_t*>(data_) + group * group_stride_ * (1 + is_wide_));
  }

 protected:
  template <int kSize, class Threads, class IndexOf>
  WS_DEVICE void gather(float* staged, int group, Threads stagers, IndexOf index_of) const {
    constexpr int kThreads = Threads::kThreads, kEach = min<int>(ceil_div(kSize, kThreads), Threads::kAtOnce);
    WS_UNROLL_BY(1)
    for (int first = stagers.index; first < kSize; first += kEach * kThreads) {
      const auto values = at<kEach>(group, [&](int i) { return index_of(first + i * kThreads); });
      WS_UNROLL
      for (int i = 0; i < kEach; ++i) {
        if (const int own = first + i * kThreads; own < kSize) staged[own] = values[i];
      }
    }
  }

 private:
  template <class T>
  void take_dtype_of(const T* data) {
    static_assert(kOneOf<T, float, float16, bfloat16>,
                  "an epilogue's operand is of float32, float16 or bfloat16");
    if (data) is_wide_ = kSame<T, float>, is_bfloat16_ = kSame<T, bfloat16>;
  }

  const void* data_ = nullptr;
  int64_t group_stride_ = 0, stride_ = 1;
  float absent_ = 0;
  bool is_wide_ = true, is_bfloat16_ = false;
};

/// A value for each row: `PerRow(call.scale)`, or with a stride for each batch. A null pointer gives zeros.
struct PerRow : Vectors {
  using Vectors::Vectors;

  template <bool kPaired>
  using Value = float;
  template <class Tile, bool kPaired>
  using Staged = Array<float, Tile::kM>;

  template <class Tile, int kRows, class Threads>
  WS_DEVICE void stage(Array<float, kRows>& staged, const Shape&, const Window& window,
                       Threads stagers) const {
    gather<kRows>(staged.items, window.batch, stagers, [&](int i) { return window.row_near(i); });
  }

  template <int kCount, bool, int kRows, class CellOf>
  WS_DEVICE auto read(const Array<float, kRows>& staged, const Shape&, const Window&, CellOf cell_of) const {
    Array<float, kCount> values;
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) values[i] = staged[cell_of(i).row];
    return values;
  }
};

/// The same for each column, with a stride for each group. A functor that takes a Pair gets a Pair of these.
struct PerColumn : Vectors {
  using Vectors::Vectors;

  template <bool kPaired>
  using Value = std::conditional_t<kPaired, Pair, float>;
  template <class Tile, bool kPaired>
  using Staged =
      Packed<Value<kPaired>,
             (Tile::kWidth < 32 ? Tile::kWidth : ceil_div(Tile::kWidth, 64) * 64)>;  // whole chunks

  template <class Tile, class T, int kWidth, class Threads>
  WS_DEVICE void stage(Packed<T, kWidth>& staged, const Shape& shape, const Window& window,
                       Threads stagers) const {
    gather<sizeof(staged) / sizeof(float)>(
        reinterpret_cast<float*>(&staged), window.group, stagers, [&](int i) {
          return kSame<T, Pair> ? shape.paired_column(window.column_near(shape, i / 2), i % 2)
                                : window.column_near(shape, i);
        });
  }

  template <int kCount, bool kInTwos, class T, int kWidth, class CellOf>
  WS_DEVICE auto read(const Packed<T, kWidth>& staged, const Shape&, const Window&, CellOf cell_of) const {
    constexpr int kRun = kInTwos ? 2 : 1;
    Array<T, kCount> values;
    WS_UNROLL
    for (int i = 0; i < kCount; ++i)
      values[i] = reinterpret_cast<const Packed<T, kRun>&>(staged[cell_of(i / kRun * kRun).column])[i % kRun];
    return values;
  }
};

/// A value for each element of the output, in a dense tensor of its shape. A null pointer gives zeros.
template <class T>
struct PerElement {
  const T* data;

  explicit PerElement(const T* data) : data(data) {}

  template <bool kPaired>
  using Value = float;
  struct Nothing {};
  template <class Tile, bool kPaired>
  using Staged = Nothing;

  // Only into the L2 cache: shared memory is better spent on the mainloop.
  template <class Tile, class Threads>
  WS_DEVICE void stage(Nothing&, const Shape& shape, const Window& window, Threads stagers) const {
    constexpr int kStride = 128 / sizeof(T), kAcross = ceil_div(Tile::kWidth, kStride);
    const int count = data ? min(int{Tile::kM}, window.rows.end - window.top) * kAcross : 0;
    WS_UNROLL_BY(1)
    for (int i = stagers.index; i < count; i += Threads::kThreads)
      prefetch(address(shape, window, {i / kAcross, i % kAcross * kStride}));
  }

  // With kInTwos, cells 2i and 2i + 1 are neighbours, of which the first has an even column.
  template <int kCount, bool kInTwos, class CellOf>
  WS_DEVICE auto read(const Nothing&, const Shape& shape, const Window& window, CellOf cell_of) const {
    using Two = Packed<T, 2>;
    Array<float, kCount> values{};
    if (!data) return values;
    // Counted from the first cell, a row's cells are at constant distances.
    const int first = cell_of(0).column, room = shape.width() - window.left - first;
    const auto distance = [&](int i) { return cell_of(i).column - first; };
    Array<const T*, kCount> starts;
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) starts[i] = address(shape, window, {cell_of(i).row, first});
    if (kInTwos && shape.width() % 2 == 0 && reinterpret_cast<uintptr_t>(data) % sizeof(Two) == 0) {
      WS_UNROLL
      for (int i = 0; i + 1 < kCount; i += 2) {
        const auto two = distance(i) < room ? *reinterpret_cast<const Two*>(starts[i] + distance(i)) : Two{};
        values[i] = widen(two[0]), values[i + 1] = widen(two[1]);
      }
    } else {
      WS_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] = widen(distance(i) < room ? starts[i][distance(i)] : T{});
    }
    return values;
  }

 private:
  WS_DEVICE const T* address(const Shape& shape, const Window& window, Cell cell) const {
    const int64_t row = int64_t{window.batch} * shape.m + window.row_near(cell.row);
    return data + row * shape.width() + window.column_near(shape, cell.column);
  }
};

}  // namespace ws::gemm
