// Generated from specs/moe_gather.yaml by build.py. Do not edit.
// The binding of moe_gather. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 3, kOutputs = 1, kFields = 9, kKeySize = 1;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& offsets = _call.tensor(1);
  auto& rows = _call.tensor(2);

  // Sizes.
  const auto dtype = x.dtype;
  const auto tokens = x.size(-2);
  const auto H = x.size(-1);
  const auto E = offsets.size(-1);
  const auto top_k = rows.size(-1);
  const ws::Value slots = tokens * top_k;

  // Checks.
  _call.require(E >= 1);
  _call.require(ws::max(tokens, slots) < 16777216 && H < 268435456);
  _call.expect(x, {dtype}, {}, {tokens, H});
  _call.expect(offsets, {ws::Word::int32}, {}, {E});
  _call.expect(rows, {ws::Word::int32}, {}, {tokens, top_k});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(offsets, 1);
    _call.stage(rows, 1);
    auto& y = _call.output(0, dtype, {}, {slots, H}, 16);
    return _call.launch({x.address(), offsets.address(), rows.address(), y.address(), tokens, H, E, top_k, slots});
  }
}
