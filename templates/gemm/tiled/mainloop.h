// The tiled kernel's mainloop. It fetches a later step of k into registers while the warps multiply this one
// from shared memory. If the smem_tier holds two stages, the next step is also stored in the midst of those
// products, and a step needs one barrier in place of two. With block scales, each step's sums start from
// zero, and are added with their factor.
//
// A Math says how to multiply. It has the types Element (in memory), Stored (in shared memory), and a
// lane's Factor and Sums, and
//   static Line store(Words)                    converts the elements of one line
//   static Factor load<mma::Side>(rows)         takes one factor of primitives/mma.h, from rows kPitch apart
//   static void multiply(Sums&, a, b)           adds the product of two
//   static constexpr float kUnit                what a sum of 1 is worth
#pragma once

#include "gemm/tiled/loader.h"

namespace ws::gemm::tiled {

// The base of a Math whose matrix instruction takes the words as they are stored.
struct OnMatrixUnits {
  using Factor = mma::Fragment;
  using Sums = mma::Sums;

  template <mma::Side kSide>
  static WS_DEVICE Factor load(const uint32_t* rows) {
    return mma::load_shared<kSide>(rows, kPitch);
  }
};

// The Math that needs no matrix instruction.
template <class T, class Sum>
struct Plain {
  using Element = T;
  using Stored = float;
  using Factor = const uint32_t*;
  using Sums = Array<Sum, mma::kSumCount>;
  static constexpr float kUnit = 1;

  template <mma::Side>
  static WS_DEVICE Factor load(const uint32_t* rows) {
    return rows;
  }

  static WS_DEVICE Line store(Words<sizeof(T)> words) {
    Array<float, 4> values;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) values[i] = widen(bit_cast<Array<T, 4>>(words)[i]);
    return bit_cast<Line>(values);
  }

  static WS_DEVICE void multiply(Sums& sums, Factor a, Factor b) {
    WS_UNROLL
    for (int i = 0; i < mma::kSumCount; ++i) {
      const uint32_t *const left = a + mma::row_of(i) * kPitch, *const right = b + mma::column_of(i) * kPitch;
      float part = 0;  // a long sum keeps more bits in two levels
      WS_UNROLL
      for (int k = 0; k < mma::kWords; ++k)
        part = fmaf(bit_cast<float>(left[k]), bit_cast<float>(right[k]), part);
      sums[i] += part;
    }
  }
};

template <class TileShape, class Math, class Given = Operands<typename Math::Element>>
class Mainloop {
 public:
  using Tile = TileShape;
  using Element = typename Math::Element;
  using Arguments = Given;
  static constexpr bool kBlockScaled = kSame<Arguments, BlockScaledOperands<Element>>;
  static constexpr int kDepth = TileLoader<Math, Tile::kM>::kDepth;
  static_assert(!kBlockScaled || (kScaleBlock % kDepth == 0 && kScaleBlock % Tile::kN == 0),
                "a step of a tile lies in one block of B");

  static constexpr int kRowAlignment = 1, kPairedMultiple = 2, kMostClusterBlocks = 1;
  static constexpr bool kMulticasts = false, kAlwaysPairs = kSame<Arguments, Operands<Element>>;

  static constexpr bool can_pair(const Shape& shape) {
    return kAlwaysPairs || shape.pairing == Pairing::neighbours;
  }

  struct Stage {
    Line a[Tile::kM * kPitch / 4], b[Tile::kN * kPitch / 4];
    float factors[kBlockScaled ? Tile::kM : 1];
  };

  static constexpr int kStages = min(min(Tile::kMostStages, 2), max<int>(Tile::kSmemTier / sizeof(Stage), 1));
  using Shared = Array<Stage, kStages>;

