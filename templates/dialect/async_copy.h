// The asynchronous copies of cuda_pipeline.h. On AMD's GPUs they are plain copies.
#pragma once

#include "primitives/platform.h"

#ifdef WS_SIMULATOR
#include "simulator/async_copies.h"
#else
// The last `zeros` bytes are not read.
WS_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  __builtin_memcpy(to, from, bytes - zeros);
  __builtin_memset(static_cast<char*>(to) + bytes - zeros, 0, zeros);
}

WS_DEVICE void __pipeline_commit() {}
WS_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
