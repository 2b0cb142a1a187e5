# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::tbe
constants:
  ways: 32  # the slots in each set of the cache
  widest_row: 4096
  least_window: 32  # of the sorted uses that one warp sums
  slice_columns: 128  # the most of a row that one warp sums
enums:
  Location: [device, host, cached]
  Pooling: [sum, mean, none]
  Optimizer: [sgd, adagrad, rowwise_adagrad, adam, partial_rowwise_adam, lamb]
  CachePolicy: [lru, lfu]
  CacheHitRate: [none, mixed, all]  # where a batch's rows are: in the tables, some in each, or in the cache

records:
  Table:
    doc: >
      Where a table lies, or one feature's view of that. Lines and keys are numbered through all tables, so that
      placement changes no result.
    fields:
      first_line: {doc: "Lines number the 16-byte parts of all rows, of which a row's last may be short."}
      first_key: {doc: Keys number the rows of all tables.}
      rows: {}
      dim: {}
      location: {type: Location}
      stored_line: {doc: "Where it begins in device memory, or else in host memory. Its rows are not padded."}
      first_tag: {doc: Tags number the rows of the cached tables.}
      column: {doc: "The feature's first column in the output."}
      place: {doc: "The feature's position when features are sorted by table. For a table, that of its first feature."}
  PackedTable:
    doc: One feature's view of a table of packed rows.
    fields:
      rows: {}
      dim: {}
      bits: {}
      location: {type: Location}
      first_byte: {doc: "In device memory, or else in host memory. It is a multiple of 16."}
      column: {doc: "The feature's first, in the output."}
      pitch: {doc: In bytes.}
      first_code: {doc: "The byte of a row at which its codes start. It is 4 if the scale and the bias come first, as in FBGEMM."}
  Span:
    doc: The bags of one feature on one rank, in a variable batch.
    fields: {first_bag: {}, first_output: {doc: An element of the flat output.}}
  Ledger:
    doc: The counters behind cache_stats(), and what else of the cache outlasts a call.
    fields:
      hits: {}
      misses: {}
      no_slot: {}
      evictions: {}
      write_backs: {}
      tick: {doc: Counts fills.}
      bags_overlap: {doc: It is 0 between fills.}
  Progress:
    fields: {steps: {}, seed: {doc: Of stochastic rounding.}}

