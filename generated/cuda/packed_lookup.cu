// Generated from specs/packed_lookup.yaml by build.py. Do not edit.
// packed_lookup: Pooled lookup in many tables of packed rows.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "packed/lookup.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::packed;
using ws::tbe::Pooling;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <bool kWholeLines, class kIndexDtype, class kOffsetDtype, Pooling kPooling, class kOutputDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  static constexpr bool whole_lines = kWholeLines;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  using output_dtype = kOutputDtype;

  ::ws::tbe::PackedTables<> tables;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  ::ws::tbe::BadIndices<true> bad;
  output_dtype* output;  // [output_rows, output_width]
  int64_t device_bytes;
  int64_t host_bytes;
  int64_t T;
  int64_t N;
  int64_t offset_count;
  int64_t B;
  int64_t output_rows;
  int64_t output_width;
};

WS_HOST_FUNCTION(ws::packed::lookup);

const ws::Entry kEntries[] = {
    WS_VARIANT("true int32 int32 sum float32", Call<true, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("true int32 int32 sum float16", Call<true, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("true int32 int32 sum bfloat16", Call<true, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("true int32 int32 mean float32", Call<true, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("true int32 int32 mean float16", Call<true, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("true int32 int32 mean bfloat16", Call<true, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("true int32 int32 none float32", Call<true, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("true int32 int32 none float16", Call<true, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("true int32 int32 none bfloat16", Call<true, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("true int32 int64 sum float32", Call<true, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("true int32 int64 sum float16", Call<true, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("true int32 int64 sum bfloat16", Call<true, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("true int32 int64 mean float32", Call<true, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("true int32 int64 mean float16", Call<true, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("true int32 int64 mean bfloat16", Call<true, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("true int32 int64 none float32", Call<true, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("true int32 int64 none float16", Call<true, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("true int32 int64 none bfloat16", Call<true, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("true int64 int32 sum float32", Call<true, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("true int64 int32 sum float16", Call<true, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("true int64 int32 sum bfloat16", Call<true, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("true int64 int32 mean float32", Call<true, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("true int64 int32 mean float16", Call<true, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("true int64 int32 mean bfloat16", Call<true, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("true int64 int32 none float32", Call<true, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("true int64 int32 none float16", Call<true, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("true int64 int32 none bfloat16", Call<true, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("true int64 int64 sum float32", Call<true, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("true int64 int64 sum float16", Call<true, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("true int64 int64 sum bfloat16", Call<true, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("true int64 int64 mean float32", Call<true, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("true int64 int64 mean float16", Call<true, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("true int64 int64 mean bfloat16", Call<true, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("true int64 int64 none float32", Call<true, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("true int64 int64 none float16", Call<true, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("true int64 int64 none bfloat16", Call<true, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("false int32 int32 sum float32", Call<false, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("false int32 int32 sum float16", Call<false, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("false int32 int32 sum bfloat16", Call<false, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("false int32 int32 mean float32", Call<false, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("false int32 int32 mean float16", Call<false, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("false int32 int32 mean bfloat16", Call<false, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("false int32 int32 none float32", Call<false, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("false int32 int32 none float16", Call<false, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("false int32 int32 none bfloat16", Call<false, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("false int32 int64 sum float32", Call<false, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("false int32 int64 sum float16", Call<false, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("false int32 int64 sum bfloat16", Call<false, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("false int32 int64 mean float32", Call<false, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("false int32 int64 mean float16", Call<false, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("false int32 int64 mean bfloat16", Call<false, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("false int32 int64 none float32", Call<false, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("false int32 int64 none float16", Call<false, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("false int32 int64 none bfloat16", Call<false, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("false int64 int32 sum float32", Call<false, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("false int64 int32 sum float16", Call<false, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("false int64 int32 sum bfloat16", Call<false, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("false int64 int32 mean float32", Call<false, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("false int64 int32 mean float16", Call<false, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("false int64 int32 mean bfloat16", Call<false, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("false int64 int32 none float32", Call<false, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("false int64 int32 none float16", Call<false, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("false int64 int32 none bfloat16", Call<false, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("false int64 int64 sum float32", Call<false, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("false int64 int64 sum float16", Call<false, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("false int64 int64 sum bfloat16", Call<false, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("false int64 int64 mean float32", Call<false, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("false int64 int64 mean float16", Call<false, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("false int64 int64 mean bfloat16", Call<false, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("false int64 int64 none float32", Call<false, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("false int64 int64 none float16", Call<false, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("false int64 int64 none bfloat16", Call<false, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
