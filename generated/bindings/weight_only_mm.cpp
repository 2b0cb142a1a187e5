// Generated from specs/weight_only_mm.yaml by build.py. Do not edit.
// The binding of weight_only_mm. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 12, kOutputs = 1, kFields = 18, kKeySize = 12;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, bfloat16, float16, int32, int4, int4_g64, int4_g32, nvfp4, fp8,
    wgmma_swapped, mma, plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto N = _call.integer(1);
  const auto columns = _call.integer(2);
  const auto coding = _call.name(3);
  auto& weight = _call.tensor(4);
  auto& global_scale = _call.optional_tensor(5);
  auto& bias = _call.optional_tensor(6);
  auto& offsets = _call.optional_tensor(7);
  const auto activation = _call.integer(8);
  const auto gated = _call.boolean(9);
  const auto limit = _call.real(10);
  auto& residual = _call.optional_tensor(11);

  // Sizes.
  const auto dtype = x.dtype;
  const ws::Value offsets_rank = offsets.rank;
  const auto _M_dims = x.between(0, 1);
  const auto M = _M_dims.product();
  const auto K = x.size(-1);
  const auto _E_dims = weight.between(0, 3);
  const auto E = _E_dims.product();
  const auto _global_count_dims = global_scale.between(0, 0);
  const auto global_count = _global_count_dims.product();
  const ws::Value row_bytes = ws::select(coding == ws::Word::fp8, 132, ws::select(coding == ws::Word::int4_g32, 80,
      ws::select(coding == ws::Word::int4, 68, 72)));

  // Checks.
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(K == columns);
  _call.require(K % 8 == 0);
  _call.require(global_count <= 1 || global_count == E || global_count == E * N);
  _call.require(!gated || N % 2 == 0);
  _call.require(ws::select(offsets_rank == 1, 1 <= E && E < 1073741824, E == 1));
  _call.expect(x, {dtype}, _M_dims, {K});
  _call.expect(weight, {ws::Word::uint8}, _E_dims, {ws::ceil_div(N, 64), ws::ceil_div(columns, 128), 64 * row_bytes});
  _call.expect(global_scale, {ws::Word::float32}, _global_count_dims, {});
  _call.expect(bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, _E_dims, {N});
  _call.expect(offsets, {ws::Word::int32}, {}, {E}, true);
  _call.expect(residual, {dtype}, _M_dims, {ws::select(gated, ws::floor_div(N, 2), N)});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, coding, gated, ws::bucket(N), ws::bucket(columns), ws::bucket(activation), ws::bucket(M),
      ws::bucket(K), ws::bucket(E), ws::bucket(global_count), ws::bucket(offsets_rank), ws::bucket(row_bytes)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    if (!_call.allows(engine != ws::Word::wgmma_swapped || K > 0)) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(weight, 16);
    _call.stage(global_scale, 1);
    _call.stage(bias, 1);
    _call.stage(offsets, 1);
    _call.stage(residual, 16);
    auto& y = _call.output(0, dtype, _M_dims, {ws::select(gated, ws::floor_div(N, 2), N)}, 16);
    return _call.launch({x.address(), weight.address(), global_scale.address(), bias.address(), bias.dtype_index,
        offsets.address(), residual.address(), y.address(), ws::select(ws::is_none(limit), 0.0, limit), N, columns,
        activation, M, K, E, global_count, offsets_rank, row_bytes});
  }
}
