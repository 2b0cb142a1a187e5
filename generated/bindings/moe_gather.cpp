// Generated from specs/moe_gather.yaml by build.py. Do not edit.
// The binding of moe_gather. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 2, kOutputs = 1, kFields = 6, kKeySize = 1;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& picks = _call.tensor(1);

  // Sizes.
  const auto dtype = x.dtype;
  const auto tokens = x.size(-2);
  const auto H = x.size(-1);
  const auto slots = picks.size(-1);

  // Checks.
  _call.require(tokens >= ws::min(slots, 1));
  _call.require(ws::max(tokens, slots) < 16777216 && H < 268435456);
  _call.expect(x, {dtype}, {}, {tokens, H});
  _call.expect(picks, {ws::Word::int32}, {}, {slots});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(picks, 1);
    auto& y = _call.output(0, dtype, {}, {slots, H}, 16);
    return _call.launch({x.address(), picks.address(), y.address(), tokens, H, slots});
  }
}
