"""The tensors behind a TableBatchedEmbedding.

They are not registered as buffers: DistributedDataParallel would overwrite those from rank 0 at every step.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import torch

from warpsmith._core.live_views import Keeper, live
from warpsmith._families.tbe import optimizers
from warpsmith._families.tbe.aliases import movable
from warpsmith._families.tbe.cache import Cache, CacheStats
from warpsmith._families.tbe.host_memory import HostTensor
from warpsmith._families.tbe.key_map import key_map_for
from warpsmith._families.tbe.layout import DEVICE, Layout, PlacedTable
from warpsmith._families.tbe.memory import MemoryEstimate, allocating
from warpsmith.generated.ops import tbe_flush
from warpsmith.generated.shared.tbe import CacheIndex, Ledger, OptimizerState, Progress, Tables, Weights

STEPS, SEED = map(Progress._fields.index, ("steps", "seed"))

_INTEGERS = {2: torch.int16, 4: torch.int32, 8: torch.int64}
_TRAINED = ("weights", "element_states", "row_states", "progress", "learning_rate")
_COUNTERS = ("bad", "ledger")
_META = torch.device("meta")


class Operands(NamedTuple):
    """The argument groups that stay the same from one call to the next."""

    weights: Weights
    state: OptimizerState
    cache_index: CacheIndex
    tables: Tables


class Storage:
    def __init__(self, layout: Layout, optimizer: optimizers.Optimizer | None, device: torch.device) -> None:
        def empty(dtype: torch.dtype, *shape: int) -> torch.Tensor:
            return torch.empty(shape, dtype=dtype, device=_META)

        self.layout, self.optimizer = layout, optimizer
        self.weights = empty(layout.dtype, layout.elements)
        self.element_states = empty(torch.float32, len(optimizer._element_states) if optimizer else 0, layout.elements)
        self.row_states = empty(torch.float32, layout.rows if optimizer and optimizer._row_states else 0)
        self.progress = empty(torch.int64, len(Progress._fields))
        self.learning_rate = empty(torch.float32, 1)
        self._start()
        self.follow(lambda tensor: torch.empty(tensor.shape, dtype=tensor.dtype, device=device))

    @property
    def device(self) -> torch.device:
        return self.weights.device

    def estimate(self) -> MemoryEstimate:
        on_device = sum(getattr(self, name).nbytes for name in (*_TRAINED, *_COUNTERS, "tables", "features"))
        on_device += self.key_map.nbytes if self.key_map else 0
        return MemoryEstimate(on_device + self.cache.nbytes, self.host.cpu.nbytes + self.host_states.cpu.nbytes)

    def operands(self) -> Operands:
        layout, cache, device = self.layout, self.cache, self.device
        host, host_states = self.host.seen_from(device), self.host_states.seen_from(device)
        sizes = layout.rows, layout.cached_rows, layout.max_rows, layout.columns, layout.max_dim
        return Operands(
            Weights(self.weights, host, cache.rows),
            OptimizerState(self.element_states, host_states, cache.states, self.row_states, self.progress),
            CacheIndex(cache.tags, cache.marks, self.ledger),
            Tables(self.tables, self.features, *sizes, layout.in_order, layout.whole_lines),
        )

    def table_weights(self, on_device: bool = False) -> list[torch.Tensor]:
        """`on_device` shows host memory as the device addresses it."""
        host = self.host.seen_from(self.device) if on_device else self.host.cpu
        return [self.kept(table, table.rows_in(self.weights, host, self.layout.dtype)) for table in self.layout.tables]

    def optimizer_states(self, on_device: bool = False) -> list[dict[str, torch.Tensor]]:
        host_states = self.host_states.seen_from(self.device) if on_device else self.host_states.cpu
        return [
            {name: self.kept(table, view) for name, view in self.states_of(table, host_states).items()}
            for table in self.layout.tables
        ]

    def states_of(self, table: PlacedTable, host_states: torch.Tensor) -> dict[str, torch.Tensor]:
        if not self.optimizer:
            return {}
        flats = zip(self.optimizer._element_states, self.element_states, host_states, strict=True)
        states = {name: table.rows_in(device, host, self.layout.dtype) for name, device, host in flats}
        return states | {name: table.row_states_in(self.row_states) for name in self.optimizer._row_states}

    def kept(self, table: PlacedTable, view: torch.Tensor) -> torch.Tensor:
        """A view of rows in host memory flushes before each use, so it is as live as one of rows on the device. A write
        to a keyed table's puts all its rows in the next export."""
        actions: dict[str, Any] = {} if table.location == DEVICE or view.dim() == 1 else {"before_use": self.flush}
        if self.key_map and self.layout.keys[index := self.layout.tables.index(table)]:
            actions["after_write"] = partial(self.key_map.note_overwrite, index, of_keys=False)
        return live(view, Keeper(**actions)) if actions else view

    def plain_views(self, index: int) -> list[torch.Tensor]:
        """Of a table's weights and states, which are current after a flush."""
        table = self.layout.tables[index]
        weights = table.rows_in(self.weights, self.host.cpu, self.layout.dtype)
        return [weights, *self.states_of(table, self.host_states.cpu).values()]

    def flush(self) -> None:
        """Afterwards the CPU may read and write host memory, and the cache holds nothing that could go stale."""
        if self.layout.slots and not self.weights.is_meta and not self.cache.is_known_empty:
            with self.cache.turn():
                tbe_flush(*self.operands())
                self.cache.is_known_empty = not self.cache.captured
        self._wait_for_host_memory()

    def cache_stats(self) -> CacheStats:
        with self.cache.turn():
            ledger = Ledger(*self.ledger.tolist())
        return CacheStats(*(getattr(ledger, name) for name in CacheStats._fields))

    def reset(self) -> None:
        self._wait_for_host_memory()
        self.cache.forget()
        host = self.host.seen_from(self.device)
        for name in _TRAINED:
            getattr(self, name).zero_()
        self.host_states.cpu.zero_()
        # The device draws every table, so that a seed gives the same weights in any location.
        for table, keys in zip(self.layout.tables, self.layout.keys, strict=True):
            rows = table.rows_in(self.weights, host, self.layout.dtype)
            rows.zero_() if keys else rows.normal_()
        if self.key_map:
            self.key_map.clear()
        self.progress[SEED : SEED + 1].random_(2**62)
        self.learning_rate.fill_(self.optimizer.lr if self.optimizer else 0)
        self._wait_for_host_memory()

    def follow(self, convert: Callable[[torch.Tensor], torch.Tensor]) -> bool:
        """Follow a module's move, but not its cast, which would break the layout. Says whether anything moved."""
        sample = convert(self.progress.clone() if self.key_map else self.progress)
        if self.key_map and sample.is_cpu and sample.is_shared():
            raise ValueError("a table has keys; expected none, as processes that share it would race for its rows")
        if self.layout.host_elements and sample.is_cpu and sample.is_shared():
            raise ValueError("a table's location is not 'device'; expected only those, as no others can be shared")
        if sample.device == self.device:
            return self._move(convert)
        need = self.estimate()
        with allocating(need if self.weights.is_meta else need._replace(host_bytes=0), sample.device):
            return self._move(convert)

    def _move(self, convert: Callable[[torch.Tensor], torch.Tensor]) -> bool:
        had_no_data, moved = self.weights.is_meta, {}
        for name in _TRAINED:
            tensor = getattr(self, name)
            bits = tensor.view(_INTEGERS[tensor.itemsize])  # most casts leave integers alone
            result = convert(bits)
            result = result if result.dtype == bits.dtype else bits.to(result.device)
            if result is not bits:
                moved[name] = movable(result.view(tensor.dtype))
        if not moved:
            return False
        self.flush()
        vars(self).update(moved)
        if had_no_data or self.weights.is_meta:
            self._start()
            if not self.weights.is_meta:
                self.reset()
        else:
            vars(self).update({name: getattr(self, name).to(self.device) for name in _COUNTERS})
            earlier = self.key_map
            self._furnish()
            if earlier and self.key_map:
                self.key_map.take_from(earlier)
        return True

    def trained(self) -> dict[str, torch.Tensor]:
        """The tensors on the device that a checkpoint has views of."""
        return {name: getattr(self, name) for name in _TRAINED}

    def take_over(self, tensors: Mapping[str, torch.Tensor], device: torch.device) -> None:
        """Leave the meta device, with these for some of trained(), and with zeros for all else."""
        need = self.estimate()
        with allocating(
            need._replace(device_bytes=need.device_bytes - sum(t.nbytes for t in tensors.values())), device
        ):
            for name, planned in self.trained().items():
                given = tensors[name] if name in tensors else torch.zeros_like(planned, device=device)
                setattr(self, name, movable(given))
            self._start()

    def _start(self) -> None:
        meta, elements = self.weights.is_meta, self.layout.host_elements
        self.host = HostTensor((elements,), self.layout.dtype, meta)
        self.host_states = HostTensor((len(self.element_states), elements), torch.float32, meta)
        self.bad, self.ledger = self.progress.new_zeros(1), self.progress.new_zeros(len(Ledger._fields))
        self._furnish()

    def _furnish(self) -> None:
        """Make what follows from the layout and the device alone, and a map without keys."""
        self.tables = torch.tensor(self.layout.tables, device=self.device)
        self.features = torch.tensor(self.layout.features, device=self.device)
        self.cache = Cache(self.layout, len(self.element_states), self.device)
        self.key_map = key_map_for(self.layout, self.device)

    def _wait_for_host_memory(self) -> None:
        if self.layout.host_elements and self.weights.is_cuda:
            torch.cuda.synchronize(self.device)
