// Generated from specs/mxfp4_dequantize.yaml by build.py. Do not edit.
// The binding of mxfp4_dequantize. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 1, kFields = 6, kKeySize = 1;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float4_e2m1fn_x2, float8_e8m0fnu, float32, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& data = _call.tensor(0);
  auto& scales = _call.tensor(1);
  const auto dtype = _call.dtype(2);
  const auto columns = _call.integer(3, true);

  // Sizes.
  const auto _rows_dims = data.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto groups = scales.size(-1);
  const ws::Value K = ws::select(ws::is_none(columns), groups * 32, columns);

  // Checks.
  _call.require(ws::is_none(columns) || (0 <= columns && columns <= groups * 32));
  _call.expect(data, {ws::Word::float4_e2m1fn_x2}, _rows_dims, {groups * 16});
  _call.expect(scales, {ws::Word::float8_e8m0fnu}, _rows_dims, {groups});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(data, 16);
    _call.stage(scales, 1);
    auto& values = _call.output(0, dtype, _rows_dims, {K}, 1);
    return _call.launch({data.address(), scales.address(), values.address(), rows, groups, K});
  }
}