  static WS_DEVICE auto multiply(const Arguments& operands, const Shape& shape, const Work& work,
                                 Shared& stages) {
    TileLoader<Math, Tile::kM, decltype(operands.a)> from_a(operands.a, work.batch, shape.m,
                                                            {work.top, work.rows.end}, shape.k, false);
    TileLoader<Math, Tile::kN, decltype(operands.b)> from_b(
        operands.b, work.group, shape.n, {work.left, shape.n}, shape.k,
        Tile::kPaired && shape.pairing == Pairing::halves);
    [[maybe_unused]] float row_scale = 1, column_scale = 1;
    const int begin = work.steps.begin, end = work.steps.end;
    const auto fetch = [&](int step) {
      if (step >= end) return;
      from_a.fetch(step);
      from_b.fetch(step);
      if constexpr (kBlockScaled) {
        const int block = step / (kScaleBlock / kDepth);
        row_scale = operands.a_scales.along(operands.row_scales(work, thread_index() % Tile::kM), block);
        column_scale = operands.b_scales.along(operands.column_scales(shape, work.group, work.left), block);
      }
    };
    const auto store = [&](Stage& stage) {
      from_a.store(stage.a);
      from_b.store(stage.b);
      if (kBlockScaled && thread_index() < Tile::kM)
        stage.factors[thread_index()] = row_scale * column_scale * Math::kUnit;
    };

    Sums sums{};
    if constexpr (kStages == 1) {
      for (int step = begin - 1;; ++step) {
        fetch(step + 1);
        if (step >= begin) add<0, kStepWords>(stages[0], sums);
        sync_block();
        if (step + 1 == end) break;
        store(stages[0]);
        sync_block();
      }
    } else {
      fetch(begin);
      if (begin < end) store(stages[begin & 1]);
      fetch(begin + 1);
      sync_block();
      // The loops store after the last step too, since a branch would keep that from overlapping the
      // products.
      if constexpr (!kCarriesFactors) {
        for (int step = begin; step < end; ++step) {
          add<0, kStepWords / 2>(stages[step & 1], sums);
          store(stages[~step & 1]);
          fetch(step + 2);
          add<kStepWords / 2, kStepWords>(stages[step & 1], sums);
          sync_block();
        }
      } else {
        // A step's last factors wait in registers, to keep the matrix units busy during the next one's
        // stores.
        Slice waiting{};
        const auto add_slice = [&](const Slice& slice) {
          for_each_pair(slice,
                        [&](int i, const Factor& a, const Factor& b) { Math::multiply(sums[i], a, b); });
        };
        for (int step = begin; step < end; ++step) {
          add_slice(waiting);
          store(stages[~step & 1]);
          fetch(step + 2);
          WS_UNROLL
          for (int word = 0; word < kStepWords - mma::kWords; word += mma::kWords)
            add_slice(load(stages[step & 1], word));
          waiting = load(stages[step & 1], kStepWords - mma::kWords);
          sync_block();
        }
        add_slice(waiting);
      }
    }
    typename Layout::Sums totals;
    for_each_sum([&](int i, int j) {
      totals[i][j] = static_cast<float>(sums[i][j]) * (kBlockScaled ? 1 : Math::kUnit);
    });
    return totals;
  }

 private:
  static constexpr int kStepWords = kStepBytes / 4;
  static constexpr bool kShortOfRegisters = kBlockScaled || kOneOf<typename Math::Stored, float, float16>;
  // FP8's products need those registers for promotion.
  static constexpr bool kCarriesFactors = kSame<typename Math::Stored, tfloat32>;
  using Layout = Warps<Tile>;
  using Factor = typename Math::Factor;
  using Sums = Array<typename Math::Sums, Layout::kProducts>;

  template <class Visit>
  static WS_DEVICE void for_each_sum(Visit visit) {
    WS_UNROLL
    for (int i = 0; i < Layout::kProducts * mma::kSumCount; ++i)
      visit(i / mma::kSumCount, i % mma::kSumCount);
  }

  // The factors of this warp's products, one instruction deep.
  struct Slice {
    Factor a[Layout::kDown], b[Layout::kAcross];
  };

  static WS_DEVICE Slice load(const Stage& stage, int word) {
    const auto* const a = reinterpret_cast<const uint32_t*>(stage.a) + word;
    const auto* const b = reinterpret_cast<const uint32_t*>(stage.b) + word;
    Slice slice;
    WS_UNROLL
    for (int i = 0; i < Layout::kAcross; ++i)
      slice.b[i] = Math::template load<mma::Side::b>(b + Layout::left_of(i) * kPitch);
    WS_UNROLL
    for (int i = 0; i < Layout::kDown; ++i)
      slice.a[i] = Math::template load<mma::Side::a>(a + Layout::top_of(i * Layout::kAcross) * kPitch);
    return slice;
  }

  template <class Multiply>
  static WS_DEVICE void for_each_pair(const Slice& slice, Multiply multiply) {
    WS_UNROLL
    for (int i = 0; i < Layout::kProducts; ++i)
      multiply(i, slice.a[i / Layout::kAcross], slice.b[i % Layout::kAcross]);
  }

  // Calls multiply(i, a, b) for each slice of those words of the step, and each of this warp's products.
  template <int kFirst, int kEnd, class Multiply>
  static WS_DEVICE void for_each_product(const Stage& stage, Multiply multiply) {
    WS_UNROLL_BY((kShortOfRegisters ? 1 : 2))
    for (int word = kFirst; word < kEnd; word += mma::kWords) for_each_pair(load(stage, word), multiply);
  }

  template <int kFirst, int kEnd>
  static WS_DEVICE void add(const Stage& stage, Sums& sums) {
    [[maybe_unused]] const auto factor = [&](int i, int j) {
      return stage.factors[Layout::top_of(i) + mma::row_of(j)];
    };
    if constexpr (!kBlockScaled) {
      for_each_product<kFirst, kEnd>(
          stage, [&](int i, const Factor& a, const Factor& b) { Math::multiply(sums[i], a, b); });
    } else if constexpr (sizeof(typename Math::Stored) == 1) {
      // Each FP8 instruction's result is promoted anyway, so it takes the factor then.
      for_each_product<kFirst, kEnd>(stage, [&](int i, const Factor& a, const Factor& b) {
        const typename Math::Sums part = Math::product(a, b);
        WS_UNROLL
        for (int j = 0; j < mma::kSumCount; ++j) sums[i][j] += part[j] * factor(i, j);
      });
    } else {
      Sums part{};
      for_each_product<kFirst, kEnd>(
          stage, [&](int i, const Factor& a, const Factor& b) { Math::multiply(part[i], a, b); });
      for_each_sum([&](int i, int j) { sums[i][j] += part[i][j] * factor(i, j); });
    }
  }
};

}  // namespace ws::gemm::tiled
