// A linear layer on FP8 weights: x is quantised into scratch memory, by row or by 1 x 128, and multiplied.
#pragma once

#include "fp8/matmul.h"
#include "fp8/quantize.h"
#include "fp8/quantize_blocks.h"

namespace ws::fp8 {

// What both quantisers read of a Call. It names no tile, so a library holds each of their kernels once.
template <class T, class Fp8>
struct Activations {
  using dtype = T;
  using fp8_dtype = Fp8;
  static constexpr int block_rows = 1;
  static constexpr int64_t batches = 1;

  const T* x;
  Fp8* xq;
  float* scale;
  int64_t x_strides[2], rows, R, down, across, K;
  const float* scale_ub = nullptr;
};

template <class Base, bool kWholeLines, int kTeam = 0>
struct Quantizing : Base {
  static constexpr bool whole_lines = kWholeLines;
  static constexpr int team = kTeam;

  friend WS_HOST_DEVICE int64_t row_pitch(const Quantizing& call) { return call.x_strides[1]; }
};

// Takes the smallest team that holds a row, as the spec of quantize_fp8_per_row does.
template <class Base, int kTeam, int... kLarger>
void quantize_in_teams(const Base& call, int64_t lines, Launcher& launcher) {
  if constexpr (sizeof...(kLarger) > 0) {
    if (lines > kHeldPieces * kTeam) return quantize_in_teams<Base, kLarger...>(call, lines, launcher);
  }
  quantize_per_row(Quantizing<Base, true, kTeam>{call}, launcher);
}

template <bool kBlocks, class Base>
void quantize(const Base& call, Launcher& launcher) {
  constexpr int kWidth = kPerLine<typename Base::dtype>;
  const bool whole_lines = call.K % kWidth == 0;
  if constexpr (kBlocks) {
    if (whole_lines) return quantize_in_blocks(Quantizing<Base, true>{call}, launcher);
    quantize_in_blocks(Quantizing<Base, false>{call}, launcher);
  } else {
    if (whole_lines) return quantize_in_teams<Base, 8, 32, 128, 256, 1024>(call, call.K / kWidth, launcher);
    quantize_per_row(Quantizing<Base, false, 256>{call}, launcher);
  }
}

template <class Call>
void linear(const Call& call, Launcher& launcher, Arena& arena) {
  using Fp8 = typename Call::dtype;
  constexpr bool kBlocks = Call::accumulation == Accumulation::block_scaled;
  const int64_t rows = call.M, across = kBlocks ? call.k_blocks : 1;
  Fp8* const xq = arena.take<Fp8>(rows * call.K);
  float* const scales = arena.take<float>(rows * across);
  using Base = Activations<typename Call::out_dtype, Fp8>;
  quantize<kBlocks>(Base{call.x, xq, scales, {0, call.x_strides[0]}, rows, rows, rows, across, call.K},
                    launcher);
  const Scaled<Fp8> x{{xq, call.K}, {scales, 0, across, 1}, kBlocks};
  const Scaled<Fp8> w{
      {call.weight, call.K}, weight_scales(call.scales, call.scale_count, call.E, call.K, kBlocks), kBlocks};
  const auto result = gemm::linear_result(
      call, [&](auto chain) { return layer_start<Call::accumulation>(chain, x, w, {call.bias, call.N}); });
  gemm::multiply(call, gemm::ragged(call.offsets, call.E), operands_of<Call::accumulation>(x, w), result,
                 launcher, arena);
}

}  // namespace ws::fp8
