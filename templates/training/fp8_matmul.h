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

  // A and B are the operands as the tensor cores take them.
  float* const a_maxima = arena.take<float>(m);
  float* const transpose_maxima = arena.take<float>(call.with_transpose ? depth : 0);
  const Quantized<Fp8> a{arena.take<Fp8>(n ? call.M * k : 0), k, arena.take<float>(m), a_maxima};
  const Quantized<Fp8> transpose{call.transpose, static_cast<int>(call.padded_tokens), call.transpose_scales,
                                 transpose_maxima};
  const Matrix<Fp8> x{call.x, m, depth, call.x_strides[0], {a_maxima, transpose_maxima}, a, transpose};

  Quantized<Fp8> b{arena.take<Fp8>(call.N * k), k, arena.take<float>(n), call.saved_maxima};
  Matrix<Fp8> weight{call.weight, static_cast<int>(call.out_features), static_cast<int>(call.in_features),
                     call.weight_strides[0]};
  if (call.is_backward) {
    weight.by_column = b;
  } else {
    weight.sought = {arena.take<float>(n), call.column_maxima};
    b.maxima = weight.sought.of_rows;
    weight.by_row = b;
  }
  quantize_operands(x, weight, launcher);
  if (n == 0) return;  // only the transpose is wanted

  const fp8::Operands<Fp8, fp8::Accumulation::promoted> operands{{{a.codes, k}, {b.codes, k}}};
  const auto epilogue = gemm::with_scales(gemm::accumulators(), {a.scales}, {b.scales}, {call.bias});
  gemm::multiply(call, operands, epilogue.into(call.y), launcher, arena);
}

}  // namespace ws::training
