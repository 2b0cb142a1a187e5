// Hopper's mainloop for MXFP4 weights, with the operands swapped. The weights cross shared memory at 4.25
// bits each, and are decoded in registers, while the tensor cores have the ones before. A group's last
// tile loads only the strips of tokens that it has, and takes narrower instructions.
#pragma once

#include "gemm/pipeline/swapped.h"
#include "mx4/held.h"
#include "primitives/mma.h"

namespace ws::mx4 {

template <class TileShape, class T>
struct Decoding : gemm::pipeline::Swapped<TileShape> {
  using Team = gemm::pipeline::Swapped<TileShape>;
  static_assert(kPanelRows == hopper::kGroupRows, "a warpgroup decodes a panel");
  using Arguments = Operands<T>;
  using Sums = typename Team::Sums;
  static constexpr int kDepth = kPanelDepth, kBoxes = Held::kBoxes;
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
    rows_ = work.rows.end - work.top;
  }

  template <class Consumer>
  WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Sums& sums) const {
    sums = {};
    // A tile keeps to one instruction, so that a row's result does not depend on its place.
    if constexpr (kSame<T, bfloat16> && Team::kRows == 16) {
      rows_ <= 8 ? by_warps<1>(consumer, steps, warp, sums[0]) : by_warps<2>(consumer, steps, warp, sums[0]);
    } else if constexpr (kSame<T, bfloat16>) {
      with_scaled_weights<kStrips>(consumer, steps, warp, sums);
    } else {
      for (int step = 0; step < steps; ++step) {
        const Stage& stage = consumer.wait();
        WS_UNROLL
        for (int own = 0; own < Team::kOwnPanels; ++own)
          add_panel(stage, held_of(stage, warp, own), sums[own]);
        consumer.release();
      }
      WS_UNROLL
      for (int i = 0; i < Team::kOwnPanels * kSumCount; ++i)
        sums[i / kSumCount][i % kSumCount] *= kSpreadUnit<T>;
    }
  }

 private:
  using PanelSums = hopper::Sums<Team::kRows>;
  static constexpr int kSumCount = Team::kRows / 2;

  static WS_DEVICE int strips_of(const gemm::Work& work) {
    return min((work.rows.end - work.top + kStripRows - 1) / kStripRows, int{kStrips});
  }

  static WS_DEVICE Held held_of(const Stage& stage, int warp, int own) {
    return {stage.panels[Team::panel_of(warp, own)], Team::pair_of(warp)};
  }

  // wgmma takes about as long for 8 tokens as for 32. A warp's own instruction has the same layouts, and does
  // not. Even and odd slices have sums of their own, so that no product waits for the last.
  template <int kEights, class Consumer>
  static WS_DEVICE void by_warps(Consumer& consumer, int steps, int warp, PanelSums& sums) {
    using namespace hopper;
    static_assert(Team::kOwnPanels == 1, "a tile of 16 tokens has at most 128 columns");
    PanelSums odd{};
    const Stage* stage = &consumer.wait();
    Held next = held_of(*stage, warp, 0);
    WS_UNROLL_BY(1)
    for (int step = 0; step < steps; ++step) {
      Fragment tokens[kEights][kPanelSlices / 2];
      WS_UNROLL
      for (int i = 0; i < kEights * kPanelSlices / 2; ++i) {
        const int row = i / 4 * 8 + lane_index() % 8, line = i % 2 * 4 + lane_index() / 8;
        tokens[i / 4][i % 4] = load_matrices(stage->tokens[i / 2 % 2] + swizzled(row, line));
      }
      const auto add = [&](int first, const Held::Box& weights) {
        WS_UNROLL
        for (int i = 0; i < kSlices * kEights; ++i) {
          const int slice = first + i / kEights, eight = i % kEights;
          const uint32_t* const b = tokens[eight][slice / 2].items + slice % 2 * 2;
          backend::mma_16x8(&(slice % 2 ? odd : sums)[4 * eight], weights[i / kEights].items, b[0], b[1],
                            T{});
        }
      };
      // The next step's weights are read during this one's decoding.
      const Held held = next;
      const bool large = held.has_large_scales();
      if (step + 1 < steps) stage = &consumer.wait();
      next = held_of(*stage, warp, 0);
      if (large) {
        add(0, held.decode<true>(0)), add(kSlices, held.decode<true>(kSlices));
      } else {
        add(0, held.decode<false>(0)), add(kSlices, held.decode<false>(kSlices));
      }
      consumer.release();
    }
    sums += odd;
  }

  // One box's products are always in flight, from step to step too.
  template <int kUsed, class Consumer>
  WS_DEVICE void with_scaled_weights(Consumer& consumer, int steps, int warp, Sums& sums) const {
    using namespace hopper;
    if constexpr (kUsed > 1) {
      if (rows_ <= kUsed / 2 * kStripRows) return with_scaled_weights<kUsed / 2>(consumer, steps, warp, sums);
    }
    using Used = hopper::Sums<kUsed * kStripRows>;
    WS_UNROLL_BY(1)
    for (int step = 0; step < steps; ++step) {
      const Stage& stage = consumer.wait();
      WS_UNROLL
      for (int own = 0; own < Team::kOwnPanels; ++own) {
        const Held held = held_of(stage, warp, own);
        const bool large = held.has_large_scales();
        WS_UNROLL
        for (int first = 0; first < kPanelSlices; first += kSlices) {
          wait_for_products<1>();  // which frees the registers of the box before last
          if (own == 0 && first == kSlices && step) consumer.release();
          const auto weights = large ? held.decode<true>(first) : held.decode<false>(first);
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

  int rows_;  // to the group's end
};

}  // namespace ws::mx4
