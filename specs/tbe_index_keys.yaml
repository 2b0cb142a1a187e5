# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_index_keys
doc: Enter the keys of some rows of one table in the index, or take them out. Free rows are passed over.
private: true
include: [tbe, keys]
kernel: {header: keys/find.h, function: "ws::keys::index_rows"}
reference: warpsmith._families.tbe.key_reference.index_rows

inputs:
  key_map: {group: KeyMap, mutated: true}
  table: {type: int}
  enters: {type: bool}
  of_all_rows: {type: bool}
  rows: {dtype: int64, shape: [count], align: 1, doc: "Or else of these, which are distinct."}
