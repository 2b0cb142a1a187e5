// Generated from specs/tbe_read_rows.yaml by build.py. Do not edit.
// The binding of tbe_read_rows. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 21, kOutputs = 1, kFields = 28, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, int64, float32, float16, bfloat16 };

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
  auto& total = _call.optional_tensor(15);
  auto& flag = _call.optional_tensor(16);
  const auto allows_holes = _call.boolean(17);
  const auto table = _call.integer(18);
  const auto dim = _call.integer(19);
  auto& ids = _call.tensor(20);

  // Sizes.
  const auto dtype = on_device.dtype;
  const auto elements = on_device.size(-1);
  const auto host_elements = on_host.size(-1);
  const auto slot_count = in_cache.size(-2);
  const auto slot_width = in_cache.size(-1);
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);
  const auto count = ids.size(-1);

  // Checks.
  _call.require(slot_width * _call.itemsize(dtype) % 16 == 0);
  _call.require(slot_count % 32 == 0);
  _call.expect(on_device, {dtype}, {}, {elements});
  _call.expect(on_host, {dtype}, {}, {host_elements});
  _call.expect(in_cache, {dtype}, {}, {slot_count, slot_width});
  _call.expect(tags, {ws::Word::int32}, {}, {slot_count});
  _call.expect(marks, {ws::Word::int32}, {}, {slot_count});
  _call.expect(ledger, {ws::Word::int64}, {}, {7});
  _call.expect(by_table, {ws::Word::int64}, {}, {table_count, 9});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 9});
  _call.expect(total, {ws::Word::int64}, {}, {1});
  _call.expect(flag, {ws::Word::int32}, {}, {1});
  _call.expect(ids, {ws::Word::int64}, {}, {count});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, whole_lines})) return;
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
    _call.stage(total, 16, ws::Layout::contiguous, true);
    _call.stage(flag, 16, ws::Layout::contiguous, true);
    _call.stage(ids, 1);
    auto& values = _call.output(0, dtype, {}, {count, dim}, 16);
    return _call.launch({on_device.address(), on_host.address(), in_cache.address(), tags.address(), marks.address(),
        ledger.address(), by_table.address(), by_feature.address(), rows, cached_rows, max_rows, columns, max_dim,
        in_order, total.address(), flag.address(), allows_holes, ids.address(), values.address(), table, dim, elements,
        host_elements, slot_count, slot_width, table_count, T, count});
  }
}
