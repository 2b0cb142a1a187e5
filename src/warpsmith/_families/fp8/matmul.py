"""ws.fp8_mm. It tells its operator what each scale covers, and how to accumulate."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_rank, check_tensor, expect, wrong_shape
from warpsmith._core.runtime.explain import explain_through
from warpsmith._families.fp8.scales import FLOATS, covers_blocks, of_activations, widened
from warpsmith.generated import ops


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
    x_scale, x_blocks = of_activations(widened("x_scale", x_scale), xq)
    w_scale = widened("w_scale", w_scale)
    w_blocks = covers_blocks(w_scale, wq)
    wide_bias: Tensor | None = None
    if bias is not None and expect("bias", bias, Tensor).dtype != out_dtype:
        wide_bias = widened("bias", bias, FLOATS)
        bias = None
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


explain_through("fp8_mm", _prepared)
