"""The FP8 case of ws.linear: quantise x, and multiply. To autograd and to a traced graph, it is one operator."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_no_grad
from warpsmith._core.runtime.eager import is_plain_call, is_tracked
from warpsmith._core.runtime.explain import Explanation, explain_operator
from warpsmith._core.runtime.registration import define
from warpsmith._families.fp8.quantize import quantize_fp8_blocks
from warpsmith.generated import ops

_PARAMETERS = [
    "Tensor x",
    "Tensor wq",
    "Tensor w_scale",
    "bool blocks",
    "Tensor? bias",
    "Tensor? wide_bias",
    "Tensor? offsets",
]


def fp8_linear(
    x: Tensor, wq: Tensor, w_scale: Tensor, blocks: bool, *rest: Tensor | None, out: Tensor | None = None
) -> Tensor:
    """`rest` is fp8_mm's two biases and offsets."""
    if out is not None:
        check_no_grad("out", x, *rest)
    elif is_tracked(x, *rest) or not is_plain_call(x):
        result: Tensor = torch.ops.warpsmith._fp8_linear.default(x, wq, w_scale, blocks, *rest)
        return result
    return _run(x, wq, w_scale, blocks, *rest, out=out)


def _run(
    x: Tensor, wq: Tensor, w_scale: Tensor, blocks: bool, *rest: Tensor | None, out: Tensor | None = None
) -> Tensor:
    xq, x_scale = _quantized(x, wq.dtype, blocks)
    return ops.fp8_mm(xq, wq, x_scale, w_scale, *rest, **_options(x, blocks), out=out)


def _quantized(x: Tensor, dtype: torch.dtype, blocks: bool) -> tuple[Tensor, Tensor]:
    if not blocks:
        xq, scale = ops.quantize_fp8_per_row(x, fp8_dtype=dtype)
        return xq, scale.unsqueeze(-1)
    # Only the public function takes one dimension, and its checks would slow every other call.
    return ops.quantize_fp8_blocks(x, fp8_dtype=dtype) if x.dim() > 1 else quantize_fp8_blocks(x, fp8_dtype=dtype)


def _options(x: Tensor, blocks: bool) -> dict[str, Any]:
    accumulation = "block_scaled" if blocks else "promoted"
    return {"x_blocks": blocks, "w_blocks": blocks, "accumulation": accumulation, "out_dtype": x.dtype}


def explain_fp8_linear(x: Tensor, wq: Tensor, w_scale: Tensor, blocks: bool, *rest: Tensor | None) -> Explanation:
    xq, x_scale = (torch.empty_like(each, device=x.device) for each in _quantized(x.to("meta"), wq.dtype, blocks))
    return explain_operator("fp8_mm", xq, wq, x_scale, w_scale, *rest, **_options(x, blocks))


define("_fp8_linear", _PARAMETERS, ["Tensor"], _run, _run, known_as="linear")
