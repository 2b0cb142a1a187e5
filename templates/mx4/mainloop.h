// Hopper's mainloop for MXFP4 weights, with the operands swapped. The weights cross shared memory at 4.25
// bits each, and are decoded in registers, by one warpgroup while the other has the tensor cores.
#pragma once

#include "gemm/pipeline/swapped.h"
#include "mx4/panel.h"

namespace ws::mx4 {

template <class TileShape, class T>
struct Decoding : gemm::pipeline::Swapped<TileShape> {
  using Team = gemm::pipeline::Swapped<TileShape>;
  static_assert(kPanelRows == hopper::kGroupRows, "a warpgroup decodes a panel");
  using Arguments = Operands<T>;
  using Sums = typename Team::Sums;
  static constexpr int kDepth = kPanelDepth, kBoxes = kPanelSlices / hopper::kSlices;

  struct alignas(hopper::kBoxAlignment) Stage {
    Line tokens[kBoxes][Team::kRows * hopper::kRowLines];
    Panel panels[Team::kPanels];

    WS_DEVICE uint64_t tokens_of(int slice) const {
      return hopper::descriptor(tokens[slice / hopper::kSlices], slice % hopper::kSlices);
    }
  };

  struct Params {
    hopper::TensorMap tokens;
    Panels weights;
    int rows;  // of a box. The tile's others reach only sums that are dropped
  };

  static Params describe(const gemm::Shape& shape, const Arguments& operands, Launcher& launcher) {
    const int rows = min(Team::kRows, shape.m);
    return {hopper::map_of<T>(operands.a.data, {shape.k, operands.a.pitch, shape.m, shape.batches}, rows,
                              launcher),
            operands.b, rows};
  }

  static WS_DEVICE void prefetch(const Params& params) { hopper::prefetch_map(params.tokens); }

  template <class Producer>
  static WS_DEVICE void load(const Params& params, const gemm::Shape&, const gemm::Work& work,
                             Producer& producer) {
    using namespace hopper;
    const int bytes = kBoxes * params.rows * kRowBytes + sizeof(Stage::panels);
    const uint64_t for_tokens = cache_policy(false),
                   for_weights = cache_policy(work.rows.size() <= Team::kRows);
    const Panel* panels[Team::kPanels];
    WS_UNROLL
    for (int i = 0; i < Team::kPanels; ++i)
      panels[i] = params.weights.with_row(work.group, work.left + i * kPanelRows);
    for (int step = work.steps.begin; step < work.steps.end; ++step) {
      const auto [stage, full] = producer.acquire();
      if (!elected()) continue;
      full.arrive_expecting(bytes);
      WS_UNROLL
      for (int i = 0; i < Team::kPanels; ++i) load_bulk(stage.panels[i], panels[i] + step, full, for_weights);
      WS_UNROLL
      for (int i = 0; i < kBoxes; ++i) {
        const Corner corner{step * kDepth + i * (kDepth / kBoxes), work.top, work.batch};
        load_box<false>(stage.tokens[i], params.tokens, corner, full, for_tokens, 0);
      }
    }
  }

  template <class Consumer>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Sums& sums) {
    sums = {};
    for (int step = 0; step < steps; ++step) {
      const Stage& stage = consumer.wait();
      WS_UNROLL
      for (int own = 0; own < Team::kOwnPanels; ++own) {
        const Panel& panel = stage.panels[Team::panel_of(warp, own)];
        Held held{{}, panel.scales[Team::pair_of(warp)]};
        WS_UNROLL
        for (int i = 0; i < kBoxes; ++i)
          held.codes[i] = panel.codes[i][Team::pair_of(warp)][lane_index() % 4];
        add_panel(stage, held, sums[own], T{});
      }
      if constexpr (kSame<T, bfloat16>) {
        WS_UNROLL
        for (int own = 0; own < Team::kOwnPanels; ++own) hopper::finish_products(sums[own]);
      }
      consumer.release();
    }
    if constexpr (kSame<T, float16>) {
      WS_UNROLL
      for (int i = 0; i < Team::kOwnPanels * kSumCount; ++i)
        sums[i / kSumCount][i % kSumCount] *= kSpreadUnit<float16>;
    }
  }

 private:
  using PanelSums = hopper::Sums<Team::kRows>;
  static constexpr int kSumCount = Team::kRows / 2;

  // A thread's part of a panel.
  struct Held {
    Line codes[kBoxes];
    Words<2> scales;

    WS_DEVICE uint32_t word(int slice) const { return codes[slice / 4].words[slice % 4]; }
    WS_DEVICE float factor(int row, int slice) const {
      return bit_cast<float>(factors_of(scales[row], slice) << 16);
    }
  };

  // The scales go into the weights. A box's products run while the next one's weights are decoded.
  static WS_DEVICE void add_panel(const Stage& stage, const Held& held, PanelSums& sums, bfloat16) {
    using namespace hopper;
    WS_UNROLL
    for (int first = 0; first < kPanelSlices; first += kSlices) {
      Fragment weights[kSlices];
      WS_UNROLL
      for (int i = 0; i < 4 * kSlices; ++i) {
        const int slice = first + i / 4;
        weights[i / 4][i % 4] = decode_pair(held.word(slice), i % 4, factors_of(held.scales[i % 2], slice));
      }
      begin_products();
      WS_UNROLL
      for (int i = 0; i < kSlices; ++i)
        hopper::multiply(sums, weights[i], stage.tokens_of(first + i), true, T{});
      commit_products();
    }
  }

  // No float16 holds every scale, so each group's products start from zero, and are added with their factor.
  static WS_DEVICE void add_panel(const Stage& stage, const Held& held, PanelSums& sums, float16) {
    using namespace hopper;
    constexpr int kAtOnce = min(kPanelSlices, 64 / kSumCount * kGroupSlices), kParts = kAtOnce / kGroupSlices;
    WS_UNROLL
    for (int first = 0; first < kPanelSlices; first += kAtOnce) {
      Fragment weights[kAtOnce];
      WS_UNROLL
      for (int i = 0; i < 4 * kAtOnce; ++i)
        weights[i / 4][i % 4] = spread<float16>(held.word(first + i / 4), i % 4);
      PanelSums parts[kParts];
      begin_products();
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i)
        hopper::multiply(parts[i / kGroupSlices], weights[i], stage.tokens_of(first + i), i % kGroupSlices,
                         T{});
      commit_products();
      WS_UNROLL
      for (int part = 0; part < kParts; ++part) {
        const int slice = first + part * kGroupSlices;
        const float factors[] = {held.factor(0, slice), held.factor(1, slice)};
        finish_products(parts[part]);
        WS_UNROLL
        for (int i = 0; i < kSumCount; ++i) sums[i] += parts[part][i] * factors[i / 2 % 2];
      }
    }
  }
};

}  // namespace ws::mx4
