// The FP8 products, on the kernels of gemm/.
//
// A scale for a whole tensor or for each row factors out of the sum, so the mainloop multiplies raw bytes and
// the epilogue scales once. Block scales do not, and go to the mainloop.
#pragma once

#include "fp8/tiled.h"
#include "gemm/multiply.h"
#ifdef WS_TARGET_SM_90A
#include "fp8/promotion.h"
#endif

namespace ws::fp8 {

// Hopper's FP8 units take the whole sum, or each step is promoted to float32, or it is weighed as well. The
// tiled kernel always promotes.
enum class Accumulation { fast, promoted, block_scaled };

template <Engine kEngine, class Tile, class T, Accumulation kAccumulation>
struct MainloopOf {
  using Type = gemm::tiled::Mainloop<Tile, Math<kEngine, T>, kAccumulation == Accumulation::block_scaled>;
};

#ifdef WS_TARGET_SM_90A
template <class Tile, class T, Accumulation kAccumulation>
struct MainloopOf<Engine::wgmma, Tile, T, kAccumulation> {
  using Type =
      std::conditional_t<kAccumulation == Accumulation::fast, gemm::pipeline::FastAccumulation<Tile, T>,
                         Promotion<Tile, T, kAccumulation == Accumulation::block_scaled>>;
};
#endif

template <class Call>
void rowwise_batched(const Call& call, Launcher& launcher, Arena& arena) {
  static_assert(kOneOf<typename Call::dtype, float8_e4m3fn, float8_e4m3fnuz>,
                "the FP8 product takes a dtype of float8_e4m3fn or float8_e4m3fnuz");
  constexpr Accumulation kAccumulation = Call::use_fast_accum ? Accumulation::fast : Accumulation::promoted;
  using Mainloop = typename MainloopOf<Call::engine, gemm::TileOf<Call, Call::stages>, typename Call::dtype,
                                       kAccumulation>::Type;
  const gemm::Result<bfloat16> result{call.y,
                                      {call.x_scale, call.M, 1, 0},
                                      {call.w_scale, call.N, 1, 0},
                                      {call.bias, call.bias_rank == 2 ? call.N : 0}};
  gemm::multiply<Mainloop>(call, call.B, gemm::PaddedGroups{call.valid_rows},
                           {{call.xq, call.K}, {call.wq, call.K}}, result, launcher, arena);
}

}  // namespace ws::fp8
