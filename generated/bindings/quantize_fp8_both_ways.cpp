// Generated from specs/quantize_fp8_both_ways.yaml by build.py. Do not edit.
// The binding of quantize_fp8_both_ways. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 4, kFields = 12, kKeySize = 7;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, float8_e4m3fn, float8_e4m3fnuz, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto by_row = _call.boolean(1);
  const auto multiple = _call.integer(2);
  const auto fp8_dtype = _call.dtype(3);

  // Sizes.
  const auto dtype = x.dtype;
  const auto R = x.size(-2);
  const auto K = x.size(-1);
  const ws::Value padded = ws::ceil_div(R, ws::max(multiple, 1)) * multiple;

  // Checks.
  _call.require(multiple == 1 || multiple == 16);
  _call.require(ws::min(R, K) >= 1 && ws::max(R, K) < 1073741824);
  _call.expect(x, {dtype}, {}, {R, K});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({fp8_dtype, dtype, ws::bucket(by_row), ws::bucket(multiple), ws::bucket(R), ws::bucket(K),
      ws::bucket(padded)})) return;
  while (_call.next_kernel()) {
    const auto whole_lines = _call.variant(0);
    if (!_call.allows(!whole_lines || K % 8 == 0)) continue;
    if (!_call.take_kernel()) return;

    int64_t x_strides[2] = {};
    _call.stage(x, 16, ws::Layout::rows, false, x_strides, 2);
    auto& columns = _call.output(0, fp8_dtype, {}, {K, padded}, 16);
    auto& column_scales = _call.output(1, ws::Word::float32, {}, {K}, 1);
    auto& rows = _call.output(2, fp8_dtype, {}, {R, K}, 16, by_row);
    auto& row_scales = _call.output(3, ws::Word::float32, {}, {R}, 1, by_row);
    return _call.launch({x.address(), columns.address(), column_scales.address(), rows.address(), row_scales.address(),
        by_row, multiple, x_strides[0], x_strides[1], R, K, padded});
  }
}
