"""TableBatchedEmbedding."""

import copy
import dataclasses
import math
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import torch

from warpsmith._core.live_views import Keeper, live
from warpsmith._core.runtime.checks import expect
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.torch_private import is_exporting, subclasses_as_plain
from warpsmith._families.tbe import bad_indices, checkpoint, optimizers, pickling, tracing
from warpsmith._families.tbe.autograd import Lookups
from warpsmith._families.tbe.cache import CacheStats
from warpsmith._families.tbe.exports import Rows
from warpsmith._families.tbe.exposure import ExposedForTraining
from warpsmith._families.tbe.key_map import KeyStats, checked_keyed, is_keyed
from warpsmith._families.tbe.keyed import KeyedTables
from warpsmith._families.tbe.layout import Layout, Table, cache_slots, checked_map, restored, stored
from warpsmith._families.tbe.memory import MemoryEstimate
from warpsmith._families.tbe.opaque import Handle
from warpsmith._families.tbe.parameter import TablesParameter
from warpsmith._families.tbe.passes import Passes, Settings
from warpsmith._families.tbe.rate import LearningRate
from warpsmith._families.tbe.resizing import resized
from warpsmith._families.tbe.row_access import RowIds, SomeRows, rows_of_keys
from warpsmith._families.tbe.seen_rows import SeenRows
from warpsmith._families.tbe.storage import Storage
from warpsmith._families.tbe.table_optimizer import SteppedTables
from warpsmith._families.tbe.trainer import UPDATES, Trainer
from warpsmith._families.tbe.variable import Sizes

_STAND_IN = "_trainable"  # the name of the parameter that stands for fused tables
_DEFAULT_OPTIMIZER = optimizers.SGD(lr=0.01)
_REPLACED = (
    "a table's parameter was replaced, and lookups would miss it; use copy_() instead, and keep tables with "
    "optimizer=None among fully_shard's ignored_params"
)
# The attributes that a pickle leaves out.
_REBUILT = (
    "_arguments",
    "_compiled_call_impl",
    "_getters",
    "_handle",
    "_layout",
    "_leaf_offsets",
    "_lookups",
    "_optimizer",
    "_own_parameters",
    "_passes",
    "_rate",
    "_settings",
    "_stepped_tables",
    "_storage",
    "_trainer",
)


