# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: write_kv
doc: Write each token's key and value into its slot of a paged KV cache.
kernel: {header: write_kv.h, function: "llm::write_kv"}
reference: .reference.write_kv

# With `layout: rows`, slices of a fused QKV tensor and the halves kv[:, 0] and kv[:, 1] of a cache need no copy.
inputs:
  key: {dtype: dtype, shape: [tokens, width...], layout: rows}
  value: {dtype: dtype, shape: [tokens, width...], layout: rows}
  key_cache: {dtype: dtype, shape: [pages, page_size, width...], layout: rows, mutated: true}
  value_cache: {dtype: dtype, shape: [pages, page_size, width...], layout: rows, mutated: true}
  slots: {dtype: int64, shape: [tokens], align: 1, doc: "Each is page * page_size + offset, or negative for padding."}
sizes:
  vectors: width * itemsize(dtype) >> 4
checks:
  - {rule: width * itemsize(dtype) & 15 == 0, why: a key must be whole 16-byte vectors}
  - {rule: "max(tokens * vectors, pages * page_size) < 1 << 31", why: threads and slots are counted in 32 bits}

axes:
  dtype: {bind: call, values: [bfloat16, float16, float8_e4m3fn]}
