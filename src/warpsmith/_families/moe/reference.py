"""The layer, from the references of its GEMMs.

Each step's result is rounded to x's dtype, except that nothing overflows float16 before the layer's own result does.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from warpsmith._families.fp8 import reference as fp8
from warpsmith._families.gemm import reference as dense
from warpsmith._families.gemm.activations import Nonlinearity
from warpsmith._families.mx4 import reference as mx4
from warpsmith._families.weight_only import reference as weight_only
from warpsmith.generated.shared.moe import Layer

_Gemm = Callable[[Tensor, Tensor | None, Tensor], Tensor]  # from rows, a bias and offsets, to float64


def fp8_layer(
    x: Tensor,
    hidden: int,
    up: Tensor,
    down: Tensor,
    up_scale: Tensor,
    down_scale: Tensor,
    accumulation: str,
    layer: Layer,
) -> Tensor:
    def times(weights: Tensor, scale: Tensor) -> _Gemm:
        return lambda rows, bias, offsets: fp8.product(rows, weights, scale, accumulation, bias, offsets)

    return _layer(x, len(up), layer, times(up, up_scale), times(down, down_scale))


def mxfp4_layer(x: Tensor, hidden: int, inner: int, up: Tensor, down: Tensor, layer: Layer) -> Tensor:
    def times(panels: Tensor, n: int, k: int) -> _Gemm:
        return lambda rows, bias, offsets: mx4.product(rows, n, k, panels, bias, offsets)

    return _layer(x, len(up), layer, times(up, inner << layer.gated, hidden), times(down, hidden, inner))


def weight_only_layer(
    x: Tensor,
    hidden: int,
    inner: int,
    coding: str,
    up: Tensor,
    down: Tensor,
    up_scale: Tensor | None,
    down_scale: Tensor | None,
    layer: Layer,
) -> Tensor:
    def times(panels: Tensor, scale: Tensor | None, n: int, k: int) -> _Gemm:
        return lambda rows, bias, offsets: weight_only.product(rows, n, k, coding, panels, scale, bias, offsets)

    return _layer(
        x, len(up), layer, times(up, up_scale, inner << layer.gated, hidden), times(down, down_scale, hidden, inner)
    )


def dense_layer(x: Tensor, hidden: int, inner: int, up: Tensor, down: Tensor, b_layout: str, layer: Layer) -> Tensor:
    def times(weights: Tensor) -> _Gemm:
        return lambda rows, bias, offsets: dense.product(rows, weights, b_layout, bias, offsets)

    return _layer(x, len(up), layer, times(up), times(down))


def _layer(x: Tensor, experts: int, layer: Layer, up: _Gemm, down: _Gemm) -> Tensor:
    ids, top_k = layer.expert_ids.flatten().long(), layer.expert_ids.shape[1]
    routed = (ids >= 0) & (ids < experts)
    sorted_ids, slots = ids.where(routed, experts).sort(stable=True)
    offsets = sorted_ids.bincount(minlength=experts)[:experts].cumsum(0)
    projected = up(x[slots // max(top_k, 1)], layer.up_bias, offsets).to(_intermediate(x))
    activated = Nonlinearity(layer.activation, layer.gated, layer.limit)(projected.double())
    if x.dtype == torch.float16:
        largest = torch.nn.functional.pad(activated.abs(), (0, 1)).nan_to_num(0, 0).amax(1, keepdim=True)
        gains = torch.where(largest > torch.finfo(x.dtype).max, largest.log2().floor().sub(14).exp2(), 1)
        results = down((activated / gains).to(x.dtype), None, offsets).float() * gains
        if layer.down_bias is not None:
            results += torch.nn.functional.pad(layer.down_bias, (0, 0, 0, 1))[sorted_ids]
    else:
        results = down(activated.to(x.dtype), layer.down_bias, offsets).to(x.dtype)
    results = results[slots.argsort()]
    gates = layer.gates.flatten().double().where(routed, 0)
    return (results * gates[:, None]).view(len(x), top_k, x.shape[1]).sum(1).to(x.dtype)


def _intermediate(x: Tensor) -> torch.dtype:
    return torch.float32 if x.dtype == torch.float16 else x.dtype
