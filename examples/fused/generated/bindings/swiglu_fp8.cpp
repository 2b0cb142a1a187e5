// Generated from specs/swiglu_fp8.yaml by build.py. Do not edit.
// The binding of swiglu_fp8. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 1, kOutputs = 2, kFields = 7, kKeySize = 3;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float8_e4m3fn, float32, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);

  // Sizes.
  const auto dtype = x.dtype;
  const auto _rows_dims = x.between(0, 1);
  const auto rows = _rows_dims.product();
  const auto H = [&](ws::Value _dimension) { return ws::floor_div(_dimension, 2); }(x.size(-1));
  _call.require(H >= 0);

  // Checks.
  _call.require(H % 8 == 0 && H <= 32768);
  _call.expect(x, {dtype}, _rows_dims, {2 * H});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, ws::bucket(rows), ws::bucket(H)})) return;
  while (_call.next_kernel()) {
    const auto threads = _call.variant(0);
    const auto held = _call.variant(1);
    if (!_call.allows(H <= 8 * threads * held)) continue;
    if (!_call.take_kernel()) return;

    int64_t x_strides[2] = {};
    _call.stage(x, 16, ws::Layout::rows, false, x_strides, 2);
    auto& q = _call.output(0, ws::Word::float8_e4m3fn, _rows_dims, {H}, 16);
    auto& scale = _call.output(1, ws::Word::float32, _rows_dims, {}, 16);
    return _call.launch({x.address(), q.address(), scale.address(), x_strides[0], x_strides[1], rows, H});
  }
}
