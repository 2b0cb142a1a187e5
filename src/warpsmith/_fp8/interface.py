"""The FP8 functions that are more than a generated binding."""

from typing import Any

import torch

from warpsmith._runtime.checks import check_rank, check_tensor, expect
from warpsmith._runtime.devices import gpu
from warpsmith._runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith.generated import ops

_FNUZ_NAN = 0x80


def quantize_fp8_per_row(
    x: torch.Tensor, scale_ub: torch.Tensor | float | None = None, *, fp8_dtype: torch.dtype | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """Quantise each row to FP8, with a scale that takes its largest magnitude to the format's.

    Args:
        x: [rows..., K] of float32, float16 or bfloat16.
        scale_ub: A limit on a row's largest magnitude: a positive number, or one float32 on x's device.
        fp8_dtype: By default float8_e4m3fn, or float8_e4m3fnuz on a GPU that multiplies that.

    Returns:
        xq, of x's shape, and the float32 scale of each row.
    """
    return ops.quantize_fp8_per_row(**_prepared(x, scale_ub, fp8_dtype=fp8_dtype))


def _prepared(
    x: torch.Tensor, scale_ub: torch.Tensor | float | None = None, *, fp8_dtype: torch.dtype | None = None
) -> dict[str, Any]:
    x = expect("x", x, torch.Tensor)
    if scale_ub is not None and not isinstance(scale_ub, torch.Tensor):
        if not expect("scale_ub", scale_ub, float) > 0:
            raise ValueError(f"scale_ub is {scale_ub}; expected a positive number")
        scale_ub = x.new_full((1,), min(scale_ub, torch.finfo(torch.float32).max), dtype=torch.float32)
    if fp8_dtype is None:
        fnuz = torch.version.hip and x.is_cuda and "fp8_fnuz" in gpu(x.device.index).target.features
        fp8_dtype = torch.float8_e4m3fnuz if fnuz else torch.float8_e4m3fn
    return {"x": x, "scale_ub": scale_ub, "fp8_dtype": fp8_dtype}


def _explain_quantize(*args: Any, **kwargs: Any) -> Explanation:
    return explain_operator("quantize_fp8_per_row", **_prepared(*args, **kwargs))


EXPLAINERS["quantize_fp8_per_row"] = _explain_quantize


def fp8_to_fnuz(xq: torch.Tensor, scale: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The same values as float8_e4m3fnuz, exactly. There a byte is worth half as much, so the scale doubles.

    Args:
        xq: [rows..., K] of float8_e4m3fn.
        scale: [rows...] of float32.
    """
    xq, scale = expect("xq", xq, torch.Tensor), expect("scale", scale, torch.Tensor)
    check_rank("xq", xq, "[rows..., K]", at_least=1)
    check_tensor("xq", xq, xq.shape, torch.float8_e4m3fn, xq.device)
    check_tensor("scale", scale, xq.shape[:-1], torch.float32, xq.device)
    codes = xq.view(torch.uint8)
    magnitudes = codes & 0x7F
    return codes.where(magnitudes != 0, 0).where(magnitudes != 0x7F, _FNUZ_NAN).view(torch.float8_e4m3fnuz), scale * 2
