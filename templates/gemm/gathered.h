// GEMMs that gather an operand's rows as they load them, and GEMMs whose groups are ragged along k. With
// those an MoE layer trains without a copy of its tokens in the experts' order.
#pragma once

#include "gemm/dense.h"
#include "gemm/tiled/gathering.h"
#ifdef WS_TARGET_SM_90A
#include "gemm/pipeline/gathering.h"
#endif

namespace ws::gemm {

template <Engine kEngine, class Tile, class T, bool kBTransposed>
struct MainloopOf<kEngine, Tile, GatheredOperands<T, kBTransposed>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, DenseMath<kEngine, T>, GatheredOperands<T, kBTransposed>>;
};

template <Engine kEngine, class Tile, class T, Gathered kGathered>
struct MainloopOf<kEngine, Tile, DepthOperands<T, kGathered>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, DenseMath<kEngine, T>, DepthOperands<T, kGathered>>;
};

#ifdef WS_TARGET_SM_90A
template <class Tile, class T, bool kBTransposed>
struct MainloopOf<Engine::wgmma, Tile, GatheredOperands<T, kBTransposed>> {
  using Type = pipeline::FastAccumulation<pipeline::GatheringLoads<Tile, T, kBTransposed>>;
};

template <class Tile, class T, Gathered kGathered>
struct MainloopOf<Engine::wgmma, Tile, DepthOperands<T, kGathered>> {
  using Type = pipeline::FastAccumulation<pipeline::DepthLoads<Tile, T, kGathered>>;
};
#endif

template <class T>
PickedRows<T> picked(const T* data, int64_t rows, int64_t columns, const int32_t* picks) {
  return {data, picks, static_cast<int>(rows), static_cast<int>(columns)};
}

template <class Call>
void gathered_linear(const Call& call, Launcher& launcher, Arena& arena) {
  const GatheredOperands<typename Call::dtype, Call::b_layout == BLayout::n_major> operands{
      picked(call.x, call.tokens, call.K, call.picks), dense(call, call.x, call.weight).b};
  multiply(call, ragged(call.offsets, call.E), operands,
           with_bias(accumulators(), {call.bias, call.N}).into(call.y), launcher, arena);
}

template <class Call>
void weight_gradients(const Call& call, Launcher& launcher, Arena& arena) {
  const DepthGroups groups = ragged_in_depth(call.offsets, call.E, call.K);
  const DepthOperands<typename Call::dtype, Call::gathered> operands{
      {picked(call.a, call.a_rows, call.M, Call::gathered == Gathered::a ? call.picks : nullptr), groups},
      {picked(call.b, call.b_rows, call.N, Call::gathered == Gathered::b ? call.picks : nullptr), groups}};
  multiply(call, groups, operands, accumulators().into(call.y), launcher, arena);
}

}  // namespace ws::gemm
