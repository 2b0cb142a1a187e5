// Philox4x32-10 (Salmon et al., 2011): random bits that depend on a seed and a position alone.
#pragma once

#include "primitives/numeric.h"

namespace ws {

// Outlined: unrolled into every variant, it would take most of their compile time.
inline WS_DEVICE_OUTLINED Line philox(uint64_t seed, uint64_t counter) {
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

}  // namespace ws
