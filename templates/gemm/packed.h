// GEMMs of 16-bit activations and packed weights, in any format that has a Decoder (gemm/decoding/panels.h).
// The weights never reach the GPU's memory in any wider form.
#pragma once

#include "gemm/decoding/tiled.h"
#include "gemm/multiply.h"
#ifdef WS_TARGET_SM_90A
#include "gemm/decoding/hopper.h"
#endif

namespace ws::gemm {

template <Engine kEngine, class Tile, class T, class Decoder>
struct MainloopOf<kEngine, Tile, PackedOperands<T, Decoder>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, tiled::DecodedMath<kEngine, T, typename Decoder::template Stored<T>>,
                               PackedOperands<T, Decoder>>;
};

#ifdef WS_TARGET_SM_90A
template <class Tile, class T, class Decoder>
struct MainloopOf<Engine::wgmma_swapped, Tile, PackedOperands<T, Decoder>> {
  using Type = pipeline::Decoding<Tile, T, Decoder>;
};
#endif

template <class Decoder, class T>
PackedOperands<T, Decoder> packed(const T* a, const uint8_t* panels, int64_t n, int64_t k) {
  static_assert(kOneOf<T, bfloat16, float16>, "packed weights take activations of bfloat16 or float16");
  return {{a, k}, Panels<Decoder>::of(panels, n, k)};
}

// ws.linear on such a weight.
template <class Decoder, class Call>
void packed_linear(const Call& call, Launcher& launcher, Arena& arena) {
  const auto result = linear_result(call, [&](auto chain) { return with_bias(chain, {call.bias, call.N}); });
  multiply(call, ragged(call.offsets, call.E), packed<Decoder>(call.x, call.weight, call.N, call.K), result,
           launcher, arena);
}

}  // namespace ws::gemm
