"""TableBatchedEmbedding."""

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any

import torch

from warpsmith import optim
from warpsmith._runtime import expect
from warpsmith._runtime.operator import OPERATORS
from warpsmith._tbe import bad_indices, checkpoint, pickling
from warpsmith._tbe.accumulation import Accumulator
from warpsmith._tbe.autograd import ANCHOR, Lookup, Trainer
from warpsmith._tbe.cache import CacheStats
from warpsmith._tbe.exposure import ExposedForTraining
from warpsmith._tbe.layout import Layout, Table, cache_slots, checked_map
from warpsmith._tbe.memory import MemoryEstimate
from warpsmith._tbe.opaque import Handle, OpaqueLookup
from warpsmith._tbe.passes import Passes, Settings
from warpsmith._tbe.row_access import RowIds, Rows
from warpsmith._tbe.storage import Storage
from warpsmith._tbe.variable import Sizes
from warpsmith._torch_private import is_exporting
from warpsmith.generated.shared.tbe import BadIndices

_DEFAULT_OPTIMIZER = optim.SGD(lr=0.01)
_REPLACED = (
    "a table's parameter was replaced, and lookups would miss it; use copy_() instead, and keep tables with "
    "optimizer=None among fully_shard's ignored_params"
)
# The attributes that a pickle leaves out.
_REBUILT = (
    "_accumulator",
    "_arguments",
    "_compiled_call_impl",
    "_getters",
    "_handle",
    "_known_rate",
    "_layout",
    "_leaf_offsets",
    "_on_bad_index",
    "_optimizer",
    "_own_parameters",
    "_passes",
    "_settings",
    "_storage",
)


