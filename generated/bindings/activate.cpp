// Generated from specs/activate.yaml by build.py. Do not edit.
// The binding of activate. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 1, kFields = 7, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& projected = _call.tensor(0);
  const auto activation = _call.integer(1);
  const auto gated = _call.boolean(2);
  const auto limit = _call.real(3);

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

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, gated})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(projected, 16);
    auto& activated = _call.output(0, dtype, _rows_dims, {width}, 16);
    return _call.launch({projected.address(), activated.address(), ws::select(ws::is_none(limit), 0.0, limit),
        activation, rows, N, width});
  }
}
