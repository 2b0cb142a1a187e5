// The tensors of the call that is running, and the pieces that it has taken from its Arena.
#pragma once

#include <stdlib.h>

#include "simulator/state.h"

namespace ws::simulator {

// These two are mirrored by _core/runtime/simulated.py.
struct Tensor {
  const char* name;
  uintptr_t begin;
  int64_t size, element_size;
  int64_t is_written;
};

struct Options {
  int64_t reverse;
  int64_t smem_per_block, static_smem, smem_tier;
  int64_t tensor_count;
  const Tensor* tensors;
  Stack** stacks;  // one pointer for the whole process, which the first launch sets
};

inline Options options;
inline Tensor* tensors;
inline int tensor_count;

WS_UNWATCHED inline void add_tensor(Tensor tensor) {
  tensors = static_cast<Tensor*>(realloc(tensors, (tensor_count + 1) * sizeof(Tensor)));
  tensors[tensor_count++] = tensor;
}

WS_UNWATCHED inline void add_scratch(const char* name, uintptr_t begin, int64_t count, int64_t element_size) {
  memset(reinterpret_cast<void*>(begin), kPoison, count * element_size);
  add_tensor({name, begin, count * element_size, element_size, true});
}

}  // namespace ws::simulator

WS_EXPORT void ws_configure_simulator(const char* packed) {
  using namespace ws::simulator;
  memcpy(&options, packed, sizeof(Options));
  tensor_count = 0;
  for (int i = 0; i < options.tensor_count; ++i) add_tensor(options.tensors[i]);
}
