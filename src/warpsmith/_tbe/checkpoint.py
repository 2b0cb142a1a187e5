"""The state_dict of a TableBatchedEmbedding, which loads whole or not at all."""

import math
from collections.abc import Mapping
from typing import Any

import torch

from warpsmith._tbe.storage import SEED, STEPS, Storage

FORMAT_VERSION = 1
VERSION_KEY = "format_version"


def entries(storage: Storage) -> dict[str, torch.Tensor]:
    """Live views, under names that say nothing of placement or padding."""
    views = {VERSION_KEY: torch.tensor(FORMAT_VERSION, device="cpu")}
    views |= {f"weight_{index}": view for index, view in enumerate(storage.table_weights())}
    if storage.optimizer:
        for index, states in enumerate(storage.optimizer_states()):
            views |= {f"{storage.optimizer._variant}_{name}_{index}": view for name, view in states.items()}
        views |= {
            "step": storage.progress[STEPS],
            "seed": storage.progress[SEED],
            "learning_rate": storage.learning_rate[0],
        }
    return views


def load(targets: Mapping[str, torch.Tensor], stored: Mapping[str, Any], prefix: str) -> None:
    """`targets` are live views of the module, and `stored` is its part of the checkpoint, both without the prefix."""
    if problems := _problems(targets, stored):
        lines = "\n".join(f"  {prefix}{problem}" for problem in problems[:10])
        raise RuntimeError(f"the checkpoint does not fit this TableBatchedEmbedding, which is unchanged:\n{lines}")
    with torch.no_grad():
        for name, target in targets.items():
            if not (target.device == stored[name].device and target.is_set_to(stored[name])):
                target.copy_(stored[name])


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
        elif name in ("step", "learning_rate") and not 0 <= source.item() < math.inf:
            problems.append(f"{name} is {source.item()}; expected a finite number that is not negative")
    return problems
