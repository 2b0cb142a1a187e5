// Packs rows into 8, 4 or 2 bits. A team reads its row for the least and the greatest value, and then again,
// from the cache, to encode it. Consecutive lanes take consecutive elements, and then consecutive bytes.
#pragma once

#include "packed/format.h"
#include "primitives/warp.h"

namespace ws::packed {

// As these integers, floats keep their order, -0 lies below 0, and NaNs lie beyond the infinities.
WS_DEVICE int32_t reordered(int32_t bits) { return bits < 0 ? bits ^ INT32_MAX : bits; }

template <int kLargestCode>
WS_DEVICE Trailer trailer_for(float least, float greatest) {
  constexpr float16 kOne{0x3C00}, kNan{0x7E00};
  const float16 bias = narrow<float16>(least),
                scale = narrow<float16>((greatest - widen(bias)) / kLargestCode);
  if (!(fabsf(widen(scale)) < INFINITY))
    return Trailer::of(kNan, kNan);  // as it is if the bias is not finite
  return Trailer::of(widen(scale) == 0 ? kOne : scale, bias);
}

template <class Call>
WS_KERNEL(kThreads) quantize_kernel(Call call) {
  constexpr int kPerByte = kCodesPerByte<Call::bits>, kLargestCode = (1 << Call::bits) - 1;
  const int lane = thread_index() % kTeam;
  for (int64_t first = block_index() * kTeams; first < call.rows; first += block_count() * kTeams) {
    const int64_t row = first + thread_index() / kTeam;
    const auto* const from = call.x + min(row, call.rows - 1) * call.x_strides[0];
    int32_t least = call.D ? INT32_MAX : 0, greatest = call.D ? INT32_MIN : 0;
    for (int64_t column = lane; column < call.D; column += kTeam) {
      const int32_t key = reordered(bit_cast<int32_t>(widen(from[column])));
      least = min(least, key), greatest = max(greatest, key);
    }
    const Trailer trailer =
        trailer_for<kLargestCode>(bit_cast<float>(reordered(~max_over_lanes<kTeam>(~least))),
                                  bit_cast<float>(reordered(max_over_lanes<kTeam>(greatest))));
    if (row >= call.rows) continue;

    const float bias = trailer.bias(), reciprocal = 1 / trailer.scale();
    uint8_t* const to = call.packed + row * (call.code_bytes + kTrailerBytes);
    for (int64_t byte = lane; byte < call.code_bytes; byte += kTeam) {
      uint32_t codes = 0;
      WS_UNROLL
      for (int i = 0; i < kPerByte; ++i) {
        if (byte * kPerByte + i >= call.D) break;
        const float code = rintf((widen(from[byte * kPerByte + i]) - bias) * reciprocal);
        codes |= static_cast<uint32_t>(fminf(fmaxf(code, 0), kLargestCode)) << i * Call::bits;
      }
      to[byte] = static_cast<uint8_t>(codes);
    }
    if (lane < kTrailerBytes) to[call.code_bytes + lane] = static_cast<uint8_t>(trailer.word >> 8 * lane);
  }
}

template <class Call>
void quantize(const Call& call, Launcher& launcher) {
  static_assert(kOneOf<typename Call::dtype, float, float16, bfloat16>,
                "packed rows come from a dtype of float32, float16 or bfloat16");
  launcher.launch<quantize_kernel<Call>>(grid_for(call.rows, launcher), call);
}

}  // namespace ws::packed
