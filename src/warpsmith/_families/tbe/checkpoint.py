"""The state_dict of a TableBatchedEmbedding, which loads whole or not at all."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch

from warpsmith._core.live_views import Keeper, current, live
from warpsmith._families.tbe.aliases import apart
from warpsmith._families.tbe.layout import PlacedTable
from warpsmith._families.tbe.storage import SEED, STEPS, Storage

FORMAT_VERSION = 1
VERSION_KEY = "format_version"
_DESCRIPTIONS = ("bits", "dims")  # of packed tables, whose shapes do not tell

Getters = dict[str, Callable[[], torch.Tensor]]


def description(name: str, value: object) -> torch.Tensor:
    """An entry that says what the module is. A loader that writes another value into it is refused."""
    with torch.inference_mode(False):
        entry = torch.tensor(value, device="cpu")

    def check() -> None:
        if (given := entry.tolist()) != value:
            entry.copy_(torch.tensor(value, device="cpu"))
            raise RuntimeError(f"the checkpoint does not fit this module: {name} is {given}; expected {value}")

    return live(entry, Keeper(after_write=check, is_copy=True))


def getters(storage: Storage, exposed: bool = False) -> Getters:
    """What gives a view of each entry, under names that say nothing of placement.

    An `exposed` one has a storage of its own, and stays live. Any other is current only after a flush.
    """

    def shown(view: torch.Tensor, table: PlacedTable | None = None) -> torch.Tensor:
        return view if not exposed else apart(view) if table is None else storage.kept(table, apart(view))

    def weights(table: PlacedTable) -> torch.Tensor:
        return shown(table.rows_in(storage.weights, storage.host.cpu, storage.layout.dtype), table)

    def state(table: PlacedTable, name: str) -> torch.Tensor:
        return shown(storage.states_of(table, storage.host_states.cpu)[name], table)

    tables = list(enumerate(storage.layout.tables))
    version = partial(description, VERSION_KEY, FORMAT_VERSION)
    found: Getters = {VERSION_KEY: version if exposed else lambda: current(version())}
    found |= {f"weight_{index}": partial(weights, table) for index, table in tables}
    if optimizer := storage.optimizer:
        names = (*optimizer._element_states, *optimizer._row_states)
        found |= {
            f"{optimizer._variant}_{name}_{index}": partial(state, table, name)
            for index, table in tables
            for name in names
        }
        found |= {
            "step": lambda: shown(storage.progress[STEPS]),
            "seed": lambda: shown(storage.progress[SEED]),
            "learning_rate": lambda: shown(storage.learning_rate[0]),
        }
    return found | (storage.key_map.getters(exposed) if storage.key_map else {})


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
