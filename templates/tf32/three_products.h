// One step of tf32x3 on Hopper, between parts in registers and two planes of parts in shared memory.
#pragma once

#include "hopper/units.h"
#include "tf32/format.h"

namespace ws::tf32 {

// It releases the stage before it promotes the products.
template <int kCount, class Consumer>
WS_DEVICE void add_three_products(const Split<4> (&held)[hopper::kSlices], const Line* high, const Line* low,
                                  Array<float, kCount>& sums, Consumer& consumer) {
  using namespace hopper;
  Array<float, kCount> part;
  begin_products();
  WS_UNROLL
  for (int i = 0; i < kSlices; ++i) {
    multiply(part, held[i].low, descriptor(high, i), i, tfloat32{});
    multiply(part, held[i].near, descriptor(low, i), true, tfloat32{});
  }
  WS_UNROLL
  for (int i = 0; i < kSlices; ++i) multiply(part, held[i].high, descriptor(high, i), true, tfloat32{});
  commit_products();
  finish_products(part);
  consumer.release();
  sums += part;
}

}  // namespace ws::tf32
