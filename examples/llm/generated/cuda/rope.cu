// Generated from specs/rope.yaml by build.py. Do not edit.
// rope: Apply rotary position embeddings in place, to the query and key heads of a fused QKV projection.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/rotary.h"
#include "rope.h"
#include "primitives/library.h"

namespace generated {

using namespace llm;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, Pairing kPairing, int kHeadsPerThread>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr Pairing pairing = kPairing;
  static constexpr int heads_per_thread = kHeadsPerThread;

  dtype* qkv;  // [tokens..., heads, D]
  const int64_t* positions;  // [tokens...]
  const float* cos_sin;  // [max_positions, R]
  int64_t rotated_heads;
  int64_t qkv_strides[3];  // in elements
  int64_t tokens;
  int64_t heads;
  int64_t D;
  int64_t max_positions;
  int64_t R;
};

WS_HOST_FUNCTION(llm::rope);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16 halves 4", Call<ws::bfloat16, Pairing::halves, 4>),
    WS_VARIANT("bfloat16 halves 1", Call<ws::bfloat16, Pairing::halves, 1>),
    WS_VARIANT("bfloat16 neighbours 4", Call<ws::bfloat16, Pairing::neighbours, 4>),
    WS_VARIANT("bfloat16 neighbours 1", Call<ws::bfloat16, Pairing::neighbours, 1>),
    WS_VARIANT("float16 halves 4", Call<ws::float16, Pairing::halves, 4>),
    WS_VARIANT("float16 halves 1", Call<ws::float16, Pairing::halves, 1>),
    WS_VARIANT("float16 neighbours 4", Call<ws::float16, Pairing::neighbours, 4>),
    WS_VARIANT("float16 neighbours 1", Call<ws::float16, Pairing::neighbours, 1>),
    WS_VARIANT("float32 halves 4", Call<float, Pairing::halves, 4>),
    WS_VARIANT("float32 halves 1", Call<float, Pairing::halves, 1>),
    WS_VARIANT("float32 neighbours 4", Call<float, Pairing::neighbours, 4>),
    WS_VARIANT("float32 neighbours 1", Call<float, Pairing::neighbours, 1>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
