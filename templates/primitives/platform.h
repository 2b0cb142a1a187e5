// The portability layer: every back end supplies the same names.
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

/// 32, or 64 on AMD's data-centre GPUs.
constexpr int kWarpSize = WS_WARP_SIZE;

/// The dtypes that C++ lacks: float16, bfloat16, tfloat32, float8_e4m3fn, float8_e4m3fnuz and float8_e5m2.
/// They are storage only: widen() them for arithmetic.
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
struct float8_e5m2 {
  uint8_t bits;
};

/// One bit for each lane. HIP builds refuse to narrow it.
using LaneMask = std::conditional_t<kWarpSize == 64, uint64_t, uint32_t>;

/// Where a barrier or an exchange was written, for the simulator's reports.
struct Site {
#ifdef WS_SIMULATOR
  const char* file;
  int line;
  constexpr Site(const char* file = __builtin_FILE(), int line = __builtin_LINE()) : file(file), line(line) {}
#endif
};

/// One 16-byte memory transaction, of four `words`.
struct alignas(16) Line {
  uint32_t words[4];
};

/// A value of a device-bound axis, as a type.
template <auto kValue>
struct Constant {
  static constexpr auto value = kValue;
};

// What a field of an argument group points to.
template <bool kMutated, class T>
using WritableIf = std::conditional_t<kMutated, T, const T>;

/// An optional float of the spec: its `value`, if it `is_given`.
template <class T>
struct Optional {
  T value;
  int64_t is_given;
};

/// A launch in one dimension: `{blocks, threads}`, and perhaps the bytes of `dynamic_smem` for each block.
struct Grid {
  int64_t blocks;
  int threads;
  int dynamic_smem = 0;
  Site site = {};
  bool starts_early = false;  // see gemm/dependent_launch.h
  int cluster = 1;            // its blocks, on Hopper
};

struct Extent {
  int64_t x, y, z;
  constexpr int64_t count() const { return x * y * z; }
};

// A launch in up to three dimensions.
struct Dims {
  Extent blocks, threads;
  int64_t dynamic_smem, starts_early = 0, cluster = 1;  // with no padding, so that two compare as bytes
};

}  // namespace ws

#if defined(WS_SIMULATOR)
#include "primitives/simulator.h"
// After the platform, on which it builds.
#include "dialect/simulator.h"
#elif defined(__HIP__)
#include "primitives/hip.h"
// After the platform, on which it builds.
#include "dialect/intrinsics.h"
#include "dialect/warp.h"
#else
#include "primitives/cuda.h"
#endif
