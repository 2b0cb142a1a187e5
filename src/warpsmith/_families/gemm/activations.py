"""The activations of ws.linear and ws.moe: their names, and what they compute."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from warpsmith._core.runtime.checks import expect
from warpsmith.generated.shared.gemm import Activation

_GPT_OSS_LIMIT = 7.0
_GELU_SLOPE, _GELU_CUBIC = math.sqrt(8 / math.pi), 0.044715


class _Curve(NamedTuple):
    value: Callable[[Tensor], Tensor]
    slope: Callable[[Tensor], Tensor]


def _swish(slope: float, cubic: float = 0) -> _Curve:
    def inner(x: Tensor) -> Tensor:
        return slope * (x + cubic * x**3) if cubic else slope * x

    return _Curve(
        lambda x: x * inner(x).sigmoid(),
        lambda x: inner(x).sigmoid() * (1 + x * (-inner(x)).sigmoid() * slope * (1 + 3 * cubic * x**2)),
    )


def _normal_cdf(x: Tensor) -> Tensor:
    return (-x / math.sqrt(2)).erfc() / 2  # PyTorch's own GELU loses its digits far below zero


_FUNCTIONS: dict[str | None, _Curve] = {
    None: _Curve(lambda x: x, torch.ones_like),
    "relu": _Curve(functional.relu, lambda x: (~(x <= 0)).to(x.dtype)),
    "relu2": _Curve(lambda x: x.relu().square(), lambda x: 2 * x.relu()),
    "silu": _swish(1),
    "gelu": _Curve(
        lambda x: x * _normal_cdf(x), lambda x: _normal_cdf(x) + x * (-x * x / 2).exp() / math.sqrt(2 * math.pi)
    ),
    "gelu_tanh": _swish(_GELU_SLOPE, _GELU_CUBIC),
    "gpt_oss": _swish(1.702),
}
CODES = {name: int(Activation[(name or "none").upper()]) for name in _FUNCTIONS}
_NAMES = {code: name for name, code in CODES.items()}


class Nonlinearity(NamedTuple):
    """As the specs take it."""

    activation: int
    gated: bool
    limit: float

    @property
    def is_identity(self) -> bool:
        return self.activation == CODES[None] and not self.gated

    def __call__(self, projected: Tensor) -> Tensor:
        curve = _FUNCTIONS[_NAMES[self.activation]]
        if not self.gated:
            return curve.value(projected)
        gate, up, limit, offset = self._parts(projected)
        return curve.value(gate.clamp(max=limit)) * (up.clamp(-limit, limit) + offset)

    def gradient(self, projected: Tensor, grad: Tensor) -> Tensor:
        """Written out, since an operator's reference runs below autograd."""
        curve = _FUNCTIONS[_NAMES[self.activation]]
        if not self.gated:
            return grad * curve.slope(projected)
        gate, up, limit, offset = self._parts(projected)
        by_gate = (curve.slope(gate) * (up.clamp(-limit, limit) + offset)).masked_fill(gate > limit, 0)
        by_up = curve.value(gate.clamp(max=limit)).masked_fill(up.abs() > limit, 0)
        return torch.stack([grad * by_gate, grad * by_up], -1 if offset else -2).flatten(-2)

    def _parts(self, projected: Tensor) -> tuple[Tensor, Tensor, float, int]:
        """g, u, their limit, and what is added to u."""
        if _NAMES[self.activation] == "gpt_oss":
            return projected[..., 0::2], projected[..., 1::2], _GPT_OSS_LIMIT, 1
        gate, up = projected.tensor_split(2, -1)
        return gate, up, self.limit, 0


IDENTITY = Nonlinearity(CODES[None], False, math.inf)


def nonlinearity(activation: str | None, gated: bool, limit: float | None) -> Nonlinearity:
    """From a user's arguments. gpt-oss's activation is always gated."""
    if activation is None and gated is False and limit is None:
        return IDENTITY
    if activation is not None and expect("activation", activation, str) not in CODES:
        raise ValueError(f"activation is {activation!r}; expected None, or one of {', '.join(filter(None, CODES))}")
    is_gated = expect("gated", gated, bool) or activation == "gpt_oss"
    if limit is None:
        return Nonlinearity(CODES[activation], is_gated, math.inf)
    if not expect("limit", limit, float) > 0:
        raise ValueError(f"limit is {limit}; expected a positive number, or None")
    if not is_gated:
        raise ValueError(f"limit is {limit}; expected None, as it clamps the two halves of a gated activation")
    if activation == "gpt_oss" and limit != _GPT_OSS_LIMIT:
        raise ValueError(f"limit is {limit}; expected None, as 'gpt_oss' has its own limit of 7")
    return Nonlinearity(CODES[activation], True, float(limit))
