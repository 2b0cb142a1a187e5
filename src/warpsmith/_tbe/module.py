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
from warpsmith._tbe.autograd import Lookup
from warpsmith._tbe.cache import CacheStats
from warpsmith._tbe.layout import Layout, Table, cache_slots
from warpsmith._tbe.memory import MemoryEstimate
from warpsmith._tbe.passes import Passes, Settings
from warpsmith._tbe.storage import Storage

_DEFAULT_OPTIMIZER = optim.SGD(lr=0.01)
# The attributes that a pickle leaves out.
_REBUILT = (
    "_addresses",
    "_alarm",
    "_arguments",
    "_compiled_call_impl",
    "_keys",
    "_layout",
    "_on_bad_index",
    "_optimizer",
    "_passes",
    "_settings",
    "_storage",
)


class TableBatchedEmbedding(torch.nn.Module):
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
    """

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
        if on_bad_index not in ("warn", "raise", "ignore"):
            raise ValueError(f"on_bad_index is {on_bad_index!r}; expected 'warn', 'raise' or 'ignore'")

        tables = [expect("an item of tables", table, Table) for table in tables]
        if optimizer is None and any(table.location != "device" for table in tables):
            raise ValueError("optimizer is None; expected one of warpsmith.optim, as only device tables are parameters")
        features, slots = _checked_map(feature_table_map, len(tables)), cache_slots(tables, cache_fraction, cache_rows)
        self._layout = Layout(tables, features, dtype, pooling != "none", slots)
        self._optimizer, self._on_bad_index = optimizer, on_bad_index
        clips = max_gradient is not None and max_gradient < torch.finfo(torch.float32).max
        limit = float(max_gradient) if max_gradient and clips else math.inf
        stochastic = expect("stochastic_rounding", stochastic_rounding, bool)
        self._settings = Settings(pooling, output_dtype, limit, stochastic, cache_policy)
        self._arguments = vars(self._settings) | {
            "tables": [(int(table.rows), int(table.dim), table.location) for table in tables],
            "feature_table_map": features,
            "dtype": dtype,
            "optimizer": optimizer,
            "cache_rows": slots,
            "on_bad_index": on_bad_index,
        }
        with torch.inference_mode(False):  # even a lookup writes, to its count of bad indices
            place = torch.get_default_device() if device is None else torch.device(device)
            self._storage = Storage(self._layout, optimizer, place)
            self._connect()

    @classmethod
    def estimate_memory(cls, tables: Sequence[Table], **options: Any) -> MemoryEstimate:
        """What a module with these arguments would need. Nothing is allocated."""
        return cls(tables, **{**options, "device": "meta"})._storage.estimate()

    def forward(
        self, indices: torch.Tensor, offsets: torch.Tensor, per_sample_weights: torch.Tensor | None = None
    ) -> torch.Tensor:
        """With T features and a batch of B, bag (t, b) is indices[offsets[t * B + b] : offsets[t * B + b + 1]]."""
        weights = per_sample_weights
        if weights is not None and expect("per_sample_weights", weights, torch.Tensor).is_floating_point():
            weights = weights.float()
        leaves, tracked = self._leaves(), torch.is_grad_enabled()
        if not torch.compiler.is_compiling():
            self._passes.build_for(indices, offsets, weights, tracked and leaves[0].requires_grad)
            if self._on_bad_index == "warn":
                self._alarm.warn_if_raised()
        count = self.bad_index_count() if self._on_bad_index == "raise" else 0
        output: torch.Tensor
        if tracked:
            output = Lookup.apply(self._passes, indices, offsets, weights, *leaves)  # type: ignore[no-untyped-call]
        else:
            output = self._passes.forward(indices, offsets, weights)
        if self._on_bad_index == "raise" and self.bad_index_count() != count:
            bad_indices.raise_for(self._layout, indices, offsets, self._settings.pooling)
        return output

    def table_weights(self) -> list[torch.Tensor]:
        """A live [rows, dim] view of each table, after a flush(). Those in host memory are CPU tensors."""
        self.flush()
        return self._storage.table_weights()

    def optimizer_states(self) -> list[dict[str, torch.Tensor]]:
        """For each table, live float32 views of its optimizer's states by name: [rows, dim], or [rows]."""
        self.flush()
        return self._storage.optimizer_states()

    def set_learning_rate(self, lr: float) -> None:
        """Takes effect in captured CUDA graphs and compiled code too."""
        if self._optimizer is None:
            raise ValueError("optimizer is None; set the learning rate on the PyTorch optimizer instead")
        optim._check_number("lr", lr)
        self._storage.learning_rate.fill_(lr)

    def bad_index_count(self) -> int:
        """How many bad indices and offsets all forward passes have met. This synchronises."""
        return int(self._storage.bad[bad_indices.TOTAL])

    def prefetch(self, indices: torch.Tensor, offsets: torch.Tensor) -> None:
        """Start to bring a later batch's rows into the cache, on another stream. No result depends on it."""
        self._passes.prefetch(indices, offsets)

    def flush(self) -> None:
        """Write the cache back and empty it. If any table is in host memory, this synchronises."""
        self._storage.flush()

    def cache_stats(self) -> CacheStats:
        """Hits, misses, rows that found no slot, evictions and write-backs so far. This synchronises."""
        return self._storage.cache_stats()

    def reset_parameters(self) -> None:
        """Draw weights as torch.nn.EmbeddingBag does, and start the optimizer afresh."""
        self._storage.reset()

    def extra_repr(self) -> str:
        layout, pooling = self._layout, self._settings.pooling
        cache = f", cache_rows={layout.slots}" if layout.slots else ""
        return f"{len(layout.tables)} tables, {layout.rows} rows, pooling={pooling}, optimizer={self._optimizer}{cache}"

    def __getattr__(self, name: str) -> Any:
        # PyTorch's checkpoint tools look each key up as an attribute.
        if name in self.__dict__.get("_keys", ()):
            return self._checkpoint()[name]
        return super().__getattr__(name)

    def _connect(self) -> None:
        """Set up all that depends on where the storage is."""
        self._alarm = bad_indices.Alarm(self._storage.bad)
        self._passes = Passes(self._storage, self._settings)
        if self._optimizer is None:
            leaves = {f"weight_{index}": view for index, view in enumerate(self.table_weights())}
        else:
            # An empty parameter makes autograd call us, and lets the usual ways of freezing a model work.
            leaves = {"_trainable": torch.empty(0, device=self._storage.bad.device)}
        for name, data in leaves.items():
            old = self._parameters.get(name)
            if old is None or old.is_meta != data.is_meta:
                self.register_parameter(name, torch.nn.Parameter(data, old is None or old.requires_grad))
            else:
                grad, old.grad, old.data = old.grad, None, data
                old.grad = None if grad is None else grad.to(data.device)
        self._addresses = [data.data_ptr() for data in leaves.values()]
        self._keys = frozenset(checkpoint.entries(self._storage).keys() - leaves.keys())

    def _leaves(self) -> list[Any]:
        leaves: list[Any] = list(self._parameters.values())
        checks = self._optimizer is None and not torch.compiler.is_compiling()
        if checks and [leaf.data_ptr() for leaf in leaves] != self._addresses:
            raise RuntimeError("a table's parameter was replaced, and lookups would miss it; use copy_() instead")
        return leaves

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> "TableBatchedEmbedding":
        if self._storage.follow(fn):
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

    def _checkpoint(self) -> dict[str, torch.Tensor]:
        self.flush()
        return checkpoint.entries(self._storage)

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        entries = self._checkpoint() | (dict(self.named_parameters()) if keep_vars and not self._optimizer else {})
        destination.update({prefix + name: tensor for name, tensor in entries.items()})

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, metadata: object, strict: bool, missing: list[str], *_: object
    ) -> None:
        stored = {key.removeprefix(prefix): value for key, value in state_dict.items() if key.startswith(prefix)}
        if not stored:
            missing += [prefix + name for name in self._checkpoint()]
        elif self._storage.weights.is_meta:
            raise RuntimeError("this TableBatchedEmbedding is on the meta device; call to_empty() before loading")
        else:
            checkpoint.load(self._checkpoint(), stored, prefix)


def _checked_map(feature_table_map: Sequence[int] | None, tables: int) -> list[int]:
    given = range(tables) if feature_table_map is None else feature_table_map
    checked = [expect("an item of feature_table_map", table, int) for table in given]
    if not checked or not all(0 <= table < tables for table in checked):
        raise ValueError(f"feature_table_map is {checked} for {tables} tables; expected at least one, each a table")
    return checked
