// A packed row is its codes, lowest bits first, then a float16 scale and a float16 bias. Rows are not padded,
// so they may begin at any address.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"

namespace ws::packed {

constexpr int kTrailerBytes = 4, kThreads = 256;

template <int kBits>
constexpr int codes_per_byte() {
  static_assert(kBits > 0 && 8 % kBits == 0, "packed rows have 8, 4, 2 or 1 bits");
  return 8 / kBits;
}

template <int kBits>
constexpr int kCodesPerByte = codes_per_byte<kBits>();

struct Trailer {
  uint32_t word;

  WS_DEVICE static Trailer of(float16 scale, float16 bias) {
    return {scale.bits | uint32_t{bias.bits} << 16};
  }
  WS_DEVICE static Trailer at(const uint8_t* bytes) {
    return {bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t{bytes[3]} << 24};
  }
  WS_DEVICE float scale() const { return widen(float16{static_cast<uint16_t>(word)}); }
  WS_DEVICE float bias() const { return widen(float16{static_cast<uint16_t>(word >> 16)}); }
};

// Rows are converted by teams of this many lanes, and blocks stride over them.
constexpr int kTeam = 16, kTeams = kThreads / kTeam;

inline Grid grid_for(int64_t rows, const Launcher& launcher) {
  return {min(ceil_div(rows, kTeams), 64 * launcher.multiprocessors()), kThreads};
}

}  // namespace ws::packed
