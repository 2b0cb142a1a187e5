// A block takes a row, and keeps the sum in registers between the two passes. So memory is read and written
// once.
#pragma once

#include "lines.h"

namespace fused {

template <class Call>
__global__ void __launch_bounds__(Call::threads) add_rms_norm_kernel(Call call) {
  using T = typename Call::dtype;
  constexpr int kHeld = Call::held, kPerLine = ws::kPerLine<T>;
  const int64_t row = blockIdx.x;
  const int lines = static_cast<int>(call.lines);
  const ws::Line* const x = lines_of(call.x + row * call.x_strides[0]);
  const ws::Line* const residual = lines_of(call.residual + row * call.residual_strides[0]);

  // All the loads come first and all the stores last, so that each kind is in flight together.
  ws::Line totals[kHeld] = {}, addends[kHeld] = {}, weights[kHeld];
#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    if (line < lines) {
      totals[i] = ws::load_cached(x + line), addends[i] = ws::load_cached(residual + line);
      weights[i] = ws::load_cached(lines_of(call.weight) + line);
    }
  }

  float squares = 0;
#pragma unroll
  for (int i = 0; i < kHeld; ++i) {
    auto sums = ws::unpack<T>(totals[i]);
    sums += ws::unpack<T>(addends[i]);
    totals[i] = ws::pack<T>(sums);
    sums = ws::unpack<T>(totals[i]);  // as rounded, which is what the backward pass sees
    for (int j = 0; j < kPerLine; ++j) squares += sums[j] * sums[j];
  }
  const float mean = ws::block_sum(squares) / static_cast<float>(call.K);
  const float scale = rsqrtf(mean + static_cast<float>(call.eps));
  if (threadIdx.x == 0) call.scale[row] = scale;

#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    if (line >= lines) break;
    auto values = ws::unpack<T>(totals[i]);
    const auto factors = ws::unpack<T>(weights[i]);
    for (int j = 0; j < kPerLine; ++j) values[j] = values[j] * scale * factors[j];
    lines_of(call.total + row * call.K)[line] = totals[i];
    lines_of(call.y + row * call.K)[line] = ws::pack<T>(values);
  }
}

template <class Call>
void add_rms_norm(const Call& call, ws::Launcher& launcher) {
  launcher.launch<add_rms_norm_kernel<Call>>({call.rows, Call::threads}, call);
}

}  // namespace fused
