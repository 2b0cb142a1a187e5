// Generated from specs/moe_weight_gradient.yaml by build.py. Do not edit.
// The binding of moe_weight_gradient. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 3, kOutputs = 1, kFields = 9, kKeySize = 6;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, bfloat16, float16, m_major, n_major, wgmma_pingpong, wgmma, mma, plain,
    k_major };

void ws::bind(ws::Frame& _call) {
  auto& a = _call.tensor(0);
  auto& b = _call.tensor(1);
  auto& offsets = _call.tensor(2);

  // Sizes.
  const auto dtype = a.dtype;
  const auto K = a.size(-2);
  const auto M = a.size(-1);
  const auto N = b.size(-1);
  const auto E = offsets.size(-1);
  const ws::Value straddled = ws::select(K % 64 == 0, 0, ws::select(K % 16 == 0, 1, 2));

  // Checks.
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(E >= 1 && E < 1073741824);
  _call.expect(a, {dtype}, {}, {K, M});
  _call.expect(b, {dtype}, {}, {K, N});
  _call.expect(offsets, {ws::Word::int32}, {}, {E});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, ws::bucket(K), ws::bucket(M), ws::bucket(N), ws::bucket(E), ws::bucket(straddled)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto a_layout = _call.variant(1);
    const auto b_layout = _call.variant(2);
    const auto splits = _call.variant(3);
    if (!_call.allows(ws::is_among(engine, {ws::Word::mma, ws::Word::plain}) || (K > 0 && ws::select(a_layout ==
        ws::Word::k_major, K, M) % 8 == 0 && ws::select(b_layout == ws::Word::k_major, K, N) % 8 == 0))) continue;
    if (!_call.allows(splits == 1 || (2 * K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    _call.stage(a, 16);
    _call.stage(b, 16);
    _call.stage(offsets, 1);
    auto& y = _call.output(0, dtype, {}, {E, M, N}, 16);
    return _call.launch({a.address(), b.address(), offsets.address(), y.address(), K, M, N, E, straddled});
  }
}
