// Hopper's FP8 mainloops that sum in float32. Its FP8 units keep about 14 bits of a sum, so each step of 128
// starts from zero there, and is promoted: added to float32 registers. A narrow tile promotes one step while
// the next one runs. A wide one has no registers for that, and leaves the tensor cores to the other
// warpgroup.
//
// A step is also one block of block scales, which therefore cost the promotion a fused multiply-add in place
// of an add.
#pragma once

#include "fp8/block_scales.h"

namespace ws::fp8 {

template <class Tile, class T>
struct UnscaledLoads : gemm::pipeline::TmaLoads<Tile, T> {
  static WS_DEVICE void take_step() {}
  static WS_DEVICE Factors factors_of(int) { return {{1, 1}}; }
};

template <class Tile, class T, bool kBlockScaled>
class Promotion : public std::conditional_t<kBlockScaled, BlockScaledLoads<Tile, T>, UnscaledLoads<Tile, T>> {
 public:
  using Stage = typename gemm::pipeline::TmaLoads<Tile, T>::Stage;
  using Sums = hopper::Sums<Tile::kN>;

  template <class Consumer>
  WS_DEVICE void multiply(Consumer& consumer, int steps, int warp, Sums& sums) {
    sums = {};
    if constexpr (kParts == 1) {
      in_two_buffers(consumer, steps, warp, sums);
    } else {
      in_halves(consumer, steps, warp, sums);
    }
  }

 private:
  static constexpr int kParts = ceil_div(Tile::kN, gemm::kScaleBlock), kColumns = Tile::kN / kParts;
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

  static WS_DEVICE void add(Sums& sums, const Part& part, Factors factors, int index = 0) {
    WS_UNROLL
    for (int i = 0; i < kColumns / 2; ++i) sums[index * kColumns / 2 + i] += part[i] * factors[i / 2 % 2];
  }

  template <int kPending, class Consumer>
  WS_DEVICE void promote(Consumer& consumer, Part& part, Sums& sums) {
    this->take_step();
    const Factors factors = this->factors_of(0);
    hopper::finish_products<kPending>(part);
    consumer.release();
    add(sums, part, factors);
  }

  template <class Consumer>
  WS_DEVICE void in_two_buffers(Consumer& consumer, int steps, int warp, Sums& sums) {
    Part even, odd;
    WS_UNROLL_BY(1)
    for (; steps >= 4; steps -= 4) {
      start(even, consumer.wait(), warp);
      start(odd, consumer.wait(), warp);
      promote<1>(consumer, even, sums);
      start(even, consumer.wait(), warp);
      promote<1>(consumer, odd, sums);
      start(odd, consumer.wait(), warp);
      promote<1>(consumer, even, sums);
      promote<0>(consumer, odd, sums);
    }
    WS_UNROLL_BY(1)
    for (; steps > 0; --steps) {
      start(even, consumer.wait(), warp);
      promote<0>(consumer, even, sums);
    }
  }

  // Only the promotion stands between one half's products and the next: barriers and scales wait beside them.
  template <class Consumer>
  WS_DEVICE void in_halves(Consumer& consumer, int steps, int warp, Sums& sums) {
    Part part;
    this->take_step();
    Factors first = this->factors_of(0), second = this->factors_of(1);
    const Stage* stage = &consumer.wait();
    start(part, *stage, warp, 0);
    WS_UNROLL_BY(1)
    for (;;) {
      hopper::finish_products(part);
      add(sums, part, first, 0);
      start(part, *stage, warp, 1);
      if (--steps == 0) break;
      this->take_step();
      first = this->factors_of(0);
      const Factors next = this->factors_of(1);
      stage = &consumer.wait();
      hopper::finish_products(part);
      add(sums, part, second, 1);
      start(part, *stage, warp, 0);
      consumer.release();
      second = next;
    }
    hopper::finish_products(part);
    consumer.release();
    add(sums, part, second, 1);
  }
};

}  // namespace ws::fp8
