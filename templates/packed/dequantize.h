// Decodes packed rows. A team takes a row, and consecutive lanes write consecutive elements.
#pragma once

#include "packed/format.h"

namespace ws::packed {

template <class Call>
WS_KERNEL(kThreads) dequantize_kernel(Call call) {
  constexpr int kPerByte = kCodesPerByte<Call::bits>, kLargestCode = (1 << Call::bits) - 1;
  for (int64_t row = block_index() * kTeams + thread_index() / kTeam; row < call.rows;
       row += block_count() * kTeams) {
    const uint8_t* const from = call.packed + row * (call.code_bytes + kTrailerBytes);
    const Trailer trailer = Trailer::at(from + call.code_bytes);
    WS_UNROLL_BY(4)
    for (int64_t column = thread_index() % kTeam; column < call.D; column += kTeam) {
      const int code = from[column / kPerByte] >> column % kPerByte * Call::bits & kLargestCode;
      call.values[row * call.D + column] =
          narrow<typename Call::dtype>(static_cast<float>(code) * trailer.scale() + trailer.bias());
    }
  }
}

template <class Call>
void dequantize(const Call& call, Launcher& launcher) {
  static_assert(kOneOf<typename Call::dtype, float, float16, bfloat16>,
                "packed rows decode to a dtype of float32, float16 or bfloat16");
  launcher.launch<dequantize_kernel<Call>>(grid_for(call.rows, launcher), call);
}

}  // namespace ws::packed
