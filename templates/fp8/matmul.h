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
constexpr void check_format() {
  static_assert(kOneOf<typename Call::dtype, float8_e4m3fn, float8_e4m3fnuz>,
                "the FP8 product takes a dtype of float8_e4m3fn or float8_e4m3fnuz");
}

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  check_format<Call>();
  using Mainloop =
      typename MainloopOf<Call::engine, gemm::TileOf<Call>, typename Call::dtype, Call::accumulation>::Type;
  typename Mainloop::Arguments operands{};
  operands.a = {call.xq, call.K};
  operands.b = {call.wq, call.K};
  const gemm::Scales x_scales{call.x_scale, 0, call.x_rows > 1 ? call.x_scale_strides[0] : 0,
                              call.x_scale_strides[1]};
  if constexpr (Call::accumulation == Accumulation::block_scaled) {
    if (call.x_blocks) operands.a_scales = x_scales;
    if (call.w_blocks) operands.b_scales = {call.w_scale, call.n_blocks * call.k_blocks, call.k_blocks, 1};
  }
  const int64_t scales_of_group = call.w_scales / call.E;  // 0 if all groups share one
  const gemm::Result<typename Call::out_dtype> result{
      call.y, call.x_blocks ? gemm::Scales{} : x_scales,
      call.w_blocks ? gemm::Scales{} : gemm::Scales{call.w_scale, scales_of_group, scales_of_group > 1, 0},
      call.bias ? gemm::Bias(call.bias, call.N) : gemm::Bias(call.wide_bias, call.N)};
  gemm::multiply<Mainloop>(call, call.E, gemm::RaggedGroups{call.offsets}, operands, result, launcher, arena);
}

template <class Call>
void rowwise_batched(const Call& call, Launcher& launcher, Arena& arena) {
  check_format<Call>();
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
