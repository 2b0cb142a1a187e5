// Generated from specs/embedding_dense_backward.yaml by build.py. Do not edit.
// embedding_dense_backward: The gradient of an embedding table: row r is the sum of the rows of grad whose index is r.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "shared/embedding.h"
#include "embedding/dense_backward.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::embedding;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, class kIndexDtype, Path kPath, bool kWholeLines, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  using index_dtype = kIndexDtype;
  static constexpr Path path = kPath;
  static constexpr bool whole_lines = kWholeLines;
  static constexpr int smem_tier = kSmemTier;

  const dtype* grad;  // [tokens..., D]
  const index_dtype* indices;  // [tokens...]
  dtype* grad_weight;  // [num_weights, D]
  int64_t num_weights;
  int64_t padding_idx;
  int64_t scale_grad_by_freq;
  int64_t tokens;
  int64_t D;
};

WS_HOST_FUNCTION(ws::embedding::dense_backward);

const ws::Entry kEntries[] = {
    WS_VARIANT("float64 int32 direct true 48KiB", Call<double, int32_t, Path::direct, true, 49152>),
    WS_VARIANT("float64 int32 direct false 48KiB", Call<double, int32_t, Path::direct, false, 49152>),
    WS_VARIANT("float64 int32 sorted true 48KiB", Call<double, int32_t, Path::sorted, true, 49152>),
    WS_VARIANT("float64 int32 sorted false 48KiB", Call<double, int32_t, Path::sorted, false, 49152>),
    WS_VARIANT("float64 int64 direct true 48KiB", Call<double, int64_t, Path::direct, true, 49152>),
    WS_VARIANT("float64 int64 direct false 48KiB", Call<double, int64_t, Path::direct, false, 49152>),
    WS_VARIANT("float64 int64 sorted true 48KiB", Call<double, int64_t, Path::sorted, true, 49152>),
    WS_VARIANT("float64 int64 sorted false 48KiB", Call<double, int64_t, Path::sorted, false, 49152>),
    WS_VARIANT("float32 int32 direct true 48KiB", Call<float, int32_t, Path::direct, true, 49152>),
    WS_VARIANT("float32 int32 direct false 48KiB", Call<float, int32_t, Path::direct, false, 49152>),
    WS_VARIANT("float32 int32 sorted true 48KiB", Call<float, int32_t, Path::sorted, true, 49152>),
    WS_VARIANT("float32 int32 sorted false 48KiB", Call<float, int32_t, Path::sorted, false, 49152>),
    WS_VARIANT("float32 int64 direct true 48KiB", Call<float, int64_t, Path::direct, true, 49152>),
    WS_VARIANT("float32 int64 direct false 48KiB", Call<float, int64_t, Path::direct, false, 49152>),
    WS_VARIANT("float32 int64 sorted true 48KiB", Call<float, int64_t, Path::sorted, true, 49152>),
    WS_VARIANT("float32 int64 sorted false 48KiB", Call<float, int64_t, Path::sorted, false, 49152>),
    WS_VARIANT("float16 int32 direct true 48KiB", Call<ws::float16, int32_t, Path::direct, true, 49152>),
    WS_VARIANT("float16 int32 direct false 48KiB", Call<ws::float16, int32_t, Path::direct, false, 49152>),
    WS_VARIANT("float16 int32 sorted true 48KiB", Call<ws::float16, int32_t, Path::sorted, true, 49152>),
    WS_VARIANT("float16 int32 sorted false 48KiB", Call<ws::float16, int32_t, Path::sorted, false, 49152>),
    WS_VARIANT("float16 int64 direct true 48KiB", Call<ws::float16, int64_t, Path::direct, true, 49152>),
    WS_VARIANT("float16 int64 direct false 48KiB", Call<ws::float16, int64_t, Path::direct, false, 49152>),
    WS_VARIANT("float16 int64 sorted true 48KiB", Call<ws::float16, int64_t, Path::sorted, true, 49152>),
    WS_VARIANT("float16 int64 sorted false 48KiB", Call<ws::float16, int64_t, Path::sorted, false, 49152>),
    WS_VARIANT("bfloat16 int32 direct true 48KiB", Call<ws::bfloat16, int32_t, Path::direct, true, 49152>),
    WS_VARIANT("bfloat16 int32 direct false 48KiB", Call<ws::bfloat16, int32_t, Path::direct, false, 49152>),
    WS_VARIANT("bfloat16 int32 sorted true 48KiB", Call<ws::bfloat16, int32_t, Path::sorted, true, 49152>),
    WS_VARIANT("bfloat16 int32 sorted false 48KiB", Call<ws::bfloat16, int32_t, Path::sorted, false, 49152>),
    WS_VARIANT("bfloat16 int64 direct true 48KiB", Call<ws::bfloat16, int64_t, Path::direct, true, 49152>),
    WS_VARIANT("bfloat16 int64 direct false 48KiB", Call<ws::bfloat16, int64_t, Path::direct, false, 49152>),
    WS_VARIANT("bfloat16 int64 sorted true 48KiB", Call<ws::bfloat16, int64_t, Path::sorted, true, 49152>),
    WS_VARIANT("bfloat16 int64 sorted false 48KiB", Call<ws::bfloat16, int64_t, Path::sorted, false, 49152>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
