// The lookup of packed tables (tbe/pooling.h). A lane takes 16 columns whatever their bits, so one launch
// mixes widths. It adds codes times scales, and the biases apart, once for each row. A code is turned into a
// float where it lies in its word, and the sums are scaled back at the end. A row of 16 bits is float16
// values alone.
#pragma once

#include "packed/format.h"
#include "tbe/pooling.h"

namespace ws::packed {

using tbe::CacheHitRate;
using tbe::Pooling;
using Sums = tbe::Floats<uint8_t>;
constexpr int kColumns = kPerLine<uint8_t>;

struct Source {
  const uint8_t* first_row;  // its codes
  uint32_t rows, dim, bits, pitch;
  int trailer;  // from a row's codes

  WS_DEVICE int lines() const { return tbe::lines_for<uint8_t>(dim); }
};

template <class Index, bool kWhole>
struct Rows {
  using Element = uint8_t;
  using Feature = tbe::PackedTable;
  using Source = packed::Source;
  static constexpr bool kWholeLines = kWhole;
  static constexpr int kResidentBlocks = kWholeLines ? 3 : 2;

  const uint8_t *on_device, *on_host;
  const Index* indices;
  const float* per_sample_weights;

  WS_DEVICE Source source_of(const Feature& table) const {
    const int64_t code_bytes = (table.dim * table.bits + 7) >> 3;
    return {
        (table.location == tbe::Location::device ? on_device : on_host) + table.first_byte + table.first_code,
        static_cast<uint32_t>(table.rows),
        static_cast<uint32_t>(table.dim),
        static_cast<uint32_t>(table.bits),
        static_cast<uint32_t>(table.pitch),
        static_cast<int>(table.first_code ? -table.first_code : code_bytes)};
  }
};

// Tables begin on a whole word and end with spare ones, so the two words that hold these four bytes are a
// table's own.
template <bool kAligned>
WS_DEVICE uint32_t word_at(const uint8_t* bytes) {
  if constexpr (kAligned) return *reinterpret_cast<const uint32_t*>(bytes);
  const auto skew = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(bytes)) % 4;
  const auto* const words = reinterpret_cast<const uint32_t*>(bytes - skew);
  return static_cast<uint32_t>((uint64_t{words[skew != 0]} << 32 | words[0]) >> 8 * skew);
}

// Codes become floats far faster than by the GPU's own conversion: in the mantissa of 2^23, or for nothing as
// the denormals that they are. Any float16 scale times kLift brings those back to normal numbers, but a
// weight might not.
template <bool kDenormal>
struct Widening {
  static constexpr float kLift = kDenormal ? 0x1p100f : 1, kDrop = kDenormal ? 0x1p49f : 1;

  static WS_DEVICE float as_float(uint32_t bits) {
    return kDenormal ? bit_cast<float>(bits) : bit_cast<float>(bits | 0x4B000000) - 0x1p23f;
  }
};

template <int kBits, bool kWeighted, int kInFlight, class Index, bool kWholeLines>
WS_DEVICE Sums sum_codes(const Rows<Index, kWholeLines>& rows, const Source& table, int line, uint32_t begin,
                         uint32_t end, uint32_t& bad) {
  using Codes = Widening<(!kWeighted && kBits < 8)>;  // rows of 8 bits wait for memory, and gain nothing
  constexpr int kWords = kColumns * kBits / 32;
  constexpr uint32_t kMask = (1 << kBits) - 1, kUnscaled = 0x3C00;  // a scale of 1 and a bias of 0
  const uint32_t code_bytes = (table.dim * kBits + 7) / 8;

  Index indices[kInFlight];
  const auto look_ahead = [&](uint32_t first) {
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) indices[i] = rows.indices[min(first + i, end - 1)];
  };

  Sums sums{};
  float biases = 0;
  look_ahead(begin);
  WS_UNROLL_BY(1)
  for (uint32_t first = begin; first < end; first += kInFlight) {
    uint32_t words[kInFlight][kWords];
    Trailer trailers[kInFlight];
    float weights[kInFlight];
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      // Where nothing is to be added, the first row's codes are, with a scale and a bias of zero.
      const bool present = first + i < end, adds = present && static_cast<uint64_t>(indices[i]) < table.rows;
      const uint8_t* const row =
          table.first_row + uint64_t{table.pitch} * (adds ? static_cast<uint32_t>(indices[i]) : 0);
      WS_UNROLL
      for (int word = 0; word < kWords; ++word) {
        const uint32_t byte = (line * kWords + word) * 4;  // what lies past the codes is dropped
        words[i][word] = word_at<kWholeLines>(row + (kWholeLines ? byte : min(byte, code_bytes)));
      }
      if constexpr (kBits == 16) {
        WS_UNROLL
        for (int word = 0; word < kWords; ++word)
          words[i][word] = adds ? words[i][word] : 0;  // it may be infinite
      }
      trailers[i] = {kBits == 16 ? kUnscaled : adds ? word_at<kWholeLines>(row + table.trailer) : 0};
      weights[i] = !kWeighted ? 1 : adds ? rows.per_sample_weights[first + i] : 0;
      bad += present && !adds;
    }
    look_ahead(first + kInFlight);
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      const float scale = weights[i] * trailers[i].scale() * Codes::kLift;
      biases = fmaf(weights[i], trailers[i].bias(), biases);
      WS_UNROLL
      for (int column = 0; column < kColumns; ++column) {
        const int bit = column * kBits;
        const uint32_t half = words[i][bit / 32] >> (bit & 16);
        const float value = kBits == 16 ? widen(float16{static_cast<uint16_t>(half)})
                                        : Codes::as_float(half & kMask << bit % 16);
        sums[column] = fmaf(scale, value, sums[column]);
      }
    }
  }
  WS_UNROLL
  for (int column = 0; column < kColumns; ++column)
    sums[column] = fmaf(sums[column], Codes::kDrop / static_cast<float>(1 << column * kBits % 16), biases);
  return sums;
}

template <bool kWeighted, CacheHitRate, int kInFlight, class Index, bool kWholeLines>
WS_DEVICE Sums sum_rows(const Rows<Index, kWholeLines>& rows, const Source& table, int line, uint32_t begin,
                        uint32_t end, uint32_t& bad) {
  constexpr int kRows = kWholeLines ? kInFlight : min(kInFlight, 2);
  if (table.bits == 16)
    return sum_codes<16, kWeighted, max(kRows / 2, 1)>(rows, table, line, begin, end, bad);
  if (table.bits == 8) return sum_codes<8, kWeighted, kRows>(rows, table, line, begin, end, bad);
  if (table.bits == 4) return sum_codes<4, kWeighted, kRows>(rows, table, line, begin, end, bad);
  return sum_codes<2, kWeighted, kRows>(rows, table, line, begin, end, bad);
}

template <class Call>
void lookup(const Call& call, Launcher& launcher, Arena& arena) {
  const Rows<typename Call::index_dtype, Call::whole_lines> rows{
      call.tables.on_device, call.tables.on_host, call.batch.indices, call.batch.per_sample_weights};
  tbe::pool(call, launcher, arena, rows, nullptr, tbe::NoCache{});
}

}  // namespace ws::packed
