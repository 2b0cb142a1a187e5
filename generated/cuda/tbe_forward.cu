// Generated from specs/tbe_forward.yaml by build.py. Do not edit.
// tbe_forward: Pooled lookup in many tables.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/forward.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// Calls body(ws::Constant<value>{}). The value must be the same throughout the block.
struct CacheHitRateSwitch {
  int64_t forced;  // the position of the value that ws.force_variant pins, or -1

  template <class Body>
  WS_DEVICE void operator()(CacheHitRate value, Body body) const {
    if (value == CacheHitRate::none && (forced < 0 || forced == 0)) return body(ws::Constant<CacheHitRate::none>{});
    if (value == CacheHitRate::all && (forced < 0 || forced == 2)) return body(ws::Constant<CacheHitRate::all>{});
    body(ws::Constant<CacheHitRate::mixed>{});
  }
};

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, bool kWholeLines, class kIndexDtype, class kOffsetDtype, Pooling kPooling, class kOutputDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  using output_dtype = kOutputDtype;

  ::ws::tbe::Weights<dtype> weights;
  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  ::ws::tbe::BadIndices<true> bad;
  const int32_t* slots;  // [N], or null
  const int32_t* hit_rate;  // [1], or null
  output_dtype* output;  // [output_rows, output_width]
  int64_t elements;
  int64_t host_elements;
  int64_t slot_count;
  int64_t slot_width;
  int64_t table_count;
  int64_t T;
  int64_t N;
  int64_t offset_count;
  int64_t B;
  int64_t output_rows;
  int64_t output_width;
  CacheHitRateSwitch cache_hit_rate;
};

