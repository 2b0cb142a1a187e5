// Generated from specs/fp8_linear.yaml by build.py. Do not edit.
// The binding of fp8_linear. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 10, kOutputs = 1, kFields = 22, kKeySize = 15;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, bfloat16, float16, int32, float8_e4m3fn, float8_e4m3fnuz, promoted,
    block_scaled, wgmma, mma, mma16, plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& weight = _call.tensor(1);
  auto& scales = _call.tensor(2);
  const auto accumulation = _call.name(3);
  auto& bias = _call.optional_tensor(4);
  auto& offsets = _call.optional_tensor(5);
  const auto activation = _call.integer(6);
  const auto gated = _call.boolean(7);
  const auto limit = _call.real(8);
  auto& residual = _call.optional_tensor(9);

  // Sizes.
  const auto dtype = weight.dtype;
  const auto out_dtype = x.dtype;
  const ws::Value offsets_rank = offsets.rank;
  const auto _M_dims = x.between(0, 1);
  const auto M = _M_dims.product();
  const auto K = x.size(-1);
  const auto _E_dims = weight.between(0, 2);
  const auto E = _E_dims.product();
  const auto N = weight.size(-2);
  const auto columns = weight.size(-1);
  const auto _scale_count_dims = scales.between(0, 0);
  const auto scale_count = _scale_count_dims.product();
  const ws::Value k_blocks = ws::ceil_div(K, 128);
  const ws::Value n_blocks = ws::ceil_div(N, 128);
  const ws::Value straddled = ws::select(K % 128 == 0, 0, ws::select(K % 32 == 0, 1, 2));

  // Checks.
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(K == columns);
  _call.require(ws::select(accumulation == ws::Word::block_scaled, scale_count == E * n_blocks * k_blocks, scale_count
      == 1 || scale_count == E || scale_count == E * N));
  _call.require(accumulation != ws::Word::block_scaled || M * k_blocks < 536870912);
  _call.require(!gated || N % 2 == 0);
  _call.require(ws::select(offsets_rank == 1, 1 <= E && E < 1073741824, E == 1));
  _call.expect(x, {out_dtype}, _M_dims, {K});
  _call.expect(weight, {dtype}, _E_dims, {N, columns});
  _call.expect(scales, {ws::Word::float32}, _scale_count_dims, {});
  _call.expect(bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, _E_dims, {N});
  _call.expect(offsets, {ws::Word::int32}, {}, {E}, true);
  _call.expect(residual, {out_dtype}, _M_dims, {ws::select(gated, ws::floor_div(N, 2), N)});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, accumulation, out_dtype, gated, ws::bucket(activation), ws::bucket(M), ws::bucket(K),
      ws::bucket(E), ws::bucket(N), ws::bucket(columns), ws::bucket(scale_count), ws::bucket(offsets_rank),
      ws::bucket(k_blocks), ws::bucket(n_blocks), ws::bucket(straddled)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    if (!_call.allows(engine != ws::Word::wgmma || (K % 16 == 0 && K > 0))) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    int64_t x_strides[2] = {};
    _call.stage(x, 16, ws::Layout::rows, false, x_strides, 2);
    _call.stage(weight, 16);
    _call.stage(scales, 1);
    _call.stage(bias, 1);
    _call.stage(offsets, 1);
    _call.stage(residual, 16);
    auto& y = _call.output(0, out_dtype, _M_dims, {ws::select(gated, ws::floor_div(N, 2), N)}, 16);
    return _call.launch({x.address(), weight.address(), scales.address(), bias.address(), bias.dtype_index,
        offsets.address(), residual.address(), y.address(), ws::select(ws::is_none(limit), 0.0, limit), activation,
        x_strides[0], x_strides[1], M, K, E, N, columns, scale_count, offsets_rank, k_blocks, n_blocks, straddled});
  }
}
