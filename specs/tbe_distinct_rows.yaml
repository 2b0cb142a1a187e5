# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_distinct_rows
doc: The rows that a batch used, table by table, and where their gradients belong.
private: true
include: [tbe]
kernel: {header: tbe/distinct_rows.h, function: "ws::tbe::distinct_rows"}
reference: warpsmith._families.tbe.reference.distinct_rows

inputs:
  tables: {group: Tables}
  grouping: {group: Grouping}
outputs:
  row_ids: {dtype: int64, shape: [use_count], doc: "Each row within its table. Only the first `ends.max()` are written."}
  places: {dtype: int64, shape: [use_count], doc: "For each use, the elements of the rows that begin before it."}
  ends: {dtype: int64, shape: [table_count], doc: "Where each table's rows end in `row_ids`, or 0 if it has none."}
