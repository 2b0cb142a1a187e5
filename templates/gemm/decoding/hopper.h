// Hopper's mainloop for packed weights, with the operands swapped. The weights cross shared memory as they
// are packed, and are decoded in registers, while the tensor cores have the ones before. A group's last tile
// loads only the strips of tokens that it has, and takes narrower instructions.
#pragma once

#include "gemm/decoding/panels.h"
#include "gemm/pipeline/swapped.h"
#include "primitives/mma.h"

namespace ws::gemm::pipeline {

template <class TileShape, class T, class Decoder>
struct Decoding : Swapped<TileShape> {
  using Team = Swapped<TileShape>;
  static_assert(kPanelRows == kGroupRows, "a warpgroup decodes a panel");
  using Arguments = PackedOperands<T, Decoder>;
  using Accumulators = typename Team::Accumulators;
  using Panel = typename Decoder::Panel;
  static constexpr int kDepth = kPanelDepth, kBoxes = kPanelSlices / kSlices;
  // Each width has a loop of its own, and the largest tile has registers for only two of those.
  static constexpr int kStripRows =
                           Team::kRows % 64
                               ? Team::kRows
                               : max(Team::kRows / (Team::kOwnPanels * Team::kRows > 128 ? 2 : 4), 16),
                       kStrips = Team::kRows / kStripRows;

  struct alignas(kBoxAlignment) Stage {
    Line tokens[kBoxes][Team::kRows * kRowLines];
    Panel panels[Team::kPanels];

    WS_DEVICE uint64_t tokens_of(int slice) const {
      return descriptor(tokens[slice / kSlices], slice % kSlices);
    }
  };

  struct Params {
    TensorMap tokens;
    Panels<Decoder> weights;
    int rows;  // of a box. The tile's others reach only dropped accumulators

    WS_DEVICE void prefetch() const { prefetch_map(tokens); }
  };

  static Params describe(const Shape& shape, const Arguments& operands, Launcher& launcher) {
    const int rows = min(kStripRows, shape.m);
    return {map_of<T>(operands.a.data, {shape.k, operands.a.pitch, shape.m, shape.batches}, rows, launcher),
            operands.b, rows};
  }

  class Loads {
   public:
    WS_DEVICE Loads(const Params& params, const Shape&, const Work& work)
        : params_(params),
          work_(work),
          strips_(min((work.rows.end - work.top + kStripRows - 1) / kStripRows, int{kStrips})),
          for_weights_(cache_policy(work.rows.size() <= Team::kRows)) {
      WS_UNROLL
      for (int i = 0; i < Team::kPanels; ++i)
        panels_[i] = params.weights.with_row(work.group, work.left + i * kPanelRows);
    }

    WS_DEVICE int bytes() const {
      return kBoxes * strips_ * params_.rows * kRowBytes + sizeof(Stage::panels);
    }

    WS_DEVICE void start(Stage& stage, int step, Barrier& full) const {
      WS_UNROLL
      for (int i = 0; i < Team::kPanels; ++i)
        load_bulk(stage.panels[i], panels_[i] + step, full, for_weights_);
      WS_UNROLL
      for (int i = 0; i < kBoxes * kStrips; ++i) {
        const int box = i % kBoxes, top = i / kBoxes * kStripRows;
        if (i / kBoxes == strips_) break;
        const Corner corner{step * kDepth + box * (kDepth / kBoxes), work_.top + top, work_.batch};
        load_box<false>(stage.tokens[box] + top * kRowLines, params_.tokens, corner, full,
                        cache_policy(false), 0);
      }
    }

   private:
    const Params& params_;
    const Work& work_;
    int strips_;
    uint64_t for_weights_;
    const Panel* panels_[Team::kPanels];
  };

  WS_DEVICE void prepare(const Params&, const Shape&, const Work& work, int) {
    rows_ = work.rows.end - work.top;
  }

  template <class Consumer>
  WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Accumulators& sums) const {
    sums = {};
    // A tile keeps to one instruction, so that a row's result does not depend on its place.
    if constexpr (!kScaledSlices && Team::kRows == 16) {
      rows_ <= 8 ? by_warps<1>(consumer, steps, warp, sums[0]) : by_warps<2>(consumer, steps, warp, sums[0]);
    } else if constexpr (!kScaledSlices) {
      with_scaled_weights<kStrips>(consumer, steps, warp, sums);
    } else {
      for (int step = 0; step < steps; ++step) {
        const Stage& stage = consumer.wait();
        WS_UNROLL
        for (int own = 0; own < Team::kOwnPanels; ++own)
          add_panel(stage, held_of(stage, warp, own), sums[own]);
        consumer.release();
      }
    }
    WS_UNROLL
    for (int i = 0; i < Team::kOwnPanels * kSumCount; ++i)
      sums[i / kSumCount][i % kSumCount] *= Decoder::template kUnit<T>;
  }

