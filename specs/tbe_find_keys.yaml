# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_find_keys
doc: The row of each index of a batch, or -1 if its key has none. It changes nothing.
private: true
include: [tbe, keys]
kernel: {header: keys/find.h, function: "ws::keys::find"}
reference: warpsmith._families.tbe.key_reference.find

inputs:
  key_map: {group: KeyMap}
  batch: {group: Batch}
  allows_holes: {type: bool}
sizes:
  columns: 0  # a Batch asks for the width of its pooled output, and here is none
outputs:
  found: {dtype: int64, shape: [N], align: 1}
