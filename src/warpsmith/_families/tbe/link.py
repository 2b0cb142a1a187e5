"""The link between fused tables and the optimizers that hold their module's parameter.

Between a backward pass and a step, the tables' passes are that parameter's gradient, and share whatever is done to it.
A holder's step() does not see that gradient. When it returns, the tables step with what the gradient has become.
"""

import weakref
from collections.abc import Callable
from typing import Any, NoReturn

import torch
from torch import Tensor
from torch.optim import Optimizer

from warpsmith._core.torch_private import uncompiled
from warpsmith._families.tbe import surroundings
from warpsmith._families.tbe.accumulation import Accumulator
from warpsmith._families.tbe.gradient import TableGradient
from warpsmith._families.tbe.parameter import TablesParameter

_LINKS: "weakref.WeakSet[Link]" = weakref.WeakSet()
_HOOKED: "weakref.WeakSet[Optimizer]" = weakref.WeakSet()


class Link:
    def __init__(self, steps_with_holders: bool) -> None:
        self.parameter: Any = None  # a TablesParameter, or the DTensor that fully_shard has put in its place
        self.steps_with_holders = steps_with_holders
        self.ahead: weakref.WeakSet[Optimizer] = weakref.WeakSet()  # have stepped before the tables' own optimizer
        self._introduced_to: weakref.WeakSet[Optimizer] = weakref.WeakSet()
        self._is_hidden = False
        self._hidden: Tensor | None = None
        _LINKS.add(self)

    def step(self, accumulator: Accumulator, optimizer: Optimizer) -> None:
        raise NotImplementedError

    def has_own_optimizer(self) -> bool:
        """Then no holder steps the tables."""
        raise NotImplementedError

    def is_held(self) -> bool:
        holders = surroundings.holders_of(self.parameter)
        for optimizer in holders:
            _hook(optimizer)
        return bool(holders)

    @property
    def accumulator(self) -> Accumulator | None:
        parameter = self.parameter
        if isinstance(parameter, TablesParameter):
            gradient = parameter.gradient
        else:
            gradient = None if parameter.grad is None else parameter.grad.to_local()
        return gradient.accumulator if isinstance(gradient, TableGradient) else None

    def accumulate(self, new: Accumulator) -> None:
        self.show()  # a holder's step may have raised
        self.ahead.clear()
        if pending := self.accumulator:
            pending.stop_borrowing()
            pending.add(new)
        else:
            self.set_gradient(new)

    def set_gradient(self, accumulator: Accumulator | None) -> None:
        """None stands for a gradient of zero."""
        parameter = self.parameter
        if isinstance(parameter, TablesParameter):
            zero = parameter.zero()
            parameter.set_gradient(zero if accumulator is None else TableGradient(accumulator, zero.dtype))
        elif accumulator is None:
            parameter.grad = torch.zeros_like(parameter)
        else:
            local = TableGradient(accumulator, parameter.dtype)
            parameter.grad = type(parameter).from_local(local, parameter.device_mesh)

    def hide(self, optimizer: Optimizer) -> None:
        """An optimizer's first step sees a gradient of zero, since its checkpoints need a state for every parameter."""
        if not self._is_hidden:
            self._is_hidden, self._hidden = True, self.parameter.grad
        self.parameter.grad, self.parameter.is_guarded = None, False
        takes_dense = not isinstance(optimizer, torch.optim.SparseAdam)
        if optimizer not in self._introduced_to and self.parameter.requires_grad and takes_dense:
            self.set_gradient(None)

    def show(self) -> bool:
        """Says whether the gradient was hidden."""
        was_hidden, self._is_hidden = self._is_hidden, False
        if was_hidden:
            self.parameter.grad, self.parameter.is_guarded, self._hidden = self._hidden, True, None
        return was_hidden

    def after_step(self, optimizer: Optimizer) -> None:
        """Where optimizers call one another, the first step to return is the one that counts."""
        if self.parameter.grad is not None:
            self._introduced_to.add(optimizer)
        if not (self.show() and (accumulator := self.accumulator)):
            return
        if self.has_own_optimizer():
            self.ahead.add(optimizer)
            vars(optimizer).setdefault("zero_grad", _sparing_zero_grad(weakref.ref(optimizer)))
        else:
            self.step(accumulator, optimizer)


def _held_by(optimizer: Optimizer) -> list[Link]:
    held = set(map(id, surroundings.parameters_of(optimizer)))
    return [link for link in list(_LINKS) if id(link.parameter) in held]


def _hook(optimizer: Optimizer) -> None:
    # A wrapper that skips Optimizer.__init__ has no hooks, and steps through an optimizer that does.
    if optimizer in _HOOKED or "_optimizer_step_pre_hooks" not in vars(optimizer):
        return
    # While an optimizer is being unpickled, its module may have no link yet.
    if _held_by(optimizer) or TablesParameter in map(type, surroundings.parameters_of(optimizer)):
        _HOOKED.add(optimizer)
        optimizer.register_step_pre_hook(_before_step)
        optimizer.register_step_post_hook(_after_step)


surroundings.LISTENERS.append(_hook)


@uncompiled
def _before_step(optimizer: Optimizer, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any] | None:
    links = _held_by(optimizer)
    following = [link for link in links if link.steps_with_holders and link.parameter.requires_grad]
    if following and isinstance(optimizer, torch.optim.LBFGS):
        _refuse_search(optimizer)
    for link in following:
        _check_descends(optimizer, link)
        if pending := link.accumulator:
            pending.check_steppable()
    for link in links:
        link.hide(optimizer)
    if not callable(closure := args[1] if len(args) > 1 else kwargs.get("closure")):
        return None
    calls = 0

    def with_gradients_shown() -> Any:
        nonlocal calls
        for link in links:
            link.show()
        if (calls := calls + 1) > 1 and following:
            _refuse_search(optimizer)
        loss = closure()
        for link in links:
            link.hide(optimizer)
        return loss

    if len(args) > 1:
        return (optimizer, with_gradients_shown, *args[2:]), kwargs
    return args, kwargs | {"closure": with_gradients_shown}


@uncompiled
def _after_step(optimizer: Optimizer, *_: object) -> None:
    for link in _held_by(optimizer):
        link.after_step(optimizer)


def _check_descends(optimizer: Optimizer, link: Link) -> None:
    ascending = (each for group in optimizer.param_groups if group.get("maximize") for each in group["params"])
    if any(each is link.parameter for each in ascending) and not link.has_own_optimizer():
        raise ValueError("maximize is set for fused tables, whose own rule descends; expected a negated loss instead")


def _refuse_search(optimizer: Optimizer) -> NoReturn:
    raise RuntimeError(
        f"{type(optimizer).__name__} tries several values of its parameters in one step, which fused tables cannot "
        "follow. Freeze them, or make them parameters with optimizer=None"
    )


def _sparing_zero_grad(reference: "weakref.ref[Optimizer]") -> Callable[..., None]:
    """A holder that has stepped is only clearing up after itself, and the TableOptimizer's turn is yet to come."""

    @uncompiled
    def zero_grad(*args: Any, **kwargs: Any) -> None:
        optimizer = reference()
        assert optimizer is not None
        spared = {link: link.parameter.grad for link in _held_by(optimizer) if optimizer in link.ahead}
        for link in spared:
            link.ahead.discard(optimizer)
            link.parameter.grad = None
        try:
            type(optimizer).zero_grad(optimizer, *args, **kwargs)
        finally:
            for link, gradient in spared.items():
                link.parameter.grad = gradient

    return zero_grad
