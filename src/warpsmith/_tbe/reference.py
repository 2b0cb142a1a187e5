"""The table-batched embedding's operators."""

import torch

from warpsmith import optim
from warpsmith._philox import rounding_noise
from warpsmith._tbe import bags
from warpsmith._tbe.bad_indices import TOTAL
from warpsmith._tbe.cache_reference import DIRTY, Stores, placed, slots_of
from warpsmith._tbe.layout import PlacedTable
from warpsmith._tbe.storage import STEPS
from warpsmith.generated.shared.tbe import Batch, CacheIndex, OptimizerState, Progress, Tables, UpdateRule, Weights


def forward(
    weights: Weights,
    tables: Tables,
    batch: Batch,
    bad: torch.Tensor,
    output_dtype: torch.dtype,
    slots: torch.Tensor | None,
    hit_rate: torch.Tensor | None,
) -> torch.Tensor:
    (indices, offsets, pooling, per_sample_weights), features = batch, placed(tables.by_feature)
    stores, slots = Stores(*weights, weights.on_device.dtype), torch.full_like(indices, -1) if slots is None else slots
    rows = len(indices) if pooling == "none" else (len(offsets) - 1) // len(features)
    output = indices.new_zeros(rows, tables.columns, dtype=torch.float32)
    bad[TOTAL] += bags.bad_offsets(offsets, len(indices)).sum()
    every_feature = bags.lookups(len(features), len(indices), offsets, pooling, training=False)
    for table, found in zip(features, every_feature, strict=True):
        good = found.where(bags.in_range(table, indices[found.positions]))
        bad[TOTAL] += len(found.positions) - len(good.positions)
        values = stores.read(table, indices[good.positions], slots[good.positions])
        scales = good.shares if per_sample_weights is None else good.shares * per_sample_weights[good.positions]
        output[:, table.column : table.column + table.dim].index_add_(0, good.output_rows, values * scales[:, None])
    return output.to(output_dtype)


def sample_gradient(
    weights: Weights, cache_index: CacheIndex, tables: Tables, batch: Batch, grad: torch.Tensor, max_gradient: float
) -> torch.Tensor:
    result, stores = grad.new_zeros(len(batch.indices)), Stores(*weights, weights.on_device.dtype)
    for table, at, terms in bags.training_terms(placed(tables.by_feature), batch, grad, max_gradient):
        rows = batch.indices[at]
        result[at] = (terms * stores.read(table, rows, slots_of(cache_index.tags, table, rows))).sum(1)
    return result


def backward(
    weights: Weights,
    state: OptimizerState,
    cache_index: CacheIndex,
    tables: Tables,
    batch: Batch,
    update: UpdateRule,
    grad: torch.Tensor,
    max_gradient: float,
) -> None:
    state.progress[STEPS] += 1
    progress, dtype, row_states = Progress(*state.progress.tolist()), weights.on_device.dtype, state.row_states
    hyper = optim._Hyper(update.eps, update.beta1, update.beta2, update.weight_decay, update.decoupled)
    flats = [weights, *zip(state.device_states, state.host_states, state.cache_states, strict=True)]
    stores = [Stores(*each, dtype) for each in flats]
    for table, gradient in bags.table_gradients(placed(tables.by_feature), batch, grad, max_gradient).items():
        used = gradient.indices()[0]
        slots = slots_of(cache_index.tags, table, used)
        w, *states = (store.read(table, used, slots).float() for store in stores)
        states += [table.row_states_in(row_states)[used, None]] if len(row_states) else []
        rows = optim._Rows(w, gradient.values(), states, float(update.learning_rate), progress.steps)
        optim._of_variant(update.optimizer)._update(rows, hyper)
        if update.stochastic_rounding and dtype.itemsize == 2:
            w = _round_stochastically(w, dtype, table, used, progress.seed + progress.steps)
        for store, changed in zip(stores, [w, *states], strict=False):
            store.write(table, used, slots, changed)
        if len(row_states):
            table.row_states_in(row_states)[used] = states[-1][:, 0]
        cache_index.marks[slots[slots >= 0]] |= DIRTY


def _round_stochastically(
    values: torch.Tensor, dtype: torch.dtype, table: PlacedTable, rows: torch.Tensor, seed: int
) -> torch.Tensor:
    """With the noise that the kernel would use: one Philox block for each line of the weights."""
    lines = table.lines(dtype)
    counters = table.first_line + rows[:, None] * lines + torch.arange(lines, device=rows.device)
    noise = rounding_noise(seed, counters).flatten(1)[:, : table.dim]
    factor, dropped = (2.0**-112, 0x1FFF) if dtype == torch.float16 else (1.0, 0xFFFF)
    bits = (values * factor).view(torch.int32) + (noise & dropped).int() & ~dropped
    return torch.where(values.isnan(), values, bits.view(torch.float32) / factor)
