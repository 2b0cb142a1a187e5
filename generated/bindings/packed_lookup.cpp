// Generated from specs/packed_lookup.yaml by build.py. Do not edit.
// The binding of packed_lookup. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 17, kOutputs = 1, kFields = 23, kKeySize = 5;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, float32, int32, sum, mean, none, float16, bfloat16 };

void ws::bind(ws::Frame& _call) {
  auto& on_device = _call.tensor(0);
  auto& on_host = _call.tensor(1);
  auto& by_feature = _call.tensor(2);
  const auto columns = _call.integer(3);
  const auto max_dim = _call.integer(4);
  const auto whole_lines = _call.boolean(5);
  auto& indices = _call.tensor(6);
  auto& offsets = _call.tensor(7);
  const auto pooling = _call.name(8);
  auto& per_sample_weights = _call.optional_tensor(9);
  auto& spans = _call.optional_tensor(10);
  const auto ranks = _call.integer(11);
  const auto flat_size = _call.integer(12);
  const auto output_dtype = _call.dtype(13);
  auto& total = _call.optional_tensor(14);
  auto& flag = _call.optional_tensor(15);
  const auto allows_holes = _call.boolean(16);

  // Sizes.
  const auto index_dtype = indices.dtype;
  const auto offset_dtype = offsets.dtype;
  const auto device_bytes = on_device.size(-1);
  const auto host_bytes = on_host.size(-1);
  const auto T = by_feature.size(-2);
  const auto N = indices.size(-1);
  const auto offset_count = offsets.size(-1);
  const ws::Value B = ws::floor_div(offset_count - 1, ws::max(T, 1));
  const ws::Value output_rows = ws::select(pooling == ws::Word::none, N, ws::select(ranks > 0, 1, B));
  const ws::Value output_width = ws::select(ranks > 0 && pooling != ws::Word::none, flat_size, columns);

  // Checks.
  _call.require(T > 0 && B >= 0 && (ranks > 0 || offset_count == T * B + 1));
  _call.require(N < 2147483648 && offset_count < 2147483648);
  _call.expect(on_device, {ws::Word::uint8}, {}, {device_bytes});
  _call.expect(on_host, {ws::Word::uint8}, {}, {host_bytes});
  _call.expect(by_feature, {ws::Word::int64}, {}, {T, 8});
  _call.expect(indices, {index_dtype}, {}, {N});
  _call.expect(offsets, {offset_dtype}, {}, {offset_count});
  _call.expect(per_sample_weights, {ws::Word::float32}, {}, {N});
  _call.expect(spans, {ws::Word::int64}, {}, {T * ranks + 1, 2});
  _call.expect(total, {ws::Word::int64}, {}, {1});
  _call.expect(flag, {ws::Word::int32}, {}, {1});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({whole_lines, index_dtype, offset_dtype, pooling, output_dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(on_device, 16);
    _call.stage(on_host, 16);
    _call.stage(by_feature, 16);
    _call.stage(indices, 1);
    _call.stage(offsets, 1);
    _call.stage(per_sample_weights, 1);
    _call.stage(spans, 16);
    _call.stage(total, 16, ws::Layout::contiguous, true);
    _call.stage(flag, 16, ws::Layout::contiguous, true);
    auto& output = _call.output(0, output_dtype, {}, {output_rows, output_width}, 16);
    return _call.launch({on_device.address(), on_host.address(), by_feature.address(), columns, max_dim,
        indices.address(), offsets.address(), per_sample_weights.address(), spans.address(), ranks, flat_size,
        total.address(), flag.address(), allows_holes, output.address(), device_bytes, host_bytes, T, N, offset_count,
        B, output_rows, output_width});
  }
}
