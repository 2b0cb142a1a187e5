"""One rank's group of table shards, on one TableBatchedEmbedding."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import torch
from fbgemm_gpu import split_table_batched_embeddings_ops_training as fbgemm
from torchrec.distributed.embedding_types import GroupedEmbeddingConfig, compute_kernel_to_embedding_location
from torchrec.modules.embedding_configs import data_type_to_sparse_type
from torchrec.sparse.jagged_tensor import KeyedJaggedTensor

from warpsmith._core.live_views import Keeper, call_in_step, current
from warpsmith._families.tbe.row_access import SomeRows
from warpsmith.compat.fbgemm import ComputeDevice, PoolingMode
from warpsmith.compat.fbgemm._batches import as_ids
from warpsmith.compat.fbgemm._controls import TableControls
from warpsmith.compat.fbgemm._module import options_from
from warpsmith.torchrec._checks import check_frozen_together
from warpsmith.torchrec._remaps import claim, hold_until_backward


class Weight(torch.nn.Parameter):
    """A live view of a table's shards. Autograd never sees it: `requires_grad` says whether the fused update runs."""

    table: str
    frozen: set[str]
    shards: list[torch.Tensor]
    keeper: Keeper | None  # of shards in host memory
    rows_of: Callable[[torch.Tensor], SomeRows] | None = None  # if it is one such shard

    @classmethod
    def __torch_function__(cls, function: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        return call_in_step(function, args, kwargs or {})

    def __getitem__(self, index: Any) -> torch.Tensor:
        """An eviction reads and writes rows like this, and must not flush the cache as any other use does."""
        rows = self._rows_at(index)
        return rows.read().to(index.device) if rows else super().__getitem__(index)

    def __setitem__(self, index: Any, values: Any) -> None:
        rows = self._rows_at(index)
        if rows and isinstance(values, torch.Tensor) and values.shape == (len(index), self.shape[1]):
            return rows.write(values)
        return super().__setitem__(index, values)

    @property
    def data(self) -> torch.Tensor:
        """Autograd never sees this in any case."""
        return self if self.rows_of else torch.Tensor.data.__get__(self)  # type: ignore[attr-defined]

    @data.setter
    def data(self, data: torch.Tensor) -> None:
        torch.Tensor.data.__set__(self, data)  # type: ignore[attr-defined]

    def _rows_at(self, index: Any) -> SomeRows | None:
        is_listed = isinstance(index, torch.Tensor) and index.dim() == 1 and index.dtype in (torch.int32, torch.int64)
        if not (self.rows_of and is_listed and ((index >= 0) & (index < len(self))).all()):
            return None
        return self.rows_of(index)

    @property
    def requires_grad(self) -> bool:
        return self.table not in self.frozen

    @requires_grad.setter
    def requires_grad(self, requires_grad: bool) -> None:
        self.frozen.discard(self.table) if requires_grad else self.frozen.add(self.table)

    def requires_grad_(self, requires_grad: bool = True) -> "Weight":
        self.requires_grad = requires_grad
        return self

    def load_flat(self, stored: torch.Tensor) -> torch.Tensor:
        """TorchRec joins a checkpoint's shards end to end. This gives what is left for PyTorch to load."""
        sizes = [shard.numel() for shard in self.shards]
        if self.dim() == 2 or stored.numel() != sum(sizes):
            return stored
        for shard, part in zip(self.shards, stored.detach().flatten().split(sizes), strict=True):
            shard.copy_(part.view(shard.shape))
        return self


class Shards(TableControls, fbgemm.SplitTableBatchedEmbeddingBagsCodegen):  # type: ignore[misc]
    """Nothing of FBGEMM's class is set up or run. TorchRec's delta tracker only insists on an instance of it."""

    prefetch_pipeline = True

    def __init__(self, config: GroupedEmbeddingConfig, pooling: PoolingMode, device: torch.device | None) -> None:
        torch.nn.Module.__init__(self)
        fused_params, shards = config.fused_params or {}, config.embedding_tables
        # CUDA admits every location, and `device` has the last word.
        specs = [
            (
                each.local_rows,
                each.local_cols,
                compute_kernel_to_embedding_location(each.compute_kernel),
                ComputeDevice.CUDA,
            )
            for each in shards
        ]
        options = options_from(
            specs,
            feature_table_map=[index for index, each in enumerate(shards) for _ in range(each.num_features())],
            weights_precision=data_type_to_sparse_type(config.data_type),
            pooling_mode=pooling,
            device=device or "cpu",
            table_names=config.table_names(),
            **fused_params,
        )
        self._make_tables(options)
        self.tables.per_rank = True
        self._frozen: set[str] = set()

    def forward(self, features: KeyedJaggedTensor) -> torch.Tensor:
        remaps = claim()
        weights = None if self.pooling_mode == PoolingMode.NONE else features.weights_or_none()
        weights = weights if weights is not None and weights.is_floating_point() else None  # or they are not weights
        sizes = features.stride_per_key_per_rank() if features.variable_stride_per_key() else None
        if self._frozen:
            check_frozen_together({name: name not in self._frozen for name in self.table_names})
        self.tables._trainable.requires_grad = not self._frozen
        output = self._look_up(features.values(), as_ids(features.offsets()), weights, sizes)
        hold_until_backward(remaps, output)
        # Every rank must take part in the backward pass's collectives, whichever tables it holds.
        return output.requires_grad_() if self._frozen and torch.is_grad_enabled() else output

    def weights_by_table(self) -> Iterator[Weight]:
        """A table's column-wise shards lie one below another."""
        named = zip(self.table_names, self.split_embedding_weights(), strict=True)
        for name, pairs in itertools.groupby(named, key=lambda pair: pair[0]):
            views = [view for _, view in pairs]
            weight = Weight(current(_spanning(views)), requires_grad=False)
            weight.keeper = getattr(views[0], "keeper", None)
            weight.table, weight.frozen, weight.shards = name, self._frozen, views
            if weight.keeper and len(views) == 1:
                weight.rows_of = partial(self._some_rows, self.table_names.index(name))
            yield weight

    def _some_rows(self, table: int, rows: torch.Tensor) -> SomeRows:
        return SomeRows(self.tables._passes, table, rows)

    def reset_embedding_weight_momentum(
        self,
        pruned_indices: torch.Tensor,
        pruned_indices_offsets: torch.Tensor,
        logical_table_ids: torch.Tensor,
        buffer_ids: torch.Tensor,
    ) -> None:
        """Managed collisions call this for evicted rows, and then draw their weights through a Weight."""
        bounds = itertools.pairwise(pruned_indices_offsets.tolist())
        for table, (begin, end) in zip(logical_table_ids.tolist(), bounds, strict=True):
            zeros = torch.zeros(end - begin, self.embedding_specs[table][1], device=self.current_device)
            self._some_rows(table, pruned_indices[begin:end]).write(zeros, clears_state=True)

    @property
    def momentum1_dev(self) -> torch.Tensor:
        """The first state of all shards, which the delta tracker reads."""
        states, storage = [own[0] for own in self.split_optimizer_states()], self.tables._storage
        flat = storage.element_states[0] if len(storage.element_states) else storage.row_states
        return flat if len(flat) == sum(map(torch.numel, states)) else torch.cat([each.flatten() for each in states])


def _spanning(views: Sequence[torch.Tensor]) -> torch.Tensor:
    """It is flat if they differ in width or have padding between them."""
    first, last = views[0], views[-1]
    size = last.storage_offset() + last.numel() - first.storage_offset()
    is_matrix = size == sum(map(torch.numel, views)) and all(view.shape[1] == first.shape[1] for view in views)
    flat = first.as_strided((size,), (1,))
    return flat.view(size // first.shape[1], first.shape[1]) if is_matrix else flat