class TableBatchedEmbedding(ExposedForTraining):
    """Many embedding tables, looked up in one launch and trained inside the backward pass.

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
        on_bad_index: "warn" at a later call, "raise" at the cost of a synchronisation, or "ignore".
        device: By default, torch's default device.
        update: "backward" updates the rows during each backward pass. "step" leaves that to an optim.TableOptimizer.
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
        optimizer: optim._Optimizer | None = _DEFAULT_OPTIMIZER,
        stochastic_rounding: bool = True,
        max_gradient: float | None = None,
        cache_fraction: float = 0.2,
        cache_rows: int | None = None,
        cache_policy: str = "lfu",
        on_bad_index: str = "warn",
        device: torch.device | str | int | None = None,
        update: str = "backward",
    ) -> None:
        super().__init__()
        axes = OPERATORS["tbe_forward"].axes
        for name, value in [("pooling", pooling), ("dtype", dtype), ("output_dtype", output_dtype)]:
            axes[name].check(value, name)
        OPERATORS["tbe_fill"].axes["cache_policy"].check(cache_policy, "cache_policy")
        if optimizer is not None and not isinstance(optimizer, optim._Optimizer):
            raise TypeError(
                f"optimizer is of type {type(optimizer).__name__}; expected one of warpsmith.optim, or None"
            )
        if max_gradient is not None and not expect("max_gradient", max_gradient, float) > 0:
            raise ValueError(f"max_gradient is {max_gradient}; expected a positive number, or None")
        bad_indices.check_mode(on_bad_index)
        if update not in ("backward", "step"):
            raise ValueError(f"update is {update!r}; expected 'backward' or 'step'")
        if update == "step" and optimizer is None:
            raise ValueError("optimizer is None; expected one of warpsmith.optim, which update='step' applies")

        tables = [expect("an item of tables", table, Table) for table in tables]
        if optimizer is None and any(table.location != "device" for table in tables):
            raise ValueError("optimizer is None; expected one of warpsmith.optim, as only device tables are parameters")
        features, slots = checked_map(feature_table_map, len(tables)), cache_slots(tables, cache_fraction, cache_rows)
        self._layout = Layout(tables, features, dtype, pooling != "none", slots)
        self._optimizer, self._on_bad_index = optimizer, on_bad_index
        clips = max_gradient is not None and max_gradient < torch.finfo(torch.float32).max
        limit = float(max_gradient) if max_gradient and clips else math.inf
        stochastic = expect("stochastic_rounding", stochastic_rounding, bool)
        self._settings = Settings(pooling, output_dtype, limit, stochastic, cache_policy)
        self._arguments: dict[str, Any] = vars(self._settings) | {
            "tables": [(int(table.rows), int(table.dim), table.location) for table in tables],
            "feature_table_map": features,
            "dtype": dtype,
            "optimizer": optimizer,
            "cache_rows": slots,
            "on_bad_index": on_bad_index,
            "update": update,
        }
        self._known_rate = optimizer.lr if optimizer else None  # the one on the device, or None if only that knows
        self._accumulator = Accumulator(limit) if update == "step" else None
        with torch.inference_mode(False):  # even a lookup writes, to its count of bad indices
            place = torch.get_default_device() if device is None else torch.device(device)
            self._storage = Storage(self._layout, optimizer, place)
            self._connect()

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
        """
        weights, passes = per_sample_weights, self._passes
        if weights is not None and expect("per_sample_weights", weights, torch.Tensor).is_floating_point():
            weights = weights.float()
        count = self.bad_index_count() if self._on_bad_index == "raise" and not is_exporting() else 0
        output: torch.Tensor
        if torch.compiler.is_compiling():
            output = self._traced(indices, offsets, weights, batch_sizes)
        else:
            leaves, tracked = self._leaves(), torch.is_grad_enabled()
            passes.build_for(indices, offsets, weights, tracked and leaves[0].requires_grad)
            if self._on_bad_index == "warn":
                passes.alarm.warn_if_raised()
            if tracked:
                output = Lookup.apply(self._handle.trainer, indices, offsets, weights, batch_sizes, *leaves)  # type: ignore[no-untyped-call]
            else:
                output = passes.forward(passes.batch_of(indices, offsets, weights, batch_sizes))
        if self._on_bad_index == "raise" and self.bad_index_count() != count:
            bad_indices.raise_for(
                self._layout, passes.batch_of(indices, offsets, None, batch_sizes), self._allows_holes
            )
        return output

    def read_rows(self, table: int, rows: RowIds) -> torch.Tensor:
        """A copy of these rows, [len(rows), dim]. The three row methods keep the cache, and do not synchronise."""
        return Rows(self._passes, table, rows, self._on_bad_index == "raise").read()

    def write_rows(self, table: int, rows: RowIds, values: torch.Tensor) -> None:
        """Their optimizer state stays. Of a row that is named twice, the last values count."""
        Rows(self._passes, table, rows, self._on_bad_index == "raise").write(values)
        self._note_change(table)

    def reset_rows(self, table: int, rows: RowIds) -> None:
        """Draw new first weights for these rows, and zero their optimizer state."""
        Rows(self._passes, table, rows, self._on_bad_index == "raise").reset()
        self._note_change(table)

    def table_weights(self) -> list[torch.Tensor]:
        """A live [rows, dim] view of each table, after a flush(). Those in host memory are CPU tensors."""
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
        if isinstance(lr, torch.Tensor) and lr.numel() != 1:
            raise ValueError(f"lr has shape {list(lr.shape)}; expected one element")
        if isinstance(lr, torch.Tensor) and not lr.is_cpu:
            self._storage.learning_rate.copy_(lr.detach().view(1))
            self._known_rate = None
        else:
            rate = lr.item() if isinstance(lr, torch.Tensor) else lr
            optim._check_number("lr", rate)
            self._storage.learning_rate.fill_(rate)
            self._known_rate = rate
        if self._accumulator and (group := self._accumulator.find_group()):
            group["lr"] = lr

    def bad_index_count(self) -> int:
        """How many bad indices and offsets all forward passes have met. This synchronises."""
        return int(self._storage.bad)

    def prefetch(self, indices: torch.Tensor, offsets: torch.Tensor, *, batch_sizes: Sizes | None = None) -> None:
        """Start to bring a later batch's rows into the cache, on another stream. No result depends on it."""
        indices, offsets = expect("indices", indices, torch.Tensor), expect("offsets", offsets, torch.Tensor)
        if not torch.compiler.is_compiling():
            self._passes.prefetch(self._passes.batch_of(indices, offsets, None, batch_sizes))

    def flush(self) -> None:
        """Write the cache back and empty it. If any table is in host memory, this synchronises."""
        self._storage.flush()

    def cache_stats(self) -> CacheStats:
        """Hits, misses, rows that found no slot, evictions and write-backs so far. This synchronises."""
        return self._storage.cache_stats()

    def reset_parameters(self) -> None:
        """Draw weights as torch.nn.EmbeddingBag does, and start the optimizer afresh."""
        self._storage.reset()
        self._known_rate = self._optimizer.lr if self._optimizer else None
        if self._accumulator:
            self._accumulator.clear()

    def extra_repr(self) -> str:
        layout, pooling = self._layout, self._settings.pooling
        cache = f", cache_rows={layout.slots}" if layout.slots else ""
        return f"{len(layout.tables)} tables, {layout.rows} rows, pooling={pooling}, optimizer={self._optimizer}{cache}"

    def _traced(
        self, indices: torch.Tensor, offsets: torch.Tensor, weights: torch.Tensor | None, sizes: Sizes | None
    ) -> torch.Tensor:
        passes, leaves = self._passes, list(self._parameters.values())
        if is_exporting():
            self._check_exportable(sizes)
            return passes.look_up(passes.batch_of(indices, offsets, weights, None), BadIndices())
        if self._optimizer is None and any(self._parameters.get(name) is not own for name, own in self._own_parameters):
            raise RuntimeError(_REPLACED)
        output: torch.Tensor
        if torch.is_grad_enabled() and any(each is not None and each.requires_grad for each in (weights, *leaves)):
            if self._optimizer is None and any(leaf is not None and leaf.requires_grad for leaf in leaves):
                apply = torch.compiler.disable(Lookup.apply, reason="the tables' gradients are sparse")
                output = apply(self._handle.trainer, indices, offsets, weights, sizes, *leaves)
            else:
                output = OpaqueLookup.apply(self._handle, indices, offsets, weights, sizes, leaves[0])  # type: ignore[no-untyped-call]
            return output
        if self._layout.host_elements or sizes is not None:
            return self._handle.forward(indices, offsets, weights, sizes)
        bad = BadIndices(self._storage.bad, None, self._allows_holes)
        return passes.look_up(passes.batch_of(indices, offsets, weights, None), bad)

    def _check_exportable(self, sizes: Sizes | None) -> None:
        for is_so, what, remedy in [
            (self._layout.host_elements, "tables in host memory", "load its state_dict() into one with device tables"),
            (self._on_bad_index == "raise", "on_bad_index='raise'", "load its state_dict() into one with 'ignore'"),
            (sizes is not None, "batch_sizes", "export it with one batch size for all features"),
        ]:
            if is_so:
                raise NotImplementedError(f"a TableBatchedEmbedding with {what} cannot be exported; {remedy}")

    def _learning_rate(self) -> float:
        """The current one. This synchronises only after a checkpoint or a tensor has set it."""
        assert self._optimizer
        if self._known_rate is None:
            stored, first = self._storage.learning_rate, self._optimizer.lr
            self._known_rate = first if stored.is_meta or stored == first else float(stored)
        return self._known_rate

    def _follow_learning_rate(self, lr: float | torch.Tensor) -> float | None:
        """That of this module's parameter group, before a step. It returns a number that is left for _step() to set."""
        is_captured = self._storage.learning_rate.is_cuda and torch.cuda.is_current_stream_capturing()
        if not is_captured and not isinstance(lr, torch.Tensor):
            optim._check_number("lr", lr)
            return float(lr)
        if not is_captured or (isinstance(lr, torch.Tensor) and not lr.is_cpu):
            self.set_learning_rate(lr)
        elif lr != self._known_rate:
            raise RuntimeError(f"lr has changed to {lr}; call the module's set_learning_rate() before the capture")
        return None

    def _step(self, skip: torch.Tensor | None, new_rate: float | None) -> None:
        self._passes.step(skip, new_rate)
        if new_rate is not None:
            self._known_rate = new_rate

    def _replace_optimizer(self, optimizer: optim._Optimizer) -> None:
        """By one of its kind with other settings. The learning rate stays."""
        self._optimizer = self._storage.optimizer = self._arguments["optimizer"] = optimizer
        self._passes.follow_optimizer(self._storage)

    def _allow_holes(self) -> None:
        self._allows_holes = True
        self._passes.alarm = bad_indices.Alarm(self._storage.bad, True)

    def _load_from_state_dict(self, *arguments: Any) -> None:
        self._known_rate = None
        super()._load_from_state_dict(*arguments)

    def _note_change(self, table: int) -> None:
        if self._optimizer is None:
            torch.autograd.graph.increment_version(getattr(self, f"weight_{table}"))

    def _connect(self) -> None:
        """Set up all that depends on where the storage is."""
        device = self._storage.device
        self._passes = Passes(self._storage, self._settings, self._accumulator, self._allows_holes)
        if self._optimizer is None:
            leaves = {f"weight_{index}": view for index, view in enumerate(self.table_weights())}
        else:
            leaves = {ANCHOR: torch.zeros(1, dtype=getattr(self._parameters.get(ANCHOR), "dtype", None), device=device)}
        for name, data in leaves.items():
            old = self._parameters.get(name)
            if old is None or old.is_meta != data.is_meta:
                self.register_parameter(name, torch.nn.Parameter(data, old is None or old.requires_grad))
            elif type(old) is torch.nn.Parameter:  # and not a shard of fully_shard's
                grad, old.grad, old.data = old.grad, None, data
                old.grad = None if grad is None else grad.to(data.device)
        self._leaf_offsets = [data.storage_offset() * data.itemsize for data in leaves.values()]
        self._own_parameters = [(name, self._parameters[name]) for name in leaves]
        self._getters = {name: each for name, each in checkpoint.getters(self._storage).items() if name not in leaves}
        self._handle = Handle(Trainer(self._passes), self._parameters.get(ANCHOR))
        if self._accumulator:
            self._accumulator.move_to(device)
            self._accumulator.watch(self.get_parameter(ANCHOR))

    def _leaves(self) -> list[Any]:
        leaves: list[Any] = list(self._parameters.values())
        if self._optimizer is None:
            start = self._storage.weights.data_ptr()
            is_renamed = any(name not in self._parameters for name, _ in self._own_parameters)
            if is_renamed or [leaf.data_ptr() - start for leaf in leaves] != self._leaf_offsets:
                raise RuntimeError(_REPLACED)
        return leaves

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> "TableBatchedEmbedding":
        had_no_data, moved = self._storage.weights.is_meta, self._storage.follow(fn)
        if had_no_data and moved and self._optimizer:
            self._known_rate = self._optimizer.lr
        if self._optimizer:
            super()._apply(fn, recurse)  # type: ignore[no-untyped-call]
        if moved:
            self._connect()
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in _REBUILT}
        return state | {pickling.KEY: pickling.pickled(self._arguments, self._storage)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored = pickling.take_from(state := dict(state))
        arguments = stored["arguments"] | {"tables": [Table(*table) for table in stored["arguments"]["tables"]]}
        vars(self).update(vars(TableBatchedEmbedding(**arguments, device="meta")))
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        with torch.inference_mode(False):
            pickling.restore(self._storage, stored)
            self._connect()
        self._known_rate = None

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
