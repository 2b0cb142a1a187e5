# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 1
namespace: ws::tbe
constants:
  ways: 32  # the slots in each set of the cache
enums:
  Location: [device, host, cached]

records:
  Table:
    doc: >
      Where a table lies, or one feature's view of that. Lines and keys are numbered through all tables, so that
      placement changes no result.
    fields:
      first_line: {doc: Rows are zero-padded to whole 16-byte lines.}
      first_key: {doc: Keys number the rows of all tables.}
      rows: {}
      dim: {}
      location: {type: Location}
      stored_line: {doc: "Where it begins in device memory, or else in host memory."}
      first_tag: {doc: Tags number the rows of the cached tables.}
      column: {doc: "A feature's first, in the output."}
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
  BadIndices:
    fields:
      total: {doc: Of bad indices and offsets.}
      flag_address: {doc: "Of an int32 that the host reads without synchronising, or 0."}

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
      columns: {type: int, doc: The width of the output.}
      max_dim: {type: int}
      whole_lines: {type: bool, doc: Every dim is a whole number of lines.}
  Batch:
    doc: B bags for each of the T features, in FBGEMM's layout.
    arguments:
      indices: {dtype: index_dtype, shape: [N], align: 1}
      offsets: {dtype: offset_dtype, shape: [offset_count], align: 1}
      pooling: {type: axis}
      per_sample_weights: {dtype: float32, shape: [N], align: 1, optional: true}
    sizes:
      B: (offset_count - 1) // max(T, 1)
      output_rows: N if pooling == none else B
    checks:
      - rule: T > 0 and offset_count == T * B + 1 and B >= 0
        why: offsets needs one entry for each bag of each feature and one more
      - {rule: N < 2147483648 and offset_count < 2147483648, why: the batch is too large}
    axes:
      index_dtype:  {bind: call, values: [int32, int64]}
      offset_dtype: {bind: call, values: [int32, int64]}
      pooling:      {bind: call, values: [sum, mean, none]}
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
