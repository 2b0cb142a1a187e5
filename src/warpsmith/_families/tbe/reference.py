"""The table-batched embedding's operators."""

from collections.abc import Callable, Iterator, Sequence

import torch

from warpsmith._core.philox import rounding_noise
from warpsmith._families.tbe import bags, optimizers
from warpsmith._families.tbe.cache_reference import DIRTY, Stores, fill, placed, slots_of
from warpsmith._families.tbe.grouping import keys_of, unsigned
from warpsmith._families.tbe.layout import PlacedTable
from warpsmith._families.tbe.storage import STEPS
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.tbe import (
    LEAST_WINDOW,
    SLICE_COLUMNS,
    BadIndices,
    Batch,
    CacheIndex,
    Gradient,
    Grouping,
    OptimizerState,
    Progress,
    Tables,
    UpdateRule,
    Weights,
)

Tensor = torch.Tensor

_FIRST_KEY, _DIM = map(PlacedTable._fields.index, ("first_key", "dim"))


def forward(
    weights: Weights,
    tables: Tables,
    batch: Batch,
    output_dtype: torch.dtype,
    bad: BadIndices,
    slots: Tensor | None = None,
) -> Tensor:
    stores = Stores(*weights, weights.on_device.dtype)
    slot_of = torch.full_like(batch.indices, -1) if slots is None else slots

    def read(table: PlacedTable, positions: Tensor) -> Tensor:
        return stores.read(table, batch.indices[positions], slot_of[positions])

    return pooled(placed(tables.by_feature), read, tables.columns, batch, bad).to(output_dtype)


def cached_forward(
    weights: Weights,
    state: OptimizerState,
    cache_index: CacheIndex,
    tables: Tables,
    batch: Batch,
    policy: str,
    output_dtype: torch.dtype,
    bad: BadIndices,
) -> Tensor:
    slots, _ = fill(weights, state, cache_index, tables, batch, policy, ahead=False)
    return forward(weights, tables, batch, output_dtype, bad, slots)


def pooled(
    features: Sequence[bags.Feature],
    read: Callable[[bags.Feature, Tensor], Tensor],
    columns: int,
    batch: Batch,
    bad: BadIndices,
) -> Tensor:
    """`read` gives the float32 rows that a feature's table has for some positions of the batch."""
    indices, offsets, pooling, per_sample_weights, *_ = batch
    rows = len(indices) if pooling == "none" else (len(offsets) - 1) // len(features)
    shape = (1, batch.flat_size) if batch.ranks and pooling != "none" else (rows, columns)
    output = indices.new_zeros(shape, dtype=torch.float32)
    _report(bad, int(bags.bad_offsets(offsets, len(indices)).sum()))
    for table, found in zip(features, bags.lookups(features, batch, training=False), strict=True):
        good = found.where(bags.in_range(table, indices[found.positions]))
        holes = int((indices[found.positions] == bags.HOLE).sum()) if bad.allows_holes else 0
        _report(bad, len(found.positions) - len(good.positions) - holes)
        values = read(table, good.positions)
        scales = good.shares if per_sample_weights is None else good.shares * per_sample_weights[good.positions]
        elements, sums = _sums_by(good.elements, values * scales[:, None])
        output.view(-1)[elements[:, None] + torch.arange(table.dim, device=output.device)] = sums
    return output


def group(tables: Tables, batch: Batch, scaled: bool) -> tuple[Tensor, Tensor]:
    uses = batch.indices.new_tensor([tables.rows, 0], dtype=torch.int64).repeat(len(batch.indices), 1)
    scales = uses.new_zeros(len(uses), dtype=torch.float32)
    for table, (at, elements, shares) in bags.good_lookups(placed(tables.by_feature), batch):
        uses[at] = torch.stack([table.first_key + batch.indices[at].long(), elements], 1)
        scales[at] = shares if batch.per_sample_weights is None else shares * batch.per_sample_weights[at]
    order = uses[:, 0].argsort(stable=True)
    return uses[order].int(), scales[order]


