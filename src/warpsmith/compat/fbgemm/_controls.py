"""The views and controls by which FBGEMM's users, and TorchRec, reach a module of tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from warpsmith._core.runtime.checks import expect
from warpsmith._families.tbe.storage import STEPS
from warpsmith._families.tbe.variable import Sizes
from warpsmith.compat.fbgemm import _options
from warpsmith.compat.fbgemm._arguments import lacking, member
from warpsmith.compat.fbgemm._batches import as_ids, check_last_offset, hide_spare_rows
from warpsmith.compat.fbgemm._enums import OptimType, PoolingMode, SparseType, WeightDecayMode

_STATE_NAMES = {"s": "sum", "m": "exp_avg", "v": "exp_avg_sq"}
_HYPER_PARAMETERS = ("lr", "eps", "beta1", "beta2", "weight_decay", "lower_bound")


class TableControls(torch.nn.Module):
    def _make_tables(self, options: Any) -> None:
        self.embedding_specs = options.embedding_specs = list(options.embedding_specs)
        self.tables, self.table_names = _options.make_tables(options), options.table_names
        self.tables._rate.outlasts_loading = True
        self.optimizer = member("optimizer", options.optimizer, OptimType)
        self.pooling_mode = member("pooling_mode", options.pooling_mode, PoolingMode)
        self.weights_precision = member("weights_precision", options.weights_precision, SparseType)
        self.weight_decay_mode = member("weight_decay_mode", options.weight_decay_mode, WeightDecayMode)
        self.feature_table_map = list(self.tables._layout.table_of_feature)
        self._rows_of_feature = [self.embedding_specs[table][0] for table in self.feature_table_map]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of the first layout knows neither of holes nor of its mode of decay."""
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        self.tables._allow_holes()
        self.tables._rate.outlasts_loading = True
        if optimizer := self.tables._optimizer:
            self.tables._rate.get()  # known from here on, whatever is loaded into its live view
            hyper = optimizer._hyper()
            mode = WeightDecayMode.DECOUPLE if hyper.decoupled else WeightDecayMode(bool(hyper.weight_decay))
            vars(self).setdefault("weight_decay_mode", mode)

    def _look_up(
        self, indices: torch.Tensor, offsets: torch.Tensor, weights: torch.Tensor | None, sizes: Sizes | None
    ) -> torch.Tensor:
        tables = self.tables
        if tables._arguments["on_bad_index"] == "raise":
            check_last_offset(indices, offsets)
        if not all(self._rows_of_feature):
            indices = hide_spare_rows(tables._passes.batch_of(indices, offsets, None, sizes), self._rows_of_feature)
        output: torch.Tensor = tables(indices, offsets, weights, batch_sizes=sizes)
        return output

    @property
    def current_device(self) -> torch.device:
        return self.tables._storage.device

    def prefetch(
        self,
        indices: torch.Tensor,
        offsets: torch.Tensor,
        forward_stream: torch.cuda.Stream | None = None,
        batch_size_per_feature_per_rank: Sequence[Sequence[int]] | None = None,
    ) -> None:
        """A hint, which needs no forward pass to match it."""
        if forward_stream is not None and self.current_device.type == "cuda":
            # The fetch may be put off until the next lookup, and then follows that stream alone.
            forward_stream.wait_stream(torch.cuda.current_stream(self.current_device))
        self.tables.prefetch(as_ids(indices), as_ids(offsets), batch_sizes=batch_size_per_feature_per_rank)

    def flush(self) -> None:
        """Write the cache back and empty it."""
        self.tables.flush()

    def split_embedding_weights(self) -> list[torch.Tensor]:
        """A live [rows, dim] view of each table. All are on the module's device."""
        self.flush()
        views = self.tables._storage.table_weights(on_device=True)
        return [view[: spec[0]] for view, spec in zip(views, self.embedding_specs, strict=True)]

    def get_optimizer_state(self) -> list[dict[str, torch.Tensor]]:
        """For each table, live views named "sum", or "exp_avg" and "exp_avg_sq". SGD gives an empty list."""
        self._check_fused()
        self.flush()
        views = self.tables._storage.optimizer_states(on_device=True)
        return [
            {_STATE_NAMES[name]: view[: spec[0]] for name, view in states.items()}
            for states, spec in zip(views, self.embedding_specs, strict=True)
            if states
        ]

    def split_optimizer_states(self) -> list[list[torch.Tensor]]:
        """The views of get_optimizer_state(), without their names."""
        return [list(states.values()) for states in self.get_optimizer_state()]

    def init_embedding_weights_uniform(self, min_val: float, max_val: float) -> None:
        for weights in self.split_embedding_weights():
            weights.uniform_(min_val, max_val)

    def get_learning_rate(self) -> float:
        """As the kernels have it, in float32."""
        return float(np.float32(self.tables._rate.get())) if self.optimizer != OptimType.NONE else 0.0

    def set_learning_rate(self, lr: float | torch.Tensor) -> None:
        self._check_fused()
        self.tables.set_learning_rate(lr)

    def set_optimizer_step(self, step: int) -> None:
        """Say how many steps have been taken, for the bias correction of Adam and its kin."""
        self._check_fused()
        if expect("step", step, int) < 0:
            raise ValueError(f"step is {step}; expected at least 0")
        self.tables._storage.progress[STEPS].fill_(step)

    def update_hyper_parameters(self, params_dict: Mapping[str, float]) -> None:
        """Any of lr, eps, beta1, beta2 and weight_decay. A change of any but lr needs a new CUDA graph."""
        self._check_fused()
        for name in params_dict.keys() - set(_HYPER_PARAMETERS):
            raise lacking("a key of params_dict", repr(name), f"one of {', '.join(_HYPER_PARAMETERS)}")
        assert self.tables._optimizer
        new = {"lr": self.tables._optimizer.lr, **vars(self.tables._optimizer._hyper())}
        new |= {name: value for name, value in params_dict.items() if name != "lr"}
        optimizer = _options.fused_optimizer(
            self.optimizer,
            new["lr"],
            new["eps"],
            (new["beta1"], new["beta2"]),
            new["weight_decay"],
            self.weight_decay_mode,
        )
        if "lr" in params_dict:
            self.set_learning_rate(params_dict["lr"])
        assert optimizer
        self.tables._replace_optimizer(optimizer)

    def _check_fused(self) -> None:
        if self.optimizer == OptimType.NONE:
            raise NotImplementedError("optimizer is NONE; use the PyTorch optimizer that trains these tables instead")
