// Hopper's mainloop for MXFP4 weights, with the operands swapped. The weights cross shared memory at 4.25
// bits each, and are decoded in registers, while the tensor cores have the ones before. A group's last
// tile loads only the strips of tokens that it has, and takes narrower instructions.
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
  // Each width has a loop of its own, and the largest tile has registers for only two of those.
  static constexpr int kStripRows = max(Team::kRows / (Team::kOwnPanels * Team::kRows > 128 ? 2 : 4), 16),
                       kStrips = Team::kRows / kStripRows;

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
    const int rows = min(kStripRows, shape.m);
    return {hopper::map_of<T>(operands.a.data, {shape.k, operands.a.pitch, shape.m, shape.batches}, rows,
                              launcher),
            operands.b, rows};
  }

  static WS_DEVICE void prefetch(const Params& params) { hopper::prefetch_map(params.tokens); }

  template <class Producer>
  static WS_DEVICE void load(const Params& params, const gemm::Shape&, const gemm::Work& work,
                             Producer& producer) {
    using namespace hopper;
    const int strips = strips_of(work),
              bytes = kBoxes * strips * params.rows * kRowBytes + sizeof(Stage::panels);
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
      for (int i = 0; i < kBoxes * kStrips; ++i) {
        const int box = i % kBoxes, top = i / kBoxes * kStripRows;
        if (i / kBoxes == strips) break;
        const Corner corner{step * kDepth + box * (kDepth / kBoxes), work.top + top, work.batch};
        load_box<false>(stage.tokens[box] + top * kRowLines, params.tokens, corner, full, for_tokens, 0);
      }
    }
  }

  WS_DEVICE void prepare(const Params&, const gemm::Shape&, const gemm::Work& work, int) {
    strips_ = strips_of(work);
  }

  template <class Consumer>
  WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Sums& sums) const {
    sums = {};
    if constexpr (kSame<T, bfloat16>) {
      with_scaled_weights<kStrips>(consumer, steps, warp, sums);
    } else {
      for (int step = 0; step < steps; ++step) {
        const Stage& stage = consumer.wait();
        WS_UNROLL
        for (int own = 0; own < Team::kOwnPanels; ++own) add_panel(stage, Held(stage, warp, own), sums[own]);
        consumer.release();
      }
      WS_UNROLL
      for (int i = 0; i < Team::kOwnPanels * kSumCount; ++i)
        sums[i / kSumCount][i % kSumCount] *= kSpreadUnit<T>;
    }
  }

 private:
  using PanelSums = hopper::Sums<Team::kRows>;
  using Box = Array<hopper::Fragment, hopper::kSlices>;
  static constexpr int kSumCount = Team::kRows / 2;

  static WS_DEVICE int strips_of(const gemm::Work& work) {
    return min((work.rows.end - work.top + kStripRows - 1) / kStripRows, int{kStrips});
  }

  // A thread's part of a panel.
  struct Held {
    Line codes[kBoxes];
    Words<2> scales;

    WS_DEVICE Held(const Stage& stage, int warp, int own) {
      const Panel& panel = stage.panels[Team::panel_of(warp, own)];
      scales = panel.scales[Team::pair_of(warp)];
      WS_UNROLL
      for (int i = 0; i < kBoxes; ++i) codes[i] = panel.codes[i][Team::pair_of(warp)][lane_index() % 4];
    }

    WS_DEVICE uint32_t word(int slice) const { return codes[slice / 4].words[slice % 4]; }
    WS_DEVICE float factor(int row, int slice) const {
      return bit_cast<float>(factors_of(scales[row], slice) << 16);
    }

    // The slices from `first` on, as bfloat16. Large scales follow in a pass of their own.
    WS_DEVICE Box decode(int first) const {
      const bool large = ballot(has_large_scale(scales[0] | scales[1]));
      Box weights;
      WS_UNROLL
      for (int i = 0; i < 4 * hopper::kSlices; ++i) {
        const int slice = first + i / 4;
        weights[i / 4][i % 4] = times(spread<bfloat16>(word(slice), i % 4),
                                      factors_with_unit(large ? kScalesOfOne : scales[i % 2], slice));
      }
      if (large) {
        WS_UNROLL
        for (int i = 0; i < 4 * hopper::kSlices; ++i)
          weights[i / 4][i % 4] = times(weights[i / 4][i % 4], factors_of(scales[i % 2], first + i / 4));
      }
      return weights;
    }
  };

  // One box's products are always in flight, from step to step too.
  template <int kUsed, class Consumer>
  WS_DEVICE void with_scaled_weights(Consumer& consumer, int steps, int warp, Sums& sums) const {
    using namespace hopper;
    if constexpr (kUsed > 1) {
      if (strips_ <= kUsed / 2) return with_scaled_weights<kUsed / 2>(consumer, steps, warp, sums);
    }
    using Used = hopper::Sums<kUsed * kStripRows>;
    WS_UNROLL_BY(1)
    for (int step = 0; step < steps; ++step) {
      const Stage& stage = consumer.wait();
      WS_UNROLL
      for (int own = 0; own < Team::kOwnPanels; ++own) {
        const Held held(stage, warp, own);
        WS_UNROLL
        for (int first = 0; first < kPanelSlices; first += kSlices) {
          wait_for_products<1>();  // which frees the registers of the box before last
          if (own == 0 && first == kSlices && step) consumer.release();
          const Box weights = held.decode(first);
          begin_products();
          WS_UNROLL
          for (int i = 0; i < kSlices; ++i)
            hopper::multiply(reinterpret_cast<Used&>(sums[own]), weights[i], stage.tokens_of(first + i), true,
                             T{});
          commit_products();
        }
      }
    }
    WS_UNROLL
    for (int own = 0; own < Team::kOwnPanels; ++own) finish_products(sums[own]);
    consumer.release();
  }

  // No float16 holds every scale, so each group's products start from zero, and are added with their factor.
  static WS_DEVICE void add_panel(const Stage& stage, const Held& held, PanelSums& sums) {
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

  int strips_;
};

}  // namespace ws::mx4
