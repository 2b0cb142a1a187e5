// Generated from specs/tbe_cached_forward.yaml by build.py. Do not edit.
// The binding of tbe_cached_forward. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 32, kOutputs = 1, kFields = 43, kKeySize = 7;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, int64, int32, float16, bfloat16, sum, mean, none, lfu, lru, mixed, all
    };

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
  auto& indices = _call.tensor(20);
  auto& offsets = _call.tensor(21);
  const auto pooling = _call.name(22);
  auto& per_sample_weights = _call.optional_tensor(23);
  auto& spans = _call.optional_tensor(24);
  const auto ranks = _call.integer(25);
  const auto flat_size = _call.integer(26);
  const auto cache_policy = _call.name(27);
  const auto output_dtype = _call.dtype(28);
  auto& total = _call.optional_tensor(29);
  auto& flag = _call.optional_tensor(30);
  const auto allows_holes = _call.boolean(31);

  // Sizes.
  const auto dtype = on_device.dtype;
  const auto index_dtype = indices.dtype;
  const auto offset_dtype = offsets.dtype;
  const auto elements = on_device.size(-1);
  const auto host_elements = on_host.size(-1);
  const auto slot_count = in_cache.size(-2);
  const auto slot_width = in_cache.size(-1);
  const auto states = device_states.size(-2);
  const auto stateful_rows = row_states.size(-1);
  const auto table_count = by_table.size(-2);
  const auto T = by_feature.size(-2);
  const auto N = indices.size(-1);
  const auto offset_count = offsets.size(-1);
  const ws::Value B = ws::floor_div(offset_count - 1, ws::max(T, 1));
  const ws::Value output_rows = ws::select(pooling == ws::Word::none, N, ws::select(ranks > 0, 1, B));
  const ws::Value output_width = ws::select(ranks > 0 && pooling != ws::Word::none, flat_size, columns);

  // Checks.
  _call.require(slot_width * _call.itemsize(dtype) % 16 == 0);
  _call.require(slot_count % 32 == 0);
  _call.require(T > 0 && B >= 0 && (ranks > 0 || offset_count == T * B + 1));
  _call.require(N < 2147483648 && offset_count < 2147483648);
  _call.require(slot_count > 0);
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
  _call.expect(indices, {index_dtype}, {}, {N});
  _call.expect(offsets, {offset_dtype}, {}, {offset_count});
  _call.expect(per_sample_weights, {ws::Word::float32}, {}, {N});
  _call.expect(spans, {ws::Word::int64}, {}, {T * ranks + 1, 2});
  _call.expect(total, {ws::Word::int64}, {}, {1});
  _call.expect(flag, {ws::Word::int32}, {}, {1});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, whole_lines, index_dtype, offset_dtype, pooling, output_dtype, cache_policy})) return;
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
    _call.stage(indices, 1);
    _call.stage(offsets, 1);
    _call.stage(per_sample_weights, 1);
    _call.stage(spans, 16);
    _call.stage(total, 16, ws::Layout::contiguous, true);
    _call.stage(flag, 16, ws::Layout::contiguous, true);
    auto& output = _call.output(0, output_dtype, {}, {output_rows, output_width}, 16);
    return _call.launch({on_device.address(), on_host.address(), in_cache.address(), device_states.address(),
        host_states.address(), cache_states.address(), row_states.address(), progress.address(), tags.address(),
        marks.address(), ledger.address(), by_table.address(), by_feature.address(), rows, cached_rows, max_rows,
        columns, max_dim, in_order, indices.address(), offsets.address(), per_sample_weights.address(), spans.address(),
        ranks, flat_size, total.address(), flag.address(), allows_holes, output.address(), elements, host_elements,
        slot_count, slot_width, states, stateful_rows, table_count, T, N, offset_count, B, output_rows, output_width,
        _call.branch(0)});
  }
}
