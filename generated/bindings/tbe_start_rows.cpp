// Generated from specs/tbe_start_rows.yaml by build.py. Do not edit.
// The binding of tbe_start_rows. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 22, kOutputs = 0, kFields = 30, kKeySize = 2;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, int64, int32, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& on_device = _call.tensor(0);
  auto& on_host = _call.tensor(1);
  auto& in_cache = _call.tensor(2);
  auto& device_states = _call.tensor(3);
  auto& host_states = _call.tensor(4);
  auto& cache_states = _call.tensor(5);
  auto& row_states = _call.tensor(6);
  auto& progress = _call.tensor(7);
  auto& tags = _call.tensor(8);
  auto& marks = _call.tensor(9);
  auto& ledger = _call.tensor(10);
  auto& by_table = _call.tensor(11);
  auto& by_feature = _call.tensor(12);
  const auto rows = _call.integer(13);
  const auto cached_rows = _call.integer(14);
  const auto max_rows = _call.integer(15);
  const auto columns = _call.integer(16);
  const auto max_dim = _call.integer(17);
  const auto in_order = _call.boolean(18);
  const auto whole_lines = _call.boolean(19);
  auto& grants = _call.tensor(20);
  auto& grant_count = _call.tensor(21);

  // Sizes.
  const auto dtype = on_device.dtype;
  const auto elements = on_device.size(-1);
  const auto host_elements = on_host.size(-1);
  const auto slot_count = in_cache.size(-2);
  const auto slot_width = in_cache.size(-1);
  const auto states = device_states.size(-2);
  const auto stateful_rows = row_states.size(-1);
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);
  const auto most_grants = grants.size(-2);

  // Checks.
  _call.require(slot_width * _call.itemsize(dtype) % 16 == 0);
  _call.require(slot_count % 32 == 0);
  _call.expect(on_device, {dtype}, {}, {elements});
  _call.expect(on_host, {dtype}, {}, {host_elements});
  _call.expect(in_cache, {dtype}, {}, {slot_count, slot_width});
  _call.expect(device_states, {ws::Word::float32}, {}, {states, elements});
  _call.expect(host_states, {ws::Word::float32}, {}, {states, host_elements});
  _call.expect(cache_states, {ws::Word::float32}, {}, {states, slot_count, slot_width});
  _call.expect(row_states, {ws::Word::float32}, {}, {stateful_rows});
  _call.expect(progress, {ws::Word::int64}, {}, {2});
  _call.expect(tags, {ws::Word::int32}, {}, {slot_count});
  _call.expect(marks, {ws::Word::int32}, {}, {slot_count});
  _call.expect(ledger, {ws::Word::int64}, {}, {7});
  _call.expect(by_table, {ws::Word::int64}, {}, {table_count, 9});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 9});
  _call.expect(grants, {ws::Word::int64}, {}, {most_grants, 3});
  _call.expect(grant_count, {ws::Word::int32}, {}, {1});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, whole_lines})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(on_device, 16, ws::Layout::contiguous, true);
    _call.stage(on_host, 16, ws::Layout::contiguous, true);
    _call.stage(in_cache, 16, ws::Layout::contiguous, true);
    _call.stage(device_states, 16, ws::Layout::contiguous, true);
    _call.stage(host_states, 16, ws::Layout::contiguous, true);
    _call.stage(cache_states, 16, ws::Layout::contiguous, true);
    _call.stage(row_states, 16, ws::Layout::contiguous, true);
    _call.stage(progress, 16, ws::Layout::contiguous, true);
    _call.stage(tags, 16, ws::Layout::contiguous, true);
    _call.stage(marks, 16, ws::Layout::contiguous, true);
    _call.stage(ledger, 16, ws::Layout::contiguous, true);
    _call.stage(by_table, 16);
    _call.stage(by_feature, 16);
    _call.stage(grants, 16);
    _call.stage(grant_count, 16);
    return _call.launch({on_device.address(), on_host.address(), in_cache.address(), device_states.address(),
        host_states.address(), cache_states.address(), row_states.address(), progress.address(), tags.address(),
        marks.address(), ledger.address(), by_table.address(), by_feature.address(), rows, cached_rows, max_rows,
        columns, max_dim, in_order, grants.address(), grant_count.address(), elements, host_elements, slot_count,
        slot_width, states, stateful_rows, table_count, T, most_grants});
  }
}
