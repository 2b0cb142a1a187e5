// Tables and the lines of their rows, as every table-batched kernel sees them.
//
// Rows are not padded. If every row is whole 16-byte lines, each line is one access. Otherwise it takes the
// widest pieces that its address and its length allow.
#pragma once

#include "grouping/block_sum.h"
#include "grouping/runs.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"
#include "shared/tbe.h"

namespace ws::tbe {

using grouping::lanes_before;
using grouping::Term;  // its offset is an element of the output
using grouping::Use;

template <class T>
constexpr bool kIsWeight = kOneOf<T, float, float16, bfloat16>;

constexpr int kThreads = grouping::kSumThreads;

template <class T>
using Floats = grouping::Sum<float, kPerLine<T>>;

template <class T>
WS_HOST_DEVICE int lines_for(uint32_t dim) {
  return (dim + kPerLine<T> - 1) / kPerLine<T>;
}

WS_DEVICE bool has_row(const Table& table, int64_t index) {
  return static_cast<uint64_t>(index) < static_cast<uint64_t>(table.rows);
}

// The last i below `count` for which holds(i), given that it holds up to some point, and for 0.
template <class Holds>
WS_DEVICE uint32_t last_where(uint32_t count, Holds holds) {
  uint32_t low = 0;
  for (uint32_t high = count; high - low > 1;) {
    const uint32_t middle = (low + high) >> 1;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

// The table that a key belongs to, or a tag.
template <int64_t Table::* kFirst>
WS_DEVICE int table_with(const Table* tables, int count, uint32_t number) {
  return static_cast<int>(last_where(count, [&](uint32_t i) { return tables[i].*kFirst <= number; }));
}

// How a block's threads share rows of this many lines: in as few equal slices as keep a team within 32 lanes.
WS_DEVICE grouping::Place place_in_block(int lines, int& slices) {
  slices = (lines + 31) / 32;
  const int lanes = (lines + slices - 1) / slices;
  return {0, 0, thread_index() / lanes, kThreads / lanes, thread_index() % lanes, lanes};
}

// The bits of N elements.
template <class T, int N>
using Part = Words<N * sizeof(T) / 4>;

// Calls move(piece) with the widest type whose size divides both the address and the bytes.
template <class T, class Move>
WS_DEVICE void in_pieces(const T* address, int bytes, Move move) {
  const auto low_bits = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address)) | bytes;
  if (low_bits % 8 == 0) return move(Words<2>{});
  if constexpr (sizeof(T) == 2) {
    if (low_bits % 4 != 0) return move(uint16_t{});
  }
  move(Words<1>{});
}

// N elements, of which the first `valid` exist. The others are zeros.
template <int N, bool kWholeLines, class T>
WS_DEVICE Part<T, N> load_part(const T* from, int valid) {
  if constexpr (kWholeLines) return *reinterpret_cast<const Part<T, N>*>(from);
  const int bytes = valid * int{sizeof(T)};
  Part<T, N> part;
  in_pieces(from, bytes, [&](auto piece) {
    using Piece = decltype(piece);
    Array<Piece, sizeof(part) / sizeof(Piece)> pieces{};
    WS_UNROLL
    for (int i = 0; i < int{sizeof(part) / sizeof(Piece)}; ++i) {
      if (i * int{sizeof(Piece)} < bytes) pieces[i] = reinterpret_cast<const Piece*>(from)[i];
    }
    part = bit_cast<Part<T, N>>(pieces);
  });
  return part;
}

template <bool kWholeLines, class T, class Bits>
WS_DEVICE void store_part(T* to, const Bits& part, int valid) {
  if constexpr (kWholeLines) {
    *reinterpret_cast<Bits*>(to) = part;
  } else {
    const int bytes = valid * int{sizeof(T)};
    in_pieces(to, bytes, [&](auto piece) {
      using Piece = decltype(piece);
      const auto pieces = bit_cast<Array<Piece, sizeof(Bits) / sizeof(Piece)>>(part);
      WS_UNROLL
      for (int i = 0; i < int{sizeof(Bits) / sizeof(Piece)}; ++i) {
        if (i * int{sizeof(Piece)} < bytes) reinterpret_cast<Piece*>(to)[i] = pieces[i];
      }
    });
  }
}

// A line of weights that the kernel does not write.
template <bool kWholeLines, class T>
WS_DEVICE Line read_line(const T* from, int valid) {
  if constexpr (kWholeLines) return load_cached(reinterpret_cast<const Line*>(from));
  return bit_cast<Line>(load_part<kPerLine<T>, false>(from, valid));
}

// A line of weights that the kernel may write.
template <bool kWholeLines, class T>
WS_DEVICE Line load_line(const T* from, int valid) {
  if constexpr (kWholeLines) return load_global(reinterpret_cast<const Line*>(from));
  return bit_cast<Line>(load_part<kPerLine<T>, false>(from, valid));
}

// The type of the output or of its gradient. It is a uniform branch, which costs less than compiling each
// kernel for each.
enum class Format { single, half, brain };

template <class T>
constexpr Format kFormatOf = kSame<T, float>     ? Format::single
                             : kSame<T, float16> ? Format::half
                                                 : Format::brain;

// What the forward pass and the row methods do with a bad index.
struct Alarm {
  int64_t* total;
  int32_t* flag;

  WS_DEVICE void count(uint32_t bad) const {
    if (total) atomic_add(total, int64_t{bad});
    if (flag) *static_cast<volatile int32_t*>(flag) = 1;
  }
};

}  // namespace ws::tbe
