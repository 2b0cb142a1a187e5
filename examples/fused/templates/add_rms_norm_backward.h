// A few blocks on each multiprocessor take rows in turn. Each thread keeps the same columns throughout, and
// sums the weight's gradient for them in registers. A second kernel adds up the blocks' sums, in a fixed
// order.
#pragma once

#include "lines.h"

namespace fused {

template <class Call>
WS_RESIDENT_KERNEL(Call::threads, Call::resident) row_gradients(Call call, float* partial_sums) {
  using T = typename Call::dtype;
  constexpr int kHeld = Call::held, kPerLine = ws::kPerLine<T>;
  using Sums = ws::Packed<float, kPerLine>;
  const int lines = static_cast<int>(call.lines);

  ws::Line weights[kHeld] = {};
  Sums sums[kHeld] = {};
#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    if (line < lines) weights[i] = lines_of(call.weight)[line];
  }

  for (int64_t row = blockIdx.x; row < call.rows; row += gridDim.x) {
    ws::Line grads[kHeld] = {}, totals[kHeld] = {}, passed_on[kHeld] = {};
#pragma unroll
    for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
      if (line >= lines) continue;
      grads[i] = ws::load_once(lines_of(call.grad_y + row * call.grad_y_strides[0]) + line);
      totals[i] = ws::load_once(lines_of(call.total + row * call.K) + line);
      passed_on[i] = ws::load_once(lines_of(call.grad_total + row * call.grad_total_strides[0]) + line);
    }
    const float scale = call.scale[row];

    float dot = 0;
#pragma unroll
    for (int i = 0; i < kHeld; ++i) {
      const auto grad = ws::unpack<T>(grads[i]), total = ws::unpack<T>(totals[i]),
                 weight = ws::unpack<T>(weights[i]);
      for (int j = 0; j < kPerLine; ++j) {
        const float term = grad[j] * total[j] * scale;
        sums[i][j] += term;
        dot += term * weight[j];
      }
    }
    const float pull = ws::block_sum(dot) / static_cast<float>(call.K) * scale;

#pragma unroll
    for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
      const auto grad = ws::unpack<T>(grads[i]), total = ws::unpack<T>(totals[i]),
                 weight = ws::unpack<T>(weights[i]);
      auto result = ws::unpack<T>(passed_on[i]);
      for (int j = 0; j < kPerLine; ++j) result[j] += scale * (grad[j] * weight[j] - total[j] * pull);
      if (line < lines) lines_of(call.grad_x + row * call.K)[line] = ws::pack<T>(result);
    }
  }

#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    if (line < lines) reinterpret_cast<Sums*>(partial_sums + blockIdx.x * call.K)[line] = sums[i];
  }
}

constexpr int kSide = 32;

template <class T>
__global__ void __launch_bounds__(kSide* kSide)
    sum_columns(const float* partial_sums, int64_t rows, int64_t columns, T* sums) {
  __shared__ float shares[kSide][kSide];
  const int64_t column = int64_t{blockIdx.x} * kSide + threadIdx.x;
  float sum = 0;
#pragma unroll 4
  for (int64_t row = threadIdx.y; row < rows && column < columns; row += kSide)
    sum += partial_sums[row * columns + column];
  shares[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y > 0 || column >= columns) return;
  for (int share = 1; share < kSide; ++share) sum += shares[share][threadIdx.x];
  sums[column] = ws::narrow<T>(sum);
}

template <class Call>
void add_rms_norm_backward(const Call& call, ws::Launcher& launcher, ws::Arena& arena) {
  const int64_t blocks = ws::min(call.rows, Call::resident * launcher.multiprocessors());
  float* const partial_sums = arena.take<float>(blocks * call.K);
  launcher.launch<row_gradients<Call>>({blocks, Call::threads}, call, partial_sums);
  launcher.launch<sum_columns<typename Call::dtype>>({ws::ceil_div(call.K, kSide), dim3(kSide, kSide)},
                                                     partial_sums, blocks, call.K, call.grad_weight);
}

}  // namespace fused
