"""The table-batched embedding's operators."""

import torch

from warpsmith import optim
from warpsmith._reference.philox import rounding_noise
from warpsmith._tbe import batch
from warpsmith._tbe.layout import Placed


def _placed(features: torch.Tensor) -> list[Placed]:
    return [Placed(*fields) for fields in features.tolist()]


def forward(
    weights: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    bad: torch.Tensor,
    columns: int,
    whole_lines: bool,
    pooling: str,
    output_dtype: torch.dtype,
    per_sample_weights: torch.Tensor | None,
    cache: torch.Tensor | None,
    slots: torch.Tensor | None,
    *_: object,
) -> torch.Tensor:
    output = weights.new_zeros(
        len(indices) if pooling == "none" else (len(offsets) - 1) // len(features), columns, dtype=torch.float32
    )
    bad[0] += batch.bad_offsets(offsets, len(indices)).sum()
    every_feature = batch.lookups(len(features), len(indices), offsets, pooling, training=False)
    for table, found in zip(_placed(features), every_feature, strict=True):
        good = found.where(batch.in_range(table, indices[found.positions]))
        bad[0] += len(found.positions) - len(good.positions)
        rows = table.rows_in(weights, weights.dtype)[indices[good.positions]]
        if cache is not None and slots is not None:
            slot = slots[good.positions]
            rows[slot >= 0] = cache[slot[slot >= 0], : table.dim]
        scales = good.shares if per_sample_weights is None else good.shares * per_sample_weights[good.positions]
        output[:, table.column : table.column + table.dim].index_add_(0, good.output_rows, rows * scales[:, None])
    return output.to(output_dtype)


def sample_gradient(
    weights: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    grad: torch.Tensor,
    whole_lines: bool,
    pooling: str,
    max_gradient: float,
) -> torch.Tensor:
    result = grad.new_zeros(len(indices))
    for table, at, terms in batch.training_terms(_placed(features), indices, offsets, pooling, grad, max_gradient):
        result[at] = (terms * table.rows_in(weights, weights.dtype)[indices[at]]).sum(1)
    return result


def backward(
    weights: torch.Tensor,
    element_states: torch.Tensor,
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
        _placed(features), indices, offsets, pooling, grad, max_gradient, per_sample_weights
    )
    for table, gradient in gradients.items():
        used, stored = gradient.indices()[0], table.rows_in(weights, weights.dtype)
        states = [
            state.view(table.rows, 1) if state.dim() == 1 else state
            for state in table.states_in(element_states, row_states, weights.dtype)
        ]
        changing = optim._Rows(
            stored[used].float(), gradient.values(), [s[used] for s in states], float(learning_rate), step
        )
        optim._of_variant(optimizer)._update(changing, hyper)
        if stochastic_rounding and weights.dtype.itemsize == 2:
            changing.w = _round_stochastically(changing.w, weights.dtype, table, used, seed + step)
        for target, changed in zip([stored, *states], [changing.w, *changing.states], strict=True):
            target[used] = changed.to(target.dtype)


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
