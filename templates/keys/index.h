// The hash index from keys to rows. Its layout depends on the order in which threads come, and no result
// depends on its layout.
//
// A bucket is one 32-byte sector. A key goes into the first bucket with room, from its home on, and is
// counted in each that it passes. So a search ends at a bucket that none has passed, and taking a key out
// leaves no tombstone.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"
#include "shared/keys.h"

namespace ws::keys {

// Rows that a lookup gives in place of one. The tables' kernels skip the first, and report the others.
constexpr int64_t kNoRow = -1, kRefused = -2, kBadMinusOne = INT64_MIN;

// MurmurHash3's finaliser: each bit of the key reaches all of the result. key_reference.py has a twin.
WS_DEVICE uint64_t hash_of(uint64_t key) {
  key = (key ^ key >> 33) * 0xFF51AFD7ED558CCD;
  key = (key ^ key >> 33) * 0xC4CEB9FE1A85EC53;
  return key ^ key >> 33;
}

WS_DEVICE uint32_t place_among(uint64_t hash, int64_t count) {
  return static_cast<uint32_t>((hash >> 32) * static_cast<uint32_t>(count) >> 32);
}

// A KeyMap, as the kernels take it.
struct Map {
  const MappedTable* tables;
  const int32_t *table_of_feature, *remappings;
  int64_t* keys;
  uint32_t* stamps;
  uint8_t* uses;
  uint32_t* index;
  uint64_t* sightings;
  KeyLedger* ledgers;
  int64_t* tick;
  int table_count;

  template <class Call>
  static Map of(const Call& call) {
    const auto& given = call.key_map;
    return {given.mapped,
            given.table_of_feature,
            given.remappings,
            writable<int64_t>(given.keys),
            writable<uint32_t>(given.stamps),
            writable<uint8_t>(given.uses),
            writable<uint32_t>(given.hash_index),
            writable<uint64_t>(given.sightings),
            writable<KeyLedger>(given.ledgers),
            writable<int64_t>(given.tick),
            static_cast<int>(call.mapped_count)};
  }

 private:
  template <class T>
  static T* writable(const void* data) {
    return static_cast<T*>(const_cast<void*>(data));
  }
};

// One key's way through one table's index.
class Search {
 public:
  WS_DEVICE Search(const Map& map, const MappedTable& table, int64_t key)
      : keys_(map.keys + table.first_row),
        words_(map.index + table.first_bucket * kBucketWords),
        key_(key),
        buckets_(static_cast<uint32_t>(table.buckets)),
        row_mask_((1u << table.row_bits) - 1),
        tag_(static_cast<uint32_t>(hash_of(key)) & ~row_mask_),
        at_(place_among(hash_of(key), table.buckets)) {}

  // It branches only between loads, so that a warp's lanes wait for memory together.
  WS_DEVICE int64_t find() {
    for (uint32_t left = buckets_; left; --left, go_on()) {
      const Bucket bucket = *reinterpret_cast<const Bucket*>(words());
      for (uint32_t below = row_mask_ + 1;;) {
        // Tags may be alike, so the rows that have this one are tried from the highest down.
        uint32_t highest = 0;
        WS_UNROLL
        for (int i = 0; i < kEntries; ++i)
          highest = (bucket[i] ^ tag_) < below ? max(highest, bucket[i] ^ tag_) : highest;
        if (!highest) break;
        if (keys_[highest - 1] == key_) return highest - 1;
        below = highest;
      }
      if (!bucket[kEntries]) break;
    }
    return kNoRow;
  }

  WS_DEVICE void prefetch_home() const { prefetch(words()); }

  // Threads may enter keys together, or take them out together.
  WS_DEVICE void enter(uint32_t row) {
    for (uint32_t left = buckets_; left; --left, go_on()) {
      const Bucket bucket = load_racy(reinterpret_cast<const Bucket*>(words()));
      WS_UNROLL
      for (int i = 0; i < kEntries; ++i) {
        if (!bucket[i] && atomic_replace(words() + i, 0u, tag_ | (row + 1))) return;
      }
      atomic_add(words() + kEntries, 1u);
    }
  }

  WS_DEVICE void take_out(uint32_t row) {
    for (uint32_t left = buckets_; left; --left, go_on()) {
      const Bucket bucket = load_racy(reinterpret_cast<const Bucket*>(words()));
      WS_UNROLL
      for (int i = 0; i < kEntries; ++i) {
        if (bucket[i] == (tag_ | (row + 1))) return store_racy(words() + i, 0u);
      }
      atomic_add(words() + kEntries, ~0u);
    }
  }

 private:
  static constexpr int kEntries = kBucketWords - 1;
  using Bucket = Words<kBucketWords>;

  WS_DEVICE uint32_t* words() const { return words_ + uint64_t{at_} * kBucketWords; }
  WS_DEVICE void go_on() { at_ = at_ + 1 < buckets_ ? at_ + 1 : 0; }

  const int64_t* keys_;
  uint32_t* words_;
  int64_t key_;
  uint32_t buckets_, row_mask_, tag_, at_;
};

}  // namespace ws::keys
