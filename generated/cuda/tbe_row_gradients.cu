// Generated from specs/tbe_row_gradients.yaml by build.py. Do not edit.
// tbe_row_gradients: The gradient of each row that a batch used, or the sum of their squares.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/row_gradients.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kWholeLines, class kGradDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool whole_lines = kWholeLines;
  using grad_dtype = kGradDtype;

  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Gradient<grad_dtype> gradient;
  ::ws::tbe::Grouping<> grouping;
  const int64_t* places;  // [use_count], or null
  float* values;  // [value_count], or null
  float* squares;  // [cells], or null
  int64_t table_count;
  int64_t T;
  int64_t grad_rows;
  int64_t grad_width;
  int64_t value_count;
  int64_t cells;
};

WS_HOST_FUNCTION(ws::tbe::row_gradients);

const ws::Entry kEntries[] = {
    WS_VARIANT("true float32", Call<true, float>),
    WS_VARIANT("true float16", Call<true, ws::float16>),
    WS_VARIANT("true bfloat16", Call<true, ws::bfloat16>),
    WS_VARIANT("false float32", Call<false, float>),
    WS_VARIANT("false float16", Call<false, ws::float16>),
    WS_VARIANT("false bfloat16", Call<false, ws::bfloat16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
