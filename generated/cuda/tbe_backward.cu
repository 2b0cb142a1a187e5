// Generated from specs/tbe_backward.yaml by build.py. Do not edit.
// tbe_backward: Update each row that a batch used, once.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#include "primitives/launcher.h"
#include "shared/tbe.h"
#include "tbe/backward.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype, class kIndexDtype, class kOffsetDtype, Pooling kPooling, Optimizer kOptimizer, int kSmemTier>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  static constexpr Optimizer optimizer = kOptimizer;
  static constexpr int smem_tier = kSmemTier;

  ::ws::tbe::Weights<dtype, true> weights;
  ::ws::tbe::OptimizerState<true> state;
  ::ws::tbe::CacheIndex<true> cache_index;
  ::ws::tbe::Tables<> tables;
  ::ws::tbe::Batch<index_dtype, offset_dtype> batch;
  ::ws::tbe::UpdateRule<> update;
  const float* grad;  // [output_rows, columns]
  double max_gradient;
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
};

WS_HOST_FUNCTION(ws::tbe::backward);

const ws::Entry kEntries[] = {
    WS_VARIANT("float32 int32 int32 sum sgd 48KiB", Call<float, int32_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int32 int32 sum adagrad 48KiB", Call<float, int32_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int32 int32 sum rowwise_adagrad 48KiB", Call<float, int32_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int32 int32 sum adam 48KiB", Call<float, int32_t, int32_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int32 int32 sum partial_rowwise_adam 48KiB", Call<float, int32_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int32 int32 sum lamb 48KiB", Call<float, int32_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int32 int32 mean sgd 48KiB", Call<float, int32_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int32 int32 mean adagrad 48KiB", Call<float, int32_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int32 int32 mean rowwise_adagrad 48KiB", Call<float, int32_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int32 int32 mean adam 48KiB", Call<float, int32_t, int32_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int32 int32 mean partial_rowwise_adam 48KiB", Call<float, int32_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int32 int32 mean lamb 48KiB", Call<float, int32_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int32 int32 none sgd 48KiB", Call<float, int32_t, int32_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int32 int32 none adagrad 48KiB", Call<float, int32_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int32 int32 none rowwise_adagrad 48KiB", Call<float, int32_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int32 int32 none adam 48KiB", Call<float, int32_t, int32_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int32 int32 none partial_rowwise_adam 48KiB", Call<float, int32_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int32 int32 none lamb 48KiB", Call<float, int32_t, int32_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int32 int64 sum sgd 48KiB", Call<float, int32_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int32 int64 sum adagrad 48KiB", Call<float, int32_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int32 int64 sum rowwise_adagrad 48KiB", Call<float, int32_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int32 int64 sum adam 48KiB", Call<float, int32_t, int64_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int32 int64 sum partial_rowwise_adam 48KiB", Call<float, int32_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int32 int64 sum lamb 48KiB", Call<float, int32_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int32 int64 mean sgd 48KiB", Call<float, int32_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int32 int64 mean adagrad 48KiB", Call<float, int32_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int32 int64 mean rowwise_adagrad 48KiB", Call<float, int32_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int32 int64 mean adam 48KiB", Call<float, int32_t, int64_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int32 int64 mean partial_rowwise_adam 48KiB", Call<float, int32_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int32 int64 mean lamb 48KiB", Call<float, int32_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int32 int64 none sgd 48KiB", Call<float, int32_t, int64_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int32 int64 none adagrad 48KiB", Call<float, int32_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int32 int64 none rowwise_adagrad 48KiB", Call<float, int32_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int32 int64 none adam 48KiB", Call<float, int32_t, int64_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int32 int64 none partial_rowwise_adam 48KiB", Call<float, int32_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int32 int64 none lamb 48KiB", Call<float, int32_t, int64_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int64 int32 sum sgd 48KiB", Call<float, int64_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int64 int32 sum adagrad 48KiB", Call<float, int64_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int64 int32 sum rowwise_adagrad 48KiB", Call<float, int64_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int64 int32 sum adam 48KiB", Call<float, int64_t, int32_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int64 int32 sum partial_rowwise_adam 48KiB", Call<float, int64_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int64 int32 sum lamb 48KiB", Call<float, int64_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int64 int32 mean sgd 48KiB", Call<float, int64_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int64 int32 mean adagrad 48KiB", Call<float, int64_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int64 int32 mean rowwise_adagrad 48KiB", Call<float, int64_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int64 int32 mean adam 48KiB", Call<float, int64_t, int32_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int64 int32 mean partial_rowwise_adam 48KiB", Call<float, int64_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int64 int32 mean lamb 48KiB", Call<float, int64_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int64 int32 none sgd 48KiB", Call<float, int64_t, int32_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int64 int32 none adagrad 48KiB", Call<float, int64_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int64 int32 none rowwise_adagrad 48KiB", Call<float, int64_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int64 int32 none adam 48KiB", Call<float, int64_t, int32_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int64 int32 none partial_rowwise_adam 48KiB", Call<float, int64_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int64 int32 none lamb 48KiB", Call<float, int64_t, int32_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int64 int64 sum sgd 48KiB", Call<float, int64_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int64 int64 sum adagrad 48KiB", Call<float, int64_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int64 int64 sum rowwise_adagrad 48KiB", Call<float, int64_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int64 int64 sum adam 48KiB", Call<float, int64_t, int64_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int64 int64 sum partial_rowwise_adam 48KiB", Call<float, int64_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int64 int64 sum lamb 48KiB", Call<float, int64_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int64 int64 mean sgd 48KiB", Call<float, int64_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int64 int64 mean adagrad 48KiB", Call<float, int64_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int64 int64 mean rowwise_adagrad 48KiB", Call<float, int64_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int64 int64 mean adam 48KiB", Call<float, int64_t, int64_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int64 int64 mean partial_rowwise_adam 48KiB", Call<float, int64_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int64 int64 mean lamb 48KiB", Call<float, int64_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float32 int64 int64 none sgd 48KiB", Call<float, int64_t, int64_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float32 int64 int64 none adagrad 48KiB", Call<float, int64_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float32 int64 int64 none rowwise_adagrad 48KiB", Call<float, int64_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float32 int64 int64 none adam 48KiB", Call<float, int64_t, int64_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float32 int64 int64 none partial_rowwise_adam 48KiB", Call<float, int64_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float32 int64 int64 none lamb 48KiB", Call<float, int64_t, int64_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int32 int32 sum sgd 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int32 int32 sum adagrad 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int32 int32 sum rowwise_adagrad 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int32 int32 sum adam 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int32 int32 sum partial_rowwise_adam 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int32 int32 sum lamb 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int32 int32 mean sgd 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int32 int32 mean adagrad 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int32 int32 mean rowwise_adagrad 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int32 int32 mean adam 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int32 int32 mean partial_rowwise_adam 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int32 int32 mean lamb 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int32 int32 none sgd 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int32 int32 none adagrad 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int32 int32 none rowwise_adagrad 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int32 int32 none adam 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int32 int32 none partial_rowwise_adam 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int32 int32 none lamb 48KiB", Call<ws::float16, int32_t, int32_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int32 int64 sum sgd 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int32 int64 sum adagrad 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int32 int64 sum rowwise_adagrad 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int32 int64 sum adam 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int32 int64 sum partial_rowwise_adam 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int32 int64 sum lamb 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int32 int64 mean sgd 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int32 int64 mean adagrad 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int32 int64 mean rowwise_adagrad 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int32 int64 mean adam 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int32 int64 mean partial_rowwise_adam 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int32 int64 mean lamb 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int32 int64 none sgd 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int32 int64 none adagrad 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int32 int64 none rowwise_adagrad 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int32 int64 none adam 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int32 int64 none partial_rowwise_adam 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int32 int64 none lamb 48KiB", Call<ws::float16, int32_t, int64_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int64 int32 sum sgd 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int64 int32 sum adagrad 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int64 int32 sum rowwise_adagrad 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int64 int32 sum adam 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int64 int32 sum partial_rowwise_adam 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int64 int32 sum lamb 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int64 int32 mean sgd 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int64 int32 mean adagrad 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int64 int32 mean rowwise_adagrad 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int64 int32 mean adam 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int64 int32 mean partial_rowwise_adam 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int64 int32 mean lamb 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int64 int32 none sgd 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int64 int32 none adagrad 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int64 int32 none rowwise_adagrad 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int64 int32 none adam 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int64 int32 none partial_rowwise_adam 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int64 int32 none lamb 48KiB", Call<ws::float16, int64_t, int32_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int64 int64 sum sgd 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int64 int64 sum adagrad 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int64 int64 sum rowwise_adagrad 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int64 int64 sum adam 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int64 int64 sum partial_rowwise_adam 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int64 int64 sum lamb 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int64 int64 mean sgd 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int64 int64 mean adagrad 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int64 int64 mean rowwise_adagrad 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int64 int64 mean adam 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int64 int64 mean partial_rowwise_adam 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int64 int64 mean lamb 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("float16 int64 int64 none sgd 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("float16 int64 int64 none adagrad 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("float16 int64 int64 none rowwise_adagrad 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("float16 int64 int64 none adam 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("float16 int64 int64 none partial_rowwise_adam 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("float16 int64 int64 none lamb 48KiB", Call<ws::float16, int64_t, int64_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int32 int32 sum sgd 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int32 int32 sum adagrad 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int32 sum rowwise_adagrad 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int32 sum adam 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int32 int32 sum partial_rowwise_adam 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int32 int32 sum lamb 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int32 int32 mean sgd 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int32 int32 mean adagrad 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int32 mean rowwise_adagrad 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int32 mean adam 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int32 int32 mean partial_rowwise_adam 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int32 int32 mean lamb 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int32 int32 none sgd 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int32 int32 none adagrad 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int32 none rowwise_adagrad 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int32 none adam 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int32 int32 none partial_rowwise_adam 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int32 int32 none lamb 48KiB", Call<ws::bfloat16, int32_t, int32_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int32 int64 sum sgd 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int32 int64 sum adagrad 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int64 sum rowwise_adagrad 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int64 sum adam 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int32 int64 sum partial_rowwise_adam 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int32 int64 sum lamb 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int32 int64 mean sgd 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int32 int64 mean adagrad 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int64 mean rowwise_adagrad 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int64 mean adam 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int32 int64 mean partial_rowwise_adam 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int32 int64 mean lamb 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int32 int64 none sgd 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int32 int64 none adagrad 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int64 none rowwise_adagrad 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int32 int64 none adam 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int32 int64 none partial_rowwise_adam 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int32 int64 none lamb 48KiB", Call<ws::bfloat16, int32_t, int64_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int64 int32 sum sgd 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int64 int32 sum adagrad 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int32 sum rowwise_adagrad 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int32 sum adam 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int64 int32 sum partial_rowwise_adam 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int64 int32 sum lamb 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int64 int32 mean sgd 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int64 int32 mean adagrad 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int32 mean rowwise_adagrad 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int32 mean adam 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int64 int32 mean partial_rowwise_adam 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int64 int32 mean lamb 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int64 int32 none sgd 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int64 int32 none adagrad 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int32 none rowwise_adagrad 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int32 none adam 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int64 int32 none partial_rowwise_adam 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int64 int32 none lamb 48KiB", Call<ws::bfloat16, int64_t, int32_t, Pooling::none, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int64 int64 sum sgd 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int64 int64 sum adagrad 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int64 sum rowwise_adagrad 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int64 sum adam 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::sum, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int64 int64 sum partial_rowwise_adam 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int64 int64 sum lamb 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int64 int64 mean sgd 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int64 int64 mean adagrad 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int64 mean rowwise_adagrad 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int64 mean adam 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::mean, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int64 int64 mean partial_rowwise_adam 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int64 int64 mean lamb 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>),
    WS_VARIANT("bfloat16 int64 int64 none sgd 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::none, Optimizer::sgd, 49152>),
    WS_VARIANT("bfloat16 int64 int64 none adagrad 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int64 none rowwise_adagrad 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>),
    WS_VARIANT("bfloat16 int64 int64 none adam 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::none, Optimizer::adam, 49152>),
    WS_VARIANT("bfloat16 int64 int64 none partial_rowwise_adam 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>),
    WS_VARIANT("bfloat16 int64 int64 none lamb 48KiB", Call<ws::bfloat16, int64_t, int64_t, Pooling::none, Optimizer::lamb, 49152>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
