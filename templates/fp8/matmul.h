// The FP8 GEMMs, on the kernels of gemm/.
//
// A scale for a whole tensor or for each row factors out of the sum, so the mainloop multiplies raw bytes and
// the epilogue scales once. Block scales do not, and go to the mainloop.
#pragma once

#include "fp8/tiled.h"
#include "gemm/multiply.h"
#include "shared/fp8.h"
#ifdef WS_TARGET_SM_90A
#include "fp8/promotion.h"
#endif

namespace ws::fp8 {

template <Engine kEngine, class Tile, class T, Accumulation kAccumulation>
struct MainloopOf {
  using Operands = std::conditional_t<kAccumulation == Accumulation::block_scaled,
                                      gemm::BlockScaledOperands<T>, gemm::Operands<T>>;
  using Type = gemm::tiled::Mainloop<Tile, Math<kEngine, T>, Operands>;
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
                "the FP8 GEMM takes a dtype of float8_e4m3fn or float8_e4m3fnuz");
}

// Unless they cover blocks, their count says whether they cover rows, groups or everything.
inline gemm::Scales weight_scales(const float* data, int64_t count, int64_t groups, int64_t k, bool blocks) {
  const int64_t in_group = count / groups;
  return {data, in_group, blocks ? ceil_div(k, gemm::kScaleBlock) : in_group > 1, 1};
}

template <class Fp8>
struct Scaled {
  const Fp8* data;
  gemm::Scales scales;
  bool in_blocks;
};

// The call has the sizes, the bias, the offsets and the result.
template <class Call, class Operand = Scaled<typename Call::dtype>>
void multiply_scaled(const Call& call, const Operand& x, const Operand& w, Launcher& launcher, Arena& arena) {
  check_format<Call>();
  using Mainloop =
      typename MainloopOf<Call::engine, gemm::TileOf<Call>, typename Call::dtype, Call::accumulation>::Type;
  const gemm::Scales ones{};
  const gemm::Result<typename Call::out_dtype> result{
      call.y, x.in_blocks ? ones : x.scales, w.in_blocks ? ones : w.scales, {call.bias, call.N}};
  const gemm::Operands<typename Call::dtype> operands{{x.data, call.K}, {w.data, call.K}};
  const gemm::RaggedGroups groups{call.offsets};
  if constexpr (Call::accumulation == Accumulation::block_scaled) {
    gemm::multiply<Mainloop>(call, call.E, groups,
                             {operands, x.in_blocks ? x.scales : ones, w.in_blocks ? w.scales : ones}, result,
                             launcher, arena);
  } else {
    gemm::multiply<Mainloop>(call, call.E, groups, operands, result, launcher, arena);
  }
}

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  const gemm::Scales of_x{call.x_scale, 0, call.x_rows > 1 ? call.x_scale_strides[0] : 0,
                          call.x_scale_strides[1]};
  const gemm::Scales of_w = weight_scales(call.w_scale, call.w_scales, call.E, call.K, call.w_blocks);
  multiply_scaled<Call>(call, {call.xq, of_x, call.x_blocks != 0}, {call.wq, of_w, call.w_blocks != 0},
                        launcher, arena);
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
