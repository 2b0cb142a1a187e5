// Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
// The binding of tbe_sample_gradient. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 25, kOutputs = 1, kFields = 37, kKeySize = 6;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, int64, float32, float16, bfloat16, sum, mean, none };

void ws::bind(ws::Frame& _call) {
  auto& on_device = _call.tensor(0);
  auto& on_host = _call.tensor(1);
  auto& in_cache = _call.tensor(2);
  auto& tags = _call.tensor(3);
  auto& marks = _call.tensor(4);
  auto& ledger = _call.tensor(5);
  auto& by_table = _call.tensor(6);
  auto& by_feature = _call.tensor(7);
  const auto rows = _call.integer(8);
  const auto cached_rows = _call.integer(9);
  const auto max_rows = _call.integer(10);
  const auto columns = _call.integer(11);
  const auto max_dim = _call.integer(12);
  const auto in_order = _call.boolean(13);
  const auto whole_lines = _call.boolean(14);
  auto& indices = _call.tensor(15);
  auto& offsets = _call.tensor(16);
  const auto pooling = _call.name(17);
  auto& per_sample_weights = _call.optional_tensor(18);
  auto& spans = _call.optional_tensor(19);
  const auto ranks = _call.integer(20);
  const auto flat_size = _call.integer(21);
  auto& grad = _call.tensor(22);
  const auto max_gradient = _call.real(23);
  auto& scaling = _call.optional_tensor(24);

  // Sizes.
  const auto dtype = on_device.dtype;
  const auto index_dtype = indices.dtype;
  const auto offset_dtype = offsets.dtype;
  const auto grad_dtype = grad.dtype;
  const auto elements = on_device.size(-1);
  const auto host_elements = on_host.size(-1);
  const auto slot_count = in_cache.size(-2);
  const auto slot_width = in_cache.size(-1);
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);
  const auto N = indices.size(-1);
  const auto offset_count = offsets.size(-1);
  const auto _grad_rows_dims = grad.between(0, 1);
  const auto grad_rows = _grad_rows_dims.product();
  const auto grad_width = grad.size(-1);
  const ws::Value B = ws::floor_div(offset_count - 1, ws::max(T, 1));
  const ws::Value output_rows = ws::select(pooling == ws::Word::none, N, ws::select(ranks > 0, 1, B));
  const ws::Value output_width = ws::select(ranks > 0 && pooling != ws::Word::none, flat_size, columns);

  // Checks.
  _call.require(slot_width * _call.itemsize(dtype) % 16 == 0);
  _call.require(slot_count % 32 == 0);
  _call.require(T > 0 && B >= 0 && (ranks > 0 || offset_count == T * B + 1));
  _call.require(N < 2147483648 && offset_count < 2147483648);
  _call.require(grad_rows * grad_width < 4294967296);
  _call.expect(on_device, {dtype}, {}, {elements});
  _call.expect(on_host, {dtype}, {}, {host_elements});
  _call.expect(in_cache, {dtype}, {}, {slot_count, slot_width});
  _call.expect(tags, {ws::Word::int32}, {}, {slot_count});
  _call.expect(marks, {ws::Word::int32}, {}, {slot_count});
  _call.expect(ledger, {ws::Word::int64}, {}, {7});
  _call.expect(by_table, {ws::Word::int64}, {}, {table_count, 9});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 9});
  _call.expect(indices, {index_dtype}, {}, {N});
  _call.expect(offsets, {offset_dtype}, {}, {offset_count});
  _call.expect(per_sample_weights, {ws::Word::float32}, {}, {N});
  _call.expect(spans, {ws::Word::int64}, {}, {T * ranks + 1, 2});
  _call.expect(grad, {grad_dtype}, _grad_rows_dims, {grad_width});
  _call.expect(scaling, {ws::Word::float32}, {}, {3});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, whole_lines, index_dtype, offset_dtype, pooling, grad_dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(on_device, 16);
    _call.stage(on_host, 16);
    _call.stage(in_cache, 16);
    _call.stage(tags, 16);
    _call.stage(marks, 16);
    _call.stage(ledger, 16);
    _call.stage(by_table, 16);
    _call.stage(by_feature, 16);
    _call.stage(indices, 1);
    _call.stage(offsets, 1);
    _call.stage(per_sample_weights, 1);
    _call.stage(spans, 16);
    _call.stage(grad, 16);
    _call.stage(scaling, 16);
    auto& result = _call.output(0, ws::Word::float32, {}, {N}, 16);
    return _call.launch({on_device.address(), on_host.address(), in_cache.address(), tags.address(), marks.address(),
        ledger.address(), by_table.address(), by_feature.address(), rows, cached_rows, max_rows, columns, max_dim,
        in_order, indices.address(), offsets.address(), per_sample_weights.address(), spans.address(), ranks, flat_size,
        grad.address(), ws::select(ws::is_none(max_gradient), 0.0, max_gradient), scaling.address(), result.address(),
        elements, host_elements, slot_count, slot_width, table_count, T, N, offset_count, grad_rows, grad_width, B,
        output_rows, output_width});
  }
}
