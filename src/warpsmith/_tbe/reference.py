"""The table-batched embedding's operators."""

import torch

from warpsmith import optim
from warpsmith._philox import rounding_noise
from warpsmith._tbe import batch
from warpsmith._tbe.cache_reference import DIRTY, Stores, placed, slots_of
from warpsmith._tbe.layout import Placed


def forward(
    weights: torch.Tensor,
    host: torch.Tensor,
    cache: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    bad: torch.Tensor,
    columns: int,
    whole_lines: bool,
    pooling: str,
    output_dtype: torch.dtype,
    per_sample_weights: torch.Tensor | None,
    slots: torch.Tensor | None,
    hit_rate: torch.Tensor | None,
) -> torch.Tensor:
    stores, slots = (
        Stores(weights, host, cache, weights.dtype),
        torch.full_like(indices, -1) if slots is None else slots,
    )
    output = weights.new_zeros(
        len(indices) if pooling == "none" else (len(offsets) - 1) // len(features), columns, dtype=torch.float32
    )
    bad[0] += batch.bad_offsets(offsets, len(indices)).sum()
    every_feature = batch.lookups(len(features), len(indices), offsets, pooling, training=False)
    for table, found in zip(placed(features), every_feature, strict=True):
        good = found.where(batch.in_range(table, indices[found.positions]))
        bad[0] += len(found.positions) - len(good.positions)
        rows = stores.read(table, indices[good.positions], slots[good.positions])
        scales = good.shares if per_sample_weights is None else good.shares * per_sample_weights[good.positions]
        output[:, table.column : table.column + table.dim].index_add_(0, good.output_rows, rows * scales[:, None])
    return output.to(output_dtype)


def sample_gradient(
    weights: torch.Tensor,
    host: torch.Tensor,
    cache: torch.Tensor,
    tags: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    grad: torch.Tensor,
    whole_lines: bool,
    pooling: str,
    max_gradient: float,
) -> torch.Tensor:
    result, stores = grad.new_zeros(len(indices)), Stores(weights, host, cache, weights.dtype)
    for table, at, terms in batch.training_terms(placed(features), indices, offsets, pooling, grad, max_gradient):
        result[at] = (terms * stores.read(table, indices[at], slots_of(tags, table, indices[at]))).sum(1)
    return result


def backward(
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
) -> None:
    progress[0] += 1
    step, seed = progress.tolist()
    hyper = optim._Hyper(eps, beta1, beta2, weight_decay, decoupled)
    gradients = batch.table_gradients(
        placed(features), indices, offsets, pooling, grad, max_gradient, per_sample_weights
    )
    flats = [(weights, host, cache), *zip(element_states, host_states, cache_states, strict=True)]
    stores = [Stores(*each, weights.dtype) for each in flats]
    for table, gradient in gradients.items():
        used = gradient.indices()[0]
        slots = slots_of(tags, table, used)
        w, *states = (store.read(table, used, slots).float() for store in stores)
        states += [table.row_states_in(row_states)[used, None]] if len(row_states) else []
        optim._of_variant(optimizer)._update(
            optim._Rows(w, gradient.values(), states, float(learning_rate), step), hyper
        )
        if stochastic_rounding and weights.dtype.itemsize == 2:
            w = _round_stochastically(w, weights.dtype, table, used, seed + step)
        for store, changed in zip(stores, [w, *states], strict=False):
            store.write(table, used, slots, changed)
        if len(row_states):
            table.row_states_in(row_states)[used] = states[-1][:, 0]
        marks[slots[slots >= 0]] |= DIRTY


def _round_stochastically(
    values: torch.Tensor, dtype: torch.dtype, table: Placed, rows: torch.Tensor, seed: int
) -> torch.Tensor:
    """With the noise that the kernel would use: one Philox block for each line of the weights."""
    lines = table.lines(dtype)
    counters = table.first_line + rows[:, None] * lines + torch.arange(lines, device=rows.device)
    noise = rounding_noise(seed, counters).flatten(1)[:, : table.dim]
    factor, dropped = (2.0**-112, 0x1FFF) if dtype == torch.float16 else (1.0, 0xFFFF)
    bits = (values * factor).view(torch.int32) + (noise & dropped).int() & ~dropped
    return torch.where(values.isnan(), values, bits.view(torch.float32) / factor)
