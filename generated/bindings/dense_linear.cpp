// Generated from specs/dense_linear.yaml by build.py. Do not edit.
// The binding of dense_linear. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 9, kOutputs = 1, kFields = 18, kKeySize = 13;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, bfloat16, float16, float32, int32, k_major, n_major, wgmma_pingpong, wgmma, mma,
    plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& weight = _call.tensor(1);
  const auto b_layout = _call.name(2);
  auto& bias = _call.optional_tensor(3);
  auto& offsets = _call.optional_tensor(4);
  const auto activation = _call.integer(5);
  const auto gated = _call.boolean(6);
  const auto limit = _call.real(7);
  auto& residual = _call.optional_tensor(8);

  // Sizes.
  const auto dtype = x.dtype;
  const ws::Value offsets_rank = offsets.rank;
  const auto _M_dims = x.between(0, 1);
  const auto M = _M_dims.product();
  const auto K = x.size(-1);
  const auto _E_dims = weight.between(0, 2);
  const auto E = _E_dims.product();
  const auto weight_rows = weight.size(-2);
  const auto weight_columns = weight.size(-1);
  const ws::Value straddled = ws::select(K % 64 == 0, 0, ws::select(K % 16 == 0, 1, 2));
  const ws::Value N = ws::select(b_layout == ws::Word::k_major, weight_rows, weight_columns);
  const ws::Value columns = ws::select(b_layout == ws::Word::k_major, weight_columns, weight_rows);

  // Checks.
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(K == columns);
  _call.require(!gated || N % 2 == 0);
  _call.require(ws::select(offsets_rank == 1, 1 <= E && E < 1073741824, E == 1));
  _call.expect(x, {dtype}, _M_dims, {K});
  _call.expect(weight, {dtype}, _E_dims, {weight_rows, weight_columns});
  _call.expect(bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, _E_dims, {N});
  _call.expect(offsets, {ws::Word::int32}, {}, {E}, true);
  _call.expect(residual, {dtype}, _M_dims, {ws::select(gated, ws::floor_div(N, 2), N)});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, b_layout, gated, ws::bucket(activation), ws::bucket(M), ws::bucket(K), ws::bucket(E),
      ws::bucket(weight_rows), ws::bucket(weight_columns), ws::bucket(offsets_rank), ws::bucket(straddled),
      ws::bucket(N), ws::bucket(columns)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto a_layout = _call.variant(1);
    const auto splits = _call.variant(2);
    if (!_call.allows(ws::is_among(engine, {ws::Word::mma, ws::Word::plain}) || (K > 0 && ws::select(a_layout ==
        ws::Word::k_major, K, M) % 8 == 0 && ws::select(b_layout == ws::Word::k_major, K, N) % 8 == 0))) continue;
    if (!_call.allows(splits == 1 || (2 * K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(weight, 16);
    _call.stage(bias, 1);
    _call.stage(offsets, 1);
    _call.stage(residual, 16);
    auto& y = _call.output(0, dtype, _M_dims, {ws::select(gated, ws::floor_div(N, 2), N)}, 16);
    return _call.launch({x.address(), weight.address(), bias.address(), bias.dtype_index, offsets.address(),
        residual.address(), y.address(), ws::select(ws::is_none(limit), 0.0, limit), activation, M, K, E, weight_rows,
        weight_columns, offsets_rank, straddled, N, columns});
  }
}
