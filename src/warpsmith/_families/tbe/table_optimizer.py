"""TableOptimizer."""

import copy
from collections.abc import Callable, Iterable
from typing import Any

import torch

from warpsmith._core.runtime.checks import expect
from warpsmith._core.torch_private import uncompiled
from warpsmith._families.tbe.gradient import TableGradient


class SteppedTables(torch.nn.Parameter):
    """A module's tables, as the one parameter of their group. It shares the gradient of the module's own parameter.

    It cannot be that parameter, or torch.distributed.checkpoint would give this group's lr to a dense optimizer.
    """

    module: Any

    def __new__(cls, module: torch.nn.Module) -> "SteppedTables":
        tables = super().__new__(cls, torch.empty(0, device="cpu"), requires_grad=False)
        tables.module = module
        return tables

    @property
    def grad(self) -> torch.Tensor | None:
        accumulator = self.module._trainer.accumulator
        return None if accumulator is None or accumulator.is_spent else TableGradient(accumulator, torch.float32)

    @grad.setter
    def grad(self, grad: torch.Tensor | None) -> None:
        self.module._trainer.parameter.grad = grad

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return stepped_tables_of, (self.module,)

    def __deepcopy__(self, memo: dict[int, Any]) -> "SteppedTables":
        return stepped_tables_of(copy.deepcopy(self.module, memo))


def stepped_tables_of(module: Any) -> SteppedTables:
    """The module's one, for as long as anything holds it."""
    tables: SteppedTables = module._stepped
    return tables


class TableOptimizer(torch.optim.Optimizer):
    """Steps TableBatchedEmbeddings, each with its own fused optimizer. No other optimizer then does.

    Args:
        modules: One such module or several, or models that hold them. A model gives those that have update="step", or
            if it has none, those that have "auto". Each gets a parameter group, with its `lr`.
    """

    _step_supports_amp_scaling = True  # GradScaler then leaves skipping to the kernel, and does not synchronise

    def __init__(self, modules: torch.nn.Module | Iterable[torch.nn.Module]) -> None:
        given = [modules] if isinstance(modules, torch.nn.Module) else list(modules)
        found = dict.fromkeys(tables for model in given for tables in _stepped_in(model))
        super().__init__([{"params": [stepped_tables_of(module)], "lr": module._rate.get()} for module in found], {})

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        """Groups come from the constructor alone."""
        if [type(each) for each in param_group.get("params", ())] != [SteppedTables]:
            raise TypeError("a TableOptimizer takes only the modules that it was made with")
        super().add_param_group(param_group)
        self._link()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._link()

    @uncompiled
    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> float | None:  # type: ignore[override]
        """Update each row once, from the sum of its gradients since the last step() or zero_grad()."""
        with torch.enable_grad():
            loss = closure() if closure else None
        pending = [(trainer, group["lr"]) for trainer, group in zip(self._trainers(), self.param_groups, strict=True)]
        pending = [(trainer, lr) for trainer, lr in pending if trainer.accumulator and not trainer.accumulator.is_spent]
        rates = [trainer.rate.follow(lr) for trainer, lr in pending]
        for (trainer, _), rate in zip(pending, rates, strict=True):
            trainer.step(accumulator := trainer.accumulator, self, rate)
            if accumulator.is_replayed:
                accumulator.is_spent = False  # the next replay fills it again
            else:
                trainer.set_gradient(None)
        return loss

    @uncompiled
    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget the backward passes since the last step()."""
        for trainer in self._trainers():
            if set_to_none:
                trainer.parameter.grad = None
            elif accumulator := trainer.accumulator:
                accumulator.zero()

    @uncompiled
    @torch.no_grad()
    def clip_grad_norm_(
        self, max_norm: float, other_parameters: torch.Tensor | Iterable[torch.Tensor] = ()
    ) -> torch.Tensor:
        """Clip the tables' summed gradient together with those parameters', and return their norm before that."""
        if not expect("max_norm", max_norm, float) >= 0:
            raise ValueError(f"max_norm is {max_norm}; expected at least 0")
        given = [other_parameters] if isinstance(other_parameters, torch.Tensor) else other_parameters
        trainers = self._trainers()
        others = [each for each in given if not any(each is trainer.parameter for trainer in trainers)]
        # A rank without a gradient still has its part in the sum over ranks.
        own = [trainer.accumulator or trainer.new_accumulator() for trainer in trainers]
        norms = [accumulator.norm() for accumulator in own]
        total = torch.nn.utils.get_total_norm([*norms, *(each.grad for each in others if each.grad is not None)])
        limited = total
        if any(accumulator.is_unscaled for accumulator in own):
            # A GradScaler skips only the optimizer whose own gradient overflowed, and a NaN would spoil the other.
            overflowed = ~total.isfinite()
            limited = total.masked_fill(overflowed, torch.inf)
            for accumulator in own:
                accumulator.skip_if(overflowed)
        torch.nn.utils.clip_grads_with_norm_(others, max_norm, limited)
        for accumulator in own:
            accumulator.multiply((max_norm / (limited + 1e-6)).clamp(max=1))
        return total

    def _trainers(self) -> list[Any]:
        return [group["params"][0].module._trainer for group in self.param_groups]

    def _link(self) -> None:
        """So that a module's set_learning_rate() reaches its group."""
        for index, trainer in enumerate(self._trainers()):
            trainer.rate.groups[self] = index


def _stepped_in(model: torch.nn.Module) -> list[Any]:
    modules = list(expect("an item of modules", model, torch.nn.Module).modules())
    for update in ("step", "auto"):
        if found := [each for each in modules if getattr(vars(each).get("_trainer"), "update", None) == update]:
            return found
    raise ValueError(f"modules has a {type(model).__name__} without a TableBatchedEmbedding that has update='step'")
