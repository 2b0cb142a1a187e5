// Generated from specs/activation_gradient.yaml by build.py. Do not edit.
// The binding of activation_gradient. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 7, kOutputs = 3, kFields = 12, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& projected = _call.tensor(0);
  auto& grad = _call.tensor(1);
  const auto activation = _call.integer(2);
  const auto gated = _call.boolean(3);
  const auto limit = _call.real(4);
  auto& gates = _call.optional_tensor(5);
  const auto with_product = _call.boolean(6);

  // Sizes.
  const auto dtype = projected.dtype;
  const auto _rows_dims = projected.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto N = projected.size(-1);
  const ws::Value width = ws::select(gated, ws::floor_div(N, 2), N);

  // Checks.
  _call.require(!gated || N % 2 == 0);
  _call.require(ws::max(rows, N) < 1073741824);
  _call.expect(projected, {dtype}, _rows_dims, {N});
  _call.expect(grad, {dtype}, _rows_dims, {ws::select(gated, ws::floor_div(N, 2), N)});
  _call.expect(gates, {ws::Word::float32}, _rows_dims, {});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, gated})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(projected, 16);
    _call.stage(grad, 16);
    _call.stage(gates, 1);
    auto& grad_projected = _call.output(0, dtype, _rows_dims, {N}, 16);
    auto& grad_gates = _call.output(1, ws::Word::float32, _rows_dims, {}, 1);
    auto& weighted = _call.output(2, dtype, _rows_dims, {width}, 16, with_product);
    return _call.launch({projected.address(), grad.address(), gates.address(), grad_projected.address(),
        grad_gates.address(), weighted.address(), ws::select(ws::is_none(limit), 0.0, limit), activation, with_product,
        rows, N, width});
  }
}
