// A thread moves one 16-byte vector of a key, and the same one of its value. A row of a block takes one
// token.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"

namespace llm {

constexpr int kWriteThreads = 128;

template <class Call>
__global__ void __launch_bounds__(kWriteThreads) write_kv_kernel(Call call) {
  const unsigned token = blockIdx.x * blockDim.y + threadIdx.y,
                 vector = blockIdx.y * blockDim.x + threadIdx.x;
  if (token >= call.tokens || vector >= call.vectors) return;

  const auto load = [&](const auto* source, const int64_t* strides) {
    return __ldcs(reinterpret_cast<const uint4*>(source + token * strides[0]) + vector);
  };
  const int64_t slot = call.slots[token];
  const uint4 key = load(call.key, call.key_strides), value = load(call.value, call.value_strides);
  // The compiler would move the loads below a test for padding, where they would wait for the slot. It moves
  // none across a barrier.
  __syncwarp(__activemask());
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
  const unsigned wide = ws::min<int64_t>(ws::max<int64_t>(call.vectors, 1), kWriteThreads),
                 high = kWriteThreads / wide;
  const dim3 blocks(ws::ceil_div(call.tokens, high), ws::ceil_div(call.vectors, wide));
  launcher.launch<write_kv_kernel<Call>>({blocks, dim3(wide, high)}, call);
}

}  // namespace llm
