// MXFP4 weights, as the GEMMs hold them. _families/mx4/panels.py packs them once, so that a thread finds in
// one word the eight elements that a matrix instruction wants from it, and a few shifts and masks make them
// 16 bits wide.
#pragma once

#include "gemm/decoding/panels.h"
#include "shared/mx4.h"

namespace ws::mx4 {

using gemm::kPanelRows;
using gemm::kPanelSlices;

constexpr int kGroupSlices = kScaleGroup / gemm::kSliceDepth;

// 64 rows of 128 elements, in pairs of rows. Four threads share a pair, and each has a word of every slice.
struct Panel {
  Line codes[kPanelSlices / 4][kPanelRows / 2][4];
  Words<2> scales[kPanelRows / 2];  // a word for each row, with a byte for each group

  WS_DEVICE uint32_t word(int pair, int thread, uint32_t slice) const {
    return codes[slice / 4][pair][thread].words[slice % 4];
  }

  WS_DEVICE uint32_t scale(int pair, int row, uint32_t slice) const {
    return reinterpret_cast<const uint8_t*>(&scales[pair][row])[slice / kGroupSlices];
  }
};

static_assert(sizeof(Panel) == kPanelBytes);

// The scale of a slice, as a bfloat16 in each half. Its byte is the exponent. Bytes 0 and 255, whose bits are
// all equal, also get the mantissa's first bit, which makes them 2^-127 and a NaN.
WS_DEVICE uint32_t factors_of(uint32_t scales, int slice) {
  const uint32_t edges = ~(((scales ^ scales >> 1) & 0x7F7F7F7F) + 0x7F7F7F7F) & 0x80808080;
  const int byte = slice / kGroupSlices;
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  return __byte_perm(scales, edges, 0x0404 + 0x1111 * byte) >> 1;
#else
  return ((scales >> 8 * byte & 0xFF) << 8 | (edges >> 8 * byte & 0xFF)) * 0x10001 >> 1;
#endif
}

// With its sign on top and its magnitude across the end of the exponent, a code is its value over this.
template <class T>
constexpr float kSpreadUnit = kSame<T, bfloat16> ? 0x1p126f : 0x1p14f;

// Elements 2 * thread + 8 * (i / 2) and the next of a slice, in row i % 2 of the pair: word i of wgmma's A.
// Each half of the word holds one of them. For i of 0 and 3, one shift places a bfloat16's sign and
// magnitude.
template <class T>
WS_DEVICE uint32_t spread(uint32_t word, int i) {
  constexpr int kLowestBit = kSame<T, bfloat16> ? 6 : 9;
  const int lowest_bit = (6 + 3 * i) % 12;
  const uint32_t magnitudes =
      lowest_bit <= kLowestBit ? word << (kLowestBit - lowest_bit) : word >> (lowest_bit - kLowestBit);
  return (word << i & 0x80008000) | (magnitudes & 0x00070007 << kLowestBit);
}

WS_DEVICE uint32_t times(uint32_t pair, uint32_t factors) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  constexpr uint32_t kNegativeZeros = 0x80008000;
  asm("fma.rn.bf16x2 %0, %0, %1, %2;" : "+r"(pair) : "r"(factors), "r"(kNegativeZeros));
  return pair;
#else
  const auto scaled = [&](uint32_t bits) {
    return bit_cast<uint32_t>(bit_cast<float>(bits) * bit_cast<float>(factors << 16));
  };
  return scaled(pair << 16) >> 16 | (scaled(pair & 0xFFFF0000) & 0xFFFF0000);
#endif
}

// The same two as exact bfloat16. It takes two products, since no bfloat16 holds the unit times every factor.
WS_DEVICE uint32_t decode_pair(uint32_t word, int i, uint32_t factors) {
  constexpr uint32_t kUnits = 0x7E807E80;
  return times(times(spread<bfloat16>(word, i), kUnits), factors);
}

// Real weights have scales of at most 1. A bfloat16 holds the unit times each of those, which saves a
// product.
WS_DEVICE bool has_large_scale(uint32_t scales) { return scales & 0x80808080; }

WS_DEVICE uint32_t factors_with_unit(uint32_t small_scales, int slice) {
  const int byte = slice / kGroupSlices;
  const uint32_t two = (small_scales >> byte % 2 * 8 & 0x00FF00FF) * 0x80 + 0x3F003F00;
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  uint32_t both;  // in this form, the product picks the half by itself
  if (byte < 2) {
    asm("{.reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {low, low};}" : "=r"(both) : "r"(two));
  } else {
    asm("{.reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {high, high};}" : "=r"(both) : "r"(two));
  }
  return both;
#else
  return (two >> byte / 2 * 16 & 0xFFFF) * 0x10001;
#endif
}

}  // namespace ws::mx4
