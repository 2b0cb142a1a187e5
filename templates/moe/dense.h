// The MoE layer on weights of bfloat16 or float16.
#pragma once

#include "gemm/dense.h"
#include "moe/plain_rows.h"

namespace ws::moe {

template <class Call, class T = typename Call::dtype>
struct DenseExperts : Unscaled<T> {
  const T* weights;

  auto operands(const PlainRows<T>& rows, const gemm::Shape& shape) const {
    auto both = gemm::dense<Call>(static_cast<const T*>(rows.data), weights, shape.m, shape.n, shape.k);
    both.a.pitch = rows.pitch;
    return both;
  }
};

template <class Call>
void dense_layer(const Call& call, Launcher& launcher, Arena& arena) {
  run_layer(call, DenseExperts<Call>{{}, call.up}, DenseExperts<Call>{{}, call.down}, launcher, arena);
}

}  // namespace ws::moe
