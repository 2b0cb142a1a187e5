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
template <class kDtype, bool kWholeLines, class kIndexDtype, class kOffsetDtype, Pooling kPooling, class kGradDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  static constexpr bool whole_lines = kWholeLines;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  using grad_dtype = kGradDtype;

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
