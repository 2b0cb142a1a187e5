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

  float *const a_maxima = arena.take<float>(m), *const b_maxima = arena.take<float>(is_backward ? 0 : n);
  const Quantized<Fp8> a{arena.take<Fp8>(n ? call.M * k : 0), k, arena.take<float>(m), a_maxima};
  const Quantized<Fp8> b{arena.take<Fp8>(call.N * k), k, arena.take<float>(n),
                         is_backward ? call.known_maxima : b_maxima};

  float* const column_maxima = arena.take<float>(call.transposes_x ? depth : 0);
  const Quantized<Fp8> transposed{call.x_transposed, static_cast<int>(call.padded_tokens), call.x_scales,
                                  column_maxima};
  const Matrix<Fp8> x{call.x, m, depth, call.x_strides[0], {a_maxima, column_maxima}, a, transposed};
  const int64_t pitch = call.weight_strides[0];
  if (is_backward) {
    quantize_operands(x, {call.weight, depth, n, pitch, {}, {}, b}, launcher);
  } else {
    quantize_operands(x, {call.weight, n, depth, pitch, {b_maxima, call.weight_maxima}, b, {}}, launcher);
  }
  if (n == 0) return;

  const fp8::Operands<Fp8, fp8::Accumulation::promoted> operands{{{a.codes, k}, {b.codes, k}}};
  const auto epilogue = gemm::with_scales(gemm::accumulators(), {a.scales}, {b.scales}, {call.bias});
  gemm::multiply(call, operands, epilogue.into(call.y), launcher, arena);
}

}  // namespace ws::training
