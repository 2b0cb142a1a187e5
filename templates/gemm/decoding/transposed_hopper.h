// Hopper's mainloop for a TransposedWeight, with the operands swapped. A step is one panel deep, and each
// warpgroup takes one panel's 128 columns: a share's first two go to one instruction, and its last two to
// another.
#pragma once

#include "gemm/decoding/transposed.h"
#include "gemm/pipeline/swapped.h"

namespace ws::gemm::pipeline {

// How a source of codes brings the panel at a step and a column into a stage.
template <class Codes>
struct PanelLoader;

template <class Decoder>
struct PanelLoader<Panels<Decoder>> {
  Panels<Decoder> panels;

  static PanelLoader describe(const Panels<Decoder>& panels, const Shape&, Launcher&) { return {panels}; }

  WS_DEVICE void load(typename Decoder::Panel& to, int group, int step, uint32_t column, Barrier& full,
                      uint64_t policy) const {
    load_bulk(to,
              panels.with_row(group, step * kPanelRows) + min<int>(column / kPanelDepth, panels.across - 1),
              full, policy);
  }
};

template <class TileShape, class T, class Weight>
struct TransposedDecoding : Swapped<TileShape> {
  using Team = Swapped<TileShape>;
  using Arguments = TransposedOperands<T, Weight>;
  using Accumulators = typename Team::Accumulators;
  using Decoder = typename Weight::Decoder;
  using Panel = typename Decoder::Panel;
  using Loader = PanelLoader<typename Weight::Codes>;
  static constexpr int kDepth = kPanelRows;
  static_assert(Team::kOwnPanels * kGroupRows == kPanelDepth, "a tile is two panels wide");

  struct alignas(kBoxAlignment) Stage {
    Line tokens[Team::kRows * kRowLines];
    Panel panels[Team::kGroups];
  };

  struct Params {
    TensorMap tokens;
    Loader weights;
    OuterScales outer;
    int rows;  // of a box. The tile's others reach only dropped accumulators
    int k;

    WS_DEVICE void prefetch() const { prefetch_map(tokens); }
  };

  static Params describe(const Shape& shape, const Arguments& operands, Launcher& launcher) {
    const int rows = min(Team::kRows, shape.m);
    return {map_of<T>(operands.a.data, {shape.k, operands.a.pitch, shape.m, 1}, rows, launcher),
            Loader::describe(operands.b.codes, shape, launcher), operands.b.outer, rows, shape.k};
  }

  class Loads {
   public:
    WS_DEVICE Loads(const Params& params, const Shape&, const Work& work) : params_(params), work_(work) {}

    WS_DEVICE int bytes() const { return params_.rows * kRowBytes + sizeof(Stage::panels); }

    WS_DEVICE void start(Stage& stage, int step, Barrier& full) const {
      WS_UNROLL
      for (int i = 0; i < Team::kGroups; ++i)
        params_.weights.load(stage.panels[i], work_.group, step, work_.left + i * kPanelDepth, full,
                             cache_policy(false));
      load_box<false>(stage.tokens, params_.tokens, {step * kDepth, work_.top, 0}, full, cache_policy(false),
                      0);
    }

   private:
    const Params& params_;
    const Work& work_;
  };

  // The first of this lane's pair, in the tile.
  static WS_DEVICE int column_of(int warp, int own) {
    return warp / kGroupWarps * kPanelDepth + slice_of(warp) * kSliceDepth + 8 * own + 2 * thread_of_share();
  }

  WS_DEVICE void prepare(const Params& params, const Shape& shape, const Work& work, int warp) {
    if constexpr (Weight::kScaled) {
      params_ = &params, group_ = work.group, row_ = work.steps.begin * kDepth + 2 * lane_index();
      column_ = min(work.left + warp / kGroupWarps * kPanelDepth, shape.n - 1);
      fetch_factors();
    }
  }

  // Half a step's products are always in flight.
  template <class Consumer>
  WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Accumulators& sums) {
    sums = {};
    WS_UNROLL_BY(1)
    for (int step = 0; step < steps; ++step) {
      const Array<float, 2> factors = factors_;
      if constexpr (Weight::kScaled) fetch_factors();
      const Stage& stage = consumer.wait();
      const Panel& panel = stage.panels[warp / kGroupWarps];
      const bool is_unusual = typename Decoder::Held(panel, lane_index()).is_unusual();
      WS_UNROLL
      for (int first = 0; first < kSlices; first += kAtOnce) {
        Shares shares;
        WS_UNROLL
        for (int i = 0; i < 2 * kAtOnce; ++i)
          shares[i] = {panel, pair_of(first, i), slice_of(warp), thread_of_share()};
        wait_for_products<1>();  // which frees the registers of the half before last
        if (first && step) consumer.release();
        const auto weights =
            is_unusual ? decode<true>(shares, first, factors) : decode<false>(shares, first, factors);
        begin_products();
        WS_UNROLL
        for (int i = 0; i < 2 * kAtOnce; ++i)
          hopper::multiply(sums[i % 2], weights[i], descriptor(stage.tokens, first + i / 2), true, T{});
        commit_products();
      }
    }
    finish_products(sums[0]), finish_products(sums[1]);
    consumer.release();
  }

 private:
  static constexpr int kAtOnce = kSlices / 2;
  using Shares = Array<typename Decoder::Share, 2 * kAtOnce>;

  static WS_DEVICE int slice_of(int warp) { return 2 * (warp & (kGroupWarps - 1)) + lane_index() / 16; }
  static WS_DEVICE int thread_of_share() { return lane_index() / 4 % 4; }
  // An instruction takes 16 rows, of which a lane has two pairs.
  static WS_DEVICE int pair_of(int first, int i) { return 8 * first + 4 * i + lane_index() % 4; }

  // A step ahead, and each lane those of one pair.
  WS_DEVICE void fetch_factors() {
    factors_ = params_->outer.of_pair(group_, row_, params_->k, column_);
    row_ += kDepth;
  }

  template <bool kUnusual>
  static WS_DEVICE Array<Fragment, 2 * kAtOnce> decode(const Shares& shares, int first,
                                                       Array<float, 2> factors) {
    Array<Fragment, 2 * kAtOnce> weights;
    WS_UNROLL
    for (int i = 0; i < 2 * kAtOnce; ++i) {
      const auto own = Weight::kScaled ? shuffle(factors, pair_of(first, i)) : Array<float, 2>{{1, 1}};
      const auto words = Weight::template by_column<kUnusual>(shares[i], own);
      WS_UNROLL
      for (int j = 0; j < 4; ++j) weights[i / 2 * 2 + j / 2][i % 2 * 2 + j % 2] = pinned(words[j]);
    }
    return weights;
  }

  // Or the compiler would decode it between two wgmma instructions, which serialises them.
  static WS_DEVICE uint32_t pinned(uint32_t word) {
#ifndef WS_SIMULATOR
    asm volatile("" : "+r"(word));
#endif
    return word;
  }

  const Params* params_;
  int group_, row_, column_;
  Array<float, 2> factors_{};
};

}  // namespace ws::gemm::pipeline
