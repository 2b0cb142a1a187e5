// Generated from specs/write_kv.yaml by build.py. Do not edit.
// The binding of write_kv. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 5, kOutputs = 0, kFields = 20, kKeySize = 1;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, bfloat16, float16, float8_e4m3fn };

void ws::bind(ws::Frame& _call) {
  auto& key = _call.tensor(0);
  auto& value = _call.tensor(1);
  auto& key_cache = _call.tensor(2);
  auto& value_cache = _call.tensor(3);
  auto& slots = _call.tensor(4);

  // Sizes.
  const auto dtype = key.dtype;
  const auto tokens = key.size(0);
  const auto _width_dims = key.between(1, 0);
  const auto width = _width_dims.product();
  const auto pages = key_cache.size(0);
  const auto page_size = key_cache.size(1);
  const ws::Value vectors = ws::floor_div(width * _call.itemsize(dtype), ws::power_of_2(4));

  // Checks.
  _call.require(ws::bit_and(width * _call.itemsize(dtype), 15) == 0);
  _call.require(ws::max(tokens * vectors, pages * page_size) < 1 * ws::power_of_2(31));
  _call.expect(key, {dtype}, _width_dims.after(1), {tokens});
  _call.expect(value, {dtype}, _width_dims.after(1), {tokens});
  _call.expect(key_cache, {dtype}, _width_dims.after(2), {pages, page_size});
  _call.expect(value_cache, {dtype}, _width_dims.after(2), {pages, page_size});
  _call.expect(slots, {ws::Word::int64}, {}, {tokens});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    int64_t key_strides[2] = {};
    _call.stage(key, 16, ws::Layout::rows, false, key_strides, 2, 1);
    int64_t value_strides[2] = {};
    _call.stage(value, 16, ws::Layout::rows, false, value_strides, 2, 1);
    int64_t key_cache_strides[3] = {};
    _call.stage(key_cache, 16, ws::Layout::rows, true, key_cache_strides, 3, 2);
    int64_t value_cache_strides[3] = {};
    _call.stage(value_cache, 16, ws::Layout::rows, true, value_cache_strides, 3, 2);
    _call.stage(slots, 1);
    return _call.launch({key.address(), value.address(), key_cache.address(), value_cache.address(), slots.address(),
        key_strides[0], key_strides[1], value_strides[0], value_strides[1], key_cache_strides[0], key_cache_strides[1],
        key_cache_strides[2], value_cache_strides[0], value_cache_strides[1], value_cache_strides[2], tokens, width,
        pages, page_size, vectors});
  }
}