def sample_gradient(
    weights: Weights, cache_index: CacheIndex, tables: Tables, batch: Batch, gradient: Gradient
) -> Tensor:
    result = gradient.grad.new_zeros(len(batch.indices), dtype=torch.float32)
    stores, gradient = Stores(*weights, weights.on_device.dtype), gradient._replace(grad=gradient.grad.contiguous())
    for table, (at, elements, shares) in bags.good_lookups(placed(tables.by_feature), batch):
        rows = batch.indices[at]
        values = stores.read(table, rows, slots_of(cache_index.tags, table, rows))
        result[at] = (_terms(gradient, elements, table.dim) * shares[:, None] * values).sum(1)
    return result


def distinct_rows(tables: Tables, grouping: Grouping) -> tuple[Tensor, Tensor, Tensor]:
    keys = keys_of(grouping)
    begins = (keys != tables.rows) & (keys.diff(prepend=keys[:1] - 1) != 0)
    placed_tables, firsts = placed(tables.by_table), tables.by_table[:, _FIRST_KEY].contiguous()
    owners = _owners(tables, keys).masked_fill(~begins, -1)
    own_keys = bags.split_by(owners, len(placed_tables), keys)
    distinct = torch.cat([own - first for own, first in zip(own_keys, firsts, strict=True)])
    counts, widths = keys.new_tensor(list(map(len, own_keys))), tables.by_table[owners, _DIM] * begins
    row_ids = torch.nn.functional.pad(distinct, (0, len(keys) - len(distinct)))
    return row_ids, widths.cumsum(0) - widths, counts.cumsum(0) * (counts > 0)


def row_gradients(
    tables: Tables, gradient: Gradient, grouping: Grouping, places: Tensor | None, size: int | None
) -> tuple[Tensor, Tensor]:
    cells = 2 * ceil_div(grouping.use_count, LEAST_WINDOW) * ceil_div(tables.max_dim, SLICE_COLUMNS)
    values, squares = (gradient.grad.new_zeros(count, dtype=torch.float32) for count in (size or 0, cells))
    start = 0  # rows follow each other, as tbe_distinct_rows places them
    for _, _, sums in _row_sums(tables, gradient, grouping):
        squares[0] += sums.square().sum()
        if places is not None:
            values[start : (start := start + sums.numel())] = sums.flatten()
    return values, squares


def backward(
    weights: Weights,
    state: OptimizerState,
    cache_index: CacheIndex,
    tables: Tables,
    update: UpdateRule,
    gradient: Gradient,
    grouping: Grouping,
    batch: Batch,
    new_rate: float | None,
) -> None:
    if new_rate is not None:
        update.learning_rate.fill_(new_rate)
    if gradient.scaling is not None and gradient.scaling[2]:
        return
    state.progress[STEPS] += 1
    progress, dtype, row_states = Progress(*state.progress.tolist()), weights.on_device.dtype, state.row_states
    hyper = optimizers.Hyper(update.eps, update.beta1, update.beta2, update.weight_decay, update.decoupled)
    stores = _all_stores(weights, state)
    grouping = grouping if grouping.use_count else Grouping(*group(tables, batch, True), len(batch.indices))
    for table, used, sums in _row_sums(tables, gradient, grouping):
        slots = slots_of(cache_index.tags, table, used)
        w, *states = (store.read(table, used, slots).float() for store in stores)
        states += [table.row_states_in(row_states)[used, None]] if len(row_states) else []
        rows = optimizers.Rows(w, sums, states, float(update.learning_rate), progress.steps)
        optimizers.of_variant(update.optimizer)._update(rows, hyper)
        if update.stochastic_rounding and dtype.itemsize == 2:
            w = _round_stochastically(w, dtype, table, used, progress.seed + progress.steps)
        for store, changed in zip(stores, [w, *states], strict=False):
            store.write(table, used, slots, changed)
        if len(row_states):
            table.row_states_in(row_states)[used] = states[-1][:, 0]
        cache_index.marks[slots[slots >= 0]] |= DIRTY


def read_rows(
    weights: Weights, cache_index: CacheIndex, tables: Tables, bad: BadIndices, index: int, dim: int, ids: Tensor
) -> Tensor:
    table, values = PlacedTable(*tables.by_table[index].tolist()), weights.on_device.new_zeros(len(ids), dim)
    good = bags.in_range(table, ids)
    _report(bad, int((~good).sum()))
    values[good] = Stores(*weights, values.dtype).read(table, ids[good], slots_of(cache_index.tags, table, ids[good]))
    return values


