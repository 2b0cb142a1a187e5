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

template <class T, Accumulation kAccumulation>
struct Operands : std::conditional_t<kAccumulation == Accumulation::block_scaled,
                                     gemm::BlockScaledOperands<T>, gemm::Operands<T>> {
  static_assert(kOneOf<T, float8_e4m3fn, float8_e4m3fnuz>,
                "the FP8 GEMM takes a dtype of float8_e4m3fn or float8_e4m3fnuz");
};

}  // namespace ws::fp8

namespace ws::gemm {

template <Engine kEngine, class Tile, class T, fp8::Accumulation kAccumulation>
struct MainloopOf<kEngine, Tile, fp8::Operands<T, kAccumulation>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, fp8::Math<kEngine, T>,
                               std::conditional_t<kAccumulation == fp8::Accumulation::block_scaled,
                                                  BlockScaledOperands<T>, Operands<T>>>;
};

#ifdef WS_TARGET_SM_90A
template <Engine kEngine, class Tile, class T, fp8::Accumulation kAccumulation>
struct MainloopOf<kEngine, Tile, fp8::Operands<T, kAccumulation>, IfUnswapped<kEngine>> {
  using Type = std::conditional_t<kAccumulation == fp8::Accumulation::fast,
                                  pipeline::FastAccumulation<pipeline::TmaLoads<Tile, T>>,
                                  fp8::Promotion<Tile, T, kAccumulation == fp8::Accumulation::block_scaled>>;
};
#endif

}  // namespace ws::gemm

namespace ws::fp8 {

using gemm::weight_scales;

template <class Fp8>
struct Scaled {
  gemm::Operand<Fp8> codes;
  gemm::Scales scales;
  bool in_blocks;

  gemm::Scales for_mainloop() const { return in_blocks ? scales : gemm::Scales{}; }
  gemm::Scales for_epilogue() const { return in_blocks ? gemm::Scales{} : scales; }
};

template <Accumulation kAccumulation, class Fp8>
Operands<Fp8, kAccumulation> operands_of(const Scaled<Fp8>& x, const Scaled<Fp8>& w) {
  if constexpr (kAccumulation == Accumulation::block_scaled) {
    return {{{x.codes, w.codes}, x.for_mainloop(), w.for_mainloop()}};
  } else {
    return {{x.codes, w.codes}};
  }
}

// The first link of a layer's epilogue. A layer's operands both have block scales, or neither has.
template <Accumulation kAccumulation, class Chain, class Fp8>
auto layer_start(const Chain& chain, const Scaled<Fp8>& x, const Scaled<Fp8>& w, gemm::PerColumn bias) {
  if constexpr (kAccumulation == Accumulation::block_scaled) {
    return gemm::with_bias(chain, bias);
  } else {
    return gemm::with_scales(chain, x.scales, w.scales, bias);
  }
}

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  using Operand = Scaled<typename Call::dtype>;
  const Operand x{{call.xq, call.K},
                  {call.x_scale, 0, call.x_rows > 1 ? call.x_scale_strides[0] : 0, call.x_scale_strides[1]},
                  call.x_blocks != 0};
  const Operand w{{call.wq, call.K},
                  weight_scales(call.w_scale, call.w_scales, call.E, call.K, call.w_blocks),
                  call.w_blocks != 0};
  const auto epilogue =
      gemm::with_scales(gemm::accumulators(), x.for_epilogue(), w.for_epilogue(), {call.bias, call.N});
  gemm::multiply(call, gemm::ragged(call.offsets, call.E), operands_of<Call::accumulation>(x, w),
                 epilogue.into(call.y), launcher, arena);
}

template <class Call>
void rowwise_batched(const Call& call, Launcher& launcher, Arena& arena) {
  constexpr Accumulation kAccumulation = Call::use_fast_accum ? Accumulation::fast : Accumulation::promoted;
  const Operands<typename Call::dtype, kAccumulation> operands{{{call.xq, call.K}, {call.wq, call.K}}};
  const auto epilogue =
      gemm::with_scales(gemm::accumulators(), {call.x_scale, call.M}, {call.w_scale, call.N},
                        {call.bias, call.bias_rank == 2 ? call.N : 0});
  gemm::multiply(call, gemm::batched(call.B, call.valid_rows), operands, epilogue.into(call.y), launcher,
                 arena);
}

}  // namespace ws::fp8
