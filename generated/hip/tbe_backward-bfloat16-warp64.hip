// Generated from specs/tbe_backward.yaml by build.py. Do not edit.
// tbe_backward: Update each row that a batch used, once. Private to TableBatchedEmbedding, whose layout it trusts.
// Targets: gfx942, gfx90a, gfx950.

#define WS_WARP_SIZE 64

#include "tbe/backward.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <class kIndexDtype, class kOffsetDtype, Pooling kPooling, Optimizer kOptimizer, int kSmemTier>
struct Call {
  using dtype = ws::bfloat16;
  static constexpr int warp_size = 64;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  static constexpr Optimizer optimizer = kOptimizer;
  static constexpr int smem_tier = kSmemTier;

  dtype* weights;  // [elements]
  float* element_states;  // [states, elements]
  dtype* host;  // [host_elements]
  float* host_states;  // [states, host_elements]
  dtype* cache;  // [slot_count, slot_width]
  float* cache_states;  // [states, slot_count, slot_width]
  const int32_t* tags;  // [slot_count]
  int32_t* marks;  // [slot_count]
  float* row_states;  // [stateful_rows]
  int64_t* progress;  // [2]
  const float* learning_rate;  // [1]
  const int64_t* tables;  // [table_count, 8]
  const int64_t* features;  // [T, 8]
  const index_dtype* indices;  // [N]
  const offset_dtype* offsets;  // [offset_count]
  const float* grad;  // [N if pooling == none else B, columns]
  const float* per_sample_weights;  // [N], or null
  int64_t* uses;  // [2, N]
  int64_t* terms;  // [N]
  int32_t* digit_counts;  // [sort_blocks, 512]
  int32_t* long_runs;  // [N // 64 + 1]
  float* sums;  // [N // 64, sum_width]
  uint8_t* step;  // [64]
  double eps;
  double beta1;
  double beta2;
  double weight_decay;
  double max_gradient;
  int64_t rows;
  int64_t max_dim;
  int64_t whole_lines;
  int64_t decoupled;
  int64_t stochastic_rounding;
  int64_t elements;
  int64_t states;
  int64_t host_elements;
  int64_t slot_count;
  int64_t slot_width;
  int64_t stateful_rows;
  int64_t table_count;
  int64_t T;
  int64_t N;
  int64_t offset_count;
  int64_t columns;
  int64_t B;
  int64_t sort_blocks;
  int64_t sum_width;
};

template <class Call>
void run_variant(const void* arguments, ws::Launcher& launcher) {
  ws::tbe::backward(ws::read_call<Call>(arguments), launcher);
}

