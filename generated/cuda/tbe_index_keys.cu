// Generated from specs/tbe_index_keys.yaml by build.py. Do not edit.
// tbe_index_keys: Enter the keys of some rows of one table in the index, or take them out. Free rows are passed over.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "shared/keys.h"
#include "keys/find.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::keys;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
struct Call {
  static constexpr int warp_size = ws::kWarpSize;

  ::ws::keys::KeyMap<true> key_map;
  const int64_t* rows;  // [count]
  int64_t table;
  int64_t enters;
  int64_t of_all_rows;
  int64_t mapped_count;
  int64_t T;
  int64_t remapped;
  int64_t keyed_rows;
  int64_t bucket_count;
  int64_t set_count;
  int64_t count;
};

WS_HOST_FUNCTION(ws::keys::index_rows);

const ws::Entry kEntries[] = {
    WS_VARIANT("", Call),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
