# Generated from specs/tbe_backward.yaml by build.py. Do not edit.
"""The binding of tbe_backward."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def tbe_backward(
    weights: torch.Tensor,
    element_states: torch.Tensor,
    host: torch.Tensor,
    host_states: torch.Tensor,
    cache: torch.Tensor,
    cache_states: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    row_states: torch.Tensor,
    progress: torch.Tensor,
    learning_rate: torch.Tensor,
    tables: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    grad: torch.Tensor,
    rows: int,
    max_dim: int,
    whole_lines: bool,
    pooling: str,
    optimizer: str,
    eps: float,
    beta1: float,
    beta2: float,
    weight_decay: float,
    decoupled: bool,
    max_gradient: float,
    stochastic_rounding: bool,
    per_sample_weights: torch.Tensor | None = None,
) -> None:
    """Update each row that a batch used, once. Private to TableBatchedEmbedding, whose layout it trusts.

    Args:
        weights: [elements].
        element_states: [states, elements].
        host: [host_elements]. Host memory, as the device addresses it.
        host_states: [states, host_elements].
        cache: [slot_count, slot_width].
        cache_states: [states, slot_count, slot_width].
        tags: [slot_count]. The row in each slot, or -1.
        marks: [slot_count]. As Mark in tbe/stores.h.
        row_states: [stateful_rows].
        progress: [2]. The steps taken, then the seed.
        learning_rate: [1].
        tables: [table_count, 8].
        features: [T, 8]. Where each feature finds its table, as Table in tbe/batch.h.
        indices: [N].
        offsets: [offset_count].
        grad: [N if pooling == none else B, columns].
        rows: The rows of all tables.
        max_dim:
        whole_lines: Every dim is a whole number of 16-byte lines of weights.
        pooling:
        optimizer:
        eps:
        beta1:
        beta2:
        weight_decay:
        decoupled:
        max_gradient:
        stochastic_rounding:
        per_sample_weights: [N].
    """
    weights = _rt.expect("weights", weights, torch.Tensor)
    element_states = _rt.expect("element_states", element_states, torch.Tensor)
    host = _rt.expect("host", host, torch.Tensor)
    host_states = _rt.expect("host_states", host_states, torch.Tensor)
    cache = _rt.expect("cache", cache, torch.Tensor)
    cache_states = _rt.expect("cache_states", cache_states, torch.Tensor)
    tags = _rt.expect("tags", tags, torch.Tensor)
    marks = _rt.expect("marks", marks, torch.Tensor)
    row_states = _rt.expect("row_states", row_states, torch.Tensor)
    progress = _rt.expect("progress", progress, torch.Tensor)
    learning_rate = _rt.expect("learning_rate", learning_rate, torch.Tensor)
    tables = _rt.expect("tables", tables, torch.Tensor)
    features = _rt.expect("features", features, torch.Tensor)
    indices = _rt.expect("indices", indices, torch.Tensor)
    offsets = _rt.expect("offsets", offsets, torch.Tensor)
    grad = _rt.expect("grad", grad, torch.Tensor)
    rows = _rt.expect("rows", rows, int)
    max_dim = _rt.expect("max_dim", max_dim, int)
    whole_lines = _rt.expect("whole_lines", whole_lines, bool)
    pooling = _rt.expect("pooling", pooling, str)
    optimizer = _rt.expect("optimizer", optimizer, str)
    eps = _rt.expect("eps", eps, float)
    beta1 = _rt.expect("beta1", beta1, float)
    beta2 = _rt.expect("beta2", beta2, float)
    weight_decay = _rt.expect("weight_decay", weight_decay, float)
    decoupled = _rt.expect("decoupled", decoupled, bool)
    max_gradient = _rt.expect("max_gradient", max_gradient, float)
    stochastic_rounding = _rt.expect("stochastic_rounding", stochastic_rounding, bool)
    if per_sample_weights is not None:
        per_sample_weights = _rt.expect("per_sample_weights", per_sample_weights, torch.Tensor)
    (_run if _rt.is_plain_call(weights, element_states, host, host_states, cache, cache_states, tags, marks, row_states, progress, learning_rate, tables, features, indices, offsets, grad, per_sample_weights) else _call)(weights, element_states, host, host_states, cache, cache_states, tags, marks, row_states, progress, learning_rate, tables, features, indices, offsets, grad, rows, max_dim, whole_lines, pooling, optimizer, eps, beta1, beta2, weight_decay, decoupled, max_gradient, stochastic_rounding, per_sample_weights)


def _describe(
    weights: torch.Tensor,
    element_states: torch.Tensor,
    host: torch.Tensor,
    host_states: torch.Tensor,
    cache: torch.Tensor,
    cache_states: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    row_states: torch.Tensor,
    progress: torch.Tensor,
    learning_rate: torch.Tensor,
    tables: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    grad: torch.Tensor,
    rows: int,
    max_dim: int,
    whole_lines: bool,
    pooling: str,
    optimizer: str,
    eps: float,
    beta1: float,
    beta2: float,
    weight_decay: float,
    decoupled: bool,
    max_gradient: float,
    stochastic_rounding: bool,
    per_sample_weights: torch.Tensor | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = weights.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of weights")
    index_dtype = indices.dtype
    OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    offset_dtype = offsets.dtype
    OPERATOR.axes["offset_dtype"].check(offset_dtype, "the dtype of offsets")
    OPERATOR.axes["pooling"].check(pooling, "pooling")
    OPERATOR.axes["optimizer"].check(optimizer, "optimizer")
    _rt.check_rank("weights", weights, "[elements]", exactly=1)
    _rt.check_rank("element_states", element_states, "[states, elements]", exactly=2)
    _rt.check_rank("host", host, "[host_elements]", exactly=1)
    _rt.check_rank("cache", cache, "[slot_count, slot_width]", exactly=2)
    _rt.check_rank("row_states", row_states, "[stateful_rows]", exactly=1)
    _rt.check_rank("tables", tables, "[table_count, 8]", exactly=2)
    _rt.check_rank("features", features, "[T, 8]", exactly=2)
    _rt.check_rank("indices", indices, "[N]", exactly=1)
    _rt.check_rank("offsets", offsets, "[offset_count]", exactly=1)
    _rt.check_rank("grad", grad, "[N if pooling == none else B, columns]", exactly=2)
    elements = weights.shape[-1]
    states = element_states.shape[-2]
    host_elements = host.shape[-1]
    slot_count = cache.shape[-2]
    slot_width = cache.shape[-1]
    stateful_rows = row_states.shape[-1]
    table_count = tables.shape[-2]
    T = features.shape[-2]
    N = indices.shape[-1]
    offset_count = offsets.shape[-1]
    columns = grad.shape[-1]
    B = (offset_count - 1) // torch.sym_max(T, 1)
    sort_blocks = torch.sym_min(_rt.ceil_div(N, 4096), 128)
    sum_width = _rt.ceil_div(max_dim, 8) * 8
    _rt.check(T > 0 and offset_count == T * B + 1 and (B >= 0), "offsets needs one entry for each bag of each feature and one more", "T > 0 and offset_count == T * B + 1 and B >= 0", {"T": T, "offset_count": offset_count, "B": B})
    _rt.check(N < 2147483648 and offset_count < 2147483648, "the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    _rt.check((N if pooling == 'none' else B) * columns < 4294967296, "the output has too many elements to train", "(N if pooling == none else B) * columns < 4294967296", {"pooling": pooling, "N": N, "B": B, "columns": columns})
    _rt.check_tensor("weights", weights, (elements,), dtype, weights.device)
    _rt.check_tensor("element_states", element_states, (states, elements), torch.float32, weights.device)
    _rt.check_tensor("host", host, (host_elements,), dtype, weights.device)
    _rt.check_tensor("host_states", host_states, (states, host_elements), torch.float32, weights.device)
    _rt.check_tensor("cache", cache, (slot_count, slot_width), dtype, weights.device)
    _rt.check_tensor("cache_states", cache_states, (states, slot_count, slot_width), torch.float32, weights.device)
    _rt.check_tensor("tags", tags, (slot_count,), torch.int32, weights.device)
    _rt.check_tensor("marks", marks, (slot_count,), torch.int32, weights.device)
    _rt.check_tensor("row_states", row_states, (stateful_rows,), torch.float32, weights.device)
    _rt.check_tensor("progress", progress, (2,), torch.int64, weights.device)
    _rt.check_tensor("learning_rate", learning_rate, (1,), torch.float32, weights.device)
    _rt.check_tensor("tables", tables, (table_count, 8), torch.int64, weights.device)
    _rt.check_tensor("features", features, (T, 8), torch.int64, weights.device)
    _rt.check_tensor("indices", indices, (N,), index_dtype, weights.device)
    _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, weights.device)
    _rt.check_tensor("grad", grad, (N if pooling == 'none' else B, columns), torch.float32, weights.device)
    _rt.check_tensor("per_sample_weights", per_sample_weights, (N,), torch.float32, weights.device)
    return _rt.Call(
        values={"dtype": dtype, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "optimizer": optimizer, "rows": rows, "max_dim": max_dim, "whole_lines": whole_lines, "decoupled": decoupled, "stochastic_rounding": stochastic_rounding, "elements": elements, "states": states, "host_elements": host_elements, "slot_count": slot_count, "slot_width": slot_width, "stateful_rows": stateful_rows, "table_count": table_count, "T": T, "N": N, "offset_count": offset_count, "columns": columns, "B": B, "sort_blocks": sort_blocks, "sum_width": sum_width},
        outputs=[],
    )


def _layouts(elements: _typing.Any, states: _typing.Any, host_elements: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, stateful_rows: _typing.Any, table_count: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, columns: _typing.Any, dtype: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, optimizer: _typing.Any, rows: _typing.Any, max_dim: _typing.Any, whole_lines: _typing.Any, decoupled: _typing.Any, stochastic_rounding: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    B = (offset_count - 1) // torch.sym_max(T, 1)
    return {
        "weights": ((elements,), dtype),
        "element_states": ((states, elements), torch.float32),
        "host": ((host_elements,), dtype),
        "host_states": ((states, host_elements), torch.float32),
        "cache": ((slot_count, slot_width), dtype),
        "cache_states": ((states, slot_count, slot_width), torch.float32),
        "tags": ((slot_count,), torch.int32),
        "marks": ((slot_count,), torch.int32),
        "row_states": ((stateful_rows,), torch.float32),
        "progress": ((2,), torch.int64),
        "learning_rate": ((1,), torch.float32),
        "tables": ((table_count, 8), torch.int64),
        "features": ((T, 8), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
        "grad": ((N if pooling == 'none' else B, columns), torch.float32),
        "per_sample_weights": ((N,), torch.float32),
    }


OPERATOR = _rt.Operator(
    name="tbe_backward",
    module=__name__,
    module_file=__file__,
    binding=tbe_backward,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._tbe.reference.backward",
    arguments=[
        _rt.Argument("weights", "tensor", "Tensor(weights_!) weights", align=16, mutated=True),
        _rt.Argument("element_states", "tensor", "Tensor(element_states_!) element_states", align=16, mutated=True),
        _rt.Argument("host", "tensor", "Tensor(host_!) host", align=16, mutated=True),
        _rt.Argument("host_states", "tensor", "Tensor(host_states_!) host_states", align=16, mutated=True),
        _rt.Argument("cache", "tensor", "Tensor(cache_!) cache", align=16, mutated=True),
        _rt.Argument("cache_states", "tensor", "Tensor(cache_states_!) cache_states", align=16, mutated=True),
        _rt.Argument("tags", "tensor", "Tensor tags", align=16),
        _rt.Argument("marks", "tensor", "Tensor(marks_!) marks", align=16, mutated=True),
        _rt.Argument("row_states", "tensor", "Tensor(row_states_!) row_states", align=16, mutated=True),
        _rt.Argument("progress", "tensor", "Tensor(progress_!) progress", align=16, mutated=True),
        _rt.Argument("learning_rate", "tensor", "Tensor learning_rate", align=16),
        _rt.Argument("tables", "tensor", "Tensor tables", align=16),
        _rt.Argument("features", "tensor", "Tensor features", align=16),
        _rt.Argument("indices", "tensor", "Tensor indices"),
        _rt.Argument("offsets", "tensor", "Tensor offsets"),
        _rt.Argument("grad", "tensor", "Tensor grad", align=16),
        _rt.Argument("rows", "int", "SymInt rows"),
        _rt.Argument("max_dim", "int", "SymInt max_dim"),
        _rt.Argument("whole_lines", "bool", "bool whole_lines"),
        _rt.Argument("pooling", "axis", "str pooling"),
        _rt.Argument("optimizer", "axis", "str optimizer"),
        _rt.Argument("eps", "float", "float eps"),
        _rt.Argument("beta1", "float", "float beta1"),
        _rt.Argument("beta2", "float", "float beta2"),
        _rt.Argument("weight_decay", "float", "float weight_decay"),
        _rt.Argument("decoupled", "bool", "bool decoupled"),
        _rt.Argument("max_gradient", "float", "float max_gradient"),
        _rt.Argument("stochastic_rounding", "bool", "bool stochastic_rounding"),
        _rt.Argument("per_sample_weights", "tensor", "Tensor? per_sample_weights=None"),
    ],
    outputs=[
    ],
    workspaces=lambda N, sort_blocks, sum_width: [
        ((2, N), torch.int64),  # uses
        ((N,), torch.int64),  # terms
        ((sort_blocks, 512), torch.int32),  # digit_counts
        ((N // 64 + 1,), torch.int32),  # long_runs
        ((N // 64, sum_width), torch.float32),  # sums
        ((64,), torch.uint8),  # step
    ],
    integers=("rows", "max_dim", "whole_lines", "decoupled", "stochastic_rounding", "elements", "states", "host_elements", "slot_count", "slot_width", "stateful_rows", "table_count", "T", "N", "offset_count", "columns", "B", "sort_blocks", "sum_width"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_backward.yaml:55",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_backward.yaml:56",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_backward.yaml:57",
        ),
        _rt.Axis(
            "offset_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_backward.yaml:58",
        ),
        _rt.Axis(
            "pooling",
            "call",
            {"sum": "sum", "mean": "mean", "none": "none"},
            "specs/tbe_backward.yaml:59",
        ),
        _rt.Axis(
            "optimizer",
            "call",
            {"sgd": "sgd", "adagrad": "adagrad", "rowwise_adagrad": "rowwise_adagrad", "adam": "adam", "partial_rowwise_adam": "partial_rowwise_adam", "lamb": "lamb"},
            "specs/tbe_backward.yaml:60",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {49152: "48KiB"},
            "specs/tbe_backward.yaml:61",
        ),
    ],
    library="tbe_backward-{dtype}-warp{warp_size}",
)
_run: _typing.Callable[..., None] = _rt.register(OPERATOR)
_call: _typing.Callable[..., None] = _rt.overload(OPERATOR, "default")