WS_HOST_FUNCTION(ws::tbe::forward);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 true int32 int32 sum float32", Call<float, true, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float32 true int32 int32 sum float16", Call<float, true, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 true int32 int32 sum bfloat16", Call<float, true, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 true int32 int32 mean float32", Call<float, true, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float32 true int32 int32 mean float16", Call<float, true, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 true int32 int32 mean bfloat16", Call<float, true, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 true int32 int32 none float32", Call<float, true, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float32 true int32 int32 none float16", Call<float, true, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 true int32 int32 none bfloat16", Call<float, true, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float32 true int32 int64 sum float32", Call<float, true, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float32 true int32 int64 sum float16", Call<float, true, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 true int32 int64 sum bfloat16", Call<float, true, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 true int32 int64 mean float32", Call<float, true, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float32 true int32 int64 mean float16", Call<float, true, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 true int32 int64 mean bfloat16", Call<float, true, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 true int32 int64 none float32", Call<float, true, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float32 true int32 int64 none float16", Call<float, true, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 true int32 int64 none bfloat16", Call<float, true, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float32 true int64 int32 sum float32", Call<float, true, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float32 true int64 int32 sum float16", Call<float, true, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 true int64 int32 sum bfloat16", Call<float, true, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 true int64 int32 mean float32", Call<float, true, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float32 true int64 int32 mean float16", Call<float, true, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 true int64 int32 mean bfloat16", Call<float, true, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 true int64 int32 none float32", Call<float, true, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float32 true int64 int32 none float16", Call<float, true, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 true int64 int32 none bfloat16", Call<float, true, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float32 true int64 int64 sum float32", Call<float, true, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float32 true int64 int64 sum float16", Call<float, true, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 true int64 int64 sum bfloat16", Call<float, true, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 true int64 int64 mean float32", Call<float, true, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float32 true int64 int64 mean float16", Call<float, true, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 true int64 int64 mean bfloat16", Call<float, true, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 true int64 int64 none float32", Call<float, true, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float32 true int64 int64 none float16", Call<float, true, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 true int64 int64 none bfloat16", Call<float, true, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float32 false int32 int32 sum float32", Call<float, false, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float32 false int32 int32 sum float16", Call<float, false, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 false int32 int32 sum bfloat16", Call<float, false, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 false int32 int32 mean float32", Call<float, false, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float32 false int32 int32 mean float16", Call<float, false, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 false int32 int32 mean bfloat16", Call<float, false, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 false int32 int32 none float32", Call<float, false, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float32 false int32 int32 none float16", Call<float, false, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 false int32 int32 none bfloat16", Call<float, false, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float32 false int32 int64 sum float32", Call<float, false, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float32 false int32 int64 sum float16", Call<float, false, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 false int32 int64 sum bfloat16", Call<float, false, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 false int32 int64 mean float32", Call<float, false, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float32 false int32 int64 mean float16", Call<float, false, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 false int32 int64 mean bfloat16", Call<float, false, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 false int32 int64 none float32", Call<float, false, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float32 false int32 int64 none float16", Call<float, false, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 false int32 int64 none bfloat16", Call<float, false, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float32 false int64 int32 sum float32", Call<float, false, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float32 false int64 int32 sum float16", Call<float, false, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 false int64 int32 sum bfloat16", Call<float, false, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 false int64 int32 mean float32", Call<float, false, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float32 false int64 int32 mean float16", Call<float, false, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 false int64 int32 mean bfloat16", Call<float, false, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 false int64 int32 none float32", Call<float, false, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float32 false int64 int32 none float16", Call<float, false, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 false int64 int32 none bfloat16", Call<float, false, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float32 false int64 int64 sum float32", Call<float, false, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float32 false int64 int64 sum float16", Call<float, false, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float32 false int64 int64 sum bfloat16", Call<float, false, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float32 false int64 int64 mean float32", Call<float, false, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float32 false int64 int64 mean float16", Call<float, false, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float32 false int64 int64 mean bfloat16", Call<float, false, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float32 false int64 int64 none float32", Call<float, false, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float32 false int64 int64 none float16", Call<float, false, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float32 false int64 int64 none bfloat16", Call<float, false, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 true int32 int32 sum float32", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float16 true int32 int32 sum float16", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 true int32 int32 sum bfloat16", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 true int32 int32 mean float32", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float16 true int32 int32 mean float16", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 true int32 int32 mean bfloat16", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 true int32 int32 none float32", Call<ws::float16, true, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float16 true int32 int32 none float16", Call<ws::float16, true, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 true int32 int32 none bfloat16", Call<ws::float16, true, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 true int32 int64 sum float32", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float16 true int32 int64 sum float16", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 true int32 int64 sum bfloat16", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 true int32 int64 mean float32", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float16 true int32 int64 mean float16", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 true int32 int64 mean bfloat16", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 true int32 int64 none float32", Call<ws::float16, true, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float16 true int32 int64 none float16", Call<ws::float16, true, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 true int32 int64 none bfloat16", Call<ws::float16, true, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 true int64 int32 sum float32", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float16 true int64 int32 sum float16", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 true int64 int32 sum bfloat16", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 true int64 int32 mean float32", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float16 true int64 int32 mean float16", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 true int64 int32 mean bfloat16", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 true int64 int32 none float32", Call<ws::float16, true, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float16 true int64 int32 none float16", Call<ws::float16, true, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 true int64 int32 none bfloat16", Call<ws::float16, true, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 true int64 int64 sum float32", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float16 true int64 int64 sum float16", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 true int64 int64 sum bfloat16", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 true int64 int64 mean float32", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float16 true int64 int64 mean float16", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 true int64 int64 mean bfloat16", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 true int64 int64 none float32", Call<ws::float16, true, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float16 true int64 int64 none float16", Call<ws::float16, true, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 true int64 int64 none bfloat16", Call<ws::float16, true, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 false int32 int32 sum float32", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float16 false int32 int32 sum float16", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 false int32 int32 sum bfloat16", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 false int32 int32 mean float32", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float16 false int32 int32 mean float16", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 false int32 int32 mean bfloat16", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 false int32 int32 none float32", Call<ws::float16, false, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float16 false int32 int32 none float16", Call<ws::float16, false, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 false int32 int32 none bfloat16", Call<ws::float16, false, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 false int32 int64 sum float32", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float16 false int32 int64 sum float16", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 false int32 int64 sum bfloat16", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 false int32 int64 mean float32", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float16 false int32 int64 mean float16", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 false int32 int64 mean bfloat16", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 false int32 int64 none float32", Call<ws::float16, false, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float16 false int32 int64 none float16", Call<ws::float16, false, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 false int32 int64 none bfloat16", Call<ws::float16, false, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 false int64 int32 sum float32", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("float16 false int64 int32 sum float16", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 false int64 int32 sum bfloat16", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 false int64 int32 mean float32", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("float16 false int64 int32 mean float16", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 false int64 int32 mean bfloat16", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 false int64 int32 none float32", Call<ws::float16, false, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("float16 false int64 int32 none float16", Call<ws::float16, false, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 false int64 int32 none bfloat16", Call<ws::float16, false, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("float16 false int64 int64 sum float32", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("float16 false int64 int64 sum float16", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("float16 false int64 int64 sum bfloat16", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("float16 false int64 int64 mean float32", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("float16 false int64 int64 mean float16", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("float16 false int64 int64 mean bfloat16", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("float16 false int64 int64 none float32", Call<ws::float16, false, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("float16 false int64 int64 none float16", Call<ws::float16, false, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("float16 false int64 int64 none bfloat16", Call<ws::float16, false, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int32 int32 sum float32", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 true int32 int32 sum float16", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 true int32 int32 sum bfloat16", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int32 int32 mean float32", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 true int32 int32 mean float16", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 true int32 int32 mean bfloat16", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int32 int32 none float32", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 true int32 int32 none float16", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 true int32 int32 none bfloat16", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int32 int64 sum float32", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 true int32 int64 sum float16", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 true int32 int64 sum bfloat16", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int32 int64 mean float32", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 true int32 int64 mean float16", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 true int32 int64 mean bfloat16", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int32 int64 none float32", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 true int32 int64 none float16", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 true int32 int64 none bfloat16", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int64 int32 sum float32", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 true int64 int32 sum float16", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 true int64 int32 sum bfloat16", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int64 int32 mean float32", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 true int64 int32 mean float16", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 true int64 int32 mean bfloat16", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int64 int32 none float32", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 true int64 int32 none float16", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 true int64 int32 none bfloat16", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int64 int64 sum float32", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 true int64 int64 sum float16", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 true int64 int64 sum bfloat16", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int64 int64 mean float32", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 true int64 int64 mean float16", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 true int64 int64 mean bfloat16", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 true int64 int64 none float32", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 true int64 int64 none float16", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 true int64 int64 none bfloat16", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int32 int32 sum float32", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 false int32 int32 sum float16", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 false int32 int32 sum bfloat16", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int32 int32 mean float32", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 false int32 int32 mean float16", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 false int32 int32 mean bfloat16", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int32 int32 none float32", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 false int32 int32 none float16", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 false int32 int32 none bfloat16", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int32 int64 sum float32", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 false int32 int64 sum float16", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 false int32 int64 sum bfloat16", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int32 int64 mean float32", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 false int32 int64 mean float16", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 false int32 int64 mean bfloat16", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int32 int64 none float32", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 false int32 int64 none float16", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 false int32 int64 none bfloat16", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int64 int32 sum float32", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 false int64 int32 sum float16", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 false int64 int32 sum bfloat16", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int64 int32 mean float32", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 false int64 int32 mean float16", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 false int64 int32 mean bfloat16", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int64 int32 none float32", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 false int64 int32 none float16", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 false int64 int32 none bfloat16", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int64 int64 sum float32", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, float>),
    WS_VARIANT("bfloat16 false int64 int64 sum float16", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, ws::float16>),
    WS_VARIANT("bfloat16 false int64 int64 sum bfloat16", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int64 int64 mean float32", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, float>),
    WS_VARIANT("bfloat16 false int64 int64 mean float16", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, ws::float16>),
    WS_VARIANT("bfloat16 false int64 int64 mean bfloat16", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, ws::bfloat16>),
    WS_VARIANT("bfloat16 false int64 int64 none float32", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, float>),
    WS_VARIANT("bfloat16 false int64 int64 none float16", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, ws::float16>),
    WS_VARIANT("bfloat16 false int64 int64 none bfloat16", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, ws::bfloat16>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
