"""The activations of ws.linear and ws.moe: their names, and what they compute."""

import math
from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor
from torch.nn import functional

from warpsmith._core.runtime.checks import expect
from warpsmith.generated.shared.gemm import Activation

_GPT_OSS_LIMIT = 7.0
_FUNCTIONS: dict[str | None, Callable[[Tensor], Tensor]] = {
    None: lambda x: x,
    "relu": functional.relu,
    "relu2": lambda x: x.relu().square(),
    "silu": functional.silu,
    "gelu": lambda x: x * (-x / math.sqrt(2)).erfc() / 2,  # PyTorch's own loses its digits far below zero
    "gelu_tanh": lambda x: x * (math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)).sigmoid(),
    "gpt_oss": lambda x: x * (1.702 * x).sigmoid(),
}
CODES = {name: int(Activation[(name or "none").upper()]) for name in _FUNCTIONS}
_NAMES = {code: name for name, code in CODES.items()}


class Nonlinearity(NamedTuple):
    """As the specs take it."""

    activation: int
    gated: bool
    limit: float

    def __call__(self, projected: Tensor) -> Tensor:
        name, limit = _NAMES[self.activation], self.limit
        if not self.gated:
            return _FUNCTIONS[name](projected)
        if name == "gpt_oss":
            gate, up, limit = projected[..., 0::2], projected[..., 1::2], _GPT_OSS_LIMIT
        else:
            gate, up = projected.tensor_split(2, -1)
        return _FUNCTIONS[name](gate.clamp(max=limit)) * (up.clamp(-limit, limit) + int(name == "gpt_oss"))


def nonlinearity(activation: str | None, gated: bool, limit: float | None) -> Nonlinearity:
    """From a user's arguments. gpt-oss's activation is always gated."""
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
