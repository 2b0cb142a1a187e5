// The forward GEMM of nn.Fp8Linear, and that of its input's gradient, from operands in floats.
//
// The forward pass quantises the weight by row. It also finds the maxima of the columns, so that the backward
// pass reads the weight only once to transpose it.
#pragma once

#include "fp8/matmul.h"
#include "training/quantize_operands.h"

namespace ws::training {

template <class Call>
void fp8_matmul(const Call& call, Launcher& launcher, Arena& arena) {
  using Fp8 = typename Call::dtype;
  const int m = static_cast<int>(call.M), n = static_cast<int>(call.N), k = static_cast<int>(call.K),
            depth = static_cast<int>(call.depth);
  const bool is_backward = call.known != 0;
  const int64_t maxima_count = int64_t{m} + depth + n;
  float* const maxima = arena.take<float>(maxima_count);
  const Quantized<Fp8> a{arena.take<Fp8>(n ? call.M * k : 0), arena.take<float>(m), k, maxima};
  const Quantized<Fp8> b{arena.take<Fp8>(call.N * k), arena.take<float>(n), k,
                         is_backward ? const_cast<float*>(call.known_maxima) : maxima + m + depth};

  const Quantized<Fp8> transposed{call.x_transposed, call.x_scales, static_cast<int>(call.padded_tokens),
                                  call.transposes_x ? maxima + m : nullptr};
  const Matrix<Fp8> x{call.x, m, depth, call.x_strides[0], a, transposed};
  const int64_t pitch = call.weight_strides[0];
  const Matrix<Fp8> weight =
      is_backward ? Matrix<Fp8>{call.weight, depth, n, pitch, {}, b}
                  : Matrix<Fp8>{call.weight, n, depth, pitch, b, {nullptr, nullptr, 0, call.weight_maxima}};
  quantize_operands(x, weight, is_backward, {maxima, maxima_count},
                    {call.weight_maxima, is_backward ? 0 : depth}, launcher);
  if (n == 0) return;

  const fp8::Operands<Fp8, fp8::Accumulation::promoted> operands{{{a.codes, k}, {b.codes, k}}};
  const auto epilogue = gemm::with_scales(gemm::accumulators(), {a.scales}, {b.scales}, {call.bias});
  gemm::multiply(call, operands, epilogue.into(call.y), launcher, arena);
}

}  // namespace ws::training
