// Generated from specs/add_rms_norm_backward.yaml by build.py. Do not edit.
// The binding of add_rms_norm_backward. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 5, kOutputs = 2, kFields = 14, kKeySize = 4;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& grad_y = _call.tensor(0);
  auto& grad_total = _call.tensor(1);
  auto& total = _call.tensor(2);
  auto& scale = _call.tensor(3);
  auto& weight = _call.tensor(4);

  // Sizes.
  const auto dtype = grad_y.dtype;
  const auto _rows_dims = grad_y.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto K = grad_y.size(-1);
  const ws::Value lines = ws::floor_div(K * _call.itemsize(dtype), 16);

  // Checks.
  _call.require(K * _call.itemsize(dtype) % 16 == 0 && lines <= 4096);
  _call.expect(grad_y, {dtype}, _rows_dims, {K});
  _call.expect(grad_total, {dtype}, _rows_dims, {K});
  _call.expect(total, {dtype}, _rows_dims, {K});
  _call.expect(scale, {ws::Word::float32}, _rows_dims, {});
  _call.expect(weight, {dtype}, {}, {K});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, ws::bucket(rows), ws::bucket(K), ws::bucket(lines)})) return;
  while (_call.next_kernel()) {
    const auto threads = _call.variant(0);
    const auto held = _call.variant(1);
    if (!_call.allows(lines <= threads * held)) continue;
    if (!_call.take_kernel()) return;

    int64_t grad_y_strides[2] = {};
    _call.stage(grad_y, 16, ws::Layout::rows, false, grad_y_strides, 2);
    int64_t grad_total_strides[2] = {};
    _call.stage(grad_total, 16, ws::Layout::rows, false, grad_total_strides, 2);
    _call.stage(total, 16);
    _call.stage(scale, 16);
    _call.stage(weight, 16);
    auto& grad_x = _call.output(0, dtype, _rows_dims, {K}, 16);
    auto& grad_weight = _call.output(1, dtype, {}, {K}, 16);
    return _call.launch({grad_y.address(), grad_total.address(), total.address(), scale.address(), weight.address(),
        grad_x.address(), grad_weight.address(), grad_y_strides[0], grad_y_strides[1], grad_total_strides[0],
        grad_total_strides[1], rows, K, lines});
  }
}
