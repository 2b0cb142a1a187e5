// Generated from specs/moe_combine.yaml by build.py. Do not edit.
// The binding of moe_combine. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 3, kOutputs = 1, kFields = 9, kKeySize = 1;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, bfloat16, float16, float32 };

void ws::bind(ws::Frame& _call) {
  auto& results = _call.tensor(0);
  auto& rows = _call.tensor(1);
  auto& gates = _call.optional_tensor(2);

  // Sizes.
  const auto dtype = results.dtype;
  const auto slots = results.size(-2);
  const auto H = results.size(-1);
  const auto tokens = rows.size(-2);
  const auto top_k = rows.size(-1);

  // Checks.
  _call.require(slots == tokens * top_k);
  _call.require(ws::max(tokens, slots) < 16777216 && H < 268435456);
  _call.expect(results, {dtype}, {}, {slots, H});
  _call.expect(rows, {ws::Word::int32}, {}, {tokens, top_k});
  _call.expect(gates, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {tokens, top_k});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(results, 16);
    _call.stage(rows, 1);
    _call.stage(gates, 1);
    auto& y = _call.output(0, dtype, {}, {tokens, H}, 16);
    return _call.launch({results.address(), rows.address(), gates.address(), gates.dtype_index, y.address(), slots, H,
        tokens, top_k});
  }
}
