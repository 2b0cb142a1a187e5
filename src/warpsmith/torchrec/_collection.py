"""What both kinds of sharded collection do for their tables: freezing, casts, loading and the count of steps."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from torchrec.distributed.embedding_types import ModuleShardingMixIn

from warpsmith._core.live_views import Keeper, live
from warpsmith._families.tbe import surroundings
from warpsmith._families.tbe.storage import STEPS
from warpsmith.torchrec._checks import (
    REPLICATED,
    check_frozen_together,
    check_no_momentum,
    check_no_stashing,
    check_replicas_train,
)
from warpsmith.torchrec._shards import Shards, Weight

_STEPS_KEY = "fused_steps"
_COUNT_STEPS = ("ADAM", "PARTIAL_ROWWISE_ADAM", "LAMB")  # for their bias correction


class OnOurTables(ModuleShardingMixIn):  # type: ignore[misc]
    _tables_name: str
    _modules: dict[str, Any]

    def following(self, unsharded: Any, has_fused_params: bool) -> Any:
        """The last step of sharding: tables that were frozen stay so."""
        self._trains = {name: each.weight.requires_grad for name, each in getattr(unsharded, self._tables_name).items()}
        replicas = {name: table.weight for name, table in self._tables().items() if name not in self._sharded_names()}
        for name in self._sharded_names():
            self._tables()[name].weight.requires_grad_(self._trains[name])
        check_frozen_together({name: self._trains[name] for name in replicas})
        are_frozen = not all(self._trains[name] for name in replicas)
        surroundings.watch()
        lookups = dict(zip(self._shardings(), self._lookups, strict=True))
        if are_frozen:
            lookups[REPLICATED].register_forward_hook(_detached)
        elif replicas and has_fused_params:
            for lookup in lookups.values():
                _before_backward(lookup, partial(check_replicas_train, replicas))
        self._counts_steps = any(
            getattr(each.get("optimizer"), "name", None) in _COUNT_STEPS for each in self._options()
        )
        self._steps = torch.zeros((), dtype=torch.int64, device="cpu")
        if self._counts_steps and not self._shards():  # a rank without a kernel may be the one whose count is saved
            first = next(lookup for kind, lookup in lookups.items() if kind != REPLICATED)
            _before_backward(first, partial(_count_step, self._steps, self._tables()[self._sharded_names()[0]]))
        return self

    @property
    def fused_steps(self) -> torch.Tensor:
        """How many steps the fused optimizers have taken, as a live view. Stock TorchRec does not save it."""
        counts = [shards.tables._storage.progress[STEPS] for shards in self._shards()] or [self._steps]
        entry = counts[0].clone()

        def spread() -> None:
            for count in counts:
                count.copy_(entry)

        def gather() -> None:
            entry.data.copy_(counts[0])

        return live(entry, Keeper(gather, spread, is_copy=True))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.Tensor]]:
        """torch.distributed.checkpoint loads only what each module lists without recursion."""
        yield from super().named_buffers(prefix, recurse, remove_duplicate)
        if not recurse and getattr(self, "_counts_steps", False):
            yield f"{prefix}.{_STEPS_KEY}".removeprefix("."), self.fused_steps

    def reset_parameters(self) -> None:
        weights = {table: getattr(table, "weight", None) for table in self._tables().values()}
        flat = {table: weight for table, weight in weights.items() if isinstance(weight, Weight) and weight.dim() == 1}
        for table, weight in flat.items():  # an init_fn expects a matrix
            rows = torch.cat([shard.flatten() for shard in weight.shards]).view(-1, weight.shards[0].shape[1])
            table.weight = torch.nn.Parameter(rows, requires_grad=False)
        try:
            super().reset_parameters()
        finally:
            for table, weight in flat.items():
                table.weight = weight.load_flat(table.weight)

    def _shardings(self) -> dict[str, Any]:
        """By sharding type, in the order of the lookups."""
        raise NotImplementedError

    def _tables(self) -> Any:
        return getattr(self, self._tables_name, {})

    def _sharded_names(self) -> list[str]:
        return list(getattr(self, "_model_parallel_name_to_local_shards", ()))

    def _shards(self) -> list[Shards]:
        kernels = (kernel for lookup in self._lookups for kernel in getattr(lookup, "_emb_modules", ()))
        return [kernel._emb_module for kernel in kernels if isinstance(kernel._emb_module, Shards)]

    def _options(self) -> list[dict[str, Any]]:
        """The fused_params of every rank's kernels."""
        sharded = (sharding for kind, sharding in self._shardings().items() if kind != REPLICATED)
        ranks = (configs for sharding in sharded for configs in sharding._grouped_embedding_configs_per_rank)
        return [config.fused_params or {} for configs in ranks for config in configs]

    def _check_optimizers(self) -> None:
        for options in self._options():
            check_no_momentum(options)

    def _check_tables(self) -> None:
        """Here, as every rank has a parameter for every table, so that all raise together."""
        check_no_stashing()
        check_frozen_together({name: self._tables()[name].weight.requires_grad for name in self._sharded_names()})

    def _initialize_torch_state(self, *arguments: Any, **options: Any) -> None:
        super()._initialize_torch_state(*arguments, **options)
        for table in self._tables().values():
            table.register_load_state_dict_pre_hook(_load_in_place)

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> Any:
        """The tables' parameters are views of what the kernels read, and a cast or a move would cut them loose."""
        sample = torch.empty(0, dtype=torch.int64, device=self._device)
        if (place := fn(sample).device) != sample.device:
            raise NotImplementedError(f"sharded tables cannot move to {place}; shard them there, and load a checkpoint")
        modules = self._modules
        self._modules = {name: each for name, each in modules.items() if name != self._tables_name}
        try:
            return super()._apply(fn, recurse)
        finally:
            self._modules = modules

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars)
        if getattr(self, "_counts_steps", False):
            destination[prefix + _STEPS_KEY] = self.fused_steps

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *arguments: Any) -> None:
        """Stock TorchRec's checkpoints have no count, and under another optimizer it means nothing."""
        steps = state_dict.pop(prefix + _STEPS_KEY, None)
        super()._load_from_state_dict(state_dict, prefix, *arguments)
        if steps is not None and getattr(self, "_counts_steps", False):
            self.fused_steps.copy_(steps)


def _load_in_place(
    table: torch.nn.Module, state_dict: dict[str, Any], prefix: str, metadata: dict[str, Any], *_: object
) -> None:
    metadata["assign_to_params_buffers"] = False
    if isinstance(weight := getattr(table, "weight", None), Weight) and (key := f"{prefix}weight") in state_dict:
        state_dict[key] = weight.load_flat(state_dict[key])


def _detached(lookup: torch.nn.Module, inputs: object, output: torch.Tensor) -> torch.Tensor:
    """TorchRec cannot freeze the parameter of a replicated table."""
    return output.detach()


def _before_backward(lookup: torch.nn.Module, action: Callable[[], None]) -> None:
    def on_output(module: torch.nn.Module, inputs: object, output: torch.Tensor) -> None:
        if output.requires_grad:
            output.register_hook(lambda _: action())

    lookup.register_forward_hook(on_output)


def _count_step(steps: torch.Tensor, table: Any) -> None:
    steps.add_(int(table.weight.requires_grad))
