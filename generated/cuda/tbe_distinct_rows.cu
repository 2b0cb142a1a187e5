// Generated from specs/tbe_distinct_rows.yaml by build.py. Do not edit.
// tbe_distinct_rows: The rows that a batch used, table by table, and where their gradients belong.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/distinct_rows.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kWholeLines>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool whole_lines = kWholeLines;

  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Grouping<> grouping;
  int64_t* row_ids;  // [use_count]
  int64_t* places;  // [use_count]
  int64_t* ends;  // [table_count]
  int64_t table_count;
  int64_t T;
};

WS_HOST_FUNCTION(ws::tbe::distinct_rows);

const ws::Entry kEntries[] = {
    WS_VARIANT("true", Call<true>),
    WS_VARIANT("false", Call<false>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
