"""Which of a model's modules ws.quantize_ considers, judged by their names, their parents and their weights."""

import difflib
import dis
import fnmatch
import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from torch import Tensor, nn

from warpsmith._quantize.experts import looks_like_experts

_ROUTER_CLASS = re.compile(r"Router|Gating$|Mo[eE]\w*Gate$")
_ROUTER_GATE = re.compile(r"(\w*(expert|moe)s?_)?gate")  # beside `experts`
_SETS_UP = re.compile(r"init|reset")  # methods that have run by now
_KEPT_ATTRIBUTES = ("shape", "device")  # which a QuantizedWeight has too


def skipped_by(model: nn.Module, skip: Sequence[str]) -> set[str]:
    """The names of the modules that these entries match."""
    names, skipped = [name for name, _ in model.named_modules(remove_duplicate=False) if name], set()
    for entry in skip:
        if not (found := set(filter(_matcher(entry), names))):
            parts = {part for name in names for part in name.split(".")}
            guess = "".join(f" Did you mean {each!r}?" for each in difflib.get_close_matches(entry, parts, n=1))
            raise ValueError(
                f"skip has {entry!r}, which matches no module; expected whole components of a module's name, a glob, "
                f"or 're:' and a pattern.{guess}"
            )
        skipped |= found
    return skipped


def _matcher(entry: str) -> Callable[[str], object]:
    if not entry.startswith("re:"):
        return lambda name: fnmatch.fnmatchcase(f".{name}", f"*.{entry}")
    try:
        return re.compile(entry.removeprefix("re:")).search
    except re.error as error:
        raise ValueError(f"skip has {entry!r}, which is no regular expression: {error}") from None


def is_inside(name: str, modules: set[str]) -> bool:
    """It is one of those modules, or one of them holds it."""
    parts = name.split(".")
    return any(".".join(parts[:count]) in modules for count in range(1, len(parts) + 1))


def heads_of(model: nn.Module) -> set[str]:
    """The names of the layers that give a model's outputs."""
    named = list(model.named_modules(remove_duplicate=False))
    heads: set[nn.Module | None] = {module for name, module in named if name.rpartition(".")[2] == "lm_head"}
    for _, module in named:
        if callable(find := getattr(module, "get_output_embeddings", None)):
            heads.add(find())
        # A model of Transformers' for a task is its base model and a head, such as a classifier.
        if isinstance(base := getattr(module, "base_model", None), nn.Module) and base is not module:
            linears = [each for each in module.modules() if isinstance(each, nn.Linear)]
            heads.update(set(linears[-1:]) - set(base.modules()))
    # Any other model's last layer is its head if it has a logit for each row of an embedding.
    vocabularies = {(each.num_embeddings, each.embedding_dim) for _, each in named if isinstance(each, nn.Embedding)}
    last = [module for _, module in named if isinstance(module, nn.Linear)][-1:]
    heads.update(each for each in last if (each.out_features, each.in_features) in vocabularies)
    return {name for name, module in named if name and module in heads}


def layers_of(model: nn.Module, staying: set[str]) -> list[list[str]]:
    """The names of each layer: several, if it is shared. Names let each float weight be freed in turn."""
    names = defaultdict(list)
    for name, module in model.named_modules(remove_duplicate=False):
        # GPT-2's Conv1D is a linear layer too.
        if isinstance(module, nn.Linear) or looks_like_experts(module) or type(module).__name__ == "Conv1D":
            names[id(module)].append(name)
    return [
        each for each in names.values() if not any(is_inside(name, staying) or _routes(model, name) for name in each)
    ]


def adapter_modules(model: nn.Module) -> set[str]:
    """The names of PEFT's adapters, and of the layers that it trains whole."""
    return {
        f"{name}.{child}"
        for name, module in model.named_modules()
        if is_adapted(module)
        for child, _ in module.named_children()
        if child != "base_layer"
    }


def is_adapted(module: nn.Module) -> bool:
    """It is one of PEFT's wrappers."""
    return hasattr(type(module), "adapter_layer_names")


def outermost(model: nn.Module, name: str) -> str:
    """The name that a layer had before PEFT wrapped it."""
    while name.endswith(".base_layer") and is_adapted(model.get_submodule(name.removesuffix(".base_layer"))):
        name = name.removesuffix(".base_layer")
    return name


def wrappers_of(model: nn.Module, name: str) -> list[nn.Module]:
    outer = outermost(model, name)
    return [model.get_submodule(outer + ".base_layer" * depth) for depth in range(name.count(".") - outer.count("."))]


def tied_modules(model: nn.Module) -> set[str]:
    """The names of those that share a parameter, or its memory, with another module."""
    owners = defaultdict(set)
    for name, module in model.named_modules():
        for parameter in module.parameters(recurse=False):
            owners[_memory_of(parameter)].add(name)
    return {name for names in owners.values() if len(names) > 1 for name in names}


def _memory_of(parameter: Tensor) -> object:
    has_memory = type(parameter) is nn.Parameter and not parameter.is_meta and parameter.numel()
    return (parameter.device, parameter.data_ptr()) if has_memory and not parameter.is_sparse else id(parameter)


def _routes(model: nn.Module, name: str) -> bool:
    """It is a router, or the layer that a router wraps."""
    is_linear = isinstance(model.get_submodule(name), nn.Linear)
    name = outermost(model, name)
    return is_linear and (_is_router(model, name) or _is_router(model, name.rpartition(".")[0]))


def _is_router(model: nn.Module, name: str) -> bool:
    parent, _, own = name.rpartition(".")
    is_gate = bool(_ROUTER_GATE.fullmatch(own)) and hasattr(model.get_submodule(parent), "experts")
    return is_gate or "router" in own or bool(_ROUTER_CLASS.search(type(model.get_submodule(name)).__name__))


def parent_reads_weight(model: nn.Module, name: str) -> bool:
    parent, _, own = outermost(model, name).rpartition(".")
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
