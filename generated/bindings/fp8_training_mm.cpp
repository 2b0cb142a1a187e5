// Generated from specs/fp8_training_mm.yaml by build.py. Do not edit.
// The binding of fp8_training_mm. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 7, kOutputs = 4, kFields = 28, kKeySize = 15;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, bfloat16, float16, float32, float8_e4m3fn, float8_e4m3fnuz, wgmma, mma, mma16,
    plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& weight = _call.tensor(1);
  auto& bias = _call.optional_tensor(2);
  auto& saved_maxima = _call.optional_tensor(3);
  const auto with_transpose = _call.boolean(4);
  const auto dtype = _call.dtype(5);
  const auto out_dtype = _call.dtype(6);

  // Sizes.
  const auto _M_dims = x.between(0, 1);
  const auto M = _M_dims.product();
  const auto depth = x.size(-1);
  const auto out_features = weight.size(-2);
  const auto in_features = weight.size(-1);
  const auto saved_count = saved_maxima.size(-1);
  const ws::Value is_backward = ws::select(saved_count, 1, 0);
  const ws::Value N = ws::select(is_backward, in_features, out_features);
  const ws::Value n_blocks = ws::ceil_div(N, 128);
  const ws::Value K = ws::ceil_div(depth, 16) * 16;
  const ws::Value k_blocks = ws::ceil_div(K, 128);
  const ws::Value straddled = ws::select(K % 128 == 0, 0, ws::select(K % 32 == 0, 1, 2));
  const ws::Value padded_tokens = ws::ceil_div(M, 16) * 16;

  // Checks.
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(depth == ws::select(is_backward, out_features, in_features));
  _call.require(!is_backward || saved_count == in_features);
  _call.require(ws::min(M, depth) >= 1);
  _call.expect(x, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, _M_dims, {depth});
  _call.expect(weight, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {out_features, in_features});
  _call.expect(bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {N});
  _call.expect(saved_maxima, {ws::Word::float32}, {}, {saved_count});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, out_dtype, ws::bucket(with_transpose), ws::bucket(M), ws::bucket(depth),
      ws::bucket(out_features), ws::bucket(in_features), ws::bucket(saved_count), ws::bucket(is_backward),
      ws::bucket(N), ws::bucket(n_blocks), ws::bucket(K), ws::bucket(k_blocks), ws::bucket(straddled),
      ws::bucket(padded_tokens)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    if (!_call.allows(engine != ws::Word::wgmma || (K % 16 == 0 && K > 0))) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    int64_t x_strides[2] = {};
    _call.stage(x, 16, ws::Layout::rows, false, x_strides, 2);
    int64_t weight_strides[2] = {};
    _call.stage(weight, 16, ws::Layout::rows, false, weight_strides, 2);
    _call.stage(bias, 1);
    _call.stage(saved_maxima, 1);
    auto& y = _call.output(0, out_dtype, _M_dims, {N}, 16);
    auto& column_maxima = _call.output(1, ws::Word::float32, {}, {in_features}, 1, !is_backward);
    auto& transpose = _call.output(2, dtype, {}, {depth, padded_tokens}, 16, with_transpose);
    auto& transpose_scales = _call.output(3, ws::Word::float32, {}, {depth, 1}, 1, with_transpose);
    return _call.launch({x.address(), x.dtype_index, weight.address(), weight.dtype_index, bias.address(),
        bias.dtype_index, saved_maxima.address(), y.address(), column_maxima.address(), transpose.address(),
        transpose_scales.address(), with_transpose, x_strides[0], x_strides[1], weight_strides[0], weight_strides[1], M,
        depth, out_features, in_features, saved_count, is_backward, N, n_blocks, K, k_blocks, straddled,
        padded_tokens});
  }
}
