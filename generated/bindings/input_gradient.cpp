// Generated from specs/input_gradient.yaml by build.py. Do not edit.
// The binding of input_gradient. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 7, kOutputs = 1, kFields = 15, kKeySize = 12;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, int32, int4, int4_g64, int4_g32, nvfp4, fp8, mxfp4, e4m3fn, e4m3fnuz,
    bfloat16, float16, wgmma_swapped, mma, plain };

void ws::bind(ws::Frame& _call) {
  auto& grad = _call.tensor(0);
  const auto N = _call.integer(1);
  const auto coding = _call.name(2);
  auto& weight = _call.tensor(3);
  auto& scales = _call.optional_tensor(4);
  const auto in_blocks = _call.boolean(5);
  auto& offsets = _call.optional_tensor(6);

  // Sizes.
  const auto dtype = grad.dtype;
  const auto _M_dims = grad.between(0, 1);
  const auto M = _M_dims.product();
  const auto K = grad.size(-1);
  const auto _weight_bytes_dims = weight.between(0, 0);
  const auto weight_bytes = _weight_bytes_dims.product();
  const auto _scale_count_dims = scales.between(0, 0);
  const auto scale_count = _scale_count_dims.product();
  const auto groups = offsets.size(-1);
  const ws::Value E = ws::max(groups, 1);
  const ws::Value row_bytes = ws::select(coding == ws::Word::fp8, 132, ws::select(coding == ws::Word::int4_g32, 80,
      ws::select(ws::is_among(coding, {ws::Word::int4, ws::Word::mxfp4}), 68, 72)));
  const ws::Value matrix_bytes = ws::select(ws::is_among(coding, {ws::Word::e4m3fn, ws::Word::e4m3fnuz}), K * N,
      ws::ceil_div(K, 64) * ws::ceil_div(N, 128) * 64 * row_bytes);

  // Checks.
  _call.require(N >= 0 && ws::max(ws::max(M, E), ws::max(N, K)) < 1073741824);
  _call.require(weight_bytes == E * matrix_bytes);
  _call.require(ws::select(in_blocks, scale_count == E * ws::ceil_div(K, 128) * ws::ceil_div(N, 128), scale_count <= 1
      || scale_count == E || scale_count == E * K));
  _call.expect(grad, {dtype}, _M_dims, {K});
  _call.expect(weight, {ws::Word::uint8}, _weight_bytes_dims, {});
  _call.expect(scales, {ws::Word::float32}, _scale_count_dims, {});
  _call.expect(offsets, {ws::Word::int32}, {}, {groups});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({coding, dtype, ws::bucket(N), ws::bucket(in_blocks), ws::bucket(M), ws::bucket(K),
      ws::bucket(weight_bytes), ws::bucket(scale_count), ws::bucket(groups), ws::bucket(E), ws::bucket(row_bytes),
      ws::bucket(matrix_bytes)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    if (!_call.allows(engine != ws::Word::wgmma_swapped || (K > 0 && K % 8 == 0 && (coding != ws::Word::e4m3fn || N % 16
        == 0)))) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    _call.stage(grad, 16);
    _call.stage(weight, 16);
    _call.stage(scales, 1);
    _call.stage(offsets, 1);
    auto& y = _call.output(0, dtype, _M_dims, {N}, 16);
    return _call.launch({grad.address(), weight.address(), scales.address(), offsets.address(), y.address(), N,
        in_blocks, M, K, weight_bytes, scale_count, groups, E, row_bytes, matrix_bytes});
  }
}
