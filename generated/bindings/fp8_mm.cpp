// Generated from specs/fp8_mm.yaml by build.py. Do not edit.
// The binding of fp8_mm. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 10, kOutputs = 1, kFields = 23, kKeySize = 16;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, bfloat16, float16, int32, float8_e4m3fn, float8_e4m3fnuz, promoted,
    fast, block_scaled, wgmma, mma, mma16, plain };

void ws::bind(ws::Frame& _call) {
  auto& xq = _call.tensor(0);
  auto& wq = _call.tensor(1);
  auto& x_scale = _call.tensor(2);
  auto& w_scale = _call.tensor(3);
  const auto x_blocks = _call.boolean(4);
  const auto w_blocks = _call.boolean(5);
  const auto accumulation = _call.name(6);
  const auto out_dtype = _call.dtype(7);
  auto& bias = _call.optional_tensor(8);
  auto& offsets = _call.optional_tensor(9);

  // Sizes.
  const auto dtype = xq.dtype;
  const ws::Value offsets_rank = offsets.rank;
  const auto _M_dims = xq.between(0, 1);
  const auto M = _M_dims.product();
  const auto K = xq.size(-1);
  const auto _E_dims = wq.between(0, 2);
  const auto E = _E_dims.product();
  const auto N = wq.size(-2);
  const auto _x_rows_dims = x_scale.between(0, 1);
  const auto x_rows = _x_rows_dims.product();
  const auto x_columns = x_scale.size(-1);
  const auto _w_scales_dims = w_scale.between(0, 0);
  const auto w_scales = _w_scales_dims.product();
  const ws::Value k_blocks = ws::ceil_div(K, 128);
  const ws::Value n_blocks = ws::ceil_div(N, 128);
  const ws::Value straddled = ws::select(K % 128 == 0, 0, ws::select(K % 32 == 0, 1, 2));

  // Checks.
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require((x_rows == M || x_rows == 1) && x_columns == ws::select(x_blocks, k_blocks, 1));
  _call.require(ws::select(w_blocks, w_scales == E * n_blocks * k_blocks, w_scales == 1 || w_scales == E || w_scales ==
      E * N));
  _call.require(accumulation == ws::Word::block_scaled || !(x_blocks || w_blocks));
  _call.require(ws::select(offsets_rank == 1, 1 <= E && E < 1073741824, E == 1));
  _call.expect(xq, {dtype}, _M_dims, {K});
  _call.expect(wq, {dtype}, _E_dims, {N, K});
  _call.expect(x_scale, {ws::Word::float32}, _x_rows_dims, {x_columns});
  _call.expect(w_scale, {ws::Word::float32}, _w_scales_dims, {});
  _call.expect(bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, _E_dims, {N});
  _call.expect(offsets, {ws::Word::int32}, {}, {E}, true);

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, accumulation, out_dtype, ws::bucket(x_blocks), ws::bucket(w_blocks), ws::bucket(M),
      ws::bucket(K), ws::bucket(E), ws::bucket(N), ws::bucket(x_rows), ws::bucket(x_columns), ws::bucket(w_scales),
      ws::bucket(offsets_rank), ws::bucket(k_blocks), ws::bucket(n_blocks), ws::bucket(straddled)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    if (!_call.allows(engine != ws::Word::wgmma || (K % 16 == 0 && K > 0))) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    _call.stage(xq, 16);
    _call.stage(wq, 16);
    int64_t x_scale_strides[2] = {};
    _call.stage(x_scale, 1, ws::Layout::any, false, x_scale_strides, 2);
    _call.stage(w_scale, 1);
    _call.stage(bias, 1);
    _call.stage(offsets, 1);
    auto& y = _call.output(0, out_dtype, _M_dims, {N}, 16);
    return _call.launch({xq.address(), wq.address(), x_scale.address(), w_scale.address(), bias.address(),
        bias.dtype_index, offsets.address(), y.address(), x_blocks, w_blocks, x_scale_strides[0], x_scale_strides[1], M,
        K, E, N, x_rows, x_columns, w_scales, offsets_rank, k_blocks, n_blocks, straddled});
  }
}
