// Generated from specs/mx4_quantize.yaml by build.py. Do not edit.
// The binding of mx4_quantize. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 5, kOutputs = 1, kFields = 6, kKeySize = 4;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, float32, float16, bfloat16, nearest_away, nearest_even, stochastic, floor,
    even, nearest, ceil, rceil };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto group_size = _call.integer(1);
  const auto scale_rule = _call.name(2);
  const auto rounding = _call.name(3);
  auto& generator = _call.seed(4, rounding == ws::Word::stochastic);

  // Sizes.
  const auto dtype = x.dtype;
  const auto _rows_dims = x.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto K = x.size(-1);
  const ws::Value groups = ws::ceil_div(K, group_size);

  // Checks.
  _call.expect(x, {dtype}, _rows_dims, {K});
  _call.expect(generator, {ws::Word::int64}, {}, {1});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, rounding, group_size, scale_rule})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(x, 1);
    _call.stage(generator, 1);
    auto& packed = _call.output(0, ws::Word::uint8, _rows_dims, {groups * (ws::floor_div(group_size, 2) + 1)}, 1);
    return _call.launch({x.address(), generator.address(), packed.address(), rows, K, groups});
  }
}
