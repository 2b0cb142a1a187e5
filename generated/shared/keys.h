// Generated from specs/shared/keys.yaml by build.py. Do not edit.
#pragma once

#include "primitives/launcher.h"

namespace ws::keys {

constexpr int kBucketWords = 8;
constexpr int kSetWays = 8;
constexpr int kMostUses = 63;
constexpr int kGrades = 4096;

enum class Ids : int64_t { rows, keys, pruned };

enum class Eviction : int64_t { never, lru, lfu };

struct MappedTable {
  Ids ids;
  int64_t rows;  // Its capacity, or the length of a pruned table's remapping.
  int64_t first_row;  // Among those of all keyed tables, or among all remappings.
  int64_t first_bucket;
  int64_t buckets;
  int64_t row_bits;  // Of an entry of the index, which hold its row plus one. The others are of the key's hash.
  int64_t admit_after;
  Eviction eviction;
  int64_t first_set;
  int64_t sets;
};

struct KeyLedger {
  int64_t filled;  // No row from this one on has a key.
  int64_t inserts;
  int64_t evictions;
  int64_t refusals;
};

// A row that a key has just been given.
struct Grant {
  int64_t table;
  int64_t row;  // It is -1 for a key that was refused.
  int64_t key;
};

// Which key owns each row of a module's keyed tables. The kernels trust its layout.
template <bool kMutated = false>
struct KeyMap {
  ::ws::WritableIf<kMutated, ::ws::keys::MappedTable>* mapped;  // [mapped_count, 10]
  ::ws::WritableIf<kMutated, int32_t>* table_of_feature;  // [T]
  int64_t most_rows;
  ::ws::WritableIf<kMutated, int32_t>* remappings;  // [remapped]
  ::ws::WritableIf<kMutated, int64_t>* keys;  // [keyed_rows]
  ::ws::WritableIf<kMutated, int32_t>* stamps;  // [keyed_rows]
  ::ws::WritableIf<kMutated, uint8_t>* uses;  // [keyed_rows]
  ::ws::WritableIf<kMutated, int32_t>* hash_index;  // [bucket_count, bucket_words]
  ::ws::WritableIf<kMutated, int64_t>* sightings;  // [set_count, set_ways]
  ::ws::WritableIf<kMutated, ::ws::keys::KeyLedger>* ledgers;  // [mapped_count, 4]
  ::ws::WritableIf<kMutated, int64_t>* tick;  // [1]
};

}  // namespace ws::keys
