// ws.linear and ws.moe on MXFP4 weights.
#pragma once

#include "moe/packed.h"
#include "mx4/decoder.h"

namespace ws::mx4 {

template <class Call>
void matmul(const Call& call, Launcher& launcher, Arena& arena) {
  gemm::packed_linear<Decoder>(call, launcher, arena);
}

template <class Call>
void moe_layer(const Call& call, Launcher& launcher, Arena& arena) {
  moe::packed_layer<Decoder>(call, launcher, arena);
}

}  // namespace ws::mx4
