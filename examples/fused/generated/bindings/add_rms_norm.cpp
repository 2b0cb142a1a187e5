// Generated from specs/add_rms_norm.yaml by build.py. Do not edit.
// The binding of add_rms_norm. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 3, kFields = 14, kKeySize = 4;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& residual = _call.tensor(1);
  auto& weight = _call.tensor(2);
  const auto eps = _call.real(3);

  // Sizes.
  const auto dtype = x.dtype;
  const auto _rows_dims = x.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto K = x.size(-1);
  const ws::Value lines = ws::floor_div(K * _call.itemsize(dtype), 16);

  // Checks.
  _call.require(K * _call.itemsize(dtype) % 16 == 0 && lines <= 4096);
  _call.require(eps >= 0);
  _call.expect(x, {dtype}, _rows_dims, {K});
  _call.expect(residual, {dtype}, _rows_dims, {K});
  _call.expect(weight, {dtype}, {}, {K});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, ws::bucket(rows), ws::bucket(K), ws::bucket(lines)})) return;
  while (_call.next_kernel()) {
    const auto threads = _call.variant(0);
    const auto held = _call.variant(1);
    if (!_call.allows(lines <= threads * held)) continue;
    if (!_call.take_kernel()) return;

    int64_t x_strides[2] = {};
    _call.stage(x, 16, ws::Layout::rows, false, x_strides, 2);
    int64_t residual_strides[2] = {};
    _call.stage(residual, 16, ws::Layout::rows, false, residual_strides, 2);
    _call.stage(weight, 16);
    auto& y = _call.output(0, dtype, _rows_dims, {K}, 16);
    auto& total = _call.output(1, dtype, _rows_dims, {K}, 16);
    auto& scale = _call.output(2, ws::Word::float32, _rows_dims, {}, 16);
    return _call.launch({x.address(), residual.address(), weight.address(), y.address(), total.address(),
        scale.address(), ws::select(ws::is_none(eps), 0.0, eps), x_strides[0], x_strides[1], residual_strides[0],
        residual_strides[1], rows, K, lines});
  }
}
