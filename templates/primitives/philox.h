// Philox4x32-10 (Salmon et al., 2011): random bits that depend on a seed and a position alone.
#pragma once

#include <type_traits>

#include "primitives/numeric.h"

namespace ws {

/// 128 random bits: block `counter` of Philox 4x32-10.
WS_DEVICE Line philox_inline(uint64_t seed, uint64_t counter) {
  uint32_t key0 = static_cast<uint32_t>(seed), key1 = static_cast<uint32_t>(seed >> 32);
  Line state{{static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32), 0, 0}};
  WS_UNROLL
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * state.words[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * state.words[2];
    state = {{static_cast<uint32_t>(second >> 32) ^ state.words[1] ^ key0, static_cast<uint32_t>(second),
              static_cast<uint32_t>(first >> 32) ^ state.words[3] ^ key1, static_cast<uint32_t>(first)}};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return state;
}

/// The same, not inlined, for a library of many variants, whose compile time it would dominate.
inline WS_DEVICE_OUTLINED Line philox(uint64_t seed, uint64_t counter) {
  return philox_inline(seed, counter);
}

/// Moves each value to one of its two neighbours in the 16-bit type T, without bias: noise is added below the
/// last bit that stays. For float16, a factor first lines its denormals up with those of float.
template <class T>
WS_DEVICE void round_stochastically(Array<float, 8>& values, Line noise) {
  constexpr bool kHalf = std::is_same_v<T, float16>;
  constexpr uint32_t kDropped = kHalf ? 0x1FFF : 0xFFFF;
  WS_UNROLL
  for (int i = 0; i < 8; ++i) {
    const uint32_t bits = bit_cast<uint32_t>(kHalf ? values[i] * 0x1p-112f : values[i]);
    const float rounded =
        bit_cast<float>((bits + (noise.words[i / 2] >> (i % 2 * 16) & kDropped)) & ~kDropped);
    if (values[i] == values[i]) values[i] = kHalf ? rounded * 0x1p112f : rounded;
  }
}

}  // namespace ws