const ws::Entry kEntries[] = {
    {"int32 int32 sum sgd 48KiB", run_variant<Call<int32_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>>},
    {"int32 int32 sum adagrad 48KiB", run_variant<Call<int32_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>>},
    {"int32 int32 sum rowwise_adagrad 48KiB", run_variant<Call<int32_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>>},
    {"int32 int32 sum adam 48KiB", run_variant<Call<int32_t, int32_t, Pooling::sum, Optimizer::adam, 49152>>},
    {"int32 int32 sum partial_rowwise_adam 48KiB", run_variant<Call<int32_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>>},
    {"int32 int32 sum lamb 48KiB", run_variant<Call<int32_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>>},
    {"int32 int32 mean sgd 48KiB", run_variant<Call<int32_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>>},
    {"int32 int32 mean adagrad 48KiB", run_variant<Call<int32_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>>},
    {"int32 int32 mean rowwise_adagrad 48KiB", run_variant<Call<int32_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>>},
    {"int32 int32 mean adam 48KiB", run_variant<Call<int32_t, int32_t, Pooling::mean, Optimizer::adam, 49152>>},
    {"int32 int32 mean partial_rowwise_adam 48KiB", run_variant<Call<int32_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>>},
    {"int32 int32 mean lamb 48KiB", run_variant<Call<int32_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>>},
    {"int32 int32 none sgd 48KiB", run_variant<Call<int32_t, int32_t, Pooling::none, Optimizer::sgd, 49152>>},
    {"int32 int32 none adagrad 48KiB", run_variant<Call<int32_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>>},
    {"int32 int32 none rowwise_adagrad 48KiB", run_variant<Call<int32_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>>},
    {"int32 int32 none adam 48KiB", run_variant<Call<int32_t, int32_t, Pooling::none, Optimizer::adam, 49152>>},
    {"int32 int32 none partial_rowwise_adam 48KiB", run_variant<Call<int32_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>>},
    {"int32 int32 none lamb 48KiB", run_variant<Call<int32_t, int32_t, Pooling::none, Optimizer::lamb, 49152>>},
    {"int32 int64 sum sgd 48KiB", run_variant<Call<int32_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>>},
    {"int32 int64 sum adagrad 48KiB", run_variant<Call<int32_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>>},
    {"int32 int64 sum rowwise_adagrad 48KiB", run_variant<Call<int32_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>>},
    {"int32 int64 sum adam 48KiB", run_variant<Call<int32_t, int64_t, Pooling::sum, Optimizer::adam, 49152>>},
    {"int32 int64 sum partial_rowwise_adam 48KiB", run_variant<Call<int32_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>>},
    {"int32 int64 sum lamb 48KiB", run_variant<Call<int32_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>>},
    {"int32 int64 mean sgd 48KiB", run_variant<Call<int32_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>>},
    {"int32 int64 mean adagrad 48KiB", run_variant<Call<int32_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>>},
    {"int32 int64 mean rowwise_adagrad 48KiB", run_variant<Call<int32_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>>},
    {"int32 int64 mean adam 48KiB", run_variant<Call<int32_t, int64_t, Pooling::mean, Optimizer::adam, 49152>>},
    {"int32 int64 mean partial_rowwise_adam 48KiB", run_variant<Call<int32_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>>},
    {"int32 int64 mean lamb 48KiB", run_variant<Call<int32_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>>},
    {"int32 int64 none sgd 48KiB", run_variant<Call<int32_t, int64_t, Pooling::none, Optimizer::sgd, 49152>>},
    {"int32 int64 none adagrad 48KiB", run_variant<Call<int32_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>>},
    {"int32 int64 none rowwise_adagrad 48KiB", run_variant<Call<int32_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>>},
    {"int32 int64 none adam 48KiB", run_variant<Call<int32_t, int64_t, Pooling::none, Optimizer::adam, 49152>>},
    {"int32 int64 none partial_rowwise_adam 48KiB", run_variant<Call<int32_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>>},
    {"int32 int64 none lamb 48KiB", run_variant<Call<int32_t, int64_t, Pooling::none, Optimizer::lamb, 49152>>},
    {"int64 int32 sum sgd 48KiB", run_variant<Call<int64_t, int32_t, Pooling::sum, Optimizer::sgd, 49152>>},
    {"int64 int32 sum adagrad 48KiB", run_variant<Call<int64_t, int32_t, Pooling::sum, Optimizer::adagrad, 49152>>},
    {"int64 int32 sum rowwise_adagrad 48KiB", run_variant<Call<int64_t, int32_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>>},
    {"int64 int32 sum adam 48KiB", run_variant<Call<int64_t, int32_t, Pooling::sum, Optimizer::adam, 49152>>},
    {"int64 int32 sum partial_rowwise_adam 48KiB", run_variant<Call<int64_t, int32_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>>},
    {"int64 int32 sum lamb 48KiB", run_variant<Call<int64_t, int32_t, Pooling::sum, Optimizer::lamb, 49152>>},
    {"int64 int32 mean sgd 48KiB", run_variant<Call<int64_t, int32_t, Pooling::mean, Optimizer::sgd, 49152>>},
    {"int64 int32 mean adagrad 48KiB", run_variant<Call<int64_t, int32_t, Pooling::mean, Optimizer::adagrad, 49152>>},
    {"int64 int32 mean rowwise_adagrad 48KiB", run_variant<Call<int64_t, int32_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>>},
    {"int64 int32 mean adam 48KiB", run_variant<Call<int64_t, int32_t, Pooling::mean, Optimizer::adam, 49152>>},
    {"int64 int32 mean partial_rowwise_adam 48KiB", run_variant<Call<int64_t, int32_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>>},
    {"int64 int32 mean lamb 48KiB", run_variant<Call<int64_t, int32_t, Pooling::mean, Optimizer::lamb, 49152>>},
    {"int64 int32 none sgd 48KiB", run_variant<Call<int64_t, int32_t, Pooling::none, Optimizer::sgd, 49152>>},
    {"int64 int32 none adagrad 48KiB", run_variant<Call<int64_t, int32_t, Pooling::none, Optimizer::adagrad, 49152>>},
    {"int64 int32 none rowwise_adagrad 48KiB", run_variant<Call<int64_t, int32_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>>},
    {"int64 int32 none adam 48KiB", run_variant<Call<int64_t, int32_t, Pooling::none, Optimizer::adam, 49152>>},
    {"int64 int32 none partial_rowwise_adam 48KiB", run_variant<Call<int64_t, int32_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>>},
    {"int64 int32 none lamb 48KiB", run_variant<Call<int64_t, int32_t, Pooling::none, Optimizer::lamb, 49152>>},
    {"int64 int64 sum sgd 48KiB", run_variant<Call<int64_t, int64_t, Pooling::sum, Optimizer::sgd, 49152>>},
    {"int64 int64 sum adagrad 48KiB", run_variant<Call<int64_t, int64_t, Pooling::sum, Optimizer::adagrad, 49152>>},
    {"int64 int64 sum rowwise_adagrad 48KiB", run_variant<Call<int64_t, int64_t, Pooling::sum, Optimizer::rowwise_adagrad, 49152>>},
    {"int64 int64 sum adam 48KiB", run_variant<Call<int64_t, int64_t, Pooling::sum, Optimizer::adam, 49152>>},
    {"int64 int64 sum partial_rowwise_adam 48KiB", run_variant<Call<int64_t, int64_t, Pooling::sum, Optimizer::partial_rowwise_adam, 49152>>},
    {"int64 int64 sum lamb 48KiB", run_variant<Call<int64_t, int64_t, Pooling::sum, Optimizer::lamb, 49152>>},
    {"int64 int64 mean sgd 48KiB", run_variant<Call<int64_t, int64_t, Pooling::mean, Optimizer::sgd, 49152>>},
    {"int64 int64 mean adagrad 48KiB", run_variant<Call<int64_t, int64_t, Pooling::mean, Optimizer::adagrad, 49152>>},
    {"int64 int64 mean rowwise_adagrad 48KiB", run_variant<Call<int64_t, int64_t, Pooling::mean, Optimizer::rowwise_adagrad, 49152>>},
    {"int64 int64 mean adam 48KiB", run_variant<Call<int64_t, int64_t, Pooling::mean, Optimizer::adam, 49152>>},
    {"int64 int64 mean partial_rowwise_adam 48KiB", run_variant<Call<int64_t, int64_t, Pooling::mean, Optimizer::partial_rowwise_adam, 49152>>},
    {"int64 int64 mean lamb 48KiB", run_variant<Call<int64_t, int64_t, Pooling::mean, Optimizer::lamb, 49152>>},
    {"int64 int64 none sgd 48KiB", run_variant<Call<int64_t, int64_t, Pooling::none, Optimizer::sgd, 49152>>},
    {"int64 int64 none adagrad 48KiB", run_variant<Call<int64_t, int64_t, Pooling::none, Optimizer::adagrad, 49152>>},
    {"int64 int64 none rowwise_adagrad 48KiB", run_variant<Call<int64_t, int64_t, Pooling::none, Optimizer::rowwise_adagrad, 49152>>},
    {"int64 int64 none adam 48KiB", run_variant<Call<int64_t, int64_t, Pooling::none, Optimizer::adam, 49152>>},
    {"int64 int64 none partial_rowwise_adam 48KiB", run_variant<Call<int64_t, int64_t, Pooling::none, Optimizer::partial_rowwise_adam, 49152>>},
    {"int64 int64 none lamb 48KiB", run_variant<Call<int64_t, int64_t, Pooling::none, Optimizer::lamb, 49152>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
