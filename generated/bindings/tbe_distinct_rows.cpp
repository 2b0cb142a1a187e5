// Generated from specs/tbe_distinct_rows.yaml by build.py. Do not edit.
// The binding of tbe_distinct_rows. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 12, kOutputs = 3, kFields = 16, kKeySize = 1;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, int32, float32 };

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
  auto& uses = _call.optional_tensor(9);
  auto& scales = _call.optional_tensor(10);
  const auto use_count = _call.integer(11);

  // Sizes.
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);

  // Checks.
  _call.expect(by_table, {ws::Word::int64}, {}, {table_count, 9});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 9});
  _call.expect(uses, {ws::Word::int32}, {}, {use_count, 2});
  _call.expect(scales, {ws::Word::float32}, {}, {use_count});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({whole_lines})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(by_table, 16);
    _call.stage(by_feature, 16);
    _call.stage(uses, 16);
    _call.stage(scales, 16);
    auto& row_ids = _call.output(0, ws::Word::int64, {}, {use_count}, 16);
    auto& places = _call.output(1, ws::Word::int64, {}, {use_count}, 16);
    auto& ends = _call.output(2, ws::Word::int64, {}, {table_count}, 16);
    return _call.launch({by_table.address(), by_feature.address(), rows, cached_rows, max_rows, columns, max_dim,
        in_order, uses.address(), scales.address(), use_count, row_ids.address(), places.address(), ends.address(),
        table_count, T});
  }
}
