// Plain C++ for the primitives that only cuda.h has special instructions for.
#pragma once

#define WS_RESIDENT_KERNEL(threads, blocks) WS_KERNEL(threads)
#ifndef WS_ACCESSOR
#define WS_ACCESSOR WS_DEVICE
#endif

namespace ws {

// By words: clang leaves a line that is only ever copied whole in scratch or shared memory.
WS_ACCESSOR Line load_global(const Line* from) {
  return {{from->words[0], from->words[1], from->words[2], from->words[3]}};
}

WS_ACCESSOR Line load_once(const Line* from) { return *from; }
WS_ACCESSOR Line load_cached(const Line* from) { return *from; }
WS_DEVICE void prefetch(const void*) {}
WS_ACCESSOR void store_once(Line* to, Line line) { *to = line; }

WS_DEVICE float max_magnitude(float a, float b) {
  const uint32_t a_bits = __builtin_bit_cast(uint32_t, a) & 0x7FFFFFFF;
  const uint32_t b_bits = __builtin_bit_cast(uint32_t, b) & 0x7FFFFFFF;
  return __builtin_bit_cast(float, a_bits < b_bits ? b_bits : a_bits);
}

WS_DEVICE float quick_sqrt(float value) { return __builtin_sqrtf(value); }
WS_DEVICE float quick_divide(float a, float b) { return a / b; }

WS_DEVICE uint32_t shift_in(uint32_t word, uint32_t source, int count) {
  return word << count | source >> (32 - count);
}

namespace backend {

WS_DEVICE int count_bits(LaneMask mask) { return __builtin_popcountll(mask); }

WS_DEVICE uint32_t narrow(float value, bfloat16) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, value);
  return value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

template <class Half>
WS_DEVICE uint32_t narrow_pair(float low, float high, Half half) {
  return narrow(low, half) | narrow(high, half) << 16;
}

// Only NVIDIA GPUs need an opt-in.
template <auto kKernel>
const char* allow_dynamic_smem() {
  return nullptr;
}

// Only cuda_batch.h holds launches back.
struct Batch {
  explicit Batch(Stream stream) : stream(stream) {}

  template <class... Params>
  const char* add(void (*kernel)(Params...), const Dims& dims, Site site, const Params&... params) {
    return launch(kernel, dims, stream, site, params...);
  }

  const char* submit() { return nullptr; }

  Stream stream;
};

}  // namespace backend
}  // namespace ws
