// Where a group's bytes lie in each of the two formats. Byte is uint8_t, or const uint8_t for reading.
#pragma once

#include "primitives/numeric.h"

namespace ws::mx4 {

// FBGEMM's wire format: each group's data bytes, then its scale byte.
template <int kGroupSize_, class Byte>
struct Interleaved {
  static constexpr int kGroupSize = kGroupSize_;
  static constexpr int kGroupBytes = kGroupSize / 2 + 1;
  static constexpr bool kInterleaved = true;

  Byte* bytes;

  WS_DEVICE Interleaved from(int64_t group) const { return {bytes + group * kGroupBytes}; }
  WS_DEVICE Byte* data(uint32_t group) const { return bytes + group * kGroupBytes; }
  WS_DEVICE Byte* scale(uint32_t group) const { return data(group) + kGroupSize / 2; }
};

// The OCP format: data and scales in separate tensors.
template <class Byte>
struct Planar {
  static constexpr int kGroupSize = 32;
  static constexpr bool kInterleaved = false;

  Byte* nibbles;  // aligned to a line
  Byte* scales;

  WS_DEVICE Planar from(int64_t group) const { return {nibbles + group * (kGroupSize / 2), scales + group}; }
  WS_DEVICE Byte* data(uint32_t group) const { return nibbles + group * (kGroupSize / 2); }
  WS_DEVICE Byte* scale(uint32_t group) const { return scales + group; }
};

// N bytes that move in one instruction if the layout aligns them, and one by one if not.
template <class Layout, int N>
struct alignas(Layout::kInterleaved ? 1 : N) Nibbles {
  uint8_t bytes[N];

  WS_DEVICE static void store(uint8_t* to, uint32_t nibbles) {
    Nibbles value;
    WS_UNROLL
    for (int i = 0; i < N; ++i) value.bytes[i] = static_cast<uint8_t>(nibbles >> 8 * i);
    *reinterpret_cast<Nibbles*>(to) = value;
  }

  WS_DEVICE static uint32_t load(const uint8_t* from) {
    const Nibbles value = *reinterpret_cast<const Nibbles*>(from);
    uint32_t nibbles = 0;
    WS_UNROLL
    for (int i = 0; i < N; ++i) nibbles |= uint32_t{value.bytes[i]} << 8 * i;
    return nibbles;
  }
};

}  // namespace ws::mx4