groups:
  Weights:
    doc: The rows of all tables. A row's copy in the cache takes the place of the host's.
    arguments:
      on_device: {dtype: dtype, shape: [elements]}
      on_host: {dtype: dtype, shape: [host_elements], doc: "Host memory, as the device addresses it."}
      in_cache: {dtype: dtype, shape: [slot_count, slot_width]}
    checks:
      - {rule: slot_width * itemsize(dtype) % 16 == 0, why: slots must be whole lines}
    axes:
      dtype: {bind: module, values: [float32, float16, bfloat16]}
  OptimizerState:
    doc: The states of each element lie beside its weight, and are laid out alike.
    arguments:
      device_states: {dtype: float32, shape: [states, elements]}
      host_states: {dtype: float32, shape: [states, host_elements]}
      cache_states: {dtype: float32, shape: [states, slot_count, slot_width]}
      row_states: {dtype: float32, shape: [stateful_rows]}
      progress: {record: Progress, shape: []}
  CacheIndex:
    arguments:
      tags: {dtype: int32, shape: [slot_count], doc: "The row in each slot, or -1."}
      marks: {dtype: int32, shape: [slot_count], doc: "Each slot's age, uses and dirty bit."}
      ledger: {record: Ledger, shape: []}
    checks:
      - {rule: slot_count % ways == 0, why: a cache is whole sets}
  Tables:
    doc: The module's layout, which the kernels trust.
    arguments:
      by_table: {record: Table, shape: [table_count]}
      by_feature: {record: Table, shape: [T]}
      rows: {type: int, doc: Of all tables.}
      cached_rows: {type: int, doc: Of all cached tables.}
      max_rows: {type: int}
      columns: {type: int, doc: The width of the output.}
      max_dim: {type: int}
      in_order: {type: bool, doc: The features come in the order of their tables.}
      whole_lines: {type: axis, doc: Every dim is a whole number of lines.}
    axes:
      whole_lines: {bind: call, values: [true, false]}
  PackedTables:
    doc: The rows and the layout of a module that serves.
    arguments:
      on_device: {dtype: uint8, shape: [device_bytes]}
      on_host: {dtype: uint8, shape: [host_bytes], doc: "Host memory, as the device addresses it."}
      by_feature: {record: PackedTable, shape: [T]}
      columns: {type: int, doc: The width of the output.}
      max_dim: {type: int}
      whole_lines: {type: axis, doc: Every dim is a multiple of 16.}
    axes:
      whole_lines: {bind: module, values: [true, false]}
  Batch:
    doc: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
    arguments:
      indices: {dtype: index_dtype, shape: [N], align: 1}
      offsets: {dtype: offset_dtype, shape: [offset_count], align: 1}
      pooling: {type: axis}
      per_sample_weights: {dtype: float32, shape: [N], align: 1, optional: true}
      spans: {record: Span, shape: [T * ranks + 1], optional: true, doc: "By feature, then by rank, and the end."}
      ranks: {type: int, default: 0, doc: It is 0 without spans.}
      flat_size: {type: int, default: 0, doc: "With spans and pooling, the output is one row of this size."}
    sizes:
      B: (offset_count - 1) // max(T, 1)
      output_rows: N if pooling == none else 1 if ranks > 0 else B
      output_width: flat_size if ranks > 0 and pooling != none else columns
    checks:
      - rule: T > 0 and B >= 0 and (ranks > 0 or offset_count == T * B + 1)
        why: offsets needs one entry for each bag of each feature and one more
        message: >
          offsets has {offset_count} entries; expected one entry for each bag of each of the {T} features, and one more
      - {rule: N < 2147483648 and offset_count < 2147483648, why: a batch must have fewer than 2^31 indices and offsets}
    axes:
      index_dtype:  {bind: call, values: [int32, int64]}
      offset_dtype: {bind: call, values: [int32, int64]}
      pooling:      {bind: call, values: [sum, mean, none]}
  BadIndices:
    doc: Where bad indices and offsets are reported, if anywhere.
    arguments:
      total: {dtype: int64, shape: [1], optional: true}
      flag: {dtype: int32, shape: [1], optional: true, doc: "In host memory, so reading it does not synchronise."}
      allows_holes: {type: bool, default: false, doc: "A lookup does not report -1, FBGEMM's mark of a pruned id."}
  Gradient:
    doc: The gradient of the output.
    arguments:
      grad: {dtype: grad_dtype, shape: [grad_rows..., grad_width]}
      max_gradient: {type: float}
      scaling:
        dtype: float32
        shape: [3]
        optional: true
        doc: "A factor before max_gradient, a factor after it, and whether to skip the step."
    checks:
      - {rule: grad_rows * grad_width < 4294967296, why: the output has too many elements to train}
    axes:
      grad_dtype: {bind: call, values: [float32, float16, bfloat16]}
  Grouping:
    doc: What tbe_group returned.
    arguments:
      uses: {dtype: int32, shape: [use_count, 2], optional: true}
      scales: {dtype: float32, shape: [use_count], optional: true}
      use_count: {type: int, default: 0}
  UpdateRule:
    doc: The fused optimizer, and the settings of any.
    arguments:
      learning_rate: {dtype: float32, shape: [1], doc: "On the device, so that a CUDA graph follows it."}
      optimizer: {type: axis}
      stochastic_rounding: {type: bool}
      eps: {type: float}
      beta1: {type: float}
      beta2: {type: float}
      weight_decay: {type: float}
      decoupled: {type: bool}
