// Generated from specs/tbe_fill.yaml by build.py. Do not edit.
// tbe_fill: Bring a batch's rows into the cache.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/fill.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, bool kWholeLines, class kIndexDtype, class kOffsetDtype, Pooling kPooling, CachePolicy kCachePolicy, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  static constexpr CachePolicy cache_policy = kCachePolicy;
  static constexpr int smem_tier = kSmemTier;

  ::ws::tbe::Weights<dtype, true> weights;
  ::ws::tbe::OptimizerState<true> state;
  ::ws::tbe::CacheIndex<true> cache_index;
  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  int32_t* slots;  // [N]
  int32_t* hit_rate;  // [1]
  int64_t ahead;
  int64_t elements;
  int64_t host_elements;
  int64_t slot_count;
  int64_t slot_width;
  int64_t states;
  int64_t stateful_rows;
  int64_t table_count;
  int64_t T;
  int64_t N;
  int64_t offset_count;
  int64_t B;
  int64_t output_rows;
  int64_t output_width;
};

WS_HOST_FUNCTION(ws::tbe::fill);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 true int32 int32 sum lfu 48KiB", Call<float, true, int32_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int32 int32 sum lru 48KiB", Call<float, true, int32_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int32 int32 mean lfu 48KiB", Call<float, true, int32_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int32 int32 mean lru 48KiB", Call<float, true, int32_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int32 int32 none lfu 48KiB", Call<float, true, int32_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int32 int32 none lru 48KiB", Call<float, true, int32_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int32 int64 sum lfu 48KiB", Call<float, true, int32_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int32 int64 sum lru 48KiB", Call<float, true, int32_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int32 int64 mean lfu 48KiB", Call<float, true, int32_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int32 int64 mean lru 48KiB", Call<float, true, int32_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int32 int64 none lfu 48KiB", Call<float, true, int32_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int32 int64 none lru 48KiB", Call<float, true, int32_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int64 int32 sum lfu 48KiB", Call<float, true, int64_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int64 int32 sum lru 48KiB", Call<float, true, int64_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int64 int32 mean lfu 48KiB", Call<float, true, int64_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int64 int32 mean lru 48KiB", Call<float, true, int64_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int64 int32 none lfu 48KiB", Call<float, true, int64_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int64 int32 none lru 48KiB", Call<float, true, int64_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int64 int64 sum lfu 48KiB", Call<float, true, int64_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int64 int64 sum lru 48KiB", Call<float, true, int64_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int64 int64 mean lfu 48KiB", Call<float, true, int64_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int64 int64 mean lru 48KiB", Call<float, true, int64_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 true int64 int64 none lfu 48KiB", Call<float, true, int64_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 true int64 int64 none lru 48KiB", Call<float, true, int64_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int32 int32 sum lfu 48KiB", Call<float, false, int32_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int32 int32 sum lru 48KiB", Call<float, false, int32_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int32 int32 mean lfu 48KiB", Call<float, false, int32_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int32 int32 mean lru 48KiB", Call<float, false, int32_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int32 int32 none lfu 48KiB", Call<float, false, int32_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int32 int32 none lru 48KiB", Call<float, false, int32_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int32 int64 sum lfu 48KiB", Call<float, false, int32_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int32 int64 sum lru 48KiB", Call<float, false, int32_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int32 int64 mean lfu 48KiB", Call<float, false, int32_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int32 int64 mean lru 48KiB", Call<float, false, int32_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int32 int64 none lfu 48KiB", Call<float, false, int32_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int32 int64 none lru 48KiB", Call<float, false, int32_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int64 int32 sum lfu 48KiB", Call<float, false, int64_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int64 int32 sum lru 48KiB", Call<float, false, int64_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int64 int32 mean lfu 48KiB", Call<float, false, int64_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int64 int32 mean lru 48KiB", Call<float, false, int64_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int64 int32 none lfu 48KiB", Call<float, false, int64_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int64 int32 none lru 48KiB", Call<float, false, int64_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int64 int64 sum lfu 48KiB", Call<float, false, int64_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int64 int64 sum lru 48KiB", Call<float, false, int64_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int64 int64 mean lfu 48KiB", Call<float, false, int64_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int64 int64 mean lru 48KiB", Call<float, false, int64_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float32 false int64 int64 none lfu 48KiB", Call<float, false, int64_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float32 false int64 int64 none lru 48KiB", Call<float, false, int64_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int32 int32 sum lfu 48KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int32 int32 sum lru 48KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int32 int32 mean lfu 48KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int32 int32 mean lru 48KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int32 int32 none lfu 48KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int32 int32 none lru 48KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int32 int64 sum lfu 48KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int32 int64 sum lru 48KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int32 int64 mean lfu 48KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int32 int64 mean lru 48KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int32 int64 none lfu 48KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int32 int64 none lru 48KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int64 int32 sum lfu 48KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int64 int32 sum lru 48KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int64 int32 mean lfu 48KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int64 int32 mean lru 48KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int64 int32 none lfu 48KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int64 int32 none lru 48KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int64 int64 sum lfu 48KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int64 int64 sum lru 48KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int64 int64 mean lfu 48KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int64 int64 mean lru 48KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 true int64 int64 none lfu 48KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 true int64 int64 none lru 48KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int32 int32 sum lfu 48KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int32 int32 sum lru 48KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int32 int32 mean lfu 48KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int32 int32 mean lru 48KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int32 int32 none lfu 48KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int32 int32 none lru 48KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int32 int64 sum lfu 48KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int32 int64 sum lru 48KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int32 int64 mean lfu 48KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int32 int64 mean lru 48KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int32 int64 none lfu 48KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int32 int64 none lru 48KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int64 int32 sum lfu 48KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int64 int32 sum lru 48KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int64 int32 mean lfu 48KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int64 int32 mean lru 48KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int64 int32 none lfu 48KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int64 int32 none lru 48KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int64 int64 sum lfu 48KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int64 int64 sum lru 48KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int64 int64 mean lfu 48KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int64 int64 mean lru 48KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("float16 false int64 int64 none lfu 48KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("float16 false int64 int64 none lru 48KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int32 int32 sum lfu 48KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int32 int32 sum lru 48KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int32 int32 mean lfu 48KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int32 int32 mean lru 48KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int32 int32 none lfu 48KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int32 int32 none lru 48KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int32 int64 sum lfu 48KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int32 int64 sum lru 48KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int32 int64 mean lfu 48KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int32 int64 mean lru 48KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int32 int64 none lfu 48KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int32 int64 none lru 48KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int64 int32 sum lfu 48KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int64 int32 sum lru 48KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int64 int32 mean lfu 48KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int64 int32 mean lru 48KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int64 int32 none lfu 48KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int64 int32 none lru 48KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int64 int64 sum lfu 48KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int64 int64 sum lru 48KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int64 int64 mean lfu 48KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int64 int64 mean lru 48KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 true int64 int64 none lfu 48KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 true int64 int64 none lru 48KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int32 int32 sum lfu 48KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int32 int32 sum lru 48KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int32 int32 mean lfu 48KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int32 int32 mean lru 48KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int32 int32 none lfu 48KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int32 int32 none lru 48KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int32 int64 sum lfu 48KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int32 int64 sum lru 48KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int32 int64 mean lfu 48KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int32 int64 mean lru 48KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int32 int64 none lfu 48KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int32 int64 none lru 48KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int64 int32 sum lfu 48KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int64 int32 sum lru 48KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int64 int32 mean lfu 48KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int64 int32 mean lru 48KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int64 int32 none lfu 48KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int64 int32 none lru 48KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int64 int64 sum lfu 48KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int64 int64 sum lru 48KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int64 int64 mean lfu 48KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int64 int64 mean lru 48KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, CachePolicy::lru, 49152>),
    WS_VARIANT("bfloat16 false int64 int64 none lfu 48KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, CachePolicy::lfu, 49152>),
    WS_VARIANT("bfloat16 false int64 int64 none lru 48KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, CachePolicy::lru, 49152>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
