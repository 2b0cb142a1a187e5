// Generated from specs/tf32_mm.yaml by build.py. Do not edit.
// The binding of tf32_mm. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 4, kOutputs = 1, kFields = 15, kKeySize = 12;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, tf32, tf32x3, wgmma, wgmma_swapped, mma, plain };

void ws::bind(ws::Frame& _call) {
  auto& a = _call.tensor(0);
  auto& b = _call.tensor(1);
  auto& bias = _call.optional_tensor(2);
  const auto precision = _call.name(3);

  // Sizes.
  const ws::Value a_transposed = a.is_column_major();
  const ws::Value b_transposed = b.is_column_major();
  const auto M = a.size(-2);
  const auto K = a.size(-1);
  const auto N = b.size(-1);
  const ws::Value transpose_b = ws::select(b_transposed || N == 1, 1, 0);
  const ws::Value b_pitch = ws::select(transpose_b, K, N);
  const ws::Value straddled = ws::select(K % 32 == 0, 0, ws::select(K % 8 == 0, 1, 2));
  const ws::Value a_copies = ws::select(a_transposed || K % 4 != 0, 1, 0);
  const ws::Value b_copies = ws::select(precision == ws::Word::tf32x3, 2, ws::select(!transpose_b || K % 4 != 0, 1, 0));
  const ws::Value swapped_copies = ws::select(precision == ws::Word::tf32x3, 2, a_copies);

  // Checks.
  _call.require(M < 1073741824 && N < 1073741824 && K < 1073741824);
  _call.expect(a, {ws::Word::float32}, {}, {M, K});
  _call.expect(b, {ws::Word::float32}, {}, {K, N});
  _call.expect(bias, {ws::Word::float32}, {}, {N});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({precision, ws::bucket(M), ws::bucket(K), ws::bucket(N), ws::bucket(a_transposed),
      ws::bucket(b_transposed), ws::bucket(transpose_b), ws::bucket(b_pitch), ws::bucket(straddled),
      ws::bucket(a_copies), ws::bucket(b_copies), ws::bucket(swapped_copies)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    const auto tile_m = _call.variant(2);
    const auto tile_n = _call.variant(3);
    if (!_call.allows((engine == ws::Word::plain) == (precision == ws::Word::tf32x3 && (K < 48 || ws::min(M, N) <= 8))))
        continue;
    if (!_call.allows(engine == ws::Word::mma || engine == ws::Word::plain || K > 0)) continue;
    if (!_call.allows(engine != ws::Word::wgmma_swapped || (b_pitch % 4 == 0 && b_copies > 0))) continue;
    if (!_call.allows(splits == 1 || (4 * K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.allows(((engine == ws::Word::mma || engine == ws::Word::plain) && splits == 1) || ws::select(engine ==
        ws::Word::wgmma, a_copies * M + b_copies * N, ws::select(engine == ws::Word::wgmma_swapped, swapped_copies * M,
        0)) * ws::ceil_div(K, 4) * 4 + ws::select(splits > 1, splits * M * N, 0) <= 2 * (M + N) * K - 384)) continue;
    if (!_call.allows(splits * ws::ceil_div(M, tile_m) * ws::ceil_div(N, tile_n) < 268435456)) continue;
    if (!_call.take_kernel()) return;

    _call.stage(a, 16, ws::Layout::matrix, false);
    _call.stage(b, 16, ws::Layout::matrix, false);
    _call.stage(bias, 1);
    auto& c = _call.output(0, ws::Word::float32, {}, {M, N}, 16);
    return _call.launch({a.address(), b.address(), bias.address(), c.address(), M, K, N, a_transposed, b_transposed,
        transpose_b, b_pitch, straddled, a_copies, b_copies, swapped_copies});
  }
}
