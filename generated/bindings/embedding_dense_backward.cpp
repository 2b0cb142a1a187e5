// Generated from specs/embedding_dense_backward.yaml by build.py. Do not edit.
// The binding of embedding_dense_backward. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 5, kOutputs = 1, kFields = 8, kKeySize = 7;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float64, float32, float16, bfloat16, int32, int64, direct, sorted };

void ws::bind(ws::Frame& _call) {
  auto& grad = _call.tensor(0);
  auto& indices = _call.tensor(1);
  const auto num_weights = _call.integer(2);
  const auto padding_idx = _call.integer(3);
  const auto scale_grad_by_freq = _call.boolean(4);

  // Sizes.
  const auto dtype = grad.dtype;
  const auto index_dtype = indices.dtype;
  const auto _tokens_dims = grad.between(0, 1);
  const auto tokens = _tokens_dims.product();
  const auto D = grad.size(-1);

  // Checks.
  _call.require(0 <= num_weights && num_weights < 4294967296);
  _call.require(-ws::Value(1) <= padding_idx && padding_idx < num_weights);
  _call.require(tokens < 2147483648);
  _call.expect(grad, {dtype}, _tokens_dims, {D});
  _call.expect(indices, {index_dtype}, _tokens_dims, {});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, index_dtype, ws::bucket(num_weights), ws::bucket(padding_idx), ws::bucket(scale_grad_by_freq),
      ws::bucket(tokens), ws::bucket(D)})) return;
  while (_call.next_kernel()) {
    const auto path = _call.variant(0);
    const auto smem_tier = _call.variant(1);
    const auto whole_lines = _call.variant(2);
    if (!_call.allows(path == ws::Word::sorted || (tokens <= 3072 && tokens * 16 <= smem_tier))) continue;
    if (!_call.allows(path == ws::Word::sorted || tokens <= 1024 || num_weights * ws::ceil_div(D *
        _call.itemsize(dtype), 512) >= 32)) continue;
    if (!_call.allows(!whole_lines || D * _call.itemsize(dtype) % 16 == 0)) continue;
    if (!_call.take_kernel()) return;

    _call.stage(grad, 16);
    _call.stage(indices, 1);
    auto& grad_weight = _call.output(0, dtype, {}, {num_weights, D}, 16);
    return _call.launch({grad.address(), indices.address(), grad_weight.address(), num_weights, padding_idx,
        scale_grad_by_freq, tokens, D});
  }
}
