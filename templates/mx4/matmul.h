// Activations of 16 bits times MXFP4 weights, on the kernels of gemm/. The weights are decoded exactly, and
// never reach the GPU's memory in any wider form.
#pragma once

#include "gemm/multiply.h"
#include "mx4/tiled.h"
#ifdef WS_TARGET_SM_90A
#include "mx4/mainloop.h"
#endif

namespace ws::mx4 {

template <Engine kEngine, class Tile, class T>
struct MainloopOf {
  using Type = gemm::tiled::Mainloop<Tile, Math<kEngine, T>, Operands<T>>;
};

#ifdef WS_TARGET_SM_90A
template <class Tile, class T>
struct MainloopOf<Engine::wgmma_swapped, Tile, T> {
  using Type = Decoding<Tile, T>;
};
#endif

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  using T = typename Call::dtype;
  static_assert(kOneOf<T, bfloat16, float16>, "the MXFP4 product takes a dtype of bfloat16 or float16");
  const gemm::Result<T> result{call.y, {}, {}, {call.bias, call.N}};
  gemm::multiply<typename MainloopOf<Call::engine, gemm::TileOf<Call>, T>::Type>(
      call, call.E, gemm::RaggedGroups{call.offsets},
      {{call.x, call.K}, Panels::of(call.weight, call.N, call.K)}, result, launcher, arena);
}

}  // namespace ws::mx4
