"""TableBatchedEmbedding."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch

from warpsmith import optim
from warpsmith._runtime import expect
from warpsmith._runtime.operator import OPERATORS
from warpsmith._tbe import bad_indices, checkpoint
from warpsmith._tbe.autograd import Lookup, look_up
from warpsmith._tbe.layout import Layout, Table

_DEFAULT_OPTIMIZER = optim.SGD(lr=0.01)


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
        cache_fraction: Has no effect on tables in device memory.
        cache_rows: Likewise.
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
        on_bad_index: str = "warn",
        device: torch.device | str | int | None = None,
    ) -> None:
        super().__init__()
        axes = OPERATORS["tbe_forward"].axes
        for name, value in [("pooling", pooling), ("dtype", dtype), ("output_dtype", output_dtype)]:
            axes[name].check(value, name)
        if optimizer is not None and not isinstance(optimizer, optim._Optimizer):
            raise TypeError(
                f"optimizer is of type {type(optimizer).__name__}; expected one of warpsmith.optim, or None"
            )
        if max_gradient is not None and not expect("max_gradient", max_gradient, float) > 0:
            raise ValueError(f"max_gradient is {max_gradient}; expected a positive number, or None")
        if on_bad_index not in ("warn", "raise", "ignore"):
            raise ValueError(f"on_bad_index is {on_bad_index!r}; expected 'warn', 'raise' or 'ignore'")

        tables = [expect("an item of tables", table, Table) for table in tables]
        self._layout = Layout(tables, _checked_map(feature_table_map, len(tables)), dtype, pooling != "none")
        self._pooling, self._dtype, self._output_dtype, self._on_bad_index = pooling, dtype, output_dtype, on_bad_index
        self._optimizer, self._hyper = optimizer, optimizer._hyper() if optimizer else optim._Hyper()
        self._stochastic_rounding = expect("stochastic_rounding", stochastic_rounding, bool)
        self._max_gradient = math.inf if max_gradient is None else float(max_gradient)
        self._allocate(torch.get_default_device() if device is None else torch.device(device))
        self.reset_parameters()
        self._connect()

    def forward(
        self, indices: torch.Tensor, offsets: torch.Tensor, per_sample_weights: torch.Tensor | None = None
    ) -> torch.Tensor:
        """With T features and a batch of B, bag (t, b) is indices[offsets[t * B + b] : offsets[t * B + b + 1]]."""
        weights = per_sample_weights
        if weights is not None and expect("per_sample_weights", weights, torch.Tensor).is_floating_point():
            weights = weights.float()
        if self._on_bad_index == "warn" and not torch.compiler.is_compiling():
            self._alarm.warn_if_raised()
        count = self.bad_index_count() if self._on_bad_index == "raise" else 0
        output: torch.Tensor
        leaves = self._leaves()
        if torch.is_grad_enabled():
            output = Lookup.apply(self, indices, offsets, weights, *leaves)  # type: ignore[no-untyped-call]
        else:
            output = look_up(self, indices, offsets, weights)
        if self._on_bad_index == "raise" and self.bad_index_count() != count:
            bad_indices.raise_for(self._layout, indices, offsets, self._pooling)
        return output

    def table_weights(self) -> list[torch.Tensor]:
        """A live [rows, dim] view of each table."""
        return [table.rows_in(self._storage()["_weights"], self._dtype) for table in self._layout.tables]

    def optimizer_states(self) -> list[dict[str, torch.Tensor]]:
        """For each table, live float32 views of its optimizer's states by name: [rows, dim], or [rows]."""
        names = (*self._optimizer._element_states, *self._optimizer._row_states) if self._optimizer else ()
        states = self._storage()["_element_states"], self._storage()["_row_states"], self._dtype
        return [dict(zip(names, table.states_in(*states), strict=True)) for table in self._layout.tables]

    def set_learning_rate(self, lr: float) -> None:
        """Takes effect in captured CUDA graphs and compiled code too."""
        if self._optimizer is None:
            raise ValueError("optimizer is None; set the learning rate on the PyTorch optimizer instead")
        optim._check_number("lr", lr)
        self._storage()["_learning_rate"].fill_(lr)

    def bad_index_count(self) -> int:
        """How many bad indices and offsets all forward passes have met. This synchronises."""
        return int(self._storage()["_bad"][0])

    def prefetch(self, indices: torch.Tensor, offsets: torch.Tensor) -> None:
        """A hint that this batch comes next. Tables in device memory have nothing to fetch."""

    def flush(self) -> None:
        """Make the tables current. Those in device memory always are."""

    def reset_parameters(self) -> None:
        """Draw weights as torch.nn.EmbeddingBag does, and start the optimizer afresh."""
        storage = self._storage()
        for name in ("_weights", "_element_states", "_row_states", "_progress"):
            storage[name].zero_()
        for table in self.table_weights():
            table.normal_()
        storage["_progress"][1:].random_(2**62)
        storage["_learning_rate"].fill_(self._optimizer.lr if self._optimizer else 0)

    def extra_repr(self) -> str:
        layout = self._layout
        return f"{len(layout.tables)} tables, {layout.rows} rows, pooling={self._pooling}, optimizer={self._optimizer}"

    def _storage(self) -> dict[str, torch.Tensor]:
        """Module.__getattr__ is slow."""
        return self._buffers  # type: ignore[return-value]

    def _allocate(self, device: torch.device) -> None:
        layout, optimizer = self._layout, self._optimizer
        shapes = {
            "_weights": ((layout.elements,), self._dtype),
            "_element_states": ((len(optimizer._element_states) if optimizer else 0, layout.elements), torch.float32),
            "_row_states": ((layout.rows if optimizer and optimizer._row_states else 0,), torch.float32),
            "_progress": ((2,), torch.int64),
            "_learning_rate": ((1,), torch.float32),
            "_bad": ((2,), torch.int64),
            "_tables": ((len(layout.tables), 5), torch.int64),
            "_features": ((len(layout.features), 5), torch.int64),
        }
        for name, (shape, dtype) in shapes.items():
            self.register_buffer(name, torch.zeros(shape, dtype=dtype, device=device), persistent=False)
        self._hook = torch.empty(0, device=device, requires_grad=True)
        if optimizer is None:
            for index, view in enumerate(self.table_weights()):
                self.register_parameter(f"weight_{index}", torch.nn.Parameter(view))

    def _connect(self) -> None:
        """Set up all that depends on where the buffers are."""
        storage = self._storage()
        for name, placed in [("_tables", self._layout.tables), ("_features", self._layout.features)]:
            storage[name].copy_(torch.tensor(placed, device="cpu"))
        self._alarm = bad_indices.Alarm(storage["_bad"])
        self._hook = torch.empty(0, device=storage["_bad"].device, requires_grad=self._hook.requires_grad)
        for (name, parameter), view in zip(list(self.named_parameters()), self.table_weights(), strict=False):
            if parameter.is_meta == view.is_meta:
                parameter.data, parameter.grad = view, None
            else:
                self.register_parameter(name, torch.nn.Parameter(view, parameter.requires_grad))
        self._addresses = [parameter.data_ptr() for parameter in self.parameters()]

    def _leaves(self) -> list[torch.Tensor]:
        if self._optimizer is not None:
            return [self._hook]
        tables: list[torch.Tensor] = [getattr(self, f"weight_{index}") for index in range(len(self._addresses))]
        if [table.data_ptr() for table in tables] != self._addresses:
            raise RuntimeError("a table's parameter was replaced, and lookups would miss it; use copy_() instead")
        return tables

    def requires_grad_(self, requires_grad: bool = True) -> "TableBatchedEmbedding":
        """Freezes or thaws tables with a fused optimizer too."""
        self._hook.requires_grad_(requires_grad)
        return super().requires_grad_(requires_grad)

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> "TableBatchedEmbedding":
        """Follow moves, but not casts, which would break the layout. Casts leave integers alone."""
        storage, moved = self._storage(), {}
        for name, buffer in storage.items():
            bits = buffer.view({2: torch.int16, 4: torch.int32, 8: torch.int64}[buffer.itemsize])
            if (result := fn(bits)) is not bits:
                moved[name] = result.view(buffer.dtype)
        had_no_data = storage["_weights"].is_meta
        storage.update(moved)
        if had_no_data and moved:
            storage["_bad"].zero_()
            self.reset_parameters()
        self._connect()
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_alarm", "_compiled_call_impl")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        self._connect()

    def _checkpoint(self) -> dict[str, torch.Tensor]:
        """Format 1. It names no placement and no padding."""
        entries = {checkpoint.VERSION_KEY: torch.tensor(checkpoint.FORMAT_VERSION, device="cpu")}
        entries |= {f"weight_{index}": view for index, view in enumerate(self.table_weights())}
        if self._optimizer:
            for index, states in enumerate(self.optimizer_states()):
                entries |= {f"{self._optimizer._variant}_{name}_{index}": view for name, view in states.items()}
            step, seed = self._storage()["_progress"]
            entries |= {"step": step, "seed": seed, "learning_rate": self._storage()["_learning_rate"][0]}
        return entries

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        entries = self._checkpoint() | (dict(self.named_parameters()) if keep_vars else {})
        destination.update({prefix + name: tensor for name, tensor in entries.items()})

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, metadata: object, strict: bool, missing: list[str], *_: object
    ) -> None:
        stored = {key.removeprefix(prefix): value for key, value in state_dict.items() if key.startswith(prefix)}
        if not stored:
            missing += [prefix + name for name in self._checkpoint()]
        elif self._storage()["_weights"].is_meta:
            raise RuntimeError("this TableBatchedEmbedding is on the meta device; call to_empty() before loading")
        else:
            checkpoint.load(self._checkpoint(), stored, prefix)


def _checked_map(feature_table_map: Sequence[int] | None, tables: int) -> list[int]:
    given = range(tables) if feature_table_map is None else feature_table_map
    checked = [expect("an item of feature_table_map", table, int) for table in given]
    if not checked or not all(0 <= table < tables for table in checked):
        raise ValueError(f"feature_table_map is {checked} for {tables} tables; expected at least one, each a table")
    return checked
