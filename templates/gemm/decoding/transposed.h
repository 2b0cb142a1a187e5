// A packed weight as the B of an input's gradient, whose sum runs down the weight's rows.
//
// A thread decodes its share of a slice (gemm/decoding/panels.h) as the forward pass does: two rows of four
// columns. It then regroups them by column, so that each word holds two neighbouring terms of the sum.
#pragma once

#include "gemm/decoding/panels.h"

namespace ws::gemm {

// Scales that lie apart from the codes, for each row or each 128 x 128. The sum runs across them, so they
// cannot wait for the epilogue.
struct OuterScales {
  Scales scales;
  bool in_blocks;

  // Of a pair of rows. Past the last row, they meet only zeros.
  WS_DEVICE Array<float, 2> of_pair(int group, int row, int rows, int column) const {
    const auto of = [&](uint32_t own) {
      const int64_t start = scales.start_of(group, in_blocks ? own / kScaleBlock : own);
      return scales.along(start, in_blocks ? static_cast<uint32_t>(column) / kScaleBlock : 0);
    };
    return {{of(min(row, rows - 1)), of(min(row + 1, rows - 1))}};
  }
};

// `Codes` is Panels, or another source with a Decoder and share_at().
template <class T, class CodesType, bool kHasScales>
struct TransposedWeight {
  using Codes = CodesType;
  using Decoder = typename Codes::Decoder;
  static constexpr bool kScaled = kHasScales;

  Codes codes;
  OuterScales outer;

  // Word i has column i % 2 + 8 * (i / 2) of the share, of both rows, rounded to T.
  template <bool kUnusual>
  static WS_DEVICE Array<uint32_t, 4> by_column(const typename Decoder::Share& share,
                                                Array<float, 2> factors) {
    Array<uint32_t, 4> words;
    WS_UNROLL
    for (int i = 0; i < 4; i += 2) {
      if constexpr (!kScaled && kSame<typename Decoder::template Stored<T>, T>) {
        const uint32_t upper = share.template word<T, kUnusual>(i)[0],
                       lower = share.template word<T, kUnusual>(i + 1)[0];
        words[i] = halves_of(upper, lower, 0), words[i + 1] = halves_of(upper, lower, 1);
      } else {
        const auto upper = share.template word<float, kUnusual>(i),
                   lower = share.template word<float, kUnusual>(i + 1);
        WS_UNROLL
        for (int j = 0; j < 2; ++j)
          words[i + j] = backend::narrow_pair(bit_cast<float>(upper[j]) * factors[0],
                                              bit_cast<float>(lower[j]) * factors[1], T{});
      }
    }
    return words;
  }

 private:
  static WS_DEVICE uint32_t halves_of(uint32_t first, uint32_t second, int half) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
    return __byte_perm(first, second, half ? 0x7632 : 0x5410);
#else
    return (first >> 16 * half & 0xFFFF) | second >> 16 * half << 16;
#endif
  }
};

template <class T, class Weight>
struct TransposedOperands {
  Operand<T> a;
  Weight b;
};

}  // namespace ws::gemm
