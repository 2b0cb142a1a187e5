"""Refuses the plans that we lack, and the batches that TorchRec would misread."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from torchrec.distributed.types import ParameterSharding, ShardingEnv, ShardingEnv2D
from torchrec.modules.embedding_configs import PoolingType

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


def warn_of_replicas(module: Any, plan: Mapping[str, ParameterSharding]) -> None:
    """A program that counts on `fused_params` alone would leave them untrained."""
    if names := [
        name
        for name, table in module.embedding_bags.items()
        if plan[name].sharding_type == REPLICATED and not hasattr(table.weight, "_in_backward_optimizers")
    ]:
        warnings.warn(
            f"the tables {names} are data-parallel, so fused_params does not train them. Give them to your dense "
            "optimizer, or keep the planner from replicating them with ParameterConstraints",
            stacklevel=3,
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
