// Generated from specs/quantize_rows.yaml by build.py. Do not edit.
// The binding of quantize_rows. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 2, kOutputs = 1, kFields = 7, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto bits = _call.integer(1);

  // Sizes.
  const auto dtype = x.dtype;
  const auto _rows_dims = x.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto D = x.size(-1);
  const ws::Value code_bytes = ws::ceil_div(D * bits, 8);

  // Checks.
  _call.expect(x, {dtype}, _rows_dims, {D});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, bits})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    int64_t x_strides[2] = {};
    _call.stage(x, 1, ws::Layout::rows, false, x_strides, 2);
    auto& packed = _call.output(0, ws::Word::uint8, _rows_dims, {code_bytes + 4}, 1);
    return _call.launch({x.address(), packed.address(), x_strides[0], x_strides[1], rows, D, code_bytes});
  }
}
