// Generated from specs/shared/tbe.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::tbe {

constexpr int kWays = 32;
constexpr int kWidestRow = 4096;
constexpr int kLeastWindow = 32;
constexpr int kSliceColumns = 128;

enum class Location : int64_t { device, host, cached };

enum class Pooling { sum, mean, none };

enum class Optimizer { sgd, adagrad, rowwise_adagrad, adam, partial_rowwise_adam, lamb };

enum class CachePolicy { lru, lfu };

enum class CacheHitRate { none, mixed, all };

// Where a table lies, or one feature's view of that. Lines and keys are numbered through all tables, so that placement changes no result.
struct Table {
  int64_t first_line;  // Lines number the 16-byte parts of all rows, of which a row's last may be short.
  int64_t first_key;  // Keys number the rows of all tables.
  int64_t rows;
  int64_t dim;
  Location location;
  int64_t stored_line;  // Where it begins in device memory, or else in host memory. Its rows are not padded.
  int64_t first_tag;  // Tags number the rows of the cached tables.
  int64_t column;  // The feature's first column in the output.
  int64_t place;  // The feature's position when features are sorted by table. For a table, that of its first feature.
};

// One feature's view of a table of packed rows.
struct PackedTable {
  int64_t rows;
  int64_t dim;
  int64_t bits;
  Location location;
  int64_t first_byte;  // In device memory, or else in host memory. It is a multiple of 16.
  int64_t column;  // The feature's first, in the output.
  int64_t pitch;  // In bytes.
  int64_t first_code;  // The byte of a row at which its codes start. It is 4 if the scale and the bias come first, as in FBGEMM.
};

// The bags of one feature on one rank, in a variable batch.
struct Span {
  int64_t first_bag;
  int64_t first_output;  // An element of the flat output.
};

// The counters behind cache_stats(), and what else of the cache outlasts a call.
struct Ledger {
  int64_t hits;
  int64_t misses;
  int64_t no_slot;
  int64_t evictions;
  int64_t write_backs;
  int64_t tick;  // Counts fills.
  int64_t bags_overlap;  // It is 0 between fills.
};

struct Progress {
  int64_t steps;
  int64_t seed;  // Of stochastic rounding.
};

// Where bad indices and offsets are reported, if anywhere.
template <bool kMutated = false>
struct BadIndices {
  ::ws::WritableIf<kMutated, int64_t>* total;  // [1], or null
  ::ws::WritableIf<kMutated, int32_t>* flag;  // [1], or null
  int64_t allows_holes;
};

// B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
template <class index_dtype, class offset_dtype, bool kMutated = false>
struct Batch {
  ::ws::WritableIf<kMutated, index_dtype>* indices;  // [N]
  ::ws::WritableIf<kMutated, offset_dtype>* offsets;  // [offset_count]
  ::ws::WritableIf<kMutated, float>* per_sample_weights;  // [N], or null
  ::ws::WritableIf<kMutated, ::ws::tbe::Span>* spans;  // [T * ranks + 1, 2], or null
  int64_t ranks;
  int64_t flat_size;
};

template <bool kMutated = false>
struct CacheIndex {
  ::ws::WritableIf<kMutated, int32_t>* tags;  // [slot_count]
  ::ws::WritableIf<kMutated, int32_t>* marks;  // [slot_count]
  ::ws::WritableIf<kMutated, ::ws::tbe::Ledger>* ledger;  // [7]
};

// The gradient of the output.
template <class grad_dtype, bool kMutated = false>
struct Gradient {
  ::ws::WritableIf<kMutated, grad_dtype>* grad;  // [grad_rows..., grad_width]
  double max_gradient;
  ::ws::WritableIf<kMutated, float>* scaling;  // [3], or null
};

// What tbe_group returned.
template <bool kMutated = false>
struct Grouping {
  ::ws::WritableIf<kMutated, int32_t>* uses;  // [use_count, 2], or null
  ::ws::WritableIf<kMutated, float>* scales;  // [use_count], or null
  int64_t use_count;
};

// The states of each element lie beside its weight, and are laid out alike.
template <bool kMutated = false>
struct OptimizerState {
  ::ws::WritableIf<kMutated, float>* device_states;  // [states, elements]
  ::ws::WritableIf<kMutated, float>* host_states;  // [states, host_elements]
  ::ws::WritableIf<kMutated, float>* cache_states;  // [states, slot_count, slot_width]
  ::ws::WritableIf<kMutated, float>* row_states;  // [stateful_rows]
  ::ws::WritableIf<kMutated, ::ws::tbe::Progress>* progress;  // [2]
};

// The rows and the layout of a module that serves.
template <bool kMutated = false>
struct PackedTables {
  ::ws::WritableIf<kMutated, uint8_t>* on_device;  // [device_bytes]
  ::ws::WritableIf<kMutated, uint8_t>* on_host;  // [host_bytes]
  ::ws::WritableIf<kMutated, ::ws::tbe::PackedTable>* by_feature;  // [T, 8]
  int64_t columns;
  int64_t max_dim;
};

// The module's layout, which the kernels trust.
template <bool kMutated = false>
struct Tables {
  ::ws::WritableIf<kMutated, ::ws::tbe::Table>* by_table;  // [table_count, 9]
  ::ws::WritableIf<kMutated, ::ws::tbe::Table>* by_feature;  // [T, 9]
  int64_t rows;
  int64_t cached_rows;
  int64_t max_rows;
  int64_t columns;
  int64_t max_dim;
  int64_t in_order;
};

// The fused optimizer, and the settings of any.
template <bool kMutated = false>
struct UpdateRule {
  ::ws::WritableIf<kMutated, float>* learning_rate;  // [1]
  int64_t stochastic_rounding;
  double eps;
  double beta1;
  double beta2;
  double weight_decay;
  int64_t decoupled;
};

// The rows of all tables. A row's copy in the cache takes the place of the host's.
template <class dtype, bool kMutated = false>
struct Weights {
  ::ws::WritableIf<kMutated, dtype>* on_device;  // [elements]
  ::ws::WritableIf<kMutated, dtype>* on_host;  // [host_elements]
  ::ws::WritableIf<kMutated, dtype>* in_cache;  // [slot_count, slot_width]
};

}  // namespace ws::tbe
