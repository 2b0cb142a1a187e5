"""The state_dict of a TableBatchedEmbedding, which loads whole or not at all."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch

from warpsmith._tbe.layout import PlacedTable
from warpsmith._tbe.storage import SEED, STEPS, Storage

FORMAT_VERSION = 1
VERSION_KEY = "format_version"
_DESCRIPTIONS = ("bits", "dims")  # of packed tables, whose shapes do not tell

Getters = dict[str, Callable[[], torch.Tensor]]


def getters(storage: Storage) -> Getters:
    """What gives a live view of each entry, under names that say nothing of placement."""

    def weights(table: PlacedTable) -> torch.Tensor:
        return table.rows_in(storage.weights, storage.host.cpu, storage.layout.dtype)

    def state(table: PlacedTable, name: str) -> torch.Tensor:
        return storage.states_of(table, storage.host_states.cpu)[name]

    tables = list(enumerate(storage.layout.tables))
    found: Getters = {VERSION_KEY: lambda: torch.tensor(FORMAT_VERSION, device="cpu")}
    found |= {f"weight_{index}": partial(weights, table) for index, table in tables}
    if optimizer := storage.optimizer:
        names = (*optimizer._element_states, *optimizer._row_states)
        found |= {
            f"{optimizer._variant}_{name}_{index}": partial(state, table, name)
            for index, table in tables
            for name in names
        }
        found |= {
            "step": lambda: storage.progress[STEPS],
            "seed": lambda: storage.progress[SEED],
            "learning_rate": lambda: storage.learning_rate[0],
        }
    return found


def entries(storage: Storage) -> dict[str, torch.Tensor]:
    return {name: getter() for name, getter in getters(storage).items()}


def load(targets: Mapping[str, torch.Tensor], stored: Mapping[str, Any], prefix: str) -> None:
    """`targets` are live views of the module, and `stored` is its part of the checkpoint, both without the prefix."""
    if problems := _problems(targets, stored):
        lines = "\n".join(f"  {prefix}{problem}" for problem in problems[:10])
        raise RuntimeError(f"the checkpoint does not fit this TableBatchedEmbedding, which is unchanged:\n{lines}")
    with torch.no_grad():
        for name, target in targets.items():
            if _location(target) != _location(stored[name]):
                target.copy_(stored[name])


def _location(tensor: torch.Tensor) -> tuple[object, ...]:
    return tensor.device, tensor.data_ptr(), tensor.stride()


def _problems(targets: Mapping[str, torch.Tensor], stored: Mapping[str, Any]) -> list[str]:
    version = stored.get(VERSION_KEY)
    if isinstance(version, torch.Tensor) and version.flatten().tolist() != [FORMAT_VERSION]:
        return [f"{VERSION_KEY} is {version.tolist()}; this release reads {FORMAT_VERSION}"]
    problems = [f"{name} is unexpected" for name in stored if name not in targets]
    for name, target in targets.items():
        source = stored.get(name)
        if not isinstance(source, torch.Tensor) or source.is_meta or source.layout != torch.strided:
            problems.append(f"{name} is missing, or is no dense tensor with data")
        elif (source.shape, source.dtype) != (target.shape, target.dtype):
            problems.append(
                f"{name} is {list(source.shape)} of {source.dtype}; expected {list(target.shape)} of {target.dtype}"
            )
        elif name in _DESCRIPTIONS and source.tolist() != target.tolist():
            problems.append(f"{name} is {source.tolist()}; expected {target.tolist()}")
        elif name in ("step", "learning_rate") and not 0 <= source.item() < math.inf:
            problems.append(f"{name} is {source.item()}; expected a finite number that is not negative")
    return problems
