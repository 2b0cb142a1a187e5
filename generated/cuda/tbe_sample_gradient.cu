// Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
// tbe_sample_gradient: The gradient of the per-sample weights.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/sample_gradient.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, class kIndexDtype, class kOffsetDtype, Pooling kPooling, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  static constexpr int smem_tier = kSmemTier;

  ::ws::tbe::Weights<dtype> weights;
  ::ws::tbe::CacheIndex<> cache_index;
  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  const float* grad;  // [output_rows, columns]
  float* result;  // [N]
  double max_gradient;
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
};

WS_HOST_FUNCTION(ws::tbe::sample_gradient);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 int32 int32 sum 8KiB", Call<float, int32_t, int32_t, Pooling::sum, 8192>),
    WS_VARIANT("float32 int32 int32 mean 8KiB", Call<float, int32_t, int32_t, Pooling::mean, 8192>),
    WS_VARIANT("float32 int32 int32 none 8KiB", Call<float, int32_t, int32_t, Pooling::none, 8192>),
    WS_VARIANT("float32 int32 int64 sum 8KiB", Call<float, int32_t, int64_t, Pooling::sum, 8192>),
    WS_VARIANT("float32 int32 int64 mean 8KiB", Call<float, int32_t, int64_t, Pooling::mean, 8192>),
    WS_VARIANT("float32 int32 int64 none 8KiB", Call<float, int32_t, int64_t, Pooling::none, 8192>),
    WS_VARIANT("float32 int64 int32 sum 8KiB", Call<float, int64_t, int32_t, Pooling::sum, 8192>),
    WS_VARIANT("float32 int64 int32 mean 8KiB", Call<float, int64_t, int32_t, Pooling::mean, 8192>),
    WS_VARIANT("float32 int64 int32 none 8KiB", Call<float, int64_t, int32_t, Pooling::none, 8192>),
    WS_VARIANT("float32 int64 int64 sum 8KiB", Call<float, int64_t, int64_t, Pooling::sum, 8192>),
    WS_VARIANT("float32 int64 int64 mean 8KiB", Call<float, int64_t, int64_t, Pooling::mean, 8192>),
    WS_VARIANT("float32 int64 int64 none 8KiB", Call<float, int64_t, int64_t, Pooling::none, 8192>),
    WS_VARIANT("float16 int32 int32 sum 8KiB", Call<ws::float16, int32_t, int32_t, Pooling::sum, 8192>),
    WS_VARIANT("float16 int32 int32 mean 8KiB", Call<ws::float16, int32_t, int32_t, Pooling::mean, 8192>),
    WS_VARIANT("float16 int32 int32 none 8KiB", Call<ws::float16, int32_t, int32_t, Pooling::none, 8192>),
    WS_VARIANT("float16 int32 int64 sum 8KiB", Call<ws::float16, int32_t, int64_t, Pooling::sum, 8192>),
    WS_VARIANT("float16 int32 int64 mean 8KiB", Call<ws::float16, int32_t, int64_t, Pooling::mean, 8192>),
    WS_VARIANT("float16 int32 int64 none 8KiB", Call<ws::float16, int32_t, int64_t, Pooling::none, 8192>),
    WS_VARIANT("float16 int64 int32 sum 8KiB", Call<ws::float16, int64_t, int32_t, Pooling::sum, 8192>),
    WS_VARIANT("float16 int64 int32 mean 8KiB", Call<ws::float16, int64_t, int32_t, Pooling::mean, 8192>),
    WS_VARIANT("float16 int64 int32 none 8KiB", Call<ws::float16, int64_t, int32_t, Pooling::none, 8192>),
    WS_VARIANT("float16 int64 int64 sum 8KiB", Call<ws::float16, int64_t, int64_t, Pooling::sum, 8192>),
    WS_VARIANT("float16 int64 int64 mean 8KiB", Call<ws::float16, int64_t, int64_t, Pooling::mean, 8192>),
    WS_VARIANT("float16 int64 int64 none 8KiB", Call<ws::float16, int64_t, int64_t, Pooling::none, 8192>),
    WS_VARIANT("bfloat16 int32 int32 sum 8KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::sum, 8192>),
    WS_VARIANT("bfloat16 int32 int32 mean 8KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::mean, 8192>),
    WS_VARIANT("bfloat16 int32 int32 none 8KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::none, 8192>),
    WS_VARIANT("bfloat16 int32 int64 sum 8KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::sum, 8192>),
    WS_VARIANT("bfloat16 int32 int64 mean 8KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::mean, 8192>),
    WS_VARIANT("bfloat16 int32 int64 none 8KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::none, 8192>),
    WS_VARIANT("bfloat16 int64 int32 sum 8KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::sum, 8192>),
    WS_VARIANT("bfloat16 int64 int32 mean 8KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::mean, 8192>),
    WS_VARIANT("bfloat16 int64 int32 none 8KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::none, 8192>),
    WS_VARIANT("bfloat16 int64 int64 sum 8KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::sum, 8192>),
    WS_VARIANT("bfloat16 int64 int64 mean 8KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::mean, 8192>),
    WS_VARIANT("bfloat16 int64 int64 none 8KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::none, 8192>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
