// MXFP4 as a Decoder of gemm/decoding/panels.h. Every scale byte decodes exactly.
#pragma once

#include "mx4/panel.h"
#include "primitives/warp.h"

namespace ws::mx4 {

struct Decoder {
  using Panel = mx4::Panel;

  // No float16 holds every scale. So on Hopper its products are scaled, and elsewhere it goes through TF32.
  template <class T>
  static constexpr int kScaledDepth = kSame<T, float16> ? kScaleGroup : 0;
  template <class T>
  static constexpr float kUnit = kSame<T, float16> ? kSpreadUnit<T> : 1;
  template <class T>
  using Stored = std::conditional_t<kSame<T, bfloat16>, bfloat16, tfloat32>;

  struct Share {
    uint32_t codes = 0;
    Words<2> scales{};

    Share() = default;
    WS_DEVICE Share(const Panel& panel, int pair, int slice, int thread)
        : codes(panel.word(pair, thread, slice)) {
      WS_UNROLL
      for (int row = 0; row < 2; ++row) scales[row] = panel.scale(pair, row, slice);
    }

    template <class Stored, bool kUnusual>
    WS_DEVICE Words<sizeof(Stored) / 2> word(int i) const {
      const uint32_t two = kUnusual ? decode_pair(codes, i, factors_of(scales[i % 2], 0))
                                    : times(spread<bfloat16>(codes, i), factors_with_unit(scales[i % 2], 0));
      if constexpr (sizeof(Stored) == 2) {
        return {{{two}}};
      } else {
        return {{{two << 16, two & 0xFFFF0000}}};
      }
    }
  };

  struct Held {
    Line codes[gemm::kPanelSlices / 4];
    Words<2> scales;

    WS_DEVICE Held(const Panel& panel, int pair) : scales(panel.scales[pair]) {
      WS_UNROLL
      for (int i = 0; i < gemm::kPanelSlices / 4; ++i) codes[i] = panel.codes[i][pair][lane_index() % 4];
    }

    WS_DEVICE bool is_unusual() const { return ballot(has_large_scale(scales[0] | scales[1])); }
    WS_DEVICE float factor(int row, int slice) const {
      return bit_cast<float>(factors_of(scales[row], slice) << 16);
    }

    template <class T, bool kUnusual>
    WS_DEVICE Array<uint32_t, 4> fragment(int slice) const {
      const uint32_t word = codes[slice / 4].words[slice % 4];
      Array<uint32_t, 4> weights;
      WS_UNROLL
      for (int i = 0; i < 4; ++i) {
        weights[i] = kSame<T, float16> ? spread<T>(word, i)
                     : kUnusual        ? decode_pair(word, i, factors_of(scales[i % 2], slice))
                                       : times(spread<T>(word, i), factors_with_unit(scales[i % 2], slice));
      }
      return weights;
    }
  };
};

}  // namespace ws::mx4
