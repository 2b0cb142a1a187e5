// Generated from specs/tbe_row_gradients.yaml by build.py. Do not edit.
// The binding of tbe_row_gradients. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 17, kOutputs = 2, kFields = 23, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, float32, int32, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& by_table = _call.tensor(0);
  auto& by_feature = _call.tensor(1);
  const auto rows = _call.integer(2);
  const auto cached_rows = _call.integer(3);
  const auto max_rows = _call.integer(4);
  const auto columns = _call.integer(5);
  const auto max_dim = _call.integer(6);
  const auto in_order = _call.boolean(7);
  const auto whole_lines = _call.boolean(8);
  auto& grad = _call.tensor(9);
  const auto max_gradient = _call.real(10);
  auto& scaling = _call.optional_tensor(11);
  auto& uses = _call.optional_tensor(12);
  auto& scales = _call.optional_tensor(13);
  const auto use_count = _call.integer(14);
  auto& places = _call.optional_tensor(15);
  const auto size = _call.integer(16, true);

  // Sizes.
  const auto grad_dtype = grad.dtype;
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);
  const auto _grad_rows_dims = grad.between(0, 1);
  const auto grad_rows = _grad_rows_dims.product();
  const auto grad_width = grad.size(-1);
  const ws::Value value_count = ws::select(ws::is_none(size), 0, size);
  const ws::Value cells = 2 * ws::ceil_div(use_count, 32) * ws::ceil_div(max_dim, 128);

  // Checks.
  _call.require(grad_rows * grad_width < 4294967296);
  _call.expect(by_table, {ws::Word::int64}, {}, {table_count, 9});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 9});
  _call.expect(grad, {grad_dtype}, _grad_rows_dims, {grad_width});
  _call.expect(scaling, {ws::Word::float32}, {}, {3});
  _call.expect(uses, {ws::Word::int32}, {}, {use_count, 2});
  _call.expect(scales, {ws::Word::float32}, {}, {use_count});
  _call.expect(places, {ws::Word::int64}, {}, {use_count});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({whole_lines, grad_dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(by_table, 16);
    _call.stage(by_feature, 16);
    _call.stage(grad, 16);
    _call.stage(scaling, 16);
    _call.stage(uses, 16);
    _call.stage(scales, 16);
    _call.stage(places, 16);
    auto& values = _call.output(0, ws::Word::float32, {}, {value_count}, 16, !ws::is_none(size));
    auto& squares = _call.output(1, ws::Word::float32, {}, {cells}, 16, ws::is_none(size));
    _call.fill_with_zeros(squares);
    return _call.launch({by_table.address(), by_feature.address(), rows, cached_rows, max_rows, columns, max_dim,
        in_order, grad.address(), ws::select(ws::is_none(max_gradient), 0.0, max_gradient), scaling.address(),
        uses.address(), scales.address(), use_count, places.address(), values.address(), squares.address(), table_count,
        T, grad_rows, grad_width, value_count, cells});
  }
}
