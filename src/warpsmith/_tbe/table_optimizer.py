"""TableOptimizer."""

import copy
import weakref
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeVar, cast

import torch

from warpsmith._runtime import expect
from warpsmith._tbe.accumulation import Accumulator
from warpsmith._torch_private import uncompiled

_Method = TypeVar("_Method", bound=Callable[..., Any])


def _uncompiled(method: _Method) -> _Method:
    """torch.compile would take a module's stand-in for a parameter with a gradient."""
    return cast(_Method, uncompiled(method))


class _Factor(torch.Tensor):
    """What GradScaler takes for a module's gradient. It says nothing of that gradient's size."""

    _REFUSED: ClassVar = {torch.linalg.vector_norm, torch.norm, torch.Tensor.norm, torch.Tensor.clamp_}

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function in cls._REFUSED:
            raise TypeError("a TableOptimizer's gradients are not tensors; use its own clip_grad_norm_()")
        return super().__torch_function__(function, types, args, kwargs)  # type: ignore[no-untyped-call]


class _Tables(torch.nn.Parameter):
    """A module's tables, as the one parameter of its group.

    It equals the module's `_stepped` as a key, since that is how PyTorch's checkpoint tools find its name.
    """

    module: Any

    def __new__(cls, module: torch.nn.Module) -> "_Tables":
        tables = super().__new__(cls, torch.empty(0, device="cpu"), requires_grad=False)
        tables.module = module
        return tables

    @property
    def accumulator(self) -> Accumulator:
        return self.module._accumulator  # type: ignore[no-any-return]

    @property
    def grad(self) -> torch.Tensor | None:
        """Only a caller of this pays for the look for an overflow."""
        return None if self.accumulator.is_empty() else self.accumulator.unscale_factor().as_subclass(_Factor)

    @grad.setter
    def grad(self, grad: torch.Tensor | None) -> None:
        if grad is not None:
            raise TypeError("a TableOptimizer's gradients can only be set to None")
        self.accumulator.clear()

    def gradient_norm(self) -> torch.Tensor:
        """Under DistributedDataParallel it covers every rank's tables, so that all clip the dense replicas alike."""
        passes, ranks = self.module._passes, self.accumulator.ranks
        square: torch.Tensor = (
            torch.zeros((), device=passes.device) if self.accumulator.is_empty() else passes.squared_norm()
        )
        if ranks:
            torch.distributed.all_reduce(square, group=ranks)
        return square.sqrt()

    def __hash__(self) -> int:
        return hash(self.module._stepped)

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        return other is self.module._stepped or getattr(other, "module", None) is self.module

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _Tables, (self.module,)

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Tables":
        return _Tables(copy.deepcopy(self.module, memo))


class TableOptimizer(torch.optim.Optimizer):
    """Steps TableBatchedEmbeddings that have update="step", each with its own fused optimizer.

    Args:
        modules: One such module or several, or models that hold them. Each gets a parameter group, with its `lr`.
    """

    _step_supports_amp_scaling = True  # GradScaler then leaves skipping to the kernel, and does not synchronise

    def __init__(self, modules: torch.nn.Module | Iterable[torch.nn.Module]) -> None:
        given = [modules] if isinstance(modules, torch.nn.Module) else list(modules)
        found = dict.fromkeys(tables for model in given for tables in _stepped_in(model))
        super().__init__([{"params": [_Tables(module)], "lr": module._learning_rate()} for module in found], {})

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        """Groups come from the constructor alone."""
        if [type(each) for each in param_group.get("params", ())] != [_Tables]:
            raise TypeError("a TableOptimizer takes only the modules that it was made with")
        super().add_param_group(param_group)
        self._link(len(self.param_groups) - 1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for index in range(len(self.param_groups)):
            self._link(index)

    @_uncompiled
    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> float | None:  # type: ignore[override]
        """Update each row once, from the sum of its gradients since the last step() or zero_grad()."""
        with torch.enable_grad():
            loss = closure() if closure else None
        scale, overflowed = getattr(self, "grad_scale", None), getattr(self, "found_inf", None)
        pending = [(group["params"][0], group["lr"]) for group in self.param_groups]
        pending = [(tables, lr) for tables, lr in pending if not tables.accumulator.is_empty()]
        rates = [tables.module._follow_learning_rate(lr) for tables, lr in pending]
        for (tables, _), rate in zip(pending, rates, strict=True):
            if scale is not None:
                factor = tables.accumulator.unscale_factor()
                factor.div_(scale.to(factor.device))
            tables.module._step(overflowed, rate)
        return loss

    @_uncompiled
    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget the backward passes since the last step()."""
        for group in self.param_groups:
            group["params"][0].accumulator.clear()

    @_uncompiled
    @torch.no_grad()
    def clip_grad_norm_(
        self, max_norm: float, other_parameters: torch.Tensor | Iterable[torch.Tensor] = ()
    ) -> torch.Tensor:
        """Clip the tables' summed gradient together with those parameters', and return their norm before that."""
        if not expect("max_norm", max_norm, float) >= 0:
            raise ValueError(f"max_norm is {max_norm}; expected at least 0")
        others = [other_parameters] if isinstance(other_parameters, torch.Tensor) else list(other_parameters)
        every = [group["params"][0] for group in self.param_groups]
        pending = [tables.accumulator for tables in every if not tables.accumulator.is_empty()]
        norms = [
            tables.gradient_norm() for tables in every if tables.accumulator in pending or tables.accumulator.ranks
        ]
        total = torch.nn.utils.get_total_norm([*norms, *(each.grad for each in others if each.grad is not None)])
        limited = total
        if any(accumulator.is_scaled for accumulator in pending):
            # A GradScaler skips only the optimizer whose own gradient overflowed, and a NaN would spoil the other.
            overflowed = ~total.isfinite()
            limited = total.masked_fill(overflowed, torch.inf)
            for accumulator in pending:
                accumulator.skip_if(overflowed)
        torch.nn.utils.clip_grads_with_norm_(others, max_norm, limited)
        for accumulator in pending:
            accumulator.clip_by((max_norm / (limited + 1e-6)).clamp(max=1))
        return total

    def _link(self, index: int) -> None:
        """So that a module's set_learning_rate() reaches its group."""
        reference = weakref.ref(self)
        accumulator = self.param_groups[index]["params"][0].accumulator
        accumulator.find_group = lambda: optimizer.param_groups[index] if (optimizer := reference()) else None


def _stepped_in(model: torch.nn.Module) -> list[Any]:
    modules = expect("an item of modules", model, torch.nn.Module).modules()
    if found := [each for each in modules if isinstance(vars(each).get("_accumulator"), Accumulator)]:
        return found
    raise ValueError(f"modules has a {type(model).__name__} without a TableBatchedEmbedding that has update='step'")
