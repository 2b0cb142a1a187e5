// Generated from specs/quantize_fp8_per_row.yaml by build.py. Do not edit.
// The binding of quantize_fp8_per_row. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 3, kOutputs = 2, kFields = 8, kKeySize = 6;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, float8_e4m3fn, float8_e4m3fnuz, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& scale_ub = _call.optional_tensor(1);
  const auto fp8_dtype = _call.dtype(2);

  // Sizes.
  const auto dtype = x.dtype;
  const ws::Value scale_ub_rank = scale_ub.rank;
  const auto _rows_dims = x.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto K = x.size(-1);
  const ws::Value lines = ws::floor_div(K * _call.itemsize(dtype), 16);

  // Checks.
  _call.expect(x, {dtype}, _rows_dims, {K});
  _call.expect(scale_ub, {ws::Word::float32}, {}, {1}, true);

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({fp8_dtype, dtype, ws::bucket(rows), ws::bucket(K), ws::bucket(scale_ub_rank), ws::bucket(lines)}))
      return;
  while (_call.next_kernel()) {
    const auto whole_lines = _call.variant(0);
    const auto team = _call.variant(1);
    if (!_call.allows(!whole_lines || K * _call.itemsize(dtype) % 16 == 0)) continue;
    if (!_call.allows(!whole_lines || team == 1024 || lines <= 4 * team)) continue;
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(scale_ub, 1);
    auto& xq = _call.output(0, fp8_dtype, _rows_dims, {K}, 16);
    auto& scale = _call.output(1, ws::Word::float32, _rows_dims, {}, 1);
    return _call.launch({x.address(), scale_ub.address(), xq.address(), scale.address(), rows, K, scale_ub_rank,
        lines});
  }
}
