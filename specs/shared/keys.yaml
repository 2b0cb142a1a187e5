# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::keys
constants:
  bucket_words: 8  # of the index: seven entries, and a count of the keys that had to go on to the next bucket
  set_ways: 8  # of the sightings
  most_uses: 63  # that lfu counts
  grades: 4096  # of how expendable a row is
enums:
  Ids: [rows, keys, pruned]  # what a table's indices are
  Eviction: [never, lru, lfu]

records:
  MappedTable:
    fields:
      ids: {type: Ids}
      rows: {doc: "Its capacity, or the length of a pruned table's remapping."}
      first_row: {doc: "Among those of all keyed tables, or among all remappings."}
      first_bucket: {}
      buckets: {}
      row_bits: {doc: "Of an entry of the index, which hold its row plus one. The others are of the key's hash."}
      admit_after: {}
      eviction: {type: Eviction}
      first_set: {}
      sets: {}
  KeyLedger:
    fields:
      filled: {doc: No row from this one on has a key.}
      inserts: {}
      evictions: {}
      refusals: {}
  Grant:
    doc: A row that a key has just been given.
    fields: {table: {}, row: {doc: It is -1 for a key that was refused.}, key: {}}

groups:
  KeyMap:
    doc: Which key owns each row of a module's keyed tables. The kernels trust its layout.
    arguments:
      mapped: {record: MappedTable, shape: [mapped_count]}
      table_of_feature: {dtype: int32, shape: [T]}
      most_rows: {type: int, doc: Of any keyed table.}
      remappings: {dtype: int32, shape: [remapped]}
      keys: {dtype: int64, shape: [keyed_rows]}
      stamps: {dtype: int32, shape: [keyed_rows], doc: The tick at which each row was last used or changed.}
      uses: {dtype: uint8, shape: [keyed_rows], doc: "How many batches have used each row, or 0 if it is free."}
      hash_index: {dtype: int32, shape: [bucket_count, bucket_words], doc: It follows from the keys and the uses.}
      sightings: {dtype: int64, shape: [set_count, set_ways], doc: How often keys without a row have been seen.}
      ledgers: {record: KeyLedger, shape: [mapped_count]}
      tick: {dtype: int64, shape: [1], doc: Counts the lookups that can train.}
