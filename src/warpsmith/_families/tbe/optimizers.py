"""The optimizers that TableBatchedEmbedding fuses into its update.

Each is the twin of a struct in templates/tbe/optimizers.h. Its `_update` is the definition, and serves
CPU tables.
"""

import math
from dataclasses import dataclass, field
from typing import ClassVar

import torch

from warpsmith._core.runtime.checks import expect

_LEAST_EPS = 1e-37  # a smaller one is 0 in float32, and 0 / 0 is NaN


@dataclass(frozen=True)
class Hyper:
    """The settings of every optimizer, as the kernel takes them."""

    eps: float = 1.0
    beta1: float = 0.0
    beta2: float = 0.0
    weight_decay: float = 0.0
    decoupled: bool = False


@dataclass
class Rows:
    """The rows of one table that a step updates, in float32. An update changes `w` and `states` in place."""

    w: torch.Tensor
    g: torch.Tensor
    states: list[torch.Tensor]  # those of each element, then that of each row as a column
    lr: float
    step: int


def check_number(name: str, value: object, *, low: float = 0, high: float = math.inf) -> None:
    if not low <= expect(name, value, float) < high:
        raise ValueError(f"{name} is {value}; expected at least {low} and less than {high}")


@dataclass(frozen=True)
class Optimizer:
    lr: float = 0.01

    _variant: ClassVar[str]  # its value in specs/tbe_backward.yaml
    _element_states: ClassVar[tuple[str, ...]] = ()
    _row_states: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        hyper = self._hyper()
        check_number("lr", self.lr)
        check_number("eps", hyper.eps, low=_LEAST_EPS)
        check_number("weight_decay", hyper.weight_decay)
        check_number("betas[0]", hyper.beta1, high=1)
        check_number("betas[1]", hyper.beta2, high=1)

    def _hyper(self) -> Hyper:
        return Hyper()

    @classmethod
    def _update(cls, rows: Rows, hyper: Hyper) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class SGD(Optimizer):
    """w -= lr * g"""

    _variant = "sgd"

    @classmethod
    def _update(cls, rows: Rows, hyper: Hyper) -> None:
        rows.w -= rows.lr * rows.g


@dataclass(frozen=True)
class Adagrad(Optimizer):
    """Keeps the sum of squared gradients of each element."""

    eps: float = field(default=1e-8, kw_only=True)

    _variant = "adagrad"
    _element_states = ("s",)

    def _hyper(self) -> Hyper:
        return Hyper(self.eps)

    @classmethod
    def _update(cls, rows: Rows, hyper: Hyper) -> None:
        rows.w -= rows.lr * rows.g / (rows.states[0].add_(rows.g.square()).sqrt() + hyper.eps)


@dataclass(frozen=True, kw_only=True)
class RowwiseAdagrad(Optimizer):
    """Keeps one sum of mean squared gradients for each row. `decay` is "l2" or "decoupled"."""

    eps: float = 1e-8
    weight_decay: float = 0.0
    decay: str = "l2"

    _variant = "rowwise_adagrad"
    _row_states = ("s",)

    def _hyper(self) -> Hyper:
        if self.decay not in ("l2", "decoupled"):
            raise ValueError(f"decay is {self.decay!r}; expected 'l2' or 'decoupled'")
        return Hyper(self.eps, weight_decay=self.weight_decay, decoupled=self.decay == "decoupled")

    @classmethod
    def _update(cls, rows: Rows, hyper: Hyper) -> None:
        decayed = rows.g if hyper.decoupled else rows.g + hyper.weight_decay * rows.w
        rate = rows.lr / (rows.states[0].add_(decayed.square().mean(1, keepdim=True)).sqrt() + hyper.eps)
        rows.w.mul_(1 - (rows.lr if hyper.decoupled else rate) * hyper.weight_decay).sub_(rate * rows.g)


@dataclass(frozen=True, kw_only=True)
class _AdamFamily(Optimizer):
    betas: tuple[float, float] = (0.9, 0.999)
    eps: float = 1e-8
    weight_decay: float = 0.0

    _element_states: ClassVar[tuple[str, ...]] = ("m", "v")

    def _hyper(self) -> Hyper:
        if not isinstance(self.betas, (tuple, list)) or len(self.betas) != 2:
            raise ValueError(f"betas is {self.betas!r}; expected two numbers")
        return Hyper(self.eps, self.betas[0], self.betas[1], self.weight_decay)

    @staticmethod
    def _step(rows: Rows, hyper: Hyper, squares: torch.Tensor) -> torch.Tensor:
        m = rows.states[0].lerp_(rows.g, 1 - hyper.beta1) / (1 - hyper.beta1**rows.step)
        v = rows.states[1].lerp_(squares, 1 - hyper.beta2) / (1 - hyper.beta2**rows.step)
        return m / (v.sqrt() + hyper.eps) + hyper.weight_decay * rows.w


@dataclass(frozen=True)
class Adam(_AdamFamily):
    """Adam with decoupled weight decay, on the rows that a batch uses."""

    _variant = "adam"

    @classmethod
    def _update(cls, rows: Rows, hyper: Hyper) -> None:
        rows.w -= rows.lr * cls._step(rows, hyper, rows.g.square())


@dataclass(frozen=True)
class PartialRowwiseAdam(_AdamFamily):
    """Adam with one second moment for each row."""

    _variant = "partial_rowwise_adam"
    _element_states = ("m",)
    _row_states = ("v",)

    @classmethod
    def _update(cls, rows: Rows, hyper: Hyper) -> None:
        rows.w -= rows.lr * cls._step(rows, hyper, rows.g.square().mean(1, keepdim=True))


@dataclass(frozen=True)
class Lamb(_AdamFamily):
    """Adam, with each row's step scaled to the norm of that row."""

    _variant = "lamb"

    @classmethod
    def _update(cls, rows: Rows, hyper: Hyper) -> None:
        step = cls._step(rows, hyper, rows.g.square())
        w_norm, step_norm = (torch.linalg.vector_norm(x, dim=1, keepdim=True) for x in (rows.w, step))
        rows.w -= rows.lr * torch.where((w_norm == 0) | (step_norm == 0), 1, w_norm / step_norm) * step


def of_variant(variant: str) -> type[Optimizer]:
    """Among the classes of this module, so that a new one needs no other mention."""
    kinds = (each for each in globals().values() if isinstance(each, type) and issubclass(each, Optimizer))
    return next(kind for kind in kinds if vars(kind).get("_variant") == variant)