 private:
  using Held = typename Decoder::Held;
  using Box = Array<Fragment, kSlices>;
  static constexpr int kScaledSlices = Decoder::template kScaledDepth<T> / kSliceDepth;
  using PanelSums = Sums<Team::kRows>;
  static constexpr int kSumCount = Team::kRows / 2;

  template <bool kUnusual>
  static WS_DEVICE Box decode(const Held& held, int first) {
    Box weights;
    WS_UNROLL
    for (int i = 0; i < kSlices; ++i) weights[i] = held.template fragment<T, kUnusual>(first + i);
    return weights;
  }

  static WS_DEVICE Held held_of(const Stage& stage, int warp, int own) {
    return {stage.panels[Team::panel_of(warp, own)], Team::pair_of(warp)};
  }

  // wgmma takes about as long for 8 tokens as for 32. A warp's own instruction has the same layouts, and does
  // not. Even and odd slices have sums of their own, so that no product waits for the last.
  template <int kEights, class Consumer>
  static WS_DEVICE void by_warps(Consumer& consumer, int steps, int warp, PanelSums& sums) {
    static_assert(Team::kOwnPanels == 1, "a tile of 16 tokens has at most 192 columns");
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
      const auto add = [&](int first, const Box& weights) {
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
      const bool is_unusual = held.is_unusual();
      if (step + 1 < steps) stage = &consumer.wait();
      next = held_of(*stage, warp, 0);
      if (is_unusual) {
        add(0, decode<true>(held, 0)), add(kSlices, decode<true>(held, kSlices));
      } else {
        add(0, decode<false>(held, 0)), add(kSlices, decode<false>(held, kSlices));
      }
      consumer.release();
    }
    sums += odd;
  }

  // One box's products are always in flight, from step to step too.
  template <int kUsed, class Consumer>
  WS_DEVICE void with_scaled_weights(Consumer& consumer, int steps, int warp, Accumulators& sums) const {
    if constexpr (kUsed > 1) {
      if (rows_ <= kUsed / 2 * kStripRows) return with_scaled_weights<kUsed / 2>(consumer, steps, warp, sums);
    }
    using Used = Sums<kUsed * kStripRows>;
    WS_UNROLL_BY(1)
    for (int step = 0; step < steps; ++step) {
      const Stage& stage = consumer.wait();
      WS_UNROLL
      for (int own = 0; own < Team::kOwnPanels; ++own) {
        const Held held = held_of(stage, warp, own);
        const bool is_unusual = held.is_unusual();
        WS_UNROLL
        for (int first = 0; first < kPanelSlices; first += kSlices) {
          wait_for_products<1>();  // which frees the registers of the box before last
          if (own == 0 && first == kSlices && step) consumer.release();
          const auto weights = is_unusual ? decode<true>(held, first) : decode<false>(held, first);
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

  // Each run of products that share a scale starts from zero, and is added with its factor.
  static WS_DEVICE void add_panel(const Stage& stage, const Held& held, PanelSums& sums) {
    constexpr int kAtOnce = min(kPanelSlices, (kSumCount > 32   ? 1
                                               : kSumCount > 16 ? 2
                                                                : 4) *
                                                  kScaledSlices),
                  kParts = kAtOnce / kScaledSlices;
    WS_UNROLL
    for (int first = 0; first < kPanelSlices; first += kAtOnce) {
      Fragment weights[kAtOnce];
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i) weights[i] = held.template fragment<T, true>(first + i);
      PanelSums parts[kParts];
      begin_products();
      WS_UNROLL
      for (int i = 0; i < kAtOnce; ++i)
        hopper::multiply(parts[i / kScaledSlices], weights[i], stage.tokens_of(first + i), i % kScaledSlices,
                         T{});
      commit_products();
      WS_UNROLL
      for (int part = 0; part < kParts; ++part) {
        const int slice = first + part * kScaledSlices;
        const float factors[] = {held.factor(0, slice), held.factor(1, slice)};
        finish_products(parts[part]);
        WS_UNROLL
        for (int i = 0; i < kSumCount; ++i) sums[i] += parts[part][i] * factors[i / 2 % 2];
      }
    }
  }

  int rows_;  // to the group's end
};

}  // namespace ws::gemm::pipeline
