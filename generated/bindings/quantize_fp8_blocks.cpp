// Generated from specs/quantize_fp8_blocks.yaml by build.py. Do not edit.
// The binding of quantize_fp8_blocks. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 3, kOutputs = 2, kFields = 11, kKeySize = 8;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, float8_e4m3fn, float8_e4m3fnuz, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto block_rows = _call.integer(1);
  const auto fp8_dtype = _call.dtype(2);

  // Sizes.
  const auto dtype = x.dtype;
  const auto _batches_dims = x.between(0, 2);
  const auto batches = _batches_dims.product();
  const auto R = x.size(-2);
  const auto K = x.size(-1);
  const ws::Value down = ws::ceil_div(R, block_rows);
  const ws::Value across = ws::ceil_div(K, 128);

  // Checks.
  _call.require(batches * down * across < ws::select(block_rows == 1, 536870912, 8388608));
  _call.expect(x, {dtype}, _batches_dims, {R, K});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({fp8_dtype, dtype, block_rows, ws::bucket(batches), ws::bucket(R), ws::bucket(K), ws::bucket(down),
      ws::bucket(across)})) return;
  while (_call.next_kernel()) {
    const auto whole_lines = _call.variant(0);
    if (!_call.allows(!whole_lines || K * _call.itemsize(dtype) % 16 == 0)) continue;
    if (!_call.take_kernel()) return;

    int64_t x_strides[3] = {};
    _call.stage(x, 16, ws::Layout::rows, false, x_strides, 3);
    auto& xq = _call.output(0, fp8_dtype, _batches_dims, {R, K}, 16);
    auto& scale = _call.output(1, ws::Word::float32, _batches_dims, {down, across}, 1);
    return _call.launch({x.address(), xq.address(), scale.address(), x_strides[0], x_strides[1], x_strides[2], batches,
        R, K, down, across});
  }
}
