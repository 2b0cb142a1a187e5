// Generated from specs/tbe_admit_keys.yaml by build.py. Do not edit.
// The binding of tbe_admit_keys. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 19, kOutputs = 3, kFields = 33, kKeySize = 3;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, int32, float32, sum, mean, none };

void ws::bind(ws::Frame& _call) {
  auto& mapped = _call.tensor(0);
  auto& table_of_feature = _call.tensor(1);
  const auto most_rows = _call.integer(2);
  auto& remappings = _call.tensor(3);
  auto& keys = _call.tensor(4);
  auto& stamps = _call.tensor(5);
  auto& uses = _call.tensor(6);
  auto& hash_index = _call.tensor(7);
  auto& sightings = _call.tensor(8);
  auto& ledgers = _call.tensor(9);
  auto& tick = _call.tensor(10);
  auto& indices = _call.tensor(11);
  auto& offsets = _call.tensor(12);
  const auto pooling = _call.name(13);
  auto& per_sample_weights = _call.optional_tensor(14);
  auto& spans = _call.optional_tensor(15);
  const auto ranks = _call.integer(16);
  const auto flat_size = _call.integer(17);
  const auto pending = _call.integer(18);

  // Sizes.
  const auto index_dtype = indices.dtype;
  const auto offset_dtype = offsets.dtype;
  const auto mapped_count = mapped.size(-2);
  const auto T = table_of_feature.size(-1);
  const auto remapped = remappings.size(-1);
  const auto keyed_rows = keys.size(-1);
  const auto bucket_count = hash_index.size(-2);
  const auto set_count = sightings.size(-2);
  const auto N = indices.size(-1);
  const auto offset_count = offsets.size(-1);
  const ws::Value B = ws::floor_div(offset_count - 1, ws::max(T, 1));
  const ws::Value output_rows = ws::select(pooling == ws::Word::none, N, ws::select(ranks > 0, 1, B));
  const ws::Value columns = 0;
  const ws::Value output_width = ws::select(ranks > 0 && pooling != ws::Word::none, flat_size, columns);

  // Checks.
  _call.require(T > 0 && B >= 0 && (ranks > 0 || offset_count == T * B + 1));
  _call.require(N < 2147483648 && offset_count < 2147483648);
  _call.expect(mapped, {ws::Word::int64}, {}, {mapped_count, 10});
  _call.expect(table_of_feature, {ws::Word::int32}, {}, {T});
  _call.expect(remappings, {ws::Word::int32}, {}, {remapped});
  _call.expect(keys, {ws::Word::int64}, {}, {keyed_rows});
  _call.expect(stamps, {ws::Word::int32}, {}, {keyed_rows});
  _call.expect(uses, {ws::Word::uint8}, {}, {keyed_rows});
  _call.expect(hash_index, {ws::Word::int32}, {}, {bucket_count, 8});
  _call.expect(sightings, {ws::Word::int64}, {}, {set_count, 8});
  _call.expect(ledgers, {ws::Word::int64}, {}, {mapped_count, 4});
  _call.expect(tick, {ws::Word::int64}, {}, {1});
  _call.expect(indices, {index_dtype}, {}, {N});
  _call.expect(offsets, {offset_dtype}, {}, {offset_count});
  _call.expect(per_sample_weights, {ws::Word::float32}, {}, {N});
  _call.expect(spans, {ws::Word::int64}, {}, {T * ranks + 1, 2});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({index_dtype, offset_dtype, pooling})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(mapped, 16, ws::Layout::contiguous, true);
    _call.stage(table_of_feature, 16, ws::Layout::contiguous, true);
    _call.stage(remappings, 16, ws::Layout::contiguous, true);
    _call.stage(keys, 16, ws::Layout::contiguous, true);
    _call.stage(stamps, 16, ws::Layout::contiguous, true);
    _call.stage(uses, 16, ws::Layout::contiguous, true);
    _call.stage(hash_index, 16, ws::Layout::contiguous, true);
    _call.stage(sightings, 16, ws::Layout::contiguous, true);
    _call.stage(ledgers, 16, ws::Layout::contiguous, true);
    _call.stage(tick, 16, ws::Layout::contiguous, true);
    _call.stage(indices, 1);
    _call.stage(offsets, 1);
    _call.stage(per_sample_weights, 1);
    _call.stage(spans, 16);
    auto& found = _call.output(0, ws::Word::int64, {}, {N}, 1);
    auto& grants = _call.output(1, ws::Word::int64, {}, {N, 3}, 16);
    auto& grant_count = _call.output(2, ws::Word::int32, {}, {1}, 16);
    return _call.launch({mapped.address(), table_of_feature.address(), most_rows, remappings.address(), keys.address(),
        stamps.address(), uses.address(), hash_index.address(), sightings.address(), ledgers.address(), tick.address(),
        indices.address(), offsets.address(), per_sample_weights.address(), spans.address(), ranks, flat_size,
        found.address(), grants.address(), grant_count.address(), pending, mapped_count, T, remapped, keyed_rows,
        bucket_count, set_count, N, offset_count, B, output_rows, columns, output_width});
  }
}
