schema: 1
op: span_sums
doc: Sum each span of a signal, by way of scratch memory, and count the visit.
include: [spans]
kernel: {header: span_sums.h, function: "demo::spans::sum"}
reference: fixtures.grouped.reference.span_sums

inputs:
  layout: {group: Layout, mutated: true}
  signal: {group: Signal}
options:
  fault: {type: int, default: 0, doc: "1 overruns a piece of scratch, 2 takes more than it sized, 3 a negative count."}
outputs:
  sums: {dtype: float32, shape: [S]}
