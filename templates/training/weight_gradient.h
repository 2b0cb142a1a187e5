// The gradients of experts' weights: a GEMM whose groups are ragged along k.
#pragma once

#include "gemm/dense.h"
#include "gemm/tiled/ragged_depth.h"
#ifdef WS_TARGET_SM_90A
#include "gemm/pipeline/ragged_depth.h"
#endif

namespace ws::gemm {

template <Engine kEngine, class Tile, class T>
struct MainloopOf<kEngine, Tile, DepthOperands<T>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, DenseMath<kEngine, T>, DepthOperands<T>>;
};

#ifdef WS_TARGET_SM_90A
template <class Tile, class T>
struct MainloopOf<Engine::wgmma, Tile, DepthOperands<T>> {
  using Type = pipeline::FastAccumulation<pipeline::DepthLoads<Tile, T>>;
};
#endif

}  // namespace ws::gemm

namespace ws::training {

template <class Call>
void weight_gradient(const Call& call, Launcher& launcher, Arena& arena) {
  const gemm::DepthGroups groups = gemm::ragged_in_depth(call.offsets, call.E, call.K);
  const gemm::DepthOperands<typename Call::dtype> operands{{call.a, static_cast<int>(call.M), groups},
                                                           {call.b, static_cast<int>(call.N), groups}};
  gemm::multiply(call, groups, operands, gemm::accumulators().into(call.y), launcher, arena);
}

}  // namespace ws::training
