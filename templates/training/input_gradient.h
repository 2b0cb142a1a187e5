// The gradient of a linear layer's input, for a weight in any quantised format. The weight is decoded on its
// way to the tensor cores, as in the forward pass.
#pragma once

#include "gemm/decoding/transposed_tiled.h"
#include "gemm/dense.h"
#include "mx4/decoder.h"
#include "training/fp8_codes.h"
#include "weight_only/matmul.h"

namespace ws::gemm {

template <Engine kEngine, class Tile, class T, class Weight>
struct MainloopOf<kEngine, Tile, TransposedOperands<T, Weight>, IfPortable<kEngine>> {
  using Type = tiled::Mainloop<Tile, DenseMath<kEngine, T>, TransposedOperands<T, Weight>>;
};

#ifdef WS_TARGET_SM_90A
template <class Tile, class T, class Weight>
struct MainloopOf<Engine::wgmma_swapped, Tile, TransposedOperands<T, Weight>> {
  using Type = pipeline::TransposedDecoding<Tile, T, Weight>;
};
#endif

}  // namespace ws::gemm

namespace ws::training {

using weight_only::Coding;

template <Coding kCoding>
constexpr bool kLiesInRows = kCoding == Coding::e4m3fn || kCoding == Coding::e4m3fnuz;

template <Coding kCoding, class T>
using CodesOf = std::conditional_t<
    kLiesInRows<kCoding>,
    Fp8Codes<std::conditional_t<kCoding == Coding::e4m3fn, float8_e4m3fn, float8_e4m3fnuz>>,
    gemm::Panels<
        std::conditional_t<kCoding == Coding::mxfp4, mx4::Decoder, weight_only::DecoderOf<kCoding, T>>>>;

// The GEMM's K is the weight's rows, and its N the weight's columns.
template <class Call>
void input_gradient(const Call& call, Launcher& launcher, Arena& arena) {
  using T = typename Call::dtype;
  using Codes = CodesOf<Call::coding, T>;
  using Weight = gemm::TransposedWeight<T, Codes, kLiesInRows<Call::coding> || Call::coding == Coding::nvfp4>;
  const gemm::OuterScales outer{
      gemm::weight_scales(call.scales, call.scale_count, call.E, call.N, call.in_blocks),
      call.in_blocks != 0};
  const gemm::TransposedOperands<T, Weight> operands{{call.grad, call.K},
                                                     {Codes::of(call.weight, call.K, call.N), outer}};
  gemm::multiply(call, gemm::ragged(call.offsets, call.E), operands, gemm::accumulators().into(call.y),
                 launcher, arena);
}

}  // namespace ws::training
