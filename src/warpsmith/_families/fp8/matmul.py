"""ws.fp8_mm. It tells its operator what each scale covers, and how to accumulate."""

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_rank, expect, wrong_shape
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.fp8.scales import covers_blocks, of_activations, widened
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
    x_scale, w_scale, x_blocks, w_blocks, accumulation = _scaling(xq, wq, x_scale, w_scale, offsets, use_fast_accum)
    return ops.fp8_mm(xq, wq, x_scale, w_scale, x_blocks, w_blocks, accumulation, out_dtype, bias, offsets, out=out)


def _scaling(
    xq: Tensor, wq: Tensor, x_scale: Tensor, w_scale: Tensor, offsets: Tensor | None, use_fast_accum: bool
) -> tuple[Tensor, Tensor, bool, bool, str]:
    """What a scale covers follows from the operands' ranks, which the spec leaves open."""
    if offsets is not None:
        check_rank("offsets", expect("offsets", offsets, Tensor), "[E]", exactly=1)
        check_rank("xq", expect("xq", xq, Tensor), "[M, K], as there are offsets", exactly=2)
        check_rank("wq", expect("wq", wq, Tensor), "[E, N, K], as there are offsets", exactly=3)
    elif not (isinstance(xq, Tensor) and isinstance(wq, Tensor) and xq.dim() and wq.dim() == 2):
        check_rank("xq", expect("xq", xq, Tensor), "[..., K]", at_least=1)
        check_rank("wq", expect("wq", wq, Tensor), "[N, K], or offsets to go with [E, N, K]", exactly=2)
    x_scale, x_blocks = of_activations(widened("x_scale", x_scale), xq)
    try:
        w_blocks = covers_blocks(w_scale := widened("w_scale", w_scale), wq)
    except ValueError:
        if wq.shape[-1] == xq.shape[-1]:
            raise
        expected = f"[{'' if offsets is None else 'E, '}N, {xq.shape[-1]}], with the K of xq last"
        raise wrong_shape("wq", wq, expected) from None  # a transposed wq makes its scales look wrong
    accumulation = "fast" if expect("use_fast_accum", use_fast_accum, bool) else "promoted"
    return x_scale, w_scale, x_blocks, w_blocks, "block_scaled" if x_blocks or w_blocks else accumulation


def _explain(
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
) -> Explanation:
    scaling = _scaling(xq, wq, x_scale, w_scale, offsets, use_fast_accum)
    return explain_operator("fp8_mm", xq, wq, *scaling, out_dtype, bias, offsets)


EXPLAINERS["fp8_mm"] = _explain
