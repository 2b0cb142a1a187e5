// Generated from specs/tbe_group.yaml by build.py. Do not edit.
// tbe_group: List a batch's uses, and bring those of each row together.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/group.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kWholeLines, class kIndexDtype, class kOffsetDtype, Pooling kPooling, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool whole_lines = kWholeLines;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  static constexpr int smem_tier = kSmemTier;

  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  int32_t* uses;  // [N, 2]
  float* scales;  // [N], or null
  int64_t scaled;
  int64_t table_count;
  int64_t T;
  int64_t N;
  int64_t offset_count;
  int64_t B;
  int64_t output_rows;
  int64_t output_width;
};

WS_HOST_FUNCTION(ws::tbe::group);

const ws::Entry kEntries[] = {
    WS_VARIANT("true int32 int32 sum 48KiB", Call<true, int32_t, int32_t, Pooling::sum, 49152>),
    WS_VARIANT("true int32 int32 mean 48KiB", Call<true, int32_t, int32_t, Pooling::mean, 49152>),
    WS_VARIANT("true int32 int32 none 48KiB", Call<true, int32_t, int32_t, Pooling::none, 49152>),
    WS_VARIANT("true int32 int64 sum 48KiB", Call<true, int32_t, int64_t, Pooling::sum, 49152>),
    WS_VARIANT("true int32 int64 mean 48KiB", Call<true, int32_t, int64_t, Pooling::mean, 49152>),
    WS_VARIANT("true int32 int64 none 48KiB", Call<true, int32_t, int64_t, Pooling::none, 49152>),
    WS_VARIANT("true int64 int32 sum 48KiB", Call<true, int64_t, int32_t, Pooling::sum, 49152>),
    WS_VARIANT("true int64 int32 mean 48KiB", Call<true, int64_t, int32_t, Pooling::mean, 49152>),
    WS_VARIANT("true int64 int32 none 48KiB", Call<true, int64_t, int32_t, Pooling::none, 49152>),
    WS_VARIANT("true int64 int64 sum 48KiB", Call<true, int64_t, int64_t, Pooling::sum, 49152>),
    WS_VARIANT("true int64 int64 mean 48KiB", Call<true, int64_t, int64_t, Pooling::mean, 49152>),
    WS_VARIANT("true int64 int64 none 48KiB", Call<true, int64_t, int64_t, Pooling::none, 49152>),
    WS_VARIANT("false int32 int32 sum 48KiB", Call<false, int32_t, int32_t, Pooling::sum, 49152>),
    WS_VARIANT("false int32 int32 mean 48KiB", Call<false, int32_t, int32_t, Pooling::mean, 49152>),
    WS_VARIANT("false int32 int32 none 48KiB", Call<false, int32_t, int32_t, Pooling::none, 49152>),
    WS_VARIANT("false int32 int64 sum 48KiB", Call<false, int32_t, int64_t, Pooling::sum, 49152>),
    WS_VARIANT("false int32 int64 mean 48KiB", Call<false, int32_t, int64_t, Pooling::mean, 49152>),
    WS_VARIANT("false int32 int64 none 48KiB", Call<false, int32_t, int64_t, Pooling::none, 49152>),
    WS_VARIANT("false int64 int32 sum 48KiB", Call<false, int64_t, int32_t, Pooling::sum, 49152>),
    WS_VARIANT("false int64 int32 mean 48KiB", Call<false, int64_t, int32_t, Pooling::mean, 49152>),
    WS_VARIANT("false int64 int32 none 48KiB", Call<false, int64_t, int32_t, Pooling::none, 49152>),
    WS_VARIANT("false int64 int64 sum 48KiB", Call<false, int64_t, int64_t, Pooling::sum, 49152>),
    WS_VARIANT("false int64 int64 mean 48KiB", Call<false, int64_t, int64_t, Pooling::mean, 49152>),
    WS_VARIANT("false int64 int64 none 48KiB", Call<false, int64_t, int64_t, Pooling::none, 49152>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
