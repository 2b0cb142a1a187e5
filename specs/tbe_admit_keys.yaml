# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_admit_keys
doc: As tbe_find_keys, but a key that is due a row gets one, or else a bad index.
private: true
include: [tbe, keys]
kernel: {header: keys/admit.h, function: "ws::keys::admit"}
reference: warpsmith._families.tbe.key_reference.admit

inputs:
  key_map: {group: KeyMap, mutated: true}
  batch: {group: Batch}
  pending: {type: int, doc: The rows of this many earlier lookups stay.}
sizes:
  columns: 0  # a Batch asks for the width of its pooled output, and here is none
outputs:
  found: {dtype: int64, shape: [N], align: 1}
  grants: {dtype: int64, shape: [N, 3], doc: "Grants, of which only the first `grant_count` are written."}
  grant_count: {dtype: int32, shape: [1]}
