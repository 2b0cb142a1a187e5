// Hopper's FP8 mainloops that sum in float32. Its FP8 units keep about 14 bits of a sum, so each step of 128
// starts from zero there, and is promoted: added to float32 registers. A narrow tile promotes one step while
// the next ones run. A wide one has no registers for that, and leaves the tensor cores to the other
// warpgroup.
//
// A step is also one block of block scales, which therefore cost the promotion a fused multiply-add in place
// of an add.
#pragma once

#include "fp8/block_scales.h"

namespace ws::fp8 {

template <class Tile, class T>
struct UnscaledLoads : gemm::pipeline::TmaLoads<Tile, T> {
  static constexpr int kSteps = 1 << 30;

  static WS_DEVICE void hold() {}
  static WS_DEVICE void refill() {}
  static WS_DEVICE void shift() {}
  static WS_DEVICE Factors factors_of(int) { return {{{{1, 1}}, {{1, 1}}}}; }
  static WS_DEVICE bool is_in_second_block(int) { return false; }
};

template <class Tile, class T, bool kBlockScaled>
class Promotion : public std::conditional_t<kBlockScaled, BlockScaledLoads<Tile, T>, UnscaledLoads<Tile, T>> {
 public:
  using Stage = typename gemm::pipeline::TmaLoads<Tile, T>::Stage;
  using Sums = hopper::Sums<Tile::kN>;

  template <class Consumer>
  WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Array<Sums, 1>& accumulators) {
    Sums& sums = accumulators[0] = {};
    if constexpr (Tile::kN <= 128) {
      in_buffers(consumer, steps, warp, sums);
    } else {
      in_one_buffer(consumer, steps, warp, sums);
    }
  }

 private:
  // The widest tile has registers for only half of a step's products.
  static constexpr int kParts = Tile::kN <= 192 ? 1 : 2, kColumns = Tile::kN / kParts;
  static_assert(Tile::kM <= 2 * hopper::kGroupRows && Tile::kTeams == 1,
                "promotion needs the registers of a larger tile");
  using Part = hopper::Sums<kColumns>;

  static WS_DEVICE void start(Part& part, const Stage& stage, int warp, int index = 0) {
    using namespace hopper;
    begin_products();
    WS_UNROLL
    for (int slice = 0; slice < kSlices; ++slice) {
      hopper::multiply(part, descriptor(stage.a_of(warp), slice),
                       descriptor(stage.b[0] + index * kColumns * kRowLines, slice), slice, T{});
    }
    commit_products();
  }

  WS_DEVICE void add(Sums& sums, const Part& part, const Factors& factors, int index = 0) const {
    WS_UNROLL
    for (int i = 0; i < kColumns / 2; ++i) {
      const float factor = this->is_in_second_block(index * kColumns + i / 4 * 8) ? factors[1][i / 2 % 2]
                                                                                  : factors[0][i / 2 % 2];
      sums[index * kColumns / 2 + i] += part[i] * factor;
    }
  }

  template <int kPending, class Consumer>
  WS_DEVICE void promote(Consumer& consumer, Part& part, int step, Sums& sums) {
    const Factors factors = this->factors_of(step);
    hopper::finish_products<kPending>(part);
    consumer.release();
    add(sums, part, factors);
  }

  template <class Consumer>
  WS_DEVICE void in_buffers(Consumer& consumer, int steps, int warp, Sums& sums) {
    WS_UNROLL_BY(1)
    for (; steps > 0; steps -= this->kSteps) {
      const int end = min(steps, int{this->kSteps});
      Part even, odd;
      int step = 0;
      this->refill();
      WS_UNROLL_BY(1)
      for (; step + 4 <= end; step += 4) {
        start(even, consumer.wait(), warp);
        start(odd, consumer.wait(), warp);
        if constexpr (kColumns <= 64 &&
                      Consumer::kStages >= 6) {  // so short that the tensor cores would wait
          Part third, fourth;
          start(third, consumer.wait(), warp);
          start(fourth, consumer.wait(), warp);
          promote<3>(consumer, even, step, sums);
          promote<2>(consumer, odd, step + 1, sums);
          promote<1>(consumer, third, step + 2, sums);
          promote<0>(consumer, fourth, step + 3, sums);
        } else {
          promote<1>(consumer, even, step, sums);
          start(even, consumer.wait(), warp);
          promote<1>(consumer, odd, step + 1, sums);
          start(odd, consumer.wait(), warp);
          promote<1>(consumer, even, step + 2, sums);
          promote<0>(consumer, odd, step + 3, sums);
        }
        this->shift();
      }
      WS_UNROLL_BY(1)
      for (; step < end; ++step) {
        start(even, consumer.wait(), warp);
        promote<0>(consumer, even, step, sums);
      }
    }
  }

  // Only the promotion stands between one part's products and the next: barriers and scales wait beside them.
  template <class Consumer>
  WS_DEVICE void in_one_buffer(Consumer& consumer, int steps, int warp, Sums& sums) {
    Part part;
    const auto first_half = [&](const Stage& stage, Factors factors) {
      if constexpr (kParts == 2) {
        hopper::finish_products(part);
        add(sums, part, factors, 0);
        start(part, stage, warp, 1);
      }
    };
    const Stage& first = consumer.wait();
    start(part, first, warp, 0);
    this->hold();
    Factors pending = this->factors_of(0);
    first_half(first, pending);
    WS_UNROLL_BY(1)
    for (int step = 1; steps > 0; step = 0, steps -= this->kSteps) {
      // At the loop's end, the compiler would copy the new scales at once, and so wait for their loads.
      this->refill();
      WS_UNROLL_BY(1)
      for (; step < min(steps, int{this->kSteps}); ++step) {
        const Factors factors = this->factors_of(step);
        const Stage& stage = consumer.wait();
        hopper::finish_products(part);
        add(sums, part, pending, kParts - 1);
        start(part, stage, warp, 0);
        consumer.release();
        first_half(stage, factors);
        pending = factors;
      }
    }
    hopper::finish_products(part);
    consumer.release();
    add(sums, part, pending, kParts - 1);
  }
};

}  // namespace ws::fp8