class TableBatchedEmbedding(ExposedForTraining):
    """Many embedding tables, looked up in one launch and trained by a fused optimizer.

    Args:
        tables: The tables.
        feature_table_map: The table of each feature. By default, feature t reads table t.
        pooling: "sum" or "mean" give [batch, sum of the features' dims]; "none" gives [indices, dim].
        dtype: How weights are stored.
        output_dtype: The type of the result. Sums are taken in float32 either way.
        optimizer: One of warpsmith.optim, or None to make the tables parameters with sparse gradients.
        stochastic_rounding: Round the updates of 16-bit tables without bias, seeded from torch's generator.
        max_gradient: Clamp the output's gradient to plus or minus this.
        cache_fraction: The size of the cache, as a share of the cached tables' rows.
        cache_rows: Its size in rows, in place of cache_fraction. Either is rounded up to a multiple of 32.
        cache_policy: "lfu" keeps rows longer the more batches use them; "lru" evicts the least recently used.
        on_bad_index: "raise_later" raises IndexError, on a GPU at a later lookup. "raise" synchronises, and raises
            at once. "warn" warns at a later lookup, and "ignore" only counts.
        device: By default, torch's default device.
        update: With "auto", the tables step with the optimizer that holds this module's parameter, or if none does,
            when backward() ends. With "step" they always wait for an optimizer. With "backward" each lookup's backward
            pass is a step, as in FBGEMM.
        per_rank: Each rank of a distributed model owns its tables, which are no replicas.
    """

    _allows_holes = False  # an index of -1 is skipped in silence, as FBGEMM's interface needs

    def __init__(
        self,
        tables: Sequence[Table],
        *,
        feature_table_map: Sequence[int] | None = None,
        pooling: str = "sum",
        dtype: torch.dtype = torch.float32,
        output_dtype: torch.dtype = torch.float32,
        optimizer: optimizers.Optimizer | None = _DEFAULT_OPTIMIZER,
        stochastic_rounding: bool = True,
        max_gradient: float | None = None,
        cache_fraction: float = 0.2,
        cache_rows: int | None = None,
        cache_policy: str = "lfu",
        on_bad_index: str = "raise_later",
        device: torch.device | str | int | None = None,
        update: str = "auto",
        per_rank: bool = False,
    ) -> None:
        super().__init__()
        axes = OPERATORS["tbe_forward"].axes
        for name, value in [("pooling", pooling), ("dtype", dtype), ("output_dtype", output_dtype)]:
            axes[name].check(value, name)
        OPERATORS["tbe_fill"].axes["cache_policy"].check(cache_policy, "cache_policy")
        if optimizer is not None and not isinstance(optimizer, optimizers.Optimizer):
            raise TypeError(
                f"optimizer is of type {type(optimizer).__name__}; expected one of warpsmith.optim, or None"
            )
        if max_gradient is not None and not expect("max_gradient", max_gradient, float) > 0:
            raise ValueError(f"max_gradient is {max_gradient}; expected a positive number, or None")
        bad_indices.check_mode(on_bad_index)
        if update not in UPDATES:
            raise ValueError(f"update is {update!r}; expected 'auto', 'backward' or 'step'")
        if update == "step" and optimizer is None:
            raise ValueError("optimizer is None; expected one of warpsmith.optim, which update='step' applies")

        tables = [expect("an item of tables", table, Table) for table in tables]
        if optimizer is None and any(table.location != "device" for table in tables):
            raise ValueError("optimizer is None; expected one of warpsmith.optim, as only device tables are parameters")
        if optimizer is None and any(table.keys for table in tables):
            raise ValueError(
                "optimizer is None; expected one of warpsmith.optim, whose state a row's new key can reset"
            )
        features, slots = checked_map(feature_table_map, len(tables)), cache_slots(tables, cache_fraction, cache_rows)
        self._layout = Layout(tables, features, dtype, pooling != "none", slots)
        self._optimizer = optimizer
        clips = max_gradient is not None and max_gradient < torch.finfo(torch.float32).max
        limit = float(max_gradient) if max_gradient and clips else math.inf
        stochastic = expect("stochastic_rounding", stochastic_rounding, bool)
        self._settings = Settings(pooling, output_dtype, limit, stochastic, cache_policy)
        self._arguments: dict[str, Any] = vars(self._settings) | {
            "tables": [stored(table) for table in tables],
            "feature_table_map": features,
            "dtype": dtype,
            "optimizer": optimizer,
            "cache_rows": slots,
            "on_bad_index": on_bad_index,
            "update": update,
        }
        self._stepped_tables: Callable[[], SteppedTables | None] = lambda: None
        with torch.inference_mode(False):  # even a lookup writes, to its count of bad indices
            place = torch.get_default_device() if device is None else torch.device(device)
            self._storage = Storage(self._layout, optimizer, place)
            self._rate = LearningRate(self._storage)
            self._trainer = Trainer(update, self._rate) if optimizer else None
            self._connect()
        self.per_rank = per_rank

    @property
    def per_rank(self) -> bool:
        """Then norms and overflows cover all ranks' tables, and on several ranks state_dict()'s keys name the rank."""
        return bool(self._arguments["per_rank"])

    @per_rank.setter
    def per_rank(self, per_rank: bool) -> None:
        if expect("per_rank", per_rank, bool) and not self._trainer:
            raise ValueError("optimizer is None; expected one of warpsmith.optim, as parameters are replicas")
        self._arguments["per_rank"] = per_rank
        if self._trainer:
            self._trainer.per_rank = per_rank

    @classmethod
    def estimate_memory(cls, tables: Sequence[Table], **options: Any) -> MemoryEstimate:
        """What a module with these arguments would need. Nothing is allocated."""
        return cls(tables, **{**options, "device": "meta"})._storage.estimate()

    def forward(
        self,
        indices: torch.Tensor,
        offsets: torch.Tensor,
        per_sample_weights: torch.Tensor | None = None,
        *,
        batch_sizes: Sizes | None = None,
    ) -> torch.Tensor:
        """With T features and a batch of B, bag (t, b) is indices[offsets[t * B + b] : offsets[t * B + b + 1]].

        With `batch_sizes`, feature t has batch_sizes[t][r] bags on rank r. Bags go by feature and then by rank. The
        pooled result is flat, and goes by rank, then by feature, then by bag.

        In eval(), a module with keyed tables admits no key and trains no table.
        """
        weights, passes = per_sample_weights, self._passes
        if weights is not None and expect("per_sample_weights", weights, torch.Tensor).is_floating_point():
            weights = weights.float()
        if torch.compiler.is_compiling():
            if is_exporting():
                return tracing.exported_lookup(self, indices, offsets, weights, batch_sizes)
            if not self._trainer and any(self._parameters.get(name) is not own for name, own in self._own_parameters):
                raise RuntimeError(_REPLACED)
            return tracing.compiled_lookup(self, indices, offsets, weights, batch_sizes)
        if keyed := self._lookups.keyed:
            leaf = self._leaves()[0] if self.training else self._leaves()[0].detach()
            batch = passes.batch_of(indices, offsets, weights, batch_sizes)
            indices = keyed.rows_for(batch, torch.is_grad_enabled() and leaf.requires_grad)
            if torch.is_grad_enabled():
                return self._lookups.tracked(indices, offsets, weights, batch_sizes, leaf)
        if not torch.is_grad_enabled():
            if not self._trainer:
                self._leaves()
            return self._lookups.forward(passes.batch_of(indices, offsets, weights, batch_sizes))
        return self._lookups.tracked(indices, offsets, weights, batch_sizes, *self._leaves())

    def read_rows(self, table: int, rows: RowIds) -> torch.Tensor:
        """A copy of these rows, [len(rows), dim]. The three row methods keep the cache, and do not synchronise.

        For a keyed table they take keys. One without a row reads as zeros, and writing to it is a bad index.
        """
        if not (keyed := self._keyed_if(table)):
            return SomeRows(self._passes, table, rows).read()
        found = rows_of_keys(keyed.map, self._layout, table, rows, raises=False)[1]
        return SomeRows(self._passes, table, found, checks=False).read(reports=False)

    def write_rows(self, table: int, rows: RowIds, values: torch.Tensor) -> None:
        """Their optimizer state stays. Of a row that is named twice, the last values count."""
        self._rows_to_change(table, rows)[0].write(values)

    def reset_rows(self, table: int, rows: RowIds) -> None:
        """Draw new first weights for these rows, or give keys their own again, and zero their optimizer state."""
        some, of_keys = self._rows_to_change(table, rows)
        some.reset(draws=of_keys is None)
        if of_keys and (keyed := self._lookups.keyed):
            keyed.restart(table, *of_keys)

    def export_rows(self, table: int, since: torch.Tensor | None = None) -> Rows:
        """A copy of a keyed table's rows, or of those changed since the export of this token. This synchronises."""
        return self._keyed_for(table, "export_rows").export_rows(table, since)

    def import_rows(self, table: int, rows: Rows, *, replace: bool = False) -> None:
        """Remove some keys of a keyed table, and add or overwrite others, whole or not at all. This synchronises.

        With `replace`, every key that `rows` lacks is removed.
        """
        self._keyed_for(table, "import_rows").import_rows(table, rows, replace)

    def resize(self, table: int, rows: int) -> None:
        """Give a keyed table another capacity that holds its keys. Like a move, this outdates views and CUDA graphs."""
        checked_keyed(self._layout, table, "resize")
        tables = [restored(each) for each in self._arguments["tables"]]
        keyed, trainer = self._lookups.keyed, self._trainer
        tables[table] = dataclasses.replace(tables[table], rows=rows)
        assert keyed and trainer
        if keyed.pending.count():
            raise RuntimeError("a lookup still awaits its backward pass or its step; expected resize() after those")
        old = self._layout
        layout = Layout(tables, old.table_of_feature, old.dtype, self._settings.pooling != "none", old.slots)
        with torch.inference_mode(False):
            vars(self._storage).update(vars(resized(self._storage, layout, table)))
            self._layout = layout
            self._arguments["tables"] = [stored(each) for each in tables]
            trainer.parameter.grad = None  # it has been spent, on rows that have moved
            self._connect()

    def key_stats(self, table: int) -> KeyStats:
        """A keyed table's count of keys, and its inserts, evictions and refusals so far. This synchronises."""
        return self._keyed_for(table, "key_stats").map.stats(table)

    def table_weights(self) -> list[torch.Tensor]:
        """A live [rows, dim] view of each table. Those in host memory are CPU tensors."""
        self.flush()
        return self._storage.table_weights()

    def optimizer_states(self) -> list[dict[str, torch.Tensor]]:
        """For each table, live float32 views of its optimizer's states by name: [rows, dim], or [rows]."""
        self.flush()
        return self._storage.optimizer_states()

    def set_learning_rate(self, lr: float | torch.Tensor) -> None:
        """Takes effect in captured CUDA graphs and compiled code too. A tensor on the GPU is not waited for."""
        if self._optimizer is None:
            raise ValueError("optimizer is None; set the learning rate on the PyTorch optimizer instead")
        self._rate.set(lr)

    def bad_index_count(self) -> int:
        """How many bad indices and offsets all forward passes have met. This synchronises."""
        return int(self._storage.bad)

    def prefetch(self, indices: torch.Tensor, offsets: torch.Tensor, *, batch_sizes: Sizes | None = None) -> None:
        """Start to bring a later batch's rows into the cache, on another stream. No result depends on it."""
        indices, offsets = expect("indices", indices, torch.Tensor), expect("offsets", offsets, torch.Tensor)
        if not torch.compiler.is_compiling():
            batch, keyed = self._passes.batch_of(indices, offsets, None, batch_sizes), self._lookups.keyed
            self._passes.prefetch(
                batch._replace(indices=keyed.map.find(batch)) if keyed and self._layout.slots else batch
            )

    def flush(self) -> None:
        """Write the cache back and empty it. If any table is in host memory, this synchronises."""
        self._storage.flush()

    def cache_stats(self) -> CacheStats:
        """Hits, misses, rows that found no slot, evictions and write-backs so far. This synchronises."""
        return self._storage.cache_stats()

    def reset_parameters(self) -> None:
        """Draw weights as torch.nn.EmbeddingBag does, and start the optimizer afresh."""
        if self._trainer and self._optimizer:
            self._trainer.before_change()
            self._rate.known, self._trainer.parameter.grad = self._optimizer.lr, None
        self._storage.reset()

    def register_parameter(self, name: str, param: torch.nn.Parameter | None) -> None:
        super().register_parameter(name, param)
        if name == _STAND_IN:
            self._follow_parameter()

    def extra_repr(self) -> str:
        layout, pooling = self._layout, self._settings.pooling
        cache = f", cache_rows={layout.slots}" if layout.slots else ""
        return f"{len(layout.tables)} tables, {layout.rows} rows, pooling={pooling}, optimizer={self._optimizer}{cache}"

    def _replace_optimizer(self, optimizer: optimizers.Optimizer) -> None:
        """By one of its kind with other settings. The learning rate stays."""
        if self._optimizer and optimizer._hyper() != self._optimizer._hyper():
            self._passes.outdate_graphs()
        self._optimizer = self._storage.optimizer = self._arguments["optimizer"] = optimizer
        self._passes.follow_optimizer(self._storage)

    def _allow_holes(self) -> None:
        self._allows_holes = True
        self._passes.alarm = self._new_alarm()

    def _new_alarm(self) -> bad_indices.Alarm:
        return bad_indices.Alarm(self._storage.bad, self._arguments["on_bad_index"], self._skips_holes)

    @property
    def _skips_holes(self) -> bool:
        """A key without a row reaches the kernels as a hole."""
        return self._allows_holes or self._layout.has_keys

    def _keyed_if(self, table: int) -> KeyedTables | None:
        return self._lookups.keyed if is_keyed(self._layout, table) else None

    def _keyed_for(self, table: int, method: str) -> KeyedTables:
        keyed = self._keyed_if(checked_keyed(self._layout, table, method))
        if keyed is None or self._storage.weights.is_meta:
            raise ValueError(f"the module is on the meta device; expected one that has rows, for {method}()")
        return keyed

    def _is_parameter(self, name: str) -> bool:
        return self._optimizer is None and name.startswith("weight_")

    def _rank_prefix(self) -> str:
        has_peers = self.per_rank and torch.distributed.is_initialized() and torch.distributed.get_world_size() > 1
        return f"rank_{torch.distributed.get_rank()}_" if has_peers else ""

    def _stands_in(self) -> bool:
        return self._trainer is not None

    def _of_table_optimizer(self) -> dict[str, torch.nn.Parameter]:
        return {} if (tables := self._stepped_tables()) is None else {"_stepped": tables}

    @property
    def _stepped(self) -> SteppedTables:
        """It holds this module, which therefore does not hold it."""
        if (tables := self._stepped_tables()) is None:
            self._stepped_tables = weakref.ref(tables := SteppedTables(self))
        return tables

    def _load_from_state_dict(self, *arguments: Any) -> None:
        if self._trainer:
            self._trainer.before_change()
        super()._load_from_state_dict(*arguments)
        self._rate.known = None
        if key_map := self._storage.key_map:
            key_map.refresh()  # now, as a CUDA graph's replay would not

    def _rows_to_change(self, table: int, rows: RowIds) -> tuple[SomeRows, tuple[torch.Tensor, torch.Tensor] | None]:
        """And for a keyed table, the keys and their rows."""
        of_keys = None
        if keyed := self._keyed_if(table):
            of_keys = rows_of_keys(keyed.map, self._layout, table, rows, self._passes.alarm.raises_at_once)
            keyed.stamp(table, rows := of_keys[1])
        checked = SomeRows(self._passes, table, rows, checks=keyed is None)
        if self._trainer:
            self._trainer.before_change()
        else:
            torch.autograd.graph.increment_version(getattr(self, f"weight_{table}"))
        return checked, of_keys

    def _follow_parameter(self) -> None:
        """fully_shard registers a DTensor, and for the length of each pass a plain parameter in its place."""
        trainer, given = self._trainer, self._parameters[_STAND_IN]
        if trainer is None or given is None or given is trainer.parameter:
            return
        if hasattr(given, "device_mesh"):
            trainer.parameter = given
        elif not hasattr(trainer.parameter, "device_mesh"):
            trainer.parameter = TablesParameter.adopting(given)

    def _connect(self) -> None:
        """Set up all that depends on where the storage is."""
        storage, settings, trainer = self._storage, self._settings, self._trainer
        self._passes = passes = Passes(storage, settings, self._new_alarm())
        if trainer is None:
            leaves = {f"weight_{index}": view for index, view in enumerate(self.table_weights())}
        else:
            trainer.passes, trainer.seen_rows = passes, SeenRows(passes)
            dtype = getattr(self._parameters.get(_STAND_IN), "dtype", None)
            leaves = {_STAND_IN: torch.zeros(1, dtype=dtype, device=storage.device)}
        for name, data in leaves.items():
            old = self._parameters.get(name)
            if old is None or old.is_meta != data.is_meta:
                self.register_parameter(name, torch.nn.Parameter(data, old is None or old.requires_grad))
            elif type(old) in (torch.nn.Parameter, TablesParameter):  # and not a shard of fully_shard's
                with subclasses_as_plain():
                    grad, old.grad, old.data = old.grad, None, data
                old.grad = None if grad is None else grad.to(data.device)
        if trainer:
            self._follow_parameter()
        self._leaf_offsets = [data.storage_offset() * data.itemsize for data in leaves.values()]
        self._own_parameters: list[tuple[str, Any]] = [(name, self._parameters[name]) for name in leaves]
        self._getters = checkpoint.getters(storage, exposed=True)
        if trainer:
            plain, keeper = self._getters["learning_rate"], Keeper(after_write=self._rate.note_write)
            self._getters["learning_rate"] = lambda: live(plain(), keeper)
        earlier: KeyedTables | None = getattr(vars(self).get("_lookups"), "keyed", None)
        self._lookups = Lookups(passes, trainer, [own for _, own in self._own_parameters])
        if trainer and storage.key_map:
            self._lookups.keyed = KeyedTables(storage, passes, trainer, earlier)
        dims = self._layout.feature_dims
        self._handle = Handle(
            self._lookups, passes.batch_of, dims, settings.pooling, settings.output_dtype, passes.device
        )

    def _leaves(self) -> list[Any]:
        leaves: list[Any] = list(self._parameters.values())
        if self._optimizer is None:
            start = self._storage.weights.data_ptr()
            is_renamed = any(name not in self._parameters for name, _ in self._own_parameters)
            if is_renamed or [leaf.data_ptr() - start for leaf in leaves] != self._leaf_offsets:
                raise RuntimeError(_REPLACED)
        return leaves

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> "TableBatchedEmbedding":
        had_no_data, moved, trainer = self._storage.weights.is_meta, self._storage.follow(fn), self._trainer
        if trainer is None:
            if moved:
                self._connect()
            return self
        if had_no_data and moved and self._optimizer:
            self._rate.known = self._optimizer.lr
        with trainer.moving():
            super()._apply(fn, recurse)  # type: ignore[no-untyped-call]
            self._follow_parameter()
            if moved:
                self._connect()
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in _REBUILT}
        return state | {pickling.KEY: pickling.pickled(self._arguments, self._storage)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        pickled = pickling.take_from(state := dict(state))
        arguments = pickled["arguments"] | {"tables": [restored(table) for table in pickled["arguments"]["tables"]]}
        vars(self).update(vars(TableBatchedEmbedding(**arguments, device="meta")))
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        with torch.inference_mode(False):
            pickling.restore(self._storage, pickled)
            self._connect()
        self._rate.known = None

    def __copy__(self) -> "TableBatchedEmbedding":
        """It shares the tables, those in host memory too."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        vars(twin).pop("_compiled_call_impl", None)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "TableBatchedEmbedding":
        twin = memo[id(self)] = object.__new__(type(self))
        state = self.__getstate__()
        # Tables in host memory are copied into new pinned pages in any case, and may not fit a third time.
        in_host_memory = {each.cpu.data_ptr() for each in (self._storage.host, self._storage.host_states)} - {0}
        memo.update({id(each): each for each in state[pickling.KEY]["buffers"] if each.data_ptr() in in_host_memory})
        twin.__setstate__(copy.deepcopy(state, memo))
        return twin
