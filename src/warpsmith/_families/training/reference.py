"""The operators of a backward pass, in float64."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from warpsmith._families.fp8.scales import spread
from warpsmith._families.gemm import reference as dense
from warpsmith._families.gemm.activations import Nonlinearity
from warpsmith._families.mx4 import reference as mx4
from warpsmith._families.weight_only.codings import values_of
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.gemm import PANEL_DEPTH, PANEL_ROWS
from warpsmith.generated.shared.moe import Layer


def input_gradient(
    grad: Tensor, n: int, coding: str, weight: Tensor, scales: Tensor | None, in_blocks: bool, offsets: Tensor | None
) -> Tensor:
    """The weight's values are rounded to the gradient's dtype."""
    k, count = grad.shape[-1], 1 if offsets is None else max(len(offsets), 1)
    if not weight.numel():
        return grad.new_zeros(*grad.shape[:-1], n)

    def transposed(group: int) -> Tensor:
        values = _decoded(coding, weight.reshape(count, -1)[group], k, n)
        if scales is not None and scales.numel() and coding in ("nvfp4", "e4m3fn", "e4m3fnuz"):
            own = scales if scales.numel() == 1 else scales.reshape(count, -1)[group]
            values *= spread(own.reshape(ceil_div(k, 128), -1) if in_blocks else own, values, in_blocks)
        return values.to(grad.dtype).double().T

    ends = offsets if offsets is not None and len(offsets) else None
    return dense.ragged_product(grad.double(), transposed, n, None, ends).to(grad.dtype)


def _decoded(coding: str, matrix: Tensor, rows: int, columns: int) -> Tensor:
    if coding.startswith("e4m3"):
        return matrix.view(getattr(torch, f"float8_{coding}")).view(rows, columns).float()
    panels = matrix.view(ceil_div(rows, PANEL_ROWS), ceil_div(columns, PANEL_DEPTH), -1)
    whole = panels.shape[1] * PANEL_DEPTH
    values = mx4.values_of(panels, rows, whole) if coding == "mxfp4" else values_of(coding, panels, rows, whole)
    return values[:, :columns].float()


def weight_gradient(a: Tensor, b: Tensor, offsets: Tensor) -> Tensor:
    ends = offsets.clamp(min=0).tolist()
    groups = map(slice, [0, *ends], ends)
    return torch.stack([(a[rows].double().T @ b[rows].double()).to(a.dtype) for rows in groups])


def route(x: Tensor, experts: int, hidden: int, inner: int, layer: Layer) -> tuple[Tensor, Tensor, Tensor]:
    ids = layer.expert_ids.flatten().long()
    routed = (ids >= 0) & (ids < experts)
    sorted_ids, slots = ids.where(routed, experts).sort(stable=True)
    offsets = sorted_ids.bincount(minlength=experts)[:experts].cumsum(0)
    rows = slots.argsort().where(routed, -1)
    gates = layer.gates.flatten().float().where(routed, 0)[slots]
    return offsets.int(), rows.view(layer.expert_ids.shape).int(), gates


def gather(x: Tensor, offsets: Tensor, rows: Tensor) -> Tensor:
    tokens, slots = (rows >= 0).nonzero(as_tuple=True)
    return x.new_zeros(rows.numel(), x.shape[1]).index_put((rows[tokens, slots],), x[tokens])


def combine(results: Tensor, rows: Tensor, gates: Tensor | None) -> Tensor:
    terms = results[rows].double() * (1 if gates is None else gates[..., None])
    return terms.where(rows[..., None] >= 0, 0).sum(1).to(results.dtype)


def activate(projected: Tensor, activation: int, gated: bool, limit: float) -> Tensor:
    return Nonlinearity(activation, gated, limit)(projected.double()).to(projected.dtype).contiguous()


def activation_gradient(
    projected: Tensor,
    grad: Tensor,
    activation: int,
    gated: bool,
    limit: float,
    gates: Tensor | None,
    with_product: bool,
) -> tuple[Tensor, Tensor, Tensor | None]:
    nonlinearity, factors = Nonlinearity(activation, gated, limit), 1 if gates is None else gates[..., None].double()
    activated, incoming = nonlinearity(projected.double()), grad.double()
    return (
        nonlinearity.gradient(projected.double(), incoming * factors).to(grad.dtype).contiguous(),
        (incoming * activated).sum(-1).float(),
        (activated * factors).to(grad.dtype).contiguous() if with_product else None,
    )


def fp8_matmul(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    saved_maxima: Tensor | None,
    with_transpose: bool,
    dtype: torch.dtype,
    out_dtype: torch.dtype,
) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
    """Each row's scale takes its largest magnitude to the format's. Elements are multiplied by its reciprocal."""

    def maxima_of(rows: Tensor) -> Tensor:
        return pad(rows.abs(), (0, 1)).amax(1).float()  # a row may be empty

    def quantized(rows: Tensor, maxima: Tensor) -> tuple[Tensor, Tensor]:
        scales = maxima.clamp(min=1e-35)[:, None] / (limit := torch.finfo(dtype).max)
        return (rows.float() * scales.reciprocal()).clamp(-limit, limit).to(dtype).contiguous(), scales

    tokens, column_maxima, transpose, transpose_scales = x.reshape(-1, x.shape[-1]), None, None, None
    a, a_scales = quantized(tokens, maxima_of(tokens))
    if saved_maxima is not None and len(saved_maxima):
        b, b_scales = quantized(weight.T, saved_maxima)
    else:
        (b, b_scales), column_maxima = quantized(weight, maxima_of(weight)), maxima_of(weight.T)
    if with_transpose:
        transpose, transpose_scales = quantized(pad(tokens.T, (0, -len(tokens) % 16)), maxima_of(tokens.T))
    y = (a.double() * a_scales) @ (b.double() * b_scales).T + (0 if bias is None else bias.double())
    return y.view(*x.shape[:-1], len(b)).to(out_dtype), column_maxima, transpose, transpose_scales
