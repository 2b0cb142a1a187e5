// A thread moves one 16-byte vector of a key, and the same one of its value.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"

namespace llm {

template <class Call>
__global__ void __launch_bounds__(256) write_kv_kernel(Call call) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned vectors = call.vectors, token = thread / vectors, vector = thread % vectors;
  if (token >= call.tokens) return;

  const auto load = [&](const auto* source, const int64_t* strides) {
    return __ldcs(reinterpret_cast<const uint4*>(source + token * strides[0]) + vector);
  };
  // The loads do not wait for the slot.
  const uint4 key = load(call.key, call.key_strides), value = load(call.value, call.value_strides);
  const int64_t slot = call.slots[token];
  if (slot < 0) return;
  assert(slot < call.pages * call.page_size);

  const unsigned page_size = call.page_size, page = unsigned(slot) / page_size,
                 offset = unsigned(slot) % page_size;
  const auto store = [&](auto* cache, const int64_t* strides, uint4 data) {
    reinterpret_cast<uint4*>(cache + page * strides[0] + offset * strides[1])[vector] = data;
  };
  store(call.key_cache, call.key_cache_strides, key);
  store(call.value_cache, call.value_cache_strides, value);
}

template <class Call>
void write_kv(const Call& call, ws::Launcher& launcher) {
  launcher.launch<write_kv_kernel<Call>>({ws::ceil_div(call.tokens * call.vectors, 256), 256}, call);
}

}  // namespace llm
