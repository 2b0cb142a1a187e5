// The sum of a stretch of rows, for one lane. The bounds check and the cache are both in the address.
#pragma once

#include "shared/tbe.h"
#include "tbe/stores.h"

namespace ws::tbe {

// Read in place of a bad index's row, and past the end of a bag, which keeps the loop free of branches.
WS_DEVICE_CONSTANT Line kZeroLine{};

// As much of a Table as a lookup needs, which is little enough to stay in registers.
template <class T>
struct Source {
  const T* first_row;
  uint32_t rows, dim;

  WS_DEVICE int lines() const { return lines_for<T>(dim); }
};

template <class T, class Index, bool kWhole>
struct Rows {
  using Element = T;
  using Feature = Table;
  using Source = tbe::Source<T>;
  static constexpr bool kWholeLines = kWhole;
  static constexpr int kResidentBlocks = 4;

  Stores<const T> stores;
  const Index* indices;
  const float* per_sample_weights;
  const int32_t* slots;  // for each position, or -1

  WS_DEVICE Source source_of(const Table& table) const {
    return {stores.home_of(table), static_cast<uint32_t>(table.rows), static_cast<uint32_t>(table.dim)};
  }
};

// Sums one line of the rows at the positions [begin, end), which is not empty, and counts the bad indices.
template <bool kWeighted, CacheHitRate kRate, int kInFlight, class T, class Index, bool kWholeLines>
WS_DEVICE Floats<T> sum_rows(const Rows<T, Index, kWholeLines>& rows, const Source<T>& table, int line,
                             uint32_t begin, uint32_t end, uint32_t& bad) {
  const int column = line * kPerLine<T>, valid = static_cast<int>(table.dim) - column;
  const T* const first_row = table.first_row + column;

  Index indices[kInFlight];
  int32_t slots[kInFlight];
  const auto look_ahead = [&](uint32_t first) {
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      const uint32_t position = min(first + i, end - 1);
      indices[i] = kRate == CacheHitRate::all ? 0 : rows.indices[position];
      slots[i] = kRate == CacheHitRate::none || !rows.slots ? -1 : rows.slots[position];
    }
  };

  Floats<T> sum{};
  look_ahead(begin);
  for (uint32_t first = begin; first < end; first += kInFlight) {
    Line loaded[kInFlight];
    float scales[kInFlight];
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      const bool cached = kRate == CacheHitRate::all || slots[i] >= 0;
      const bool present = first + i < end, good = cached || static_cast<uint64_t>(indices[i]) < table.rows;
      const T* const row = cached ? rows.stores.in_slot(slots[i]) + column
                                  : first_row + uint64_t{table.dim} * static_cast<uint32_t>(indices[i]);
      loaded[i] =
          read_line<kWholeLines>(present && good ? row : reinterpret_cast<const T*>(&kZeroLine), valid);
      if constexpr (kWeighted) scales[i] = present && good ? rows.per_sample_weights[first + i] : 0;
      bad += present && !good;
    }
    look_ahead(first + kInFlight);
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      const auto values = unpack<T>(loaded[i]);
      WS_UNROLL
      for (int j = 0; j < kPerLine<T>; ++j) sum[j] = fmaf(kWeighted ? scales[i] : 1, values[j], sum[j]);
    }
  }
  return sum;
}

}  // namespace ws::tbe
