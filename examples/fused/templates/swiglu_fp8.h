// A block takes a row, and keeps its activations in registers until their largest magnitude has set the
// scale.
#pragma once

#include "lines.h"

namespace fused {

constexpr float kLargestFp8 = 448;

template <class Call>
__global__ void __launch_bounds__(Call::threads) swiglu_fp8_kernel(Call call) {
  using T = typename Call::dtype;
  constexpr int kHeld = Call::held, kPerLine = 8;
  const int64_t row = blockIdx.x;
  const int lines = static_cast<int>(call.H / kPerLine);
  const ws::Line* const x = lines_of(call.x + row * call.x_strides[0]);

  // All the loads come first, so that they are in flight together.
  ws::Line gates[kHeld] = {}, ups[kHeld] = {};
#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    if (line < lines) gates[i] = ws::load_once(x + line), ups[i] = ws::load_once(x + lines + line);
  }

  float values[kHeld][kPerLine], largest = 1e-12f;
#pragma unroll
  for (int i = 0; i < kHeld; ++i) {
    const auto gate = ws::unpack<T>(gates[i]), up = ws::unpack<T>(ups[i]);
    for (int j = 0; j < kPerLine; ++j) {
      values[i][j] = __fdividef(gate[j], 1 + __expf(-gate[j])) * up[j];
      largest = ws::max_magnitude(largest, values[i][j]);
    }
  }
  const float scale = ws::block_max(largest) / kLargestFp8, reciprocal = 1 / scale;
  if (threadIdx.x == 0) call.scale[row] = scale;

#pragma unroll
  for (int i = 0, line = threadIdx.x; i < kHeld; ++i, line += Call::threads) {
    ws::Words<2> bytes = {};
    for (int j = 0; j < kPerLine; j += 2) {
      const uint32_t pair =
          ws::saturate_pair(values[i][j] * reciprocal, values[i][j + 1] * reciprocal, ws::float8_e4m3fn{});
      bytes[j / 4] |= pair << j % 4 * 8;
    }
    if (line < lines) reinterpret_cast<ws::Words<2>*>(call.q + row * call.H)[line] = bytes;
  }
}

template <class Call>
void swiglu_fp8(const Call& call, ws::Launcher& launcher) {
  launcher.launch<swiglu_fp8_kernel<Call>>({call.rows, Call::threads}, call);
}

}  // namespace fused
