// The portability layer: every back end supplies the same names, and kernels use nothing else.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <type_traits>

#ifndef WS_WARP_SIZE
#error "the JIT defines WS_WARP_SIZE before it includes a kernel"
#endif

#define WS_EXPORT extern "C" __attribute__((visibility("default")))

namespace ws {

constexpr int kWarpSize = WS_WARP_SIZE;

// Storage only: arithmetic happens in float, through numeric.h.
struct float16 {
  uint16_t bits;
};
struct bfloat16 {
  uint16_t bits;
};
struct tfloat32 {
  uint32_t bits;  // of a float, whose last 13 the matrix units ignore
};
struct float8_e4m3fn {
  uint8_t bits;
};
struct float8_e4m3fnuz {
  uint8_t bits;
};

// One bit for each lane. HIP builds refuse to narrow it.
#if WS_WARP_SIZE == 64
using LaneMask = uint64_t;
#else
using LaneMask = uint32_t;
#endif

// Where a barrier or an exchange was written, for the simulator's reports.
struct Site {
#ifdef WS_SIMULATOR
  const char* file;
  int line;
  constexpr Site(const char* file = __builtin_FILE(), int line = __builtin_LINE()) : file(file), line(line) {}
#endif
};

// One 16-byte memory transaction.
struct alignas(16) Line {
  uint32_t words[4];
};

// A value of a device-bound axis, as a type.
template <auto kValue>
struct Constant {
  static constexpr auto value = kValue;
};

// What a field of an argument group points to.
template <bool kMutated, class T>
using WritableIf = std::conditional_t<kMutated, T, const T>;

struct Grid {
  int64_t blocks;
  int threads;
  int dynamic_smem = 0;
};

}  // namespace ws

#if defined(WS_SIMULATOR)
#include "primitives/simulator.h"
#elif defined(__HIP__)
#include "primitives/hip.h"
#else
#include "primitives/cuda.h"
#endif
