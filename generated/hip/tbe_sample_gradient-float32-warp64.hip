// Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
// tbe_sample_gradient: The gradient of the per-sample weights. Private to TableBatchedEmbedding, whose layout it trusts.
// Targets: gfx942, gfx90a, gfx950.

#define WS_WARP_SIZE 64

#include "tbe/sample_gradient.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <class kIndexDtype, class kOffsetDtype, Pooling kPooling, int kSmemTier>
struct Call {
  using dtype = float;
  static constexpr int warp_size = 64;
  using index_dtype = kIndexDtype;
  using offset_dtype = kOffsetDtype;
  static constexpr Pooling pooling = kPooling;
  static constexpr int smem_tier = kSmemTier;

  const dtype* weights;  // [elements]
  const dtype* host;  // [host_elements]
  const dtype* cache;  // [slot_count, slot_width]
  const int32_t* tags;  // [slot_count]
  const int64_t* features;  // [T, 8]
  const index_dtype* indices;  // [N]
  const offset_dtype* offsets;  // [offset_count]
  const float* grad;  // [N if pooling == none else B, columns]
  float* result;  // [N]
  double max_gradient;
  int64_t whole_lines;
  int64_t elements;
  int64_t host_elements;
  int64_t slot_count;
  int64_t slot_width;
  int64_t T;
  int64_t N;
  int64_t offset_count;
  int64_t columns;
  int64_t B;
};

template <class Call>
void run_variant(const void* arguments, ws::Launcher& launcher) {
  ws::tbe::sample_gradient(ws::read_call<Call>(arguments), launcher);
}

const ws::Entry kEntries[] = {
    {"int32 int32 sum 8KiB", run_variant<Call<int32_t, int32_t, Pooling::sum, 8192>>},
    {"int32 int32 mean 8KiB", run_variant<Call<int32_t, int32_t, Pooling::mean, 8192>>},
    {"int32 int32 none 8KiB", run_variant<Call<int32_t, int32_t, Pooling::none, 8192>>},
    {"int32 int64 sum 8KiB", run_variant<Call<int32_t, int64_t, Pooling::sum, 8192>>},
    {"int32 int64 mean 8KiB", run_variant<Call<int32_t, int64_t, Pooling::mean, 8192>>},
    {"int32 int64 none 8KiB", run_variant<Call<int32_t, int64_t, Pooling::none, 8192>>},
    {"int64 int32 sum 8KiB", run_variant<Call<int64_t, int32_t, Pooling::sum, 8192>>},
    {"int64 int32 mean 8KiB", run_variant<Call<int64_t, int32_t, Pooling::mean, 8192>>},
    {"int64 int32 none 8KiB", run_variant<Call<int64_t, int32_t, Pooling::none, 8192>>},
    {"int64 int64 sum 8KiB", run_variant<Call<int64_t, int64_t, Pooling::sum, 8192>>},
    {"int64 int64 mean 8KiB", run_variant<Call<int64_t, int64_t, Pooling::mean, 8192>>},
    {"int64 int64 none 8KiB", run_variant<Call<int64_t, int64_t, Pooling::none, 8192>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
