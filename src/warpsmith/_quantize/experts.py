"""Reading Transformers' experts, by the attributes that its ExpertsInterface gives them. Nothing here imports it."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from warpsmith._families.moe.interface import ACTIVATIONS
from warpsmith._families.moe.reference import activate

_WEIGHTS = ("gate_up_proj", "down_proj")
_BIASES = tuple(f"{name}_bias" for name in _WEIGHTS)


class Experts(NamedTuple):
    up: Tensor  # [E, 2I, H]
    down: Tensor
    up_bias: Tensor | None
    down_bias: Tensor | None
    activation: str


def looks_like_experts(module: torch.nn.Module) -> bool:
    is_named_so = "Expert" in type(module).__name__ or _has_interface(module)
    return is_named_so and any(each.dim() >= 2 for each in module.parameters(recurse=False))


def read_experts(module: Any) -> Experts:
    """Raises ValueError unless ws.moe computes the same."""
    if not _has_interface(module):
        raise ValueError("it is no torch.nn.Linear, and does not follow Transformers' ExpertsInterface")
    if not module.has_gate:
        raise ValueError("its experts are not gated")
    if getattr(module, "has_post_expert_norm", False):
        raise ValueError("a norm follows each expert")
    if set(module.state_dict()) != {*_WEIGHTS, *(_BIASES if module.has_bias else ())}:
        raise ValueError(
            f"it has other tensors than two projections and their biases: {', '.join(module.state_dict())}"
        )
    up, down = (getattr(module, name).mT if module.is_transposed else getattr(module, name) for name in _WEIGHTS)
    up_bias, down_bias = (getattr(module, name) if module.has_bias else None for name in _BIASES)
    return Experts(up, down, up_bias, down_bias, _activation_of(module, up.shape[1]))


def _has_interface(module: torch.nn.Module) -> bool:
    return all(hasattr(module, name) for name in ("has_gate", "has_bias", "is_transposed", "_apply_gate"))


def _activation_of(module: Any, width: int) -> str:
    """Models spell their activations, slopes and limits in many ways, so this tries the function itself."""
    noise = torch.randn(4, 16, width, generator=torch.Generator().manual_seed(0), device="cpu", dtype=torch.float32)
    probe = (noise * noise.new_tensor([1, 4, 30, 1e4])[:, None, None]).flatten(0, 1)
    theirs = module._apply_gate(probe.clone())
    for name in ACTIVATIONS:
        ours = activate(probe, name == "gpt_oss")
        if theirs.shape == ours.shape and torch.allclose(theirs, ours, rtol=1e-4, atol=1e-6):
            return name
    raise ValueError("its activation is neither SiLU nor gpt-oss's")
