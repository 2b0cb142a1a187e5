// Generated from specs/dequantize_rows.yaml by build.py. Do not edit.
// The binding of dequantize_rows. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 1, kFields = 5, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& packed = _call.tensor(0);
  const auto bits = _call.integer(1);
  const auto dtype = _call.dtype(2);
  const auto columns = _call.integer(3, true);

  // Sizes.
  const auto _rows_dims = packed.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto code_bytes = [&](ws::Value _dimension) { return _dimension - 4; }(packed.size(-1));
  _call.require(code_bytes >= 0);
  const ws::Value D = ws::select(ws::is_none(columns), ws::floor_div(code_bytes * 8, bits), columns);

  // Checks.
  _call.require(ws::is_none(columns) || (0 <= columns && columns <= ws::floor_div(code_bytes * 8, bits)));
  _call.expect(packed, {ws::Word::uint8}, _rows_dims, {code_bytes + 4});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, bits})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(packed, 1);
    auto& values = _call.output(0, dtype, _rows_dims, {D}, 1);
    return _call.launch({packed.address(), values.address(), rows, code_bytes, D});
  }
}
