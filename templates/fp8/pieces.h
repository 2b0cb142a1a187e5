// What the FP8 quantisers share. A team of threads holds what one scale covers in registers, reduces its
// largest magnitude, and converts from those registers, so memory is read once. A reciprocal and one fused
// correction stand in for each element's division, and give the same bits.
#pragma once

#include "fp8/scale.h"
#include "primitives/launcher.h"
#include "primitives/warp.h"

namespace ws::fp8 {

template <class Call>
constexpr void check_dtypes() {
  static_assert(kOneOf<typename Call::dtype, float, float16, bfloat16>,
                "FP8 quantisation takes a dtype of float32, float16 or bfloat16");
  static_assert(kOneOf<typename Call::fp8_dtype, float8_e4m3fn, float8_e4m3fnuz>,
                "FP8 quantisation takes an fp8_dtype of float8_e4m3fn or float8_e4m3fnuz");
}

// A line of a row or, if rows do not start on lines, one element.
template <class T, bool kWhole>
struct Piece {
  static constexpr int kCount = kWhole ? kPerLine<T> : 1;
  Line line{};

  WS_DEVICE void load(const T* row, int64_t index) {
    if constexpr (kWhole) {
      line = load_once(reinterpret_cast<const Line*>(row) + index);
    } else {
      line.words[0] = bit_cast<uint32_t>(widen(row[index]));
    }
  }

  WS_DEVICE Array<float, kCount> values() const {
    if constexpr (kWhole) {
      return unpack<T>(line);
    } else {
      return {{bit_cast<float>(line.words[0])}};
    }
  }

  WS_DEVICE float max_with(float largest) const {
    const auto elements = values();
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) largest = max_magnitude(largest, elements[i]);
    return largest;
  }

  template <class Fp8>
  WS_DEVICE auto quantized(float scale, float reciprocal) const {
    auto elements = values();
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) elements[i] = quotient(elements[i], scale, reciprocal);
    if constexpr (kWhole) {
      Words<kCount / 4> words{};
      WS_UNROLL
      for (int i = 0; i < kCount; i += 2)
        words[i / 4] |= saturate_pair(elements[i], elements[i + 1], Fp8{}) << i % 4 * 8;
      return words;
    } else {
      return Fp8{static_cast<uint8_t>(saturate_pair(elements[0], 0, Fp8{}))};
    }
  }

  template <class Fp8>
  WS_DEVICE void store(Fp8* row, int64_t index, float scale, float reciprocal) const {
    auto codes = quantized<Fp8>(scale, reciprocal);
    reinterpret_cast<decltype(codes)*>(row)[index] = codes;
  }
};

// As integers, magnitudes keep their order and a NaN beats them all.
template <int kTeam>
WS_DEVICE float team_max(float magnitude) {
  static_assert(0 < kTeam && kTeam <= 1024 && (kTeam & (kTeam - 1)) == 0,
                "a team is a power of two, up to 1024");
  constexpr int kWarps = kTeam / kWarpSize;
  uint32_t bits = max_over_lanes<min(kTeam, kWarpSize)>(bit_cast<uint32_t>(magnitude));
  if constexpr (kWarps > 1) {
    auto& of_warps = static_shared<Array<uint32_t, 32>>();
    if (lane_index() == 0) of_warps[warp_index()] = bits;
    sync_block();
    bits = max_over_lanes<kWarps>(of_warps[warp_index() / kWarps * kWarps + lane_index() % kWarps]);
  }
  return bit_cast<float>(bits);
}

}  // namespace ws::fp8
