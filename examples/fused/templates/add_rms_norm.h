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

  // All the loads come first, so that they are in flight together.
  ws::Line totals[kHeld] = {}, addends[kHeld] = {};
#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    if (line < lines) totals[i] = ws::load_once(x + line), addends[i] = ws::load_once(residual + line);
  }

  float squares = 0;
#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    auto sums = ws::unpack<T>(totals[i]);
    sums += ws::unpack<T>(addends[i]);
    totals[i] = ws::pack<T>(sums);
    if (line < lines) lines_of(call.total + row * call.K)[line] = totals[i];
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
    const auto weights = ws::unpack<T>(ws::load_cached(lines_of(call.weight) + line));
    for (int j = 0; j < kPerLine; ++j) values[j] = values[j] * scale * weights[j];
    lines_of(call.y + row * call.K)[line] = ws::pack<T>(values);
  }
}

template <class Call>
void add_rms_norm(const Call& call, ws::Launcher& launcher) {
  launcher.launch<add_rms_norm_kernel<Call>>({call.rows, Call::threads}, call);
}

}  // namespace fused
