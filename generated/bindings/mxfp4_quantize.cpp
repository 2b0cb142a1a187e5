// Generated from specs/mxfp4_quantize.yaml by build.py. Do not edit.
// The binding of mxfp4_quantize. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 2, kFields = 7, kKeySize = 3;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float4_e2m1fn_x2, float8_e8m0fnu, int64, float32, float16, bfloat16, floor, even,
    nearest, ceil, rceil, nearest_away, nearest_even, stochastic };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto scale_rule = _call.name(1);
  const auto rounding = _call.name(2);
  auto& generator = _call.seed(3, rounding == ws::Word::stochastic);

  // Sizes.
  const auto dtype = x.dtype;
  const auto _rows_dims = x.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto K = x.size(-1);
  const ws::Value groups = ws::ceil_div(K, 32);

  // Checks.
  _call.expect(x, {dtype}, _rows_dims, {K});
  _call.expect(generator, {ws::Word::int64}, {}, {1});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, scale_rule, rounding})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(x, 1);
    _call.stage(generator, 1);
    auto& data = _call.output(0, ws::Word::float4_e2m1fn_x2, _rows_dims, {groups * 16}, 16);
    auto& scales = _call.output(1, ws::Word::float8_e8m0fnu, _rows_dims, {groups}, 1);
    return _call.launch({x.address(), generator.address(), data.address(), scales.address(), rows, K, groups});
  }
}
