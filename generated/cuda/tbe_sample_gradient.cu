// Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
// tbe_sample_gradient: The gradient of the per-sample weights.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/sample_gradient.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, bool kWholeLines, class kIndexDtype, class kOffsetDtype, Pooling kPooling, class kGradDtype, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  using grad_dtype = kGradDtype;
  static constexpr int smem_tier = kSmemTier;

  ::ws::tbe::Weights<dtype> weights;
  ::ws::tbe::CacheIndex<> cache_index;
  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  ::ws::tbe::Gradient<grad_dtype> gradient;
  float* result;  // [N]
  int64_t elements;
  int64_t host_elements;
  int64_t slot_count;
  int64_t slot_width;
  int64_t table_count;
  int64_t T;
  int64_t N;
  int64_t offset_count;
  int64_t grad_rows;
  int64_t grad_width;
  int64_t B;
  int64_t output_rows;
  int64_t output_width;
};

WS_HOST_FUNCTION(ws::tbe::sample_gradient);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 true int32 int32 sum float32 8KiB", Call<float, true, int32_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 true int32 int32 sum float16 8KiB", Call<float, true, int32_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 true int32 int32 sum bfloat16 8KiB", Call<float, true, int32_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int32 int32 mean float32 8KiB", Call<float, true, int32_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 true int32 int32 mean float16 8KiB", Call<float, true, int32_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 true int32 int32 mean bfloat16 8KiB", Call<float, true, int32_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int32 int32 none float32 8KiB", Call<float, true, int32_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 true int32 int32 none float16 8KiB", Call<float, true, int32_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 true int32 int32 none bfloat16 8KiB", Call<float, true, int32_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int32 int64 sum float32 8KiB", Call<float, true, int32_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 true int32 int64 sum float16 8KiB", Call<float, true, int32_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 true int32 int64 sum bfloat16 8KiB", Call<float, true, int32_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int32 int64 mean float32 8KiB", Call<float, true, int32_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 true int32 int64 mean float16 8KiB", Call<float, true, int32_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 true int32 int64 mean bfloat16 8KiB", Call<float, true, int32_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int32 int64 none float32 8KiB", Call<float, true, int32_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 true int32 int64 none float16 8KiB", Call<float, true, int32_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 true int32 int64 none bfloat16 8KiB", Call<float, true, int32_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int64 int32 sum float32 8KiB", Call<float, true, int64_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 true int64 int32 sum float16 8KiB", Call<float, true, int64_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 true int64 int32 sum bfloat16 8KiB", Call<float, true, int64_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int64 int32 mean float32 8KiB", Call<float, true, int64_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 true int64 int32 mean float16 8KiB", Call<float, true, int64_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 true int64 int32 mean bfloat16 8KiB", Call<float, true, int64_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int64 int32 none float32 8KiB", Call<float, true, int64_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 true int64 int32 none float16 8KiB", Call<float, true, int64_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 true int64 int32 none bfloat16 8KiB", Call<float, true, int64_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int64 int64 sum float32 8KiB", Call<float, true, int64_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 true int64 int64 sum float16 8KiB", Call<float, true, int64_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 true int64 int64 sum bfloat16 8KiB", Call<float, true, int64_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int64 int64 mean float32 8KiB", Call<float, true, int64_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 true int64 int64 mean float16 8KiB", Call<float, true, int64_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 true int64 int64 mean bfloat16 8KiB", Call<float, true, int64_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 true int64 int64 none float32 8KiB", Call<float, true, int64_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 true int64 int64 none float16 8KiB", Call<float, true, int64_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 true int64 int64 none bfloat16 8KiB", Call<float, true, int64_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int32 int32 sum float32 8KiB", Call<float, false, int32_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 false int32 int32 sum float16 8KiB", Call<float, false, int32_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 false int32 int32 sum bfloat16 8KiB", Call<float, false, int32_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int32 int32 mean float32 8KiB", Call<float, false, int32_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 false int32 int32 mean float16 8KiB", Call<float, false, int32_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 false int32 int32 mean bfloat16 8KiB", Call<float, false, int32_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int32 int32 none float32 8KiB", Call<float, false, int32_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 false int32 int32 none float16 8KiB", Call<float, false, int32_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 false int32 int32 none bfloat16 8KiB", Call<float, false, int32_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int32 int64 sum float32 8KiB", Call<float, false, int32_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 false int32 int64 sum float16 8KiB", Call<float, false, int32_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 false int32 int64 sum bfloat16 8KiB", Call<float, false, int32_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int32 int64 mean float32 8KiB", Call<float, false, int32_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 false int32 int64 mean float16 8KiB", Call<float, false, int32_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 false int32 int64 mean bfloat16 8KiB", Call<float, false, int32_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int32 int64 none float32 8KiB", Call<float, false, int32_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 false int32 int64 none float16 8KiB", Call<float, false, int32_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 false int32 int64 none bfloat16 8KiB", Call<float, false, int32_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int64 int32 sum float32 8KiB", Call<float, false, int64_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 false int64 int32 sum float16 8KiB", Call<float, false, int64_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 false int64 int32 sum bfloat16 8KiB", Call<float, false, int64_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int64 int32 mean float32 8KiB", Call<float, false, int64_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 false int64 int32 mean float16 8KiB", Call<float, false, int64_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 false int64 int32 mean bfloat16 8KiB", Call<float, false, int64_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int64 int32 none float32 8KiB", Call<float, false, int64_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 false int64 int32 none float16 8KiB", Call<float, false, int64_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 false int64 int32 none bfloat16 8KiB", Call<float, false, int64_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int64 int64 sum float32 8KiB", Call<float, false, int64_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float32 false int64 int64 sum float16 8KiB", Call<float, false, int64_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float32 false int64 int64 sum bfloat16 8KiB", Call<float, false, int64_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int64 int64 mean float32 8KiB", Call<float, false, int64_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float32 false int64 int64 mean float16 8KiB", Call<float, false, int64_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float32 false int64 int64 mean bfloat16 8KiB", Call<float, false, int64_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float32 false int64 int64 none float32 8KiB", Call<float, false, int64_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float32 false int64 int64 none float16 8KiB", Call<float, false, int64_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float32 false int64 int64 none bfloat16 8KiB", Call<float, false, int64_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int32 int32 sum float32 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 true int32 int32 sum float16 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 true int32 int32 sum bfloat16 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int32 int32 mean float32 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 true int32 int32 mean float16 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 true int32 int32 mean bfloat16 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int32 int32 none float32 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 true int32 int32 none float16 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 true int32 int32 none bfloat16 8KiB", Call<ws::float16, true, int32_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int32 int64 sum float32 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 true int32 int64 sum float16 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 true int32 int64 sum bfloat16 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int32 int64 mean float32 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 true int32 int64 mean float16 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 true int32 int64 mean bfloat16 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int32 int64 none float32 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 true int32 int64 none float16 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 true int32 int64 none bfloat16 8KiB", Call<ws::float16, true, int32_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int64 int32 sum float32 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 true int64 int32 sum float16 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 true int64 int32 sum bfloat16 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int64 int32 mean float32 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 true int64 int32 mean float16 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 true int64 int32 mean bfloat16 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int64 int32 none float32 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 true int64 int32 none float16 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 true int64 int32 none bfloat16 8KiB", Call<ws::float16, true, int64_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int64 int64 sum float32 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 true int64 int64 sum float16 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 true int64 int64 sum bfloat16 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int64 int64 mean float32 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 true int64 int64 mean float16 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 true int64 int64 mean bfloat16 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 true int64 int64 none float32 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 true int64 int64 none float16 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 true int64 int64 none bfloat16 8KiB", Call<ws::float16, true, int64_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int32 int32 sum float32 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 false int32 int32 sum float16 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 false int32 int32 sum bfloat16 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int32 int32 mean float32 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 false int32 int32 mean float16 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 false int32 int32 mean bfloat16 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int32 int32 none float32 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 false int32 int32 none float16 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 false int32 int32 none bfloat16 8KiB", Call<ws::float16, false, int32_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int32 int64 sum float32 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 false int32 int64 sum float16 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 false int32 int64 sum bfloat16 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int32 int64 mean float32 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 false int32 int64 mean float16 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 false int32 int64 mean bfloat16 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int32 int64 none float32 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 false int32 int64 none float16 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 false int32 int64 none bfloat16 8KiB", Call<ws::float16, false, int32_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int64 int32 sum float32 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 false int64 int32 sum float16 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 false int64 int32 sum bfloat16 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int64 int32 mean float32 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 false int64 int32 mean float16 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 false int64 int32 mean bfloat16 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int64 int32 none float32 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 false int64 int32 none float16 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 false int64 int32 none bfloat16 8KiB", Call<ws::float16, false, int64_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int64 int64 sum float32 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("float16 false int64 int64 sum float16 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("float16 false int64 int64 sum bfloat16 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int64 int64 mean float32 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("float16 false int64 int64 mean float16 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("float16 false int64 int64 mean bfloat16 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("float16 false int64 int64 none float32 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("float16 false int64 int64 none float16 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("float16 false int64 int64 none bfloat16 8KiB", Call<ws::float16, false, int64_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 sum float32 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 sum float16 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 sum bfloat16 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 mean float32 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 mean float16 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 mean bfloat16 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 none float32 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 none float16 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int32 int32 none bfloat16 8KiB", Call<ws::bfloat16, true, int32_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 sum float32 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 sum float16 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 sum bfloat16 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 mean float32 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 mean float16 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 mean bfloat16 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 none float32 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 none float16 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int32 int64 none bfloat16 8KiB", Call<ws::bfloat16, true, int32_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 sum float32 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 sum float16 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 sum bfloat16 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 mean float32 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 mean float16 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 mean bfloat16 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 none float32 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 none float16 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int64 int32 none bfloat16 8KiB", Call<ws::bfloat16, true, int64_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 sum float32 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 sum float16 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 sum bfloat16 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 mean float32 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 mean float16 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 mean bfloat16 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 none float32 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 none float16 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 true int64 int64 none bfloat16 8KiB", Call<ws::bfloat16, true, int64_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 sum float32 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 sum float16 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 sum bfloat16 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 mean float32 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 mean float16 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 mean bfloat16 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 none float32 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 none float16 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int32 int32 none bfloat16 8KiB", Call<ws::bfloat16, false, int32_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 sum float32 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 sum float16 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 sum bfloat16 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 mean float32 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 mean float16 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 mean bfloat16 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 none float32 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 none float16 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int32 int64 none bfloat16 8KiB", Call<ws::bfloat16, false, int32_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 sum float32 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 sum float16 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 sum bfloat16 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 mean float32 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 mean float16 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 mean bfloat16 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 none float32 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 none float16 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int64 int32 none bfloat16 8KiB", Call<ws::bfloat16, false, int64_t, int32_t, Pooling::none, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 sum float32 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, float, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 sum float16 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 sum bfloat16 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::sum, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 mean float32 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, float, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 mean float16 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 mean bfloat16 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::mean, ws::bfloat16, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 none float32 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, float, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 none float16 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, ws::float16, 8192>),
    WS_VARIANT("bfloat16 false int64 int64 none bfloat16 8KiB", Call<ws::bfloat16, false, int64_t, int64_t, Pooling::none, ws::bfloat16, 8192>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
