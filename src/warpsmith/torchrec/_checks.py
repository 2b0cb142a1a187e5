"""Refuses the plans that we lack, and the batches that TorchRec would misread."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torchrec.distributed.types import ParameterSharding, ShardingEnv, ShardingEnv2D
from torchrec.modules.embedding_configs import PoolingType

from warpsmith._families.tbe.surroundings import holders_of
from warpsmith.compat.fbgemm._arguments import lacking, require

REPLICATED = "data_parallel"  # such tables have dense gradients, and stay on TorchRec's own kernel
BY_ROWS = ("row_wise", "table_row_wise", "grid_shard")  # the last two cut a table among the ranks of a host
COMPUTE_KERNELS = ("fused", "fused_uvm", "fused_uvm_caching")
_FLAGS_THAT_WE_LACK = ("use_virtual_table", "stash_weights", "enable_embedding_update")


def check_plan(
    tables: Sequence[Any], plan: Mapping[str, ParameterSharding], env: ShardingEnv, is_weighted: bool = False
) -> None:
    """Every rank sees the whole plan, so all raise together."""
    if isinstance(env, ShardingEnv2D):  # DMPCollection would look for FBGEMM's buffers to keep the replicas in step
        raise lacking("env", "a ShardingEnv2D", "a plain ShardingEnv")
    check_no_stashing()
    for table in tables:
        if table.name not in plan:
            raise ValueError(f"the plan has the tables {list(plan)}; expected {table.name!r} among them")
        kind, kernel = plan[table.name].sharding_type, plan[table.name].compute_kernel
        if kind == REPLICATED:
            continue
        if kernel not in COMPUTE_KERNELS:
            raise lacking(
                f"the compute_kernel of table {table.name!r}", repr(kernel), f"one of {', '.join(COMPUTE_KERNELS)}"
            )
        require(False, **{flag: bool(getattr(table, flag, False)) for flag in _FLAGS_THAT_WE_LACK})
        # Stock TorchRec divides by the sum of the weights here, and by the bag's length under any other plan.
        if is_weighted and table.pooling == PoolingType.MEAN and kind in BY_ROWS:
            raise lacking(
                f"table {table.name!r}", f"a weighted MEAN and {kind}", "whole rows on a rank, or SUM pooling"
            )


def check_frozen_together(trains: Mapping[str, bool]) -> None:
    """A kernel updates all its tables or none, and a plan decides which share one."""
    if len(set(trains.values())) > 1:
        frozen = sorted(name for name, is_trained in trains.items() if not is_trained)
        raise NotImplementedError(
            f"only the tables {frozen} of this collection are frozen; freeze them all, or make two collections"
        )


def check_no_stashing() -> None:
    """TorchRec would pass our tables over, and free the memory of their optimizer's state."""
    manager = getattr(sys.modules.get("torchrec.distributed.memory_stashing"), "MemoryStashingManager", None)
    if manager and (manager.is_enabled() or getattr(manager, "get_stashed_tables", tuple)()):
        raise lacking("MemoryStashingManager", "in use", "it to be reset(); a cached table also frees GPU memory")


def check_no_momentum(fused_params: Mapping[str, Any]) -> None:
    """torch.optim.SGD's option arrives here, if that is applied in the backward pass."""
    if fused_params.get("momentum") and getattr(fused_params.get("optimizer"), "name", "EXACT_SGD") == "EXACT_SGD":
        raise lacking("momentum", repr(fused_params["momentum"]), "0. TorchRec's own fused SGD ignores it")


def check_replicas_train(replicas: Mapping[str, torch.Tensor]) -> None:
    """For a program that gave `fused_params`, and may count on those alone."""
    if untrained := [
        name
        for name, weight in replicas.items()
        if not hasattr(weight, "_in_backward_optimizers") and not holders_of(weight)
    ]:
        raise RuntimeError(
            f"the tables {untrained} are data-parallel, so fused_params cannot train them, and no optimizer holds "
            "them. Give them to your dense optimizer, or shard them in another way"
        )


class FirstKeys:
    """TorchRec finds features by their places in the first batch."""

    def __init__(self) -> None:
        self._first: dict[str, list[str]] = {}

    def check(self, name: str, keys: Sequence[str]) -> bool:
        """Says whether these are the first of that name."""
        is_first, given = name not in self._first, list(keys)
        if given != (first := self._first.setdefault(name, given)):
            raise ValueError(f"the batch's {name} are {given}; expected {first}, as in the first batch")
        return is_first
