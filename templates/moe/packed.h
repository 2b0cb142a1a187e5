// The MoE layer on packed weights, in any format that has a Decoder.
#pragma once

#include "gemm/packed.h"
#include "moe/plain_rows.h"

namespace ws::moe {

template <class T, class Decoder>
struct PackedExperts : Unscaled<T> {
  const uint8_t* panels;

  gemm::PackedOperands<T, Decoder> operands(const PlainRows<T>& rows, const gemm::Shape& shape) const {
    return {{rows.data, rows.pitch}, gemm::Panels<Decoder>::of(panels, shape.n, shape.k)};
  }
};

template <class Decoder, class Call>
void packed_layer(const Call& call, Launcher& launcher, Arena& arena) {
  using Experts = PackedExperts<typename Call::dtype, Decoder>;
  run_layer(call, Experts{{}, call.up}, Experts{{}, call.down}, launcher, arena);
}

}  // namespace ws::moe
