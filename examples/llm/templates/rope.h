// A thread turns two 16-byte vectors against each other, in several heads of one token, which share their
// angles.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"
#include "shared/rotary.h"

namespace llm {

template <class Call>
__global__ void __launch_bounds__(256) rope_kernel(Call call, unsigned columns, unsigned head_groups) {
  using T = typename Call::dtype;
  constexpr int kWidth = ws::kPerLine<T>, kHeads = Call::heads_per_thread;
  constexpr bool kHalves = Call::pairing == Pairing::halves;
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned column = thread % columns, group = thread / columns % head_groups;
  const unsigned token = thread / columns / head_groups;
  if (token >= call.tokens) return;

  const unsigned first = kHalves ? column : 2 * column, second = kHalves ? column + columns : first + 1;
  const auto head = [&](int i) {
    return reinterpret_cast<ws::Line*>(call.qkv + token * call.qkv_strides[0] +
                                       (group * kHeads + i) * call.qkv_strides[1]);
  };
  // All the loads come first, so that they are in flight together.
  ws::Line vectors[kHeads][2] = {};
#pragma unroll
  for (int i = 0; i < kHeads; ++i) {
    if (group * kHeads + i < call.rotated_heads)
      vectors[i][0] = head(i)[first], vectors[i][1] = head(i)[second];
  }
  const int64_t position = call.positions[token];
  assert(0 <= position && position < call.max_positions);
  const auto* const angles =
      reinterpret_cast<const ws::Packed<float, kWidth>*>(call.cos_sin + position * call.R);
  const auto cosines = angles[column], sines = angles[column + columns];

#pragma unroll
  for (int i = 0; i < kHeads; ++i) {
    ws::Array<float, kWidth> values[] = {ws::unpack<T>(vectors[i][0]), ws::unpack<T>(vectors[i][1])};
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      float& x = kHalves ? values[0][j] : values[2 * j / kWidth][2 * j % kWidth];
      float& y = kHalves ? values[1][j] : values[2 * j / kWidth][2 * j % kWidth + 1];
      const float turned = x * cosines[j] - y * sines[j];
      y = y * cosines[j] + x * sines[j], x = turned;
    }
    if (group * kHeads + i < call.rotated_heads)
      head(i)[first] = ws::pack<T>(values[0]), head(i)[second] = ws::pack<T>(values[1]);
  }
}

template <class Call>
void rope(const Call& call, ws::Launcher& launcher) {
  const int64_t columns = call.R / 2 / ws::kPerLine<typename Call::dtype>;
  const int64_t head_groups = ws::ceil_div(call.rotated_heads, Call::heads_per_thread);
  const int64_t blocks = ws::ceil_div(call.tokens * head_groups * columns, 256);
  launcher.launch<rope_kernel<Call>>({blocks, 256}, call, columns, head_groups);
}

}  // namespace llm
