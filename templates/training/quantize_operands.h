// Quantises both operands of a GEMM to FP8, each by row, by column or both. FP8 tensor cores take only
// operands that lie along k, and training multiplies each tensor along both of its dimensions.
//
// Three kernels clear the maxima, find them, and convert. Each serves both operands. A thread holds a Line,
// of 16 bytes, from each of 8 rows, and so transposes without shared memory.
#pragma once

#include "fp8/scale.h"
#include "gemm/dependent_launch.h"
#include "primitives/atomics.h"
#include "primitives/warp.h"

namespace ws::training {

// The codes of a matrix or of its transpose, with a scale for each of their rows.
template <class Fp8>
struct Quantized {
  Fp8* codes;  // null if they are not wanted
  int pitch;   // whole lines, padded with zeros
  float* scales;
  const float* maxima;  // each row's largest magnitude
};

// Where the maxima go. Null for those that are known, or not wanted.
struct Maxima {
  float *of_rows, *of_columns;
};

template <class Fp8>
struct Matrix {
  OneOf<false, bfloat16, float16, float> values;
  int rows, columns;
  int64_t pitch;
  Maxima sought{};
  Quantized<Fp8> by_row{}, by_column{};

  int64_t lines() const {
    return ceil_div(columns, values.template as<float>() ? kPerLine<float> : kPerLine<float16>);
  }
};

constexpr int kThreads = 256, kPatchRows = 8;

// What one thread holds. It is zero beyond the matrix.
template <class T>
struct Patch {
  static constexpr int kColumns = kPerLine<T>;
  Line lines[kPatchRows]{};

  template <class Fp8>
  WS_DEVICE Patch(const T* values, const Matrix<Fp8>& matrix, int top, int left) {
    const T* const from = values + top * matrix.pitch + left;
    const int rows = left < matrix.columns ? matrix.rows - top : 0;
    if (matrix.columns % kColumns == 0) {
      WS_UNROLL
      for (int i = 0; i < kPatchRows; ++i) {
        if (i < rows) lines[i] = load_global(reinterpret_cast<const Line*>(from + i * matrix.pitch));
      }
      return;
    }
    WS_UNROLL
    for (int i = 0; i < kPatchRows; ++i) {
      Array<T, kColumns> elements{};
      WS_UNROLL
      for (int j = 0; j < kColumns; ++j) {
        if (i < rows && left + j < matrix.columns) elements[j] = from[i * matrix.pitch + j];
      }
      lines[i] = bit_cast<Line>(elements);
    }
  }

  WS_DEVICE float at(int row, int column) const { return unpack<T>(lines[row])[column]; }
};

// A grid whose blocks each take a tile of either operand, the weight's first.
template <class Fp8, int kTileRows, int kTileLines>
struct Tiling {
  Matrix<Fp8> weight, x;
  uint32_t weight_across, x_across;
  int64_t weight_tiles, tiles;

  Tiling(const Matrix<Fp8>& weight, bool takes_weight, const Matrix<Fp8>& x)
      : weight(weight),
        x(x),
        weight_across(static_cast<uint32_t>(ceil_div(weight.lines(), kTileLines))),
        x_across(static_cast<uint32_t>(ceil_div(x.lines(), kTileLines))),
        weight_tiles(takes_weight ? int64_t{weight_across} * ceil_div(weight.rows, kTileRows) : 0),
        tiles(weight_tiles + int64_t{x_across} * ceil_div(x.rows, kTileRows)) {}

