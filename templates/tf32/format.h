// From float32 to TF32. Matrix units truncate to it, so rounding only has to carry into the bits that they
// keep.
#pragma once

#include "primitives/numeric.h"
#include "shared/tf32.h"

namespace ws::tf32 {

constexpr uint32_t kStep = 1 << 13, kSign = 0x80000000;  // kStep is the last bit that TF32 keeps

// To nearest even. A NaN could otherwise lose the bits that make it one.
WS_DEVICE uint32_t rounded(float value) {
  uint32_t bits = bit_cast<uint32_t>(value);
#if __CUDA_ARCH__ >= 900 && !defined(WS_SIMULATOR)
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return bits;
#else
  return value != value ? ~kSign : bits + (kStep / 2 - 1) + bits / kStep % 2;
#endif
}

// a * b is close to a.high * b.high + a.low * b.high + a.near * b.low.
//
// High is truncated, so that the three products share their sign and overflow as a * b would. Near is
// rounded, which covers a.low * b.low without bias. An infinity or NaN goes into low, and neither high nor
// near is zero unless the value is: so only a true zero turns an infinity into NaN.
struct Parts {
  uint32_t high, low, near;
};

WS_DEVICE Parts split(float value) {
  const uint32_t bits = bit_cast<uint32_t>(value);
  const float magnitude = fabsf(value);
  const bool ordinary = magnitude >= 0x1p-126f && magnitude < 0x1p127f;
  uint32_t high = bits / kStep * kStep;
  if (magnitude < 0x1p-136f && magnitude > 0) high |= kStep;
  if (!(magnitude < INFINITY)) high = (bits & kSign) | 0x3F800000;
  const uint32_t low = bit_cast<uint32_t>(value - bit_cast<float>(high));
  return {high, ordinary ? low + kStep / 2 : low, ordinary ? bits + kStep / 2 : high};
}

template <int kCount>
struct Split {
  Array<uint32_t, kCount> high, low, near;

  Split() = default;
  WS_DEVICE explicit Split(const Array<uint32_t, kCount>& words) {
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Parts parts = split(bit_cast<float>(words[i]));
      high[i] = parts.high, low[i] = parts.low, near[i] = parts.near;
    }
  }
};

}  // namespace ws::tf32
