// What a thread of Hopper's MXFP4 mainloop holds of a panel, and how that becomes operands.
#pragma once

#include "hopper/layout.h"
#include "mx4/panel.h"

namespace ws::mx4 {

struct Held {
  using Box = Array<hopper::Fragment, hopper::kSlices>;
  static constexpr int kBoxes = kPanelSlices / hopper::kSlices;

  Line codes[kBoxes];
  Words<2> scales;

  WS_DEVICE Held(const Panel& panel, int pair) {
    scales = panel.scales[pair];
    WS_UNROLL
    for (int i = 0; i < kBoxes; ++i) codes[i] = panel.codes[i][pair][lane_index() % 4];
  }

  WS_DEVICE uint32_t word(int slice) const { return codes[slice / 4].words[slice % 4]; }
  WS_DEVICE float factor(int row, int slice) const {
    return bit_cast<float>(factors_of(scales[row], slice) << 16);
  }

  // The whole warp must ask.
  WS_DEVICE bool has_large_scales() const { return ballot(has_large_scale(scales[0] | scales[1])); }

  // The slices from `first` on, as bfloat16.
  template <bool kLargeScales>
  WS_DEVICE Box decode(int first) const {
    Box weights;
    WS_UNROLL
    for (int i = 0; i < 4 * hopper::kSlices; ++i) {
      const int slice = first + i / 4;
      weights[i / 4][i % 4] =
          kLargeScales ? decode_pair(word(slice), i % 4, factors_of(scales[i % 2], slice))
                       : times(spread<bfloat16>(word(slice), i % 4), factors_with_unit(scales[i % 2], slice));
    }
    return weights;
  }
};

}  // namespace ws::mx4
