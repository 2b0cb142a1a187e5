// ws.linear and ws.moe on INT4, NVFP4 and FP8 weights, with activations of 16 bits.
#pragma once

#include "moe/packed.h"
#include "shared/weight_only.h"
#include "weight_only/decoder.h"
#include "weight_only/fp8.h"
#include "weight_only/int4.h"
#include "weight_only/nvfp4.h"

namespace ws::weight_only {

template <Coding kCoding, class T>
using DecoderOf =
    Decoder<std::conditional_t<kCoding == Coding::nvfp4, Nvfp4<T>,
                               std::conditional_t<kCoding == Coding::fp8, Fp8<T>,
                                                  Int4<T, kCoding == Coding::int4_g32   ? 32
                                                          : kCoding == Coding::int4_g64 ? 64
                                                                                        : 128>>>>;

struct ScaleAndBias {
  template <class Value>
  WS_DEVICE Value operator()(Value value, gemm::Place, Value scale, Value bias) const {
    return value * scale + bias;
  }
};

// One weight, or the experts' for moe/layer.h.
template <Coding kCoding, class T>
struct Weight : moe::PackedExperts<T, DecoderOf<kCoding, T>> {
  const float* global_scales;  // for all, for each group or for each row
  int64_t global_count;

  template <class Chain>
  auto start(const Chain& chain, int64_t groups, int64_t n, gemm::PerColumn bias) const {
    if constexpr (kCoding == Coding::nvfp4) {
      const bool by_row = global_count == groups * n;
      const gemm::Scales scales{global_scales, by_row ? n : global_count > 1, by_row, 0};
      return chain.then(ScaleAndBias{}, gemm::PerColumn(scales), bias);
    } else {
      return gemm::with_bias(chain, bias);
    }
  }

  template <class Chain>
  auto start(const Chain& chain, const moe::PlainRows<T>&, const gemm::Shape& shape,
             gemm::PerColumn bias) const {
    return start(chain, shape.groups, shape.n, bias);
  }
};

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  using T = typename Call::dtype;
  const Weight<Call::coding, T> weight{{{}, call.weight}, call.global_scale, call.global_count};
  const auto result = gemm::linear_result(
      call, [&](auto chain) { return weight.start(chain, call.E, call.N, {call.bias, call.N}); });
  gemm::multiply(call, gemm::ragged(call.offsets, call.E),
                 gemm::packed<DecoderOf<Call::coding, T>>(call.x, call.weight, call.N, call.K), result,
                 launcher, arena);
}

template <class Call>
void moe_layer(const Call& call, Launcher& launcher, Arena& arena) {
  using Experts = Weight<Call::coding, typename Call::dtype>;
  moe::run_layer(call, Experts{{{}, call.up}, call.up_scale, call.up_scales},
                 Experts{{{}, call.down}, call.down_scale, call.down_scales}, launcher, arena);
}

}  // namespace ws::weight_only
