// Finite magnitudes of small floating-point formats, where no instruction converts them.
#pragma once

#include "primitives/bits.h"

namespace ws::minifloat {

WS_DEVICE float power_of_two(int exponent) { return bit_cast<float>((exponent + 127) << 23); }

template <int kMantissaBits, int kBias>
WS_DEVICE float decode(uint32_t code) {
  const int exponent = static_cast<int>(code >> kMantissaBits);
  const uint32_t significand = code % (1u << kMantissaBits) + (exponent ? 1u << kMantissaBits : 0);
  return static_cast<float>(significand) * power_of_two((exponent ? exponent : 1) - kBias - kMantissaBits);
}

// Rounds to nearest even, by adding a number whose last bit is worth one step of the format.
template <int kMantissaBits, int kBias>
WS_DEVICE uint32_t encode(float magnitude) {
  const int unclamped = static_cast<int>(bit_cast<uint32_t>(magnitude) >> 23) - 127;
  const int exponent = unclamped < 1 - kBias ? 1 - kBias : unclamped;
  const float rounder = power_of_two(exponent + 23 - kMantissaBits);
  const uint32_t steps = bit_cast<uint32_t>(magnitude + rounder) - bit_cast<uint32_t>(rounder);
  return (static_cast<uint32_t>(exponent + kBias - 1) << kMantissaBits) + steps;
}

}  // namespace ws::minifloat