def write_rows(
    weights: Weights,
    state: OptimizerState,
    cache_index: CacheIndex,
    tables: Tables,
    bad: BadIndices,
    index: int,
    ids: Tensor,
    sources: Tensor,
    values: Tensor,
    clears_state: bool,
) -> None:
    table = PlacedTable(*tables.by_table[index].tolist())
    good = bags.in_range(table, ids)
    _report(bad, int((~good).sum()))
    good[:-1] &= ids[:-1] != ids[1:]
    rows, values, (of_weights, *of_states) = ids[good], values[sources[good]], _all_stores(weights, state)
    slots = slots_of(cache_index.tags, table, rows)
    of_weights.write(table, rows, slots, values)
    cache_index.marks[slots[slots >= 0]] |= DIRTY
    if clears_state:
        for store in of_states:
            store.write(table, rows, slots, torch.zeros_like(values))
        if len(state.row_states):
            table.row_states_in(state.row_states)[rows] = 0


def move_states(
    weights: Weights,
    state: OptimizerState,
    cache_index: CacheIndex,
    tables: Tables,
    bad: BadIndices,
    index: int,
    ids: Tensor,
    values: Tensor,
    writes: bool,
) -> None:
    table = PlacedTable(*tables.by_table[index].tolist())
    good = bags.in_range(table, ids)
    _report(bad, int((~good).sum()))
    slots = slots_of(cache_index.tags, table, ids[good])
    for store, own in zip(_all_stores(weights, state)[1:], values, strict=True):
        if writes:
            store.write(table, ids[good], slots, own[good])
            cache_index.marks[slots[slots >= 0]] |= DIRTY
        else:
            own[good] = store.read(table, ids[good], slots)


def _report(bad: BadIndices, count: int) -> None:
    if count and bad.total is not None:
        bad.total.add_(count)
    if count and bad.flag is not None:
        bad.flag.fill_(1)


def _all_stores(weights: Weights, state: OptimizerState) -> list[Stores]:
    flats = [weights, *zip(state.device_states, state.host_states, state.cache_states, strict=True)]
    return [Stores(*each, weights.on_device.dtype) for each in flats]


def _sums_by(labels: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
    distinct, inverse = labels.unique(return_inverse=True)
    return distinct, values.new_zeros(len(distinct), values.shape[1]).index_add_(0, inverse, values)


def _terms(gradient: Gradient, elements: Tensor, dim: int) -> Tensor:
    """The output's true gradient, clamped, from each of these elements on."""
    grad, limit, scaling = gradient
    terms = (grad.flatten().unfold(0, dim, 1)[elements] if len(elements) else grad.new_empty(0, dim)).float()
    return terms.clamp(-limit, limit) if scaling is None else (terms * scaling[0]).clamp(-limit, limit) * scaling[1]


def _row_sums(tables: Tables, gradient: Gradient, grouping: Grouping) -> Iterator[tuple[PlacedTable, Tensor, Tensor]]:
    """For each table that was used: its distinct rows, and their gradients."""
    if grouping.uses is None:
        return
    (keys, elements), gradient = unsigned(grouping.uses).T, gradient._replace(grad=gradient.grad.contiguous())
    placed_tables, every_use = placed(tables.by_table), torch.arange(len(keys), device=keys.device)
    owners = _owners(tables, keys).masked_fill(keys == tables.rows, -1)
    for table, own in zip(placed_tables, bags.split_by(owners, len(placed_tables), every_use), strict=True):
        if len(own):
            terms = _terms(gradient, elements[own], table.dim)
            terms = terms if grouping.scales is None else terms * grouping.scales[own, None]
            yield table, *_sums_by(keys[own] - table.first_key, terms)


def _owners(tables: Tables, keys: Tensor) -> Tensor:
    return torch.bucketize(keys.contiguous(), tables.by_table[:, _FIRST_KEY].contiguous(), right=True) - 1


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
