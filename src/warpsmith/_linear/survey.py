"""Which of a model's modules ws.quantize_ considers, judged by their names and by their parents."""

import dis
import inspect
import re
from collections import defaultdict
from functools import cache

from torch import nn

from warpsmith._moe.transformers import looks_like_experts

_ROUTER_CLASS = re.compile(r"Router|Gating$|Mo[eE]\w*Gate$")
_SETS_UP = re.compile(r"init|reset")  # methods that have run by now
_KEPT_ATTRIBUTES = ("shape", "device")  # which a QuantizedWeight has too


def layers_of(model: nn.Module, skip: tuple[str, ...]) -> list[list[str]]:
    """The names of each layer: several, if it is shared. Names let each float weight be freed in turn."""
    names = defaultdict(list)
    for name, module in model.named_modules(remove_duplicate=False):
        # Transformers' Conv1D is a linear layer too, and a user should hear that it stays.
        if isinstance(module, nn.Linear) or looks_like_experts(module) or type(module).__name__ == "Conv1D":
            names[id(module)].append(name)
    return [
        each for each in names.values() if not any(_is_skipped(name, skip) or _routes(model, name) for name in each)
    ]


def _is_skipped(name: str, skip: tuple[str, ...]) -> bool:
    return name.endswith(skip) or any(f".{each}." in f".{name}" for each in skip)


def _routes(model: nn.Module, name: str) -> bool:
    """It is a router, or the layer that a router wraps."""
    is_linear = isinstance(model.get_submodule(name), nn.Linear)
    return is_linear and (_is_router(model, name) or _is_router(model, name.rpartition(".")[0]))


def _is_router(model: nn.Module, name: str) -> bool:
    parent, _, own = name.rpartition(".")
    is_gate = own.endswith("gate") and hasattr(model.get_submodule(parent), "experts")
    return is_gate or "router" in own or bool(_ROUTER_CLASS.search(type(model.get_submodule(name)).__name__))


def parent_reads_weight(model: nn.Module, name: str) -> bool:
    parent, _, own = name.rpartition(".")
    return any(own in _children_whose_weight_is_read(kind) for kind in type(model.get_submodule(parent)).__mro__)


@cache
def _children_whose_weight_is_read(kind: type) -> set[str]:
    """Each `child` for which a method of this class says `.child.weight`, as attention and Mamba do."""
    children = set()
    for name, method in vars(kind).items():
        if inspect.isfunction(method) and not _SETS_UP.search(name):
            steps = dis.get_instructions(inspect.unwrap(method))
            read = [
                step.argval if step.opname == "LOAD_ATTR" else None for step in steps if step.opname != "EXTENDED_ARG"
            ]
            chains = zip(read, read[1:], read[2:], strict=False)
            children |= {
                child for child, part, rest in chains if child and part == "weight" and rest not in _KEPT_ATTRIBUTES
            }
    return children
