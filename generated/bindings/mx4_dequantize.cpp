// Generated from specs/mx4_dequantize.yaml by build.py. Do not edit.
// The binding of mx4_dequantize. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 1, kFields = 6, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& packed = _call.tensor(0);
  const auto group_size = _call.integer(1);
  const auto dtype = _call.dtype(2);
  const auto columns = _call.integer(3, true);

  // Sizes.
  const auto _rows_dims = packed.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto row_bytes = packed.size(-1);
  const ws::Value groups = ws::floor_div(row_bytes, ws::floor_div(group_size, 2) + 1);
  const ws::Value K = ws::select(ws::is_none(columns), groups * group_size, columns);

  // Checks.
  _call.require(row_bytes % (ws::floor_div(group_size, 2) + 1) == 0);
  _call.require(ws::is_none(columns) || (0 <= columns && columns <= groups * group_size));
  _call.expect(packed, {ws::Word::uint8}, _rows_dims, {row_bytes});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, group_size})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(packed, 1);
    auto& values = _call.output(0, dtype, _rows_dims, {K}, 1);
    return _call.launch({packed.address(), values.address(), rows, row_bytes, groups, K});
  }
}
