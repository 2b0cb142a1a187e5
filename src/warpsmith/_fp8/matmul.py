"""ws.fp8_mm. It reads from each scale's shape what that covers, and leaves the rest to its operator."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._runtime.checks import check_rank, check_tensor, expect, wrong_shape
from warpsmith._runtime.explain import explain_through
from warpsmith._runtime.model import spelled
from warpsmith.generated import ops
from warpsmith.generated.shared.gemm import SCALE_BLOCK

_BIAS_DTYPES = (torch.float32, torch.bfloat16, torch.float16)
_SCALE_DTYPES = (*_BIAS_DTYPES, torch.float8_e8m0fnu)


def fp8_mm(
    xq: Tensor,
    wq: Tensor,
    x_scale: Tensor,
    w_scale: Tensor,
    *,
    offsets: Tensor | None = None,
    bias: Tensor | None = None,
    out_dtype: torch.dtype = torch.bfloat16,
    use_fast_accum: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """(xq * x_scale) @ (wq * w_scale).T + bias, rounded once.

    Args:
        xq: [..., K] of float8_e4m3fn or float8_e4m3fnuz.
        wq: [N, K], in the same format.
        x_scale: One element; or [...] or [..., 1], for rows; or [..., ceil(K / 128)], for blocks.
        w_scale: One element; or [N] or [N, 1]; or [ceil(N / 128), ceil(K / 128)].
        offsets: int32 [E], where each group's rows end. Then xq is [M, K], and wq, w_scale and bias gain a leading E.
            Rows past the last offset come out as zeros.
        bias: [N].
        out_dtype: bfloat16, float16 or float32.
        use_fast_accum: Leave the whole sum to Hopper's FP8 units, which keep about 14 bits. Block scales never do.
        out: Where to write the result.

    Returns:
        [..., N] of out_dtype.
    """
    return ops.fp8_mm(
        **_prepared(
            xq,
            wq,
            x_scale,
            w_scale,
            offsets=offsets,
            bias=bias,
            out_dtype=out_dtype,
            use_fast_accum=use_fast_accum,
            out=out,
        )
    )


def _prepared(
    xq: Tensor,
    wq: Tensor,
    x_scale: Tensor,
    w_scale: Tensor,
    *,
    offsets: Tensor | None = None,
    bias: Tensor | None = None,
    out_dtype: torch.dtype = torch.bfloat16,
    use_fast_accum: bool = False,
    out: Tensor | None = None,
) -> dict[str, Any]:
    _check_operands(xq, wq, offsets)
    x_scale, x_blocks = _of_activations(_widened("x_scale", x_scale, _SCALE_DTYPES), xq)
    w_scale = _widened("w_scale", w_scale, _SCALE_DTYPES)
    w_blocks = _covers_blocks(w_scale, wq)
    wide_bias = None
    if bias is not None and expect("bias", bias, Tensor).dtype != out_dtype:
        bias, wide_bias = None, _widened("bias", bias, _BIAS_DTYPES)
        check_tensor("bias", wide_bias, wq.shape[:-1], torch.float32, xq.device)
    accumulation = "fast" if expect("use_fast_accum", use_fast_accum, bool) else "promoted"
    return {
        "xq": xq,
        "wq": wq,
        "x_scale": x_scale,
        "w_scale": w_scale,
        "bias": bias,
        "wide_bias": wide_bias,
        "offsets": offsets,
        "x_blocks": x_blocks,
        "w_blocks": w_blocks,
        "accumulation": "block_scaled" if x_blocks or w_blocks else accumulation,
        "out_dtype": out_dtype,
        "out": out,
    }


def _check_operands(xq: Tensor, wq: Tensor, offsets: Tensor | None) -> None:
    expect("xq", xq, Tensor)
    expect("wq", wq, Tensor)
    if offsets is None:
        check_rank("xq", xq, "[..., K]", at_least=1)
        check_rank("wq", wq, "[N, K], or offsets to go with [E, N, K]", exactly=2)
    else:
        check_rank("offsets", expect("offsets", offsets, Tensor), "[E]", exactly=1)
        check_rank("xq", xq, "[M, K], as there are offsets", exactly=2)
        check_rank("wq", wq, "[E, N, K], as there are offsets", exactly=3)
    if wq.shape[-1] != xq.shape[-1]:
        raise wrong_shape("wq", wq, f"[{'' if offsets is None else 'E, '}N, {xq.shape[-1]}], with the K of xq last")


def _widened(name: str, tensor: Tensor, dtypes: tuple[torch.dtype, ...]) -> Tensor:
    if expect(name, tensor, Tensor).dtype == torch.float32:
        return tensor
    if tensor.dtype not in dtypes:
        raise TypeError(
            f"the dtype of {name} is {spelled(tensor.dtype)}; expected one of {', '.join(map(spelled, dtypes))}"
        )
    return tensor.float()


def _blocks(size: int) -> int:
    return (size + SCALE_BLOCK - 1) // SCALE_BLOCK


def _has_shape(tensor: Tensor, *shape: int) -> bool:
    """The ranks come first, or symbolic sizes would be compared for nothing."""
    return tensor.dim() == len(shape) and tensor.shape == shape


def _of_activations(scale: Tensor, xq: Tensor) -> tuple[Tensor, bool]:
    """The scale with a last dimension for blocks, and whether it has several."""
    *rows, k = xq.shape
    if _has_shape(scale, *rows):
        return scale.unsqueeze(-1), False
    if _has_shape(scale, *rows, 1):
        return scale, False
    if _has_shape(scale, *rows, _blocks(k)):
        return scale, True
    if scale.numel() == 1:
        return scale.reshape(1), False
    raise wrong_shape(
        "x_scale",
        scale,
        f"one element, {rows} or {[*rows, 1]} for rows, or {[*rows, _blocks(k)]} for blocks of 1 x 128",
    )


def _covers_blocks(scale: Tensor, wq: Tensor) -> bool:
    *groups, n, k = wq.shape
    if _has_shape(scale, *groups, n) or _has_shape(scale, *groups, n, 1) or scale.numel() == 1:
        return False
    if groups and scale.numel() == groups[0] and scale.shape[0] == groups[0]:
        return False
    if _has_shape(scale, *groups, _blocks(n), _blocks(k)):
        return True
    whole = f"one element, {groups} for groups" if groups else "one element"
    blocks = [*groups, _blocks(n), _blocks(k)]
    raise wrong_shape(
        "w_scale", scale, f"{whole}, {[*groups, n]} or {[*groups, n, 1]} for rows, or {blocks} for blocks of 128 x 128"
    )


explain_through("fp8_mm", _prepared)
