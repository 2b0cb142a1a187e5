// The Decoder (gemm/decoding/panels.h) of any format that gives each weight as a value of the activations'
// type. The format is a Coding, which has
//
//   T                                         that type
//   Codes                                     one thread's share of a slice
//   kScaleDepth                               the columns of a row that one word of scales covers
//   is_unusual(scales)                        not 0 if that word needs the slower of two ways to decode
//   decode<kUnusual>(codes, i, scales, slice) word i of a slice, which is counted among those of the scales
//   kUnit                                     what a decoded 1 is worth
#pragma once

#include "gemm/decoding/panels.h"
#include "primitives/warp.h"
#include "weight_only/pairs.h"

namespace ws::weight_only {

template <class Coding>
struct Decoder {
  using T = typename Coding::T;
  using Codes = typename Coding::Codes;
  static constexpr int kLineSlices = sizeof(Line) / sizeof(Codes), kLines = gemm::kPanelSlices / kLineSlices;
  static constexpr int kScaleSlices = Coding::kScaleDepth / gemm::kSliceDepth,
                       kRowWords = gemm::kPanelSlices / kScaleSlices, kPairs = gemm::kPanelRows / 2;

  template <class>
  static constexpr int kScaledDepth = 0;
  template <class>
  static constexpr float kUnit = Coding::kUnit;
  template <class>
  using Stored = T;

  struct alignas(kRowWords > 1 ? 16 : 8) Scales {
    uint32_t of_row[2][kRowWords];
  };

  // As _families/gemm/panels.py packs it.
  struct Panel {
    Packed<Codes, kLineSlices> codes[kLines][kPairs][4];
    Scales scales[kPairs];
  };

  struct Share {
    Codes codes{};
    uint32_t scales[2]{};
    int slice = 0;

    Share() = default;
    WS_DEVICE Share(const Panel& panel, int pair, int index, int thread)
        : codes(panel.codes[index / unsigned{kLineSlices}][pair][thread][index & (kLineSlices - 1)]),
          slice(index & (kScaleSlices - 1)) {
      WS_UNROLL
      for (int row = 0; row < 2; ++row)
        scales[row] = panel.scales[pair].of_row[row][index / unsigned{kScaleSlices}];
    }

    template <class Stored, bool kUnusual>
    WS_DEVICE Words<sizeof(Stored) / 2> word(int i) const {
      uint32_t two = Coding::template decode<kUnusual>(codes, i, scales[i % 2], slice);
      if constexpr (Coding::kUnit != 1) two = multiply_add<T>(two, twice<T>(Coding::kUnit));
      if constexpr (sizeof(Stored) == 2) {
        return {{{two}}};
      } else {
        return {{{bit_cast<uint32_t>(half_of<T>(two, 0)), bit_cast<uint32_t>(half_of<T>(two, 1))}}};
      }
    }
  };

  struct Held {
    Packed<Codes, kLineSlices> codes[kLines];
    Scales scales;

    WS_DEVICE Held(const Panel& panel, int pair) : scales(panel.scales[pair]) {
      WS_UNROLL
      for (int i = 0; i < kLines; ++i) codes[i] = panel.codes[i][pair][lane_index() % 4];
    }

    WS_DEVICE bool is_unusual() const {
      uint32_t any = 0;
      WS_UNROLL
      for (int i = 0; i < 2 * kRowWords; ++i) any |= Coding::is_unusual(scales.of_row[i % 2][i / 2]);
      return ballot(any);
    }

    template <class, bool kUnusual>
    WS_DEVICE Array<uint32_t, 4> fragment(int slice) const {
      Array<uint32_t, 4> weights;
      WS_UNROLL
      for (int i = 0; i < 4; ++i) {
        weights[i] = Coding::template decode<kUnusual>(codes[slice / kLineSlices][slice % kLineSlices], i,
                                                       scales.of_row[i % 2][slice / kScaleSlices],
                                                       slice % kScaleSlices);
      }
      return weights;
    }
  };
};

}  // namespace ws::weight_only
