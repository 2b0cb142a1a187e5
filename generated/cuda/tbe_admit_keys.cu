// Generated from specs/tbe_admit_keys.yaml by build.py. Do not edit.
// tbe_admit_keys: As tbe_find_keys, but a key that is due a row gets one, or else a bad index.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "shared/keys.h"
#include "keys/admit.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::keys;
using ws::tbe::Pooling;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kIndexDtype, class kOffsetDtype, Pooling kPooling>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;

  ::ws::keys::KeyMap<true> key_map;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  int64_t* found;  // [N]
  int64_t* grants;  // [N, 3]
  int32_t* grant_count;  // [1]
  int64_t pending;
  int64_t mapped_count;
  int64_t T;
  int64_t remapped;
  int64_t keyed_rows;
  int64_t bucket_count;
  int64_t set_count;
  int64_t N;
  int64_t offset_count;
  int64_t B;
  int64_t output_rows;
  int64_t columns;
  int64_t output_width;
};

WS_HOST_FUNCTION(ws::keys::admit);

const ws::Entry kEntries[] = {
    WS_VARIANT("int32 int32 sum", Call<int32_t, int32_t, Pooling::sum>),
    WS_VARIANT("int32 int32 mean", Call<int32_t, int32_t, Pooling::mean>),
    WS_VARIANT("int32 int32 none", Call<int32_t, int32_t, Pooling::none>),
    WS_VARIANT("int32 int64 sum", Call<int32_t, int64_t, Pooling::sum>),
    WS_VARIANT("int32 int64 mean", Call<int32_t, int64_t, Pooling::mean>),
    WS_VARIANT("int32 int64 none", Call<int32_t, int64_t, Pooling::none>),
    WS_VARIANT("int64 int32 sum", Call<int64_t, int32_t, Pooling::sum>),
    WS_VARIANT("int64 int32 mean", Call<int64_t, int32_t, Pooling::mean>),
    WS_VARIANT("int64 int32 none", Call<int64_t, int32_t, Pooling::none>),
    WS_VARIANT("int64 int64 sum", Call<int64_t, int64_t, Pooling::sum>),
    WS_VARIANT("int64 int64 mean", Call<int64_t, int64_t, Pooling::mean>),
    WS_VARIANT("int64 int64 none", Call<int64_t, int64_t, Pooling::none>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
