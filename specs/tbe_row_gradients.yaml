# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_row_gradients
doc: The gradient of each row that a batch used, or the sum of their squares.
private: true
include: [tbe]
kernel: {header: tbe/row_gradients.h, function: "ws::tbe::row_gradients"}
reference: warpsmith._families.tbe.reference.row_gradients

inputs:
  tables: {group: Tables}
  gradient: {group: Gradient}
  grouping: {group: Grouping}
  places: {dtype: int64, shape: [use_count], optional: true, doc: "At a row's first use, where in `values` it begins."}
  size: {type: int, optional: true, doc: "Of `values`, if those are wanted."}
sizes:
  value_count: 0 if size is None else size
  cells: 2 * ceil_div(use_count, least_window) * ceil_div(max_dim, slice_columns)
outputs:
  values: {dtype: float32, shape: [value_count], when: size is not None}
  squares: {dtype: float32, shape: [cells], when: size is None, zeroed: true, doc: Parts of the sum of squares.}
