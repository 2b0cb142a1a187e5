// The arithmetic of MX4: E2M1 elements that share a power-of-two scale. docs/formats.md has the format.
#pragma once

#include <math.h>

#include "primitives/numeric.h"
#include "shared/mx4.h"

namespace ws::mx4 {

constexpr uint32_t kNanScale = 255;

// The bits of magnitudes order like integers, with infinity and NaN on top.
WS_DEVICE uint32_t scale_byte(uint32_t largest_bits, ScaleRule rule) {
  const uint32_t exponent = (largest_bits + static_cast<uint32_t>(rule)) >> 23;
  return largest_bits >= 0x7F800000 ? kNanScale : min(max(exponent, 2u), 254u) - 2;
}

// Between neighbouring codes, the code of a scaled magnitude y is linear: min(2y, y + 2, y/2 + 4, 7).
// Added to kRounder, whose last bit is worth one half, each piece rounds to nearest even in one FMA.
constexpr float kRounder = 0x1p22f;
constexpr uint32_t kRounderBits = 0x4A800000;

// Returns kRounderBits + code.
WS_DEVICE uint32_t nearest_even_code(float magnitude, float inverse_scale) {
  const uint32_t fine = bit_cast<uint32_t>(fmaf(magnitude, inverse_scale, kRounder));
  const uint32_t middle = bit_cast<uint32_t>(fmaf(magnitude, inverse_scale * 0.5f, kRounder + 1));
  const uint32_t coarse = bit_cast<uint32_t>(fmaf(magnitude, inverse_scale * 0.25f, kRounder + 2));
  return min(min(fine, middle), min(coarse, kRounderBits + 7));
}

// The same pieces with 16 fraction bits, so that uniform noise rounds up with the right probability.
WS_DEVICE uint32_t stochastic_code(float magnitude, float inverse_scale, uint32_t noise) {
  const auto fine = static_cast<uint32_t>(fminf(magnitude * inverse_scale, 6.0f) * 0x1p17f);
  return (min(fine, min(fine / 2 + (2 << 16), fine / 4 + (4 << 16))) + noise) >> 16;
}

// The nibbles of a line's values, the first one lowest. `noise` has 16 random bits for each, if they are
// needed.
template <class T, Rounding kRounding>
WS_DEVICE uint32_t encode(Line line, uint32_t scale, Line noise) {
  // Ties round away if they are lifted by less than the gap to the next value: through the scale where the
  // type leaves room for that, which is free, and otherwise by making the value's last bit odd.
  constexpr bool kAway = kRounding == Rounding::nearest_away;
  constexpr uint32_t kScaleLift = kAway && sizeof(T) == 2 ? 0x80 : 0, kValueLift = kAway && sizeof(T) > 2;
  const float inverse_scale = bit_cast<float>((254 - scale) % 256 << 23 | kScaleLift);
  const auto values = unpack<T>(line);
  uint32_t codes = 0, top_nibbles = 0;
  WS_UNROLL
  for (int i = kPerLine<T> - 1; i >= 0; --i) {
    const uint32_t bits = bit_cast<uint32_t>(values[i]);
    const float magnitude = fabsf(bit_cast<float>(bits | kValueLift));
    top_nibbles = shift_in(top_nibbles, bits, 4);
    if constexpr (kRounding == Rounding::stochastic) {
      codes =
          codes * 16 + stochastic_code(magnitude, inverse_scale, noise.words[i / 2] >> (i % 2 * 16) & 0xFFFF);
    } else {
      codes = codes * 16 + nearest_even_code(magnitude, inverse_scale) - kRounderBits;
    }
  }
  return scale == kNanScale ? 0 : codes | (top_nibbles & 0x88888888);
}

template <int N>
WS_DEVICE Array<float, N> decode(uint32_t nibbles, uint32_t scale) {
  constexpr uint32_t kSmallestScale = 0x00400000, kNan = 0x7FC00000;
  const float factor = bit_cast<float>(scale == kNanScale ? kNan : max(scale << 23, kSmallestScale));
  Array<float, N> values;
  WS_UNROLL
  for (int i = 0; i < N; ++i) {
    // With its sign on top and its code across the end of the exponent, a nibble is its value times 2^-126.
    const auto spread = static_cast<uint32_t>(static_cast<int32_t>(nibbles << (28 - 4 * i)) >> 6);
    values[i] = bit_cast<float>(spread & 0x81C00000) * 0x1p126f * factor;
  }
  return values;
}

}  // namespace ws::mx4
