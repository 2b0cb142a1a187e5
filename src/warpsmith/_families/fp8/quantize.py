"""Quantising to FP8, and converting between its formats."""

from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.runtime import overrides
from warpsmith._core.runtime.checks import check_rank, check_tensor, expect, expect_out
from warpsmith._core.runtime.devices import gpu
from warpsmith._core.runtime.explain import explain_through
from warpsmith._families.fp8.scales import widened
from warpsmith.generated import ops
from warpsmith.generated.shared.gemm import SCALE_BLOCK

_FNUZ_NAN = 0x80
_Pair = tuple[torch.Tensor, torch.Tensor]


def quantize_fp8_per_row(
    x: torch.Tensor,
    scale_ub: torch.Tensor | float | None = None,
    *,
    fp8_dtype: torch.dtype | None = None,
    out: _Pair | None = None,
) -> _Pair:
    """Quantise each row to FP8, with a scale that takes its largest magnitude to the format's.

    Args:
        x: [rows..., K] of float32, float16 or bfloat16.
        scale_ub: A limit on a row's largest magnitude: a positive number, or one float32 on x's device.
        fp8_dtype: By default float8_e4m3fn, or float8_e4m3fnuz on a GPU that multiplies that.
        out: Where to write xq and the scales.

    Returns:
        xq, of x's shape, and the float32 scale of each row.
    """
    return ops.quantize_fp8_per_row(**_for_rows(x, scale_ub, fp8_dtype=fp8_dtype, out=out))


def quantize_fp8_blocks(
    x: torch.Tensor,
    block: Sequence[int] = (1, 128),
    *,
    fp8_dtype: torch.dtype | None = None,
    out: _Pair | None = None,
) -> _Pair:
    """Quantise each block to FP8, with a scale that takes its largest magnitude to the format's.

    Args:
        x: [..., R, K] of float32, float16 or bfloat16. For blocks of one row, [K] will do.
        block: (1, 128), as for activations, or (128, 128), as for weights. Blocks at the edges are partial.
        fp8_dtype: By default float8_e4m3fn, or float8_e4m3fnuz on a GPU that multiplies that.
        out: Where to write xq and the scales.

    Returns:
        xq, of x's shape, and the float32 scales, [..., ceil(R / block[0]), ceil(K / 128)].
    """
    xq, scale = ops.quantize_fp8_blocks(**_for_blocks(x, block, fp8_dtype=fp8_dtype, out=out))
    if out is not None:
        return out
    return (xq[0], scale[0]) if x.dim() == 1 else (xq, scale)


def _for_rows(
    x: torch.Tensor,
    scale_ub: torch.Tensor | float | None = None,
    *,
    fp8_dtype: torch.dtype | None = None,
    out: _Pair | None = None,
) -> dict[str, Any]:
    x = expect("x", x, torch.Tensor)
    if scale_ub is not None and not isinstance(scale_ub, torch.Tensor):
        if not expect("scale_ub", scale_ub, float) > 0:
            raise ValueError(f"scale_ub is {scale_ub}; expected a positive number")
        scale_ub = x.new_full((1,), min(scale_ub, torch.finfo(torch.float32).max), dtype=torch.float32)
    return {"x": x, "scale_ub": scale_ub, "fp8_dtype": _format_for(x, fp8_dtype), "out": out}


def _for_blocks(
    x: torch.Tensor,
    block: Sequence[int] = (1, 128),
    *,
    fp8_dtype: torch.dtype | None = None,
    out: _Pair | None = None,
) -> dict[str, Any]:
    x = expect("x", x, torch.Tensor)
    if not isinstance(block, (tuple, list)) or tuple(block) not in ((1, SCALE_BLOCK), (SCALE_BLOCK, SCALE_BLOCK)):
        raise ValueError(f"block is {block!r}; expected (1, 128) or (128, 128)")
    check_rank("x", x, "[..., K]" if block[0] == 1 else "[..., R, K]", at_least=1 if block[0] == 1 else 2)
    if x.dim() == 1:
        x = x[None]
        if out is not None:
            xq, scale = expect_out("out", out, 2)
            out = xq[None], scale[None]
    return {"x": x, "block_rows": int(block[0]), "fp8_dtype": _format_for(x, fp8_dtype), "out": out}


def _format_for(x: torch.Tensor, requested: torch.dtype | None) -> torch.dtype:
    return native_format(x.device) if requested is None else requested


def native_format(device: torch.device) -> torch.dtype:
    return torch.float8_e4m3fnuz if device.type == "cuda" and multiplies_fnuz(device) else torch.float8_e4m3fn


def multiplies_fnuz(device: torch.device) -> bool:
    """Its matrix units, or those that the simulator gives it, take that format and not e4m3fn."""
    if device.type == "cuda":
        return bool(torch.version.hip) and "fp8_fnuz" in gpu(device.index).target.features
    simulation = overrides.current.simulation
    return device.type == "cpu" and simulation is not None and "fp8_fnuz" in simulation.target.features


explain_through("quantize_fp8_per_row", _for_rows)
explain_through("quantize_fp8_blocks", _for_blocks)


def fp8_to_fnuz(xq: torch.Tensor, scale: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The same values as float8_e4m3fnuz, exactly. There a byte is worth half as much, so the scale doubles.

    Args:
        xq: [rows..., K] of float8_e4m3fn.
        scale: Of its rows, its blocks or all of it. It comes back as float32.
    """
    xq, scale = expect("xq", xq, torch.Tensor), widened("scale", scale)
    check_rank("xq", xq, "[rows..., K]", at_least=1)
    check_tensor("xq", xq, xq.shape, torch.float8_e4m3fn, xq.device)
    check_tensor("scale", scale, scale.shape, torch.float32, xq.device)
    codes = xq.view(torch.uint8)
    magnitudes = codes & 0x7F
    return codes.where(magnitudes != 0, 0).where(magnitudes != 0x7F, _FNUZ_NAN).view(torch.float8_e4m3fnuz), scale * 2
