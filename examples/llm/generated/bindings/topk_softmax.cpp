// Generated from specs/topk_softmax.yaml by build.py. Do not edit.
// The binding of topk_softmax. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 3, kOutputs = 2, kFields = 7, kKeySize = 5;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, int32, bfloat16, float16 };

void ws::bind(ws::Frame& _call) {
  auto& logits = _call.tensor(0);
  const auto k = _call.integer(1);
  const auto renormalize = _call.boolean(2);

  // Sizes.
  const auto dtype = logits.dtype;
  const auto _tokens_dims = logits.between(0, 1);
  const auto tokens = _tokens_dims.product();
  const auto E = logits.size(-1);

  // Checks.
  _call.require((1 <= k && k <= ws::min(E, 32)) && E <= 1024);
  _call.expect(logits, {dtype}, _tokens_dims, {E});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, ws::bucket(k), ws::bucket(renormalize), ws::bucket(tokens), ws::bucket(E)})) return;
  while (_call.next_kernel()) {
    const auto lanes = _call.variant(0);
    const auto held = _call.variant(1);
    if (!_call.allows(E <= lanes * held)) continue;
    if (!_call.take_kernel()) return;

    _call.stage(logits, 1);
    auto& weights = _call.output(0, ws::Word::float32, _tokens_dims, {k}, 16);
    auto& experts = _call.output(1, ws::Word::int32, _tokens_dims, {k}, 16);
    return _call.launch({logits.address(), weights.address(), experts.address(), k, renormalize, tokens, E});
  }
}
