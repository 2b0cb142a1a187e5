"""Reading and running Transformers' experts, by their ExpertsInterface's attributes. Nothing here imports it."""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from warpsmith._core.torch_private import constant_when_traced
from warpsmith._families.gemm.activations import CODES, nonlinearity
from warpsmith._families.moe.interface import moe

STACKED = "Llama4TextExperts"  # which has no interface
_HUGE, _TINY = 2.0**40, 2.0**-20
_NONLINEARITIES: WeakKeyDictionary[Any, tuple[Any, ...]] = WeakKeyDictionary()  # by module


class Experts(NamedTuple):
    parameters: list[str]  # the names of the up and the down projection. Any biases add `_bias`
    nonlinearity: dict[str, Any]  # the arguments of ws.moe that say it
    are_stacked: bool = False


def looks_like_experts(module: torch.nn.Module) -> bool:
    is_named_so = "Expert" in type(module).__name__ or _has_interface(module)
    return is_named_so and any(each.dim() >= 2 for each in module.parameters(recurse=False))


def are_transposed(module: torch.nn.Module) -> bool:
    """It has experts, whose weights are [E, K, N]."""
    return type(module).__name__ == STACKED or (_has_interface(module) and bool(module.is_transposed))


def read_experts(module: Any) -> Experts:
    """Raises ValueError unless ws.moe computes the same."""
    if type(module).__name__ == STACKED:
        _check_tensors(module, ["gate_up_proj", "down_proj"])
        found = _nonlinearity_of(lambda both: module.act_fn(both.chunk(2, -1)[0]) * both.chunk(2, -1)[1], 2, gated=True)
        return Experts(["gate_up_proj", "down_proj"], found, are_stacked=True)
    if not _has_interface(module):
        raise ValueError("it is no torch.nn.Linear, and does not follow Transformers' ExpertsInterface")
    weights = _weight_names(module)
    found = _nonlinearity_in(module)
    _check_tensors(module, weights + [f"{name}_bias" for name in weights if module.has_bias])
    return Experts(weights, found)


def run_experts(self: Any, hidden_states: Tensor, top_k_index: Tensor, top_k_weights: Tensor) -> Tensor:
    """The forward method of float experts, under experts_implementation="warpsmith"."""
    names = _weight_names(self)
    up, down = (getattr(self, name).mT if self.is_transposed else getattr(self, name) for name in names)
    up_bias, down_bias = (getattr(self, f"{name}_bias") if self.has_bias else None for name in names)
    activation, gated, limit = _known_nonlinearity(self)
    options = {"up_bias": up_bias, "down_bias": down_bias, "activation": activation, "gated": gated, "limit": limit}
    return moe(hidden_states, up, down, top_k_index, top_k_weights, **options).to(hidden_states.dtype)


@constant_when_traced
def _known_nonlinearity(module: Any) -> tuple[Any, ...]:
    if module not in _NONLINEARITIES:
        try:
            _NONLINEARITIES[module] = tuple(_nonlinearity_in(module).values())
        except ValueError as reason:
            raise ValueError(
                f"ws.moe cannot run {type(module).__name__}, as {reason}; expected another experts_implementation"
            ) from None
    return _NONLINEARITIES[module]


def _weight_names(module: Any) -> list[str]:
    return ["gate_up_proj" if module.has_gate else "up_proj", "down_proj"]


def _nonlinearity_in(module: Any) -> dict[str, Any]:
    if getattr(module, "has_post_expert_norm", False):
        raise ValueError("a norm follows each expert")
    function = module._apply_gate if module.has_gate else module.act_fn
    width = getattr(module, _weight_names(module)[0]).shape[2 if module.is_transposed else 1]
    return _nonlinearity_of(function, width, module.has_gate)


def _check_tensors(module: torch.nn.Module, expected: list[str]) -> None:
    if set(module.state_dict()) != set(expected):
        raise ValueError(
            f"it has other tensors than two projections and their biases: {', '.join(module.state_dict())}"
        )


def _has_interface(module: torch.nn.Module) -> bool:
    return all(hasattr(module, name) for name in ("has_gate", "has_bias", "is_transposed", "_apply_gate"))


def _nonlinearity_of(function: Callable[[Tensor], Tensor], width: int, gated: bool) -> dict[str, Any]:
    """Models spell their activations, slopes and limits in many ways, so this tries the function itself."""
    rows = max(16, 256 // max(width, 1))
    noise = torch.randn(4, rows, width, generator=torch.Generator().manual_seed(0), device="cpu", dtype=torch.float64)
    probe = (noise * noise.new_tensor([1, 4, 30, 1e4])[:, None, None]).flatten(0, 1)
    theirs, limit = function(probe.clone()), _limit_of(function, width) if gated else None
    for name in CODES:
        found: dict[str, Any] = {"activation": name, "gated": gated, "limit": None if name == "gpt_oss" else limit}
        ours = nonlinearity(**found)(probe)
        if theirs.shape == ours.shape and torch.allclose(theirs.double(), ours, rtol=1e-5, atol=1e-6):
            return found
    raise ValueError(f"its activation is none of {', '.join(filter(None, CODES))}")


def _limit_of(gate: Callable[[Tensor], Tensor], width: int) -> float | None:
    """With g at 1, a huge u gives as many times the result of a tiny one as its limit is larger."""
    probe = torch.ones(2, width, dtype=torch.float64, device="cpu")
    probe[:, width // 2 :] = probe.new_tensor([[_HUGE], [_TINY]])
    of_huge, of_tiny = gate(probe)[:, :1].sum(1)
    limit = float((of_huge / of_tiny * _TINY).float())
    return limit if 0 < limit < _HUGE / 2 else None