  // Calls body(values, matrix, top, left), with the values in their own type.
  template <class Body>
  WS_DEVICE void visit(int64_t tile, Body body) const {
    const bool is_weight = tile < weight_tiles;
    const Matrix<Fp8> matrix = is_weight ? weight : x;
    const uint32_t across = is_weight ? weight_across : x_across,
                   own = static_cast<uint32_t>(is_weight ? tile : tile - weight_tiles);
    matrix.values.visit([&](const auto* values) {
      constexpr int kWidth = kTileLines * sizeof(Line) / sizeof(*values);
      body(values, matrix, int(own / across * kTileRows), int(own % across * kWidth));
    });
  }
};

// It also waits for whatever wrote the operands, so that the next two kernels may load them before their own
// waits.
template <class Fp8>
WS_KERNEL(kThreads) clear_maxima(Matrix<Fp8> x, Matrix<Fp8> weight) {
  gemm::await_earlier_kernels();
  const auto clear = [index = block_index() * kThreads + thread_index()](const Matrix<Fp8>& matrix) {
    if (matrix.sought.of_rows && index < matrix.rows) matrix.sought.of_rows[index] = 0;
    if (matrix.sought.of_columns && index < matrix.columns) matrix.sought.of_columns[index] = 0;
  };
  clear(x), clear(weight);
}

// As integers, magnitudes keep their order and a NaN beats them all.
WS_DEVICE void raise_to(float* maximum, uint32_t bits) {
  atomic_max(reinterpret_cast<uint32_t*>(maximum), bits);
}

// A team of lanes takes 8 rows. Wide tiles leave few atomics to each row's maximum.
constexpr int kTeamLanes = 32, kTeams = kThreads / kTeamLanes, kRounds = 2;
template <class Fp8>
using MaximaTiling = Tiling<Fp8, kRounds * kTeams * kPatchRows, kTeamLanes>;

template <class T, class Fp8>
WS_DEVICE void find_maxima_of(const T* values, const Matrix<Fp8>& matrix, int top, int left) {
  constexpr int kColumns = Patch<T>::kColumns;
  const int team = thread_index() / kTeamLanes, lane = thread_index() % kTeamLanes;
  float of_columns[kColumns] = {};
  WS_UNROLL_BY(1)
  for (int round = 0; round < kRounds; ++round) {
    const int first = top + (round * kTeams + team) * kPatchRows;
    const Patch<T> patch(values, matrix, first, left + lane * kColumns);
    if (round == 0) gemm::await_earlier_kernels();
    uint32_t of_rows[kPatchRows];
    WS_UNROLL
    for (int i = 0; i < kPatchRows; ++i) {
      float along = 0;
      WS_UNROLL
      for (int j = 0; j < kColumns; ++j) {
        along = max_magnitude(along, patch.at(i, j));
        of_columns[j] = max_magnitude(of_columns[j], patch.at(i, j));
      }
      of_rows[i] = bit_cast<uint32_t>(along);
    }
    // Lanes trade half of their rows at each step, and so end with the row of lane % 8.
    WS_UNROLL
    for (int half = kPatchRows / 2; half > 0; half /= 2) {
      WS_UNROLL
      for (int i = 0; i < half; ++i) {
        const uint32_t low = of_rows[i], high = of_rows[i + half];
        of_rows[i] = max(lane & half ? high : low, shuffle_xor(lane & half ? low : high, half));
      }
    }
    WS_UNROLL
    for (int lanes = kPatchRows; lanes < kTeamLanes; lanes *= 2)
      of_rows[0] = max(of_rows[0], shuffle_xor(of_rows[0], lanes));
    if (matrix.sought.of_rows && lane < kPatchRows && first + lane < matrix.rows)
      raise_to(matrix.sought.of_rows + first + lane, of_rows[0]);
  }
  if (!matrix.sought.of_columns) return;
  auto& of_teams = static_shared<Array<Array<uint32_t, kThreads>, kTeams>>();
  WS_UNROLL
  for (int j = 0; j < kColumns; ++j) of_teams[team][lane * kColumns + j] = bit_cast<uint32_t>(of_columns[j]);
  sync_block();
  if (thread_index() >= min(kTeamLanes * kColumns, matrix.columns - left)) return;
  uint32_t largest = 0;
  WS_UNROLL
  for (int i = 0; i < kTeams; ++i) largest = max(largest, of_teams[i][thread_index()]);
  raise_to(matrix.sought.of_columns + left + thread_index(), largest);
}

template <class Fp8>
WS_KERNEL(kThreads) find_maxima(MaximaTiling<Fp8> tiling) {
  tiling.visit(block_index(), [](auto... tile) { find_maxima_of(tile...); });
}

// A team takes 4 lines of 64 rows, so that it fills whole sectors in either layout.
constexpr int kConvertRows = 128, kConvertLines = 16, kLanesAcross = 4,
              kTeamsAcross = kConvertLines / kLanesAcross;
template <class Fp8>
using ConvertTiling = Tiling<Fp8, kConvertRows, kConvertLines>;

// The least maximum whose scale is a normal float. Gradients can be far smaller than activations.
constexpr float kLeastMaximum = 1e-35f;

// Writes kRows rows of kCount codes, from row `first` and column `left` on.
template <int kRows, int kCount, class Fp8, class ValueAt>
WS_DEVICE void write_codes(const Quantized<Fp8>& to, int rows, int first, int left, const float* reciprocals,
                           ValueAt value_at) {
  if (!to.codes || left >= to.pitch) return;
  Fp8* const codes = to.codes + int64_t{first} * to.pitch + left;
  WS_UNROLL
  for (int i = 0; i < kRows; ++i) {
    const float reciprocal = reciprocals[i];
    Words<kCount / 4> words{};
    WS_UNROLL
    for (int j = 0; j < kCount; j += 2)
      words[j / 4] |= saturate_pair(value_at(i, j) * reciprocal, value_at(i, j + 1) * reciprocal, Fp8{})
                      << j % 4 * 8;
    if (first + i < rows) *reinterpret_cast<decltype(words)*>(codes + int64_t{i} * to.pitch) = words;
  }
}

template <class T, class Fp8>
WS_DEVICE void convert_tile(const T* values, const Matrix<Fp8>& matrix, int top, int left) {
  constexpr int kColumns = Patch<T>::kColumns;
  const int team = thread_index() / kTeamLanes, lane = thread_index() % kTeamLanes;
  const int row = (team / kTeamsAcross * kTeamLanes + lane) / kLanesAcross * kPatchRows,
            column = (team % kTeamsAcross * kLanesAcross + lane % kLanesAcross) * kColumns;
  const Patch<T> patch(values, matrix, top + row, left + column);
  gemm::await_earlier_kernels();

  // One thread divides for each of the tile's rows, and one for each of its columns.
  auto& reciprocals = static_shared<Array<float, 2 * kConvertRows>>();
  const bool has_row = thread_index() < kConvertRows;
  const Quantized<Fp8> own = has_row ? matrix.by_row : matrix.by_column;
  const int index = has_row ? top + thread_index() : left + thread_index() - kConvertRows,
            end = has_row ? matrix.rows : min(matrix.columns, left + kConvertLines * kColumns);
  const bool is_wanted = own.codes && index < end;
  const float scale = fp8::scale_for<Fp8>(is_wanted ? own.maxima[index] : 1, kLeastMaximum);
  if (is_wanted && (has_row ? left : top) == 0) own.scales[index] = scale;
  reciprocals[thread_index()] = 1 / scale;
  sync_block();

  write_codes<kPatchRows, kColumns>(matrix.by_row, matrix.rows, top + row, left + column, &reciprocals[row],
                                    [&](int i, int j) { return patch.at(i, j); });
  write_codes<kColumns, kPatchRows>(matrix.by_column, matrix.columns, left + column, top + row,
                                    &reciprocals[kConvertRows + column],
                                    [&](int j, int i) { return patch.at(i, j); });
}

// Last to first, so that it starts with what the L2 cache still holds.
template <class Fp8>
WS_KERNEL(kThreads) convert(ConvertTiling<Fp8> tiling) {
  tiling.visit(block_count() - 1 - block_index(), [](auto... tile) { convert_tile(tile...); });
}

template <class Fp8>
void quantize_operands(const Matrix<Fp8>& x, const Matrix<Fp8>& weight, Launcher& launcher) {
  using gemm::as_dependent;
  const MaximaTiling<Fp8> finding(weight, weight.sought.of_rows || weight.sought.of_columns, x);
  const ConvertTiling<Fp8> converting(weight, true, x);
  const int longest = max(max(x.rows, x.columns), max(weight.rows, weight.columns));
  launcher.launch<clear_maxima<Fp8>>(as_dependent({ceil_div(longest, kThreads), kThreads}), x, weight);
  launcher.launch<find_maxima<Fp8>>(as_dependent({finding.tiles, kThreads}), finding);
  launcher.launch<convert<Fp8>>(as_dependent({converting.tiles, kThreads}), converting);
}

}  // namespace ws::training
