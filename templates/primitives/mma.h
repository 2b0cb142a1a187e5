// A warp's matrix product, the same on every GPU: 16 rows of A times 16 rows of B, each 8 words deep.
#pragma once

#include "primitives/warp.h"

#if defined(WS_SIMULATOR)
#include "simulator/matrix_units.h"
#elif defined(__HIP__)
namespace ws::backend {

// The FP8 instruction reads FNUZ on gfx942, and OCP on gfx950. Only gfx942 has xf32.
template <class T>
WS_DEVICE void mfma_16x16(float* sums, const uint32_t* a, const uint32_t* b, T) {
  using Float2 = __attribute__((ext_vector_type(2))) float;
  using Float4 = __attribute__((ext_vector_type(4))) float;
  const Words<2> left{{{a[0], a[1]}}}, right{{{b[0], b[1]}}};
  Float4 result{sums[0], sums[1], sums[2], sums[3]};
  if constexpr (kSame<T, tfloat32>) {
    result = __builtin_amdgcn_mfma_f32_16x16x8_xf32(bit_cast<Float2>(left), bit_cast<Float2>(right), result,
                                                    0, 0, 0);
  } else if constexpr (kSame<T, bfloat16>) {
    using Short4 = __attribute__((ext_vector_type(4))) short;
    result = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(bit_cast<Short4>(left), bit_cast<Short4>(right),
                                                       result, 0, 0, 0);
  } else if constexpr (kSame<T, float16>) {
    using Half4 = __attribute__((ext_vector_type(4))) _Float16;
    result =
        __builtin_amdgcn_mfma_f32_16x16x16f16(bit_cast<Half4>(left), bit_cast<Half4>(right), result, 0, 0, 0);
  } else {
    static_assert(sizeof(T) == 1);
    result = __builtin_amdgcn_mfma_f32_16x16x32_fp8_fp8(bit_cast<long>(left), bit_cast<long>(right), result,
                                                        0, 0, 0);
  }
  WS_UNROLL
  for (int i = 0; i < 4; ++i) sums[i] = result[i];
}

}  // namespace ws::backend
#else
namespace ws::backend {

#define WS_MMA(shape, type)                                             \
  asm("mma.sync.aligned." shape ".row.col.f32." type "." type           \
      ".f32 "                                                           \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])      \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))

template <class T>
WS_DEVICE void mma_16x8(float* sums, const uint32_t* a, uint32_t b0, uint32_t b1, T) {
  if constexpr (kSame<T, tfloat32>) {
    WS_MMA("m16n8k8", "tf32");
  } else if constexpr (kSame<T, float16>) {
    WS_MMA("m16n8k16", "f16");
  } else if constexpr (kSame<T, bfloat16>) {
    WS_MMA("m16n8k16", "bf16");
  } else {
    static_assert(kSame<T, float8_e4m3fn>);
    WS_MMA("m16n8k32", "e4m3");
  }
}

#undef WS_MMA

}  // namespace ws::backend
#endif

namespace ws::mma {

/// The rows of each factor. kWords is their depth, in 32-bit words.
constexpr int kRows = 16, kWords = 8;
/// The words of a factor that one lane holds. It holds kSumCount sums.
constexpr int kFragmentWords = kRows * kWords / kWarpSize, kSumCount = kRows * kRows / kWarpSize;

/// A lane's part of a factor.
using Fragment = Array<uint32_t, kFragmentWords>;
/// A lane's part of the 16 x 16 sums.
using Sums = Array<float, kSumCount>;

// Each lane takes neighbouring words, which on NVIDIA reorders k. Both factors are reordered alike.
/// From 16 rows that are `pitch` words apart.
WS_DEVICE Fragment load(const uint32_t* rows, int pitch) {
  const auto pair = [&](int row, int index) {
    return reinterpret_cast<const Words<2>*>(rows + row * pitch)[index];
  };
  const int lane = lane_index();
#if WS_WARP_SIZE == 32
  const Words<2> upper = pair(lane / 4, lane % 4), lower = pair(lane / 4 + 8, lane % 4);
  return {{upper[0], lower[0], upper[1], lower[1]}};
#else
  return pair(lane % 16, lane / 16);
#endif
}

/// Which factor a fragment is for: `a` or `b`.
enum class Side { a, b };

/// As load, but one instruction on NVIDIA, whose order of k differs: load both factors alike. The rows are in
/// shared memory and start on 16 bytes, and the whole warp must ask.
template <Side kSide>
WS_DEVICE Fragment load_shared(const uint32_t* rows, int pitch) {
#if WS_WARP_SIZE == 64 || defined(__HIP__)
  return load(rows, pitch);
#elif defined(WS_SIMULATOR)
  const uint32_t* const own = rows + lane_index() / 4 * pitch + lane_index() % 4;
  return {{own[0], own[8 * pitch], own[4], own[8 * pitch + 4]}};
#else
  // The four 8 x 4 quarters arrive in the order in which the product takes its registers.
  constexpr bool kDownFirst = kSide == Side::a;
  const uint32_t lane = lane_index(), down = lane / (kDownFirst ? 8 : 16) % 2,
                 along = lane / (kDownFirst ? 16 : 8) % 2;
  const auto address =
      static_cast<uint32_t>(__cvta_generic_to_shared(rows)) + 4 * ((lane % 8 + 8 * down) * pitch + 4 * along);
  Fragment words;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[kDownFirst ? 1 : 2]), "=r"(words[kDownFirst ? 2 : 1]),
                 "=r"(words[3])
               : "r"(address)
               : "memory");
  return words;
#endif
}

/// The row of A that this lane's i-th sum belongs to.
WS_DEVICE int row_of(int i) {
  return kWarpSize == 32 ? lane_index() / 4 + i / 2 % 2 * 8 : lane_index() / 16 * 4 + i;
}
/// The row of B that it belongs to.
WS_DEVICE int column_of(int i) {
  return kWarpSize == 32 ? i / 4 * 8 + lane_index() % 4 * 2 + i % 2 : lane_index() % 16;
}

/// Adds A times B transposed. The words hold elements of type T, which the GPU's matrix units must take.
template <class T>
WS_DEVICE void multiply_add(Sums& sums, const Fragment& a, const Fragment& b) {
#if WS_WARP_SIZE == 64
  backend::mfma_16x16(sums.items, a.items, b.items, T{});
#elif defined(__HIP__)
  static_assert(!kSame<T, T>, "RDNA has none of these instructions");
#else
  backend::mma_16x8(sums.items, a.items, b[0], b[2], T{});
  backend::mma_16x8(sums.items + 4, a.items, b[1], b[3], T{});
#endif
}

}  // namespace ws::mma
