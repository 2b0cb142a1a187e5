// Generated from specs/shared/tbe.yaml by build.py. Do not edit.
#pragma once

#include "primitives/platform.h"

namespace ws::tbe {

constexpr int kWays = 32;

enum class Location : int64_t { device, host, cached };

// Where a table lies, or one feature's view of that. Lines and keys are numbered through all tables, so that placement changes no result.
struct Table {
  int64_t first_line;  // Rows are zero-padded to whole 16-byte lines.
  int64_t first_key;  // Keys number the rows of all tables.
  int64_t rows;
  int64_t dim;
  Location location;
  int64_t stored_line;  // Where it begins in device memory, or else in host memory.
  int64_t first_tag;  // Tags number the rows of the cached tables.
  int64_t column;  // A feature's first, in the output.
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

struct BadIndices {
  int64_t total;  // Of bad indices and offsets.
  int64_t flag_address;  // Of an int32 that the host reads without synchronising, or 0.
};

// B bags for each of the T features, in FBGEMM's layout.
template <class index_dtype, class offset_dtype, bool kMutated = false>
struct Batch {
  ::ws::WritableIf<kMutated, index_dtype>* indices;  // [N]
  ::ws::WritableIf<kMutated, offset_dtype>* offsets;  // [offset_count]
  ::ws::WritableIf<kMutated, float>* per_sample_weights;  // [N], or null
};

template <bool kMutated = false>
struct CacheIndex {
  ::ws::WritableIf<kMutated, int32_t>* tags;  // [slot_count]
  ::ws::WritableIf<kMutated, int32_t>* marks;  // [slot_count]
  ::ws::WritableIf<kMutated, ::ws::tbe::Ledger>* ledger;  // [7]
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

// The module's layout, which the kernels trust.
template <bool kMutated = false>
struct Tables {
  ::ws::WritableIf<kMutated, ::ws::tbe::Table>* by_table;  // [table_count, 8]
  ::ws::WritableIf<kMutated, ::ws::tbe::Table>* by_feature;  // [T, 8]
  int64_t rows;
  int64_t cached_rows;
  int64_t columns;
  int64_t max_dim;
  int64_t whole_lines;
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
