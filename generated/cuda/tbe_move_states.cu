// Generated from specs/tbe_move_states.yaml by build.py. Do not edit.
// tbe_move_states: Read or overwrite the per-element optimizer states of some rows of one table, in the cache if they are there.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/row_access.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, bool kWholeLines>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;

  ::ws::tbe::Weights<dtype, true> weights;
  ::ws::tbe::OptimizerState<true> state;
  ::ws::tbe::CacheIndex<true> cache_index;
  ::ws::tbe::Tables<> tables;
  ::ws::tbe::BadIndices<true> bad;
  const int64_t* ids;  // [count]
  float* values;  // [states, count, dim]
  int64_t table;
  int64_t writes;
  int64_t elements;
  int64_t host_elements;
  int64_t slot_count;
  int64_t slot_width;
  int64_t states;
  int64_t stateful_rows;
  int64_t table_count;
  int64_t T;
  int64_t count;
  int64_t dim;
};

WS_HOST_FUNCTION(ws::tbe::move_states);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 true", Call<float, true>),
    WS_VARIANT("float32 false", Call<float, false>),
    WS_VARIANT("float16 true", Call<ws::float16, true>),
    WS_VARIANT("float16 false", Call<ws::float16, false>),
    WS_VARIANT("bfloat16 true", Call<ws::bfloat16, true>),
    WS_VARIANT("bfloat16 false", Call<ws::bfloat16, false>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
