// Generated from specs/tbe_group.yaml by build.py. Do not edit.
// The binding of tbe_group. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 17, kOutputs = 2, kFields = 24, kKeySize = 4;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, float32, int32, sum, mean, none };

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
  auto& indices = _call.tensor(9);
  auto& offsets = _call.tensor(10);
  const auto pooling = _call.name(11);
  auto& per_sample_weights = _call.optional_tensor(12);
  auto& spans = _call.optional_tensor(13);
  const auto ranks = _call.integer(14);
  const auto flat_size = _call.integer(15);
  const auto scaled = _call.boolean(16);

  // Sizes.
  const auto index_dtype = indices.dtype;
  const auto offset_dtype = offsets.dtype;
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);
  const auto N = indices.size(-1);
  const auto offset_count = offsets.size(-1);
  const ws::Value B = ws::floor_div(offset_count - 1, ws::max(T, 1));
  const ws::Value output_rows = ws::select(pooling == ws::Word::none, N, ws::select(ranks > 0, 1, B));
  const ws::Value output_width = ws::select(ranks > 0 && pooling != ws::Word::none, flat_size, columns);

  // Checks.
  _call.require(T > 0 && B >= 0 && (ranks > 0 || offset_count == T * B + 1));
  _call.require(N < 2147483648 && offset_count < 2147483648);
  _call.require(output_rows * output_width < 4294967296);
  _call.expect(by_table, {ws::Word::int64}, {}, {table_count, 9});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 9});
  _call.expect(indices, {index_dtype}, {}, {N});
  _call.expect(offsets, {offset_dtype}, {}, {offset_count});
  _call.expect(per_sample_weights, {ws::Word::float32}, {}, {N});
  _call.expect(spans, {ws::Word::int64}, {}, {T * ranks + 1, 2});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({whole_lines, index_dtype, offset_dtype, pooling})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(by_table, 16);
    _call.stage(by_feature, 16);
    _call.stage(indices, 1);
    _call.stage(offsets, 1);
    _call.stage(per_sample_weights, 1);
    _call.stage(spans, 16);
    auto& uses = _call.output(0, ws::Word::int32, {}, {N, 2}, 16);
    auto& scales = _call.output(1, ws::Word::float32, {}, {N}, 16, scaled);
    return _call.launch({by_table.address(), by_feature.address(), rows, cached_rows, max_rows, columns, max_dim,
        in_order, indices.address(), offsets.address(), per_sample_weights.address(), spans.address(), ranks, flat_size,
        uses.address(), scales.address(), scaled, table_count, T, N, offset_count, B, output_rows, output_width});
  }
}
