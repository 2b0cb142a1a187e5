// Generated from specs/tbe_index_keys.yaml by build.py. Do not edit.
// The binding of tbe_index_keys. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 15, kOutputs = 0, kFields = 22, kKeySize = 0;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, int32 };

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
  const auto table = _call.integer(11);
  const auto enters = _call.boolean(12);
  const auto of_all_rows = _call.boolean(13);
  auto& rows = _call.tensor(14);

  // Sizes.
  const auto mapped_count = mapped.size(-2);
  const auto T = table_of_feature.size(-1);
  const auto remapped = remappings.size(-1);
  const auto keyed_rows = keys.size(-1);
  const auto bucket_count = hash_index.size(-2);
  const auto set_count = sightings.size(-2);
  const auto count = rows.size(-1);

  // Checks.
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
  _call.expect(rows, {ws::Word::int64}, {}, {count});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({})) return;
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
    _call.stage(rows, 1);
    return _call.launch({mapped.address(), table_of_feature.address(), most_rows, remappings.address(), keys.address(),
        stamps.address(), uses.address(), hash_index.address(), sightings.address(), ledgers.address(), tick.address(),
        rows.address(), table, enters, of_all_rows, mapped_count, T, remapped, keyed_rows, bucket_count, set_count,
        count});
  }
}
