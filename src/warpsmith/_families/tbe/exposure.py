"""How the state of a module of tables appears to PyTorch's tools."""

import re
from collections.abc import Iterator
from typing import Any

import torch

from warpsmith._core.torch_private import distributed_checkpoint_task
from warpsmith._families.tbe import checkpoint

_OF_A_RANK = re.compile(r"rank_\d+_")


class Exposed(torch.nn.Module):
    """Shows PyTorch's tools a checkpoint's entries: in state_dict(), as attributes, and as this module's own buffers.

    They are not registered, so a model's buffers() has none of them, and DistributedDataParallel leaves them alone.
    """

    _getters: checkpoint.Getters  # of every entry, as a live view

    def __getattr__(self, name: str) -> Any:
        own = vars(self)
        if name not in own.get("_parameters", ()) and (getter := own.get("_getters", {}).get(_without_rank(name))):
            return getter()
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self).get("_getters", ()) and not self._is_parameter(name):
            raise AttributeError(f"{name} cannot be replaced, as the kernels would not see that; use copy_() instead")
        super().__setattr__(name, value)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.Tensor]]:
        """torch.distributed.checkpoint loads only what each module lists without recursion."""
        yield from super().named_buffers(prefix, recurse, remove_duplicate)
        if not recurse:
            start = f"{prefix}.{self._rank_prefix()}".removeprefix(".")
            yield from ((start + name, get()) for name, get in self._getters.items() if name not in self._parameters)

    def buffers(self, recurse: bool = True) -> Iterator[torch.Tensor]:
        """fully_shard would copy these to the GPU."""
        return (buffer for _, buffer in super().named_buffers(recurse=recurse))

    def _is_parameter(self, name: str) -> bool:
        return False

    def _rank_prefix(self) -> str:
        """Of the keys, if other ranks have other rows under the same names."""
        return ""

    def _checkpoint(self) -> dict[str, torch.Tensor]:
        return {name: getter() for name, getter in self._getters.items()}

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        prefix += self._rank_prefix()
        for name, entry in self._checkpoint().items():
            destination[prefix + name] = self._parameters[name] if keep_vars and name in self._parameters else entry

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, metadata: object, strict: bool, missing: list[str], *_: object
    ) -> None:
        stored = {key.removeprefix(prefix): value for key, value in state_dict.items() if key.startswith(prefix)}
        targets, own = self._checkpoint(), self._rank_prefix()
        if not stored:
            missing += [prefix + own + name for name in targets]
        elif targets["weight_0"].is_meta:
            raise RuntimeError(f"this {type(self).__name__} is on the meta device; call to_empty() before loading")
        else:
            checkpoint.load(targets, _of_one_rank(stored, own), prefix)


def _without_rank(name: str) -> str:
    return name[found.end() :] if (found := _OF_A_RANK.match(name)) else name


def _of_one_rank(stored: dict[str, Any], own: str) -> dict[str, Any]:
    """A rank that owns its tables takes only its own. Any other module takes those of the one rank that is there."""
    ranks = sorted({found[0] for name in stored if (found := _OF_A_RANK.match(name))})
    if not ranks:
        return stored
    if own not in ranks and (own or len(ranks) > 1):
        raise RuntimeError(f"the checkpoint has the tables {', '.join(ranks)}; expected {own or 'those of one rank'}")
    chosen = own or ranks[0]
    return {name.removeprefix(chosen): value for name, value in stored.items() if name.startswith(chosen)}


class ExposedForTraining(Exposed):
    """torch.distributed.checkpoint takes parameters for entries, and finds an optimizer's by name. So it alone is told
    of the entries in place of the parameter that stands for them, and of a TableOptimizer's parameter.
    """

    def _stands_in(self) -> bool:
        """The module's parameter is no entry of its checkpoint."""
        raise NotImplementedError

    def _of_table_optimizer(self) -> dict[str, torch.nn.Parameter]:
        raise NotImplementedError

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.nn.Parameter]]:
        task = distributed_checkpoint_task() if not recurse and self._stands_in() else None
        if task != "loads the model":
            yield from super().named_parameters(prefix, recurse, remove_duplicate)
        if task == "names parameters":
            yield from ((f"{prefix}.{n}".removeprefix("."), each) for n, each in self._of_table_optimizer().items())

    def named_modules(
        self, memo: set[torch.nn.Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.nn.Module]]:
        """A model's named_parameters() reads those of whatever this yields."""
        task = None if torch.compiler.is_compiling() or not self._stands_in() else distributed_checkpoint_task()
        if task == "saves the model":  # ignore_frozen_params removes the entry of each frozen parameter
            trains = any(each is not None and each.requires_grad for each in self._parameters.values())
            names = [self._rank_prefix() + name for name in self._getters]
            yield prefix, _holding({name: torch.nn.Parameter(torch.empty(0), trains) for name in names})
            return
        yield from super().named_modules(memo, prefix, remove_duplicate)
        if task == "saves an optimizer":
            yield prefix, _holding(self._of_table_optimizer())


def _holding(parameters: dict[str, torch.nn.Parameter]) -> torch.nn.Module:
    module = torch.nn.Module()
    for name, parameter in parameters.items():
        module.register_parameter(name, parameter)
    return module
