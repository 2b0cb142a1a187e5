// Models of the warp-level matrix instructions. Each lane puts its elements where the vendor's ISA document
// says that they belong, and takes its sums from where that says they come out.
#pragma once

#include "primitives/numeric.h"

namespace ws::simulator {

// Row i of A and column j of B.
struct Factors {
  float a[16][32], b[16][32];
};

// Two for each warp, because a lane may reach the next instruction before another has read this one's.
WS_UNWATCHED inline Factors& next_factors() {
  static Factors factors[kMaxThreads / kWarpSize][2];
  const int warp = block.running->index / kWarpSize;
  return factors[warp][block.warps[warp].exchanges % 2];
}

template <class T>
WS_UNWATCHED void place(float* vector, int word_index, uint32_t word) {
  constexpr int kPerWord = 4 / sizeof(T);
  for (int i = 0; i < kPerWord; ++i) {
    vector[word_index * kPerWord + i] = widen(T{static_cast<decltype(T::bits)>(word >> i * 32 / kPerWord)});
  }
}

template <class T>
WS_UNWATCHED float dot(const Factors& factors, int i, int j, float start) {
  double sum = start;
  for (size_t k = 0; k < 32 / sizeof(T); ++k) sum += double{factors.a[i][k]} * factors.b[j][k];
  return static_cast<float>(sum);
}

}  // namespace ws::simulator

namespace ws::backend {

// PTX ISA, "Matrix Fragments for mma.m16n8k8", ".m16n8k16" and ".m16n8k32". Counted in words, they agree.
template <class T>
void mma_16x8(float* sums, const uint32_t* a, uint32_t b0, uint32_t b1, T, Site site = {}) {
  const int group = flat_thread_index() % 32 / 4, in_group = flat_thread_index() % 4;
  simulator::Factors& factors = simulator::next_factors();
  for (int i = 0; i < 4; ++i) simulator::place<T>(factors.a[group + i % 2 * 8], in_group + i / 2 * 4, a[i]);
  simulator::place<T>(factors.b[group], in_group, b0);
  simulator::place<T>(factors.b[group], in_group + 4, b1);
  exchange(0, site);
  for (int i = 0; i < 4; ++i) {
    sums[i] = simulator::dot<T>(factors, group + i / 2 * 8, in_group * 2 + i % 2, sums[i]);
  }
}

// CDNA3 ISA, "Matrix Arithmetic Instructions": V_MFMA_F32_16X16X32_FP8_FP8, _16X16X16_BF16 and _16X16X8_XF32.
template <class T>
void mfma_16x16(float* sums, const uint32_t* a, const uint32_t* b, T, Site site = {}) {
  const int quarter = flat_thread_index() % 64 / 16, in_quarter = flat_thread_index() % 16;
  simulator::Factors& factors = simulator::next_factors();
  for (int i = 0; i < 2; ++i) {
    simulator::place<T>(factors.a[in_quarter], quarter * 2 + i, a[i]);
    simulator::place<T>(factors.b[in_quarter], quarter * 2 + i, b[i]);
  }
  exchange(0, site);
  for (int i = 0; i < 4; ++i) sums[i] = simulator::dot<T>(factors, quarter * 4 + i, in_quarter, sums[i]);
}

}  // namespace ws::backend
