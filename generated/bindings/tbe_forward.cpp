// Generated from specs/tbe_forward.yaml by build.py. Do not edit.
// The binding of tbe_forward. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 23, kOutputs = 1, kFields = 32, kKeySize = 6;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, float32, int32, float16, bfloat16, sum, mean, none };

void ws::bind(ws::Frame& _call) {
  auto& on_device = _call.tensor(0);
  auto& on_host = _call.tensor(1);
  auto& in_cache = _call.tensor(2);
  auto& by_table = _call.tensor(3);
  auto& by_feature = _call.tensor(4);
  const auto rows = _call.integer(5);
  const auto cached_rows = _call.integer(6);
  const auto max_rows = _call.integer(7);
  const auto columns = _call.integer(8);
  const auto max_dim = _call.integer(9);
  const auto in_order = _call.boolean(10);
  const auto whole_lines = _call.boolean(11);
  auto& indices = _call.tensor(12);
  auto& offsets = _call.tensor(13);
  const auto pooling = _call.name(14);
  auto& per_sample_weights = _call.optional_tensor(15);
  auto& spans = _call.optional_tensor(16);
  const auto ranks = _call.integer(17);
  const auto flat_size = _call.integer(18);
  const auto output_dtype = _call.dtype(19);
  auto& total = _call.optional_tensor(20);
  auto& flag = _call.optional_tensor(21);
  const auto allows_holes = _call.boolean(22);

  // Sizes.
  const auto dtype = on_device.dtype;
  const auto index_dtype = indices.dtype;
  const auto offset_dtype = offsets.dtype;
  const auto elements = on_device.size(-1);
  const auto host_elements = on_host.size(-1);
  const auto slot_count = in_cache.size(-2);
  const auto slot_width = in_cache.size(-1);
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);
  const auto N = indices.size(-1);
  const auto offset_count = offsets.size(-1);
  const ws::Value B = ws::floor_div(offset_count - 1, ws::max(T, 1));
  const ws::Value output_rows = ws::select(pooling == ws::Word::none, N, ws::select(ranks > 0, 1, B));
  const ws::Value output_width = ws::select(ranks > 0 && pooling != ws::Word::none, flat_size, columns);

  // Checks.
  _call.require(slot_width * _call.itemsize(dtype) % 16 == 0);
  _call.require(T > 0 && B >= 0 && (ranks > 0 || offset_count == T * B + 1));
  _call.require(N < 2147483648 && offset_count < 2147483648);
  _call.require(slot_count == 0);
  _call.expect(on_device, {dtype}, {}, {elements});
  _call.expect(on_host, {dtype}, {}, {host_elements});
  _call.expect(in_cache, {dtype}, {}, {slot_count, slot_width});
  _call.expect(by_table, {ws::Word::int64}, {}, {table_count, 9});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 9});
  _call.expect(indices, {index_dtype}, {}, {N});
  _call.expect(offsets, {offset_dtype}, {}, {offset_count});
  _call.expect(per_sample_weights, {ws::Word::float32}, {}, {N});
  _call.expect(spans, {ws::Word::int64}, {}, {T * ranks + 1, 2});
  _call.expect(total, {ws::Word::int64}, {}, {1});
  _call.expect(flag, {ws::Word::int32}, {}, {1});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, whole_lines, index_dtype, offset_dtype, pooling, output_dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(on_device, 16);
    _call.stage(on_host, 16);
    _call.stage(in_cache, 16);
    _call.stage(by_table, 16);
    _call.stage(by_feature, 16);
    _call.stage(indices, 1);
    _call.stage(offsets, 1);
    _call.stage(per_sample_weights, 1);
    _call.stage(spans, 16);
    _call.stage(total, 16, ws::Layout::contiguous, true);
    _call.stage(flag, 16, ws::Layout::contiguous, true);
    auto& output = _call.output(0, output_dtype, {}, {output_rows, output_width}, 16);
    return _call.launch({on_device.address(), on_host.address(), in_cache.address(), by_table.address(),
        by_feature.address(), rows, cached_rows, max_rows, columns, max_dim, in_order, indices.address(),
        offsets.address(), per_sample_weights.address(), spans.address(), ranks, flat_size, total.address(),
        flag.address(), allows_holes, output.address(), elements, host_elements, slot_count, slot_width, table_count, T,
        N, offset_count, B, output_rows, output_width});
  }
}
