// FP8 quantisation by column, transposed, and in the same pass by row. FP8 tensor cores take only operands
// that lie along k, and training multiplies each tensor along both of its dimensions.
//
// One kernel finds the largest magnitudes, and a second converts. A thread holds 8 x 8 elements, and so
// transposes them without shared memory.
#pragma once

#include "fp8/pieces.h"
#include "gemm/dependent_launch.h"
#include "primitives/atomics.h"

namespace ws::fp8 {

constexpr int kPatch = 8, kSquare = 128, kSquareThreads = kSquare * kSquare / (kPatch * kPatch);

// As integers, magnitudes keep their order and a NaN beats them all.
struct Maxima {
  uint32_t *of_rows, *of_columns;
};

// 32 threads take 64 rows of 32 columns, so that they fill whole sectors in either layout.
template <class Call>
struct Patch {
  using T = typename Call::dtype;
  static constexpr int kAcross = 4, kDown = 8, kLines = kPatch / kPerLine<T>;

  int top, left;
  Line lines[kPatch][kLines]{};

  static WS_DEVICE int across() { return static_cast<uint32_t>(thread_index()) % kAcross; }
  static WS_DEVICE int down() { return static_cast<uint32_t>(thread_index()) / kAcross % kDown; }

  WS_DEVICE Patch(const Call& call, uint32_t square) {
    const uint32_t squares_across = static_cast<uint32_t>(ceil_div(call.K, kSquare)),
                   team = thread_index() / (kAcross * kDown);
    top = square / squares_across * kSquare + (team / 4 * kDown + down()) * kPatch;
    left = square % squares_across * kSquare + (team % 4 * kAcross + across()) * kPatch;
    const T* const from = call.x + top * call.x_strides[0] + left;
    WS_UNROLL
    for (int i = 0; i < kPatch; ++i) {
      if (top + i >= call.R || left >= call.K) continue;
      const T* const row = from + i * call.x_strides[0];
      if constexpr (Call::whole_lines) {
        WS_UNROLL
        for (int j = 0; j < kLines; ++j) lines[i][j] = load_global(reinterpret_cast<const Line*>(row) + j);
      } else {
        Array<T, kPatch> elements{};
        WS_UNROLL
        for (int j = 0; j < kPatch; ++j) {
          if (left + j < call.K) elements[j] = row[j];
        }
        WS_UNROLL
        for (int j = 0; j < kLines; ++j) lines[i][j] = bit_cast<Array<Line, kLines>>(elements)[j];
      }
    }
  }

  WS_DEVICE float at(int row, int column) const {
    return unpack<T>(lines[row][column / kPerLine<T>])[column % kPerLine<T>];
  }
};

template <class Call>
WS_KERNEL(kSquareThreads) find_maxima(Call call, Maxima maxima) {
  using Own = Patch<Call>;
  const Own patch(call, static_cast<uint32_t>(block_index()));
  gemm::await_earlier_kernels();
  uint32_t of_rows[2] = {}, of_column = 0;  // that this thread reports
  WS_UNROLL
  for (int i = 0; i < kPatch; ++i) {
    float along = 0, downward = 0;
    WS_UNROLL
    for (int j = 0; j < kPatch; ++j)
      along = max_magnitude(along, patch.at(i, j)), downward = max_magnitude(downward, patch.at(j, i));
    const uint32_t row = max_over_lanes<Own::kAcross>(bit_cast<uint32_t>(along));
    uint32_t column = bit_cast<uint32_t>(downward);
    WS_UNROLL
    for (int lanes = Own::kAcross; lanes < Own::kAcross * Own::kDown; lanes *= 2)
      column = max(column, shuffle_xor(column, lanes));
    if (i / 2 == Own::across()) of_rows[i % 2] = row;
    if (i == Own::down()) of_column = column;
  }
  if (const int column = patch.left + Own::down(); column < call.K)
    atomic_max(maxima.of_columns + column, of_column);
  WS_UNROLL
  for (int i = 0; i < 2; ++i) {
    if (const int row = patch.top + 2 * Own::across() + i; call.by_row && row < call.R)
      atomic_max(maxima.of_rows + row, of_rows[i]);
  }
}

// One layout of a patch: kPatch rows of `codes`, from `first` on, each from its column `left`.
template <class Fp8>
struct Layout {
  Fp8* codes;
  float* scales;
  const uint32_t* maxima;
  int64_t rows, pitch;

  template <class ValueAt>
  WS_DEVICE void write(int first, int left, ValueAt value_at) const {
    if (first >= rows || left >= pitch) return;
    const auto largest = *reinterpret_cast<const Words<kPatch>*>(maxima + first);
    WS_UNROLL
    for (int i = 0; i < kPatch; ++i) {
      const float scale = scale_for<Fp8>(bit_cast<float>(largest[i])), reciprocal = 1 / scale;
      Words<2> words{};
      WS_UNROLL
      for (int j = 0; j < kPatch; j += 2)
        words[j / 4] |= saturate_pair(value_at(i, j) * reciprocal, value_at(i, j + 1) * reciprocal, Fp8{})
                        << j % 4 * 8;
      if (first + i >= rows) continue;
      if (left == 0) scales[first + i] = scale;
      Fp8* const to = codes + (first + i) * pitch + left;
      if (pitch % kPatch == 0) {
        *reinterpret_cast<Words<2>*>(to) = words;
      } else {
        WS_UNROLL_BY(1)
        for (int j = 0; j < kPatch && left + j < pitch; ++j)
          to[j] = {static_cast<uint8_t>(bit_cast<uint64_t>(words) >> 8 * j)};
      }
    }
  }
};

// Last to first, so that it starts with what the L2 cache still holds.
template <class Call>
WS_KERNEL(kSquareThreads) convert_both(Call call, Maxima maxima) {
  using Fp8 = typename Call::fp8_dtype;
  // find_maxima has waited for whatever wrote x.
  const Patch<Call> patch(call, static_cast<uint32_t>(block_count() - 1 - block_index()));
  gemm::await_earlier_kernels();
  Layout<Fp8>{call.columns, call.column_scales, maxima.of_columns, call.K, call.padded}.write(
      patch.left, patch.top, [&](int column, int row) { return patch.at(row, column); });
  if (call.by_row)
    Layout<Fp8>{call.rows, call.row_scales, maxima.of_rows, call.R, call.K}.write(
        patch.top, patch.left, [&](int row, int column) { return patch.at(row, column); });
}

template <class Call>
void quantize_both_ways(const Call& call, Launcher& launcher, Arena& arena) {
  check_dtypes<Call>();
  const int64_t down = ceil_div(call.R, kSquare), across = ceil_div(call.K, kSquare);
  uint32_t* const words = arena.take_zeroed<uint32_t>((down + across) * kSquare);
  const Maxima maxima{words, launcher.is_sizing() ? nullptr : words + down * kSquare};
  launcher.launch<find_maxima<Call>>({down * across, kSquareThreads}, call, maxima);
  launcher.launch<convert_both<Call>>(gemm::as_dependent({down * across, kSquareThreads}), call, maxima);
}

}  // namespace ws::fp8
