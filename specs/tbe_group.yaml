# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_group
doc: List a batch's uses, and bring those of each row together.
private: true
include: [tbe]
kernel: {header: tbe/group.h, function: "ws::tbe::group"}
reference: warpsmith._families.tbe.reference.group

inputs:
  tables: {group: Tables}
  batch: {group: Batch}
  scaled: {type: bool, doc: "The batch has per-sample weights, or takes means."}
checks:
  - {rule: output_rows * output_width < 4294967296, why: the output has too many elements to train}
outputs:
  uses:
    dtype: int32
    shape: [N, 2]
    doc: A row's key, and the element of the output where it was added. An index that trains nothing has the key `rows`.
  scales: {dtype: float32, shape: [N], when: scaled}

axes:
  smem_tier: {bind: call, values: [48KiB]}
