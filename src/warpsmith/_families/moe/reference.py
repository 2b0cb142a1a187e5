"""The layer, from the references of its GEMMs.

Each step's result is rounded to x's dtype, except that nothing overflows float16 before the layer's own result does.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from warpsmith._families.fp8 import reference as fp8
from warpsmith._families.mx4 import reference as mx4
from warpsmith.generated.shared.moe import Layer

# From rows, the narrow and the wide bias, and offsets.
_Product = Callable[[Tensor, Tensor | None, Tensor | None, Tensor], Tensor]


def fp8_layer(
    x: Tensor,
    top_k: int,
    up: Tensor,
    down: Tensor,
    up_scale: Tensor,
    down_scale: Tensor,
    layer: Layer,
    accumulation: str,
) -> Tensor:
    blocks = accumulation == "block_scaled"

    def times(weights: Tensor, scale: Tensor) -> _Product:
        def product(rows: Tensor, bias: Tensor | None, wide_bias: Tensor | None, offsets: Tensor) -> Tensor:
            if blocks:
                xq, x_scale = fp8.quantize_in_blocks(rows, 1, up.dtype)
            else:
                xq, x_scale = fp8.quantize_per_row(rows, None, up.dtype)
                x_scale = x_scale[:, None]
            return fp8.matmul(
                xq, weights, x_scale, scale, bias, wide_bias, offsets, blocks, blocks, accumulation, _intermediate(x)
            )

        return product

    return _layer(x, top_k, len(up), layer, times(up, up_scale), times(down, down_scale))


def mxfp4_layer(x: Tensor, top_k: int, inner: int, up: Tensor, down: Tensor, layer: Layer) -> Tensor:
    def times(panels: Tensor, n: int) -> _Product:
        return lambda rows, bias, wide_bias, offsets: mx4.matmul(
            rows, n, panels, bias, wide_bias, offsets, _intermediate(x)
        )

    return _layer(x, top_k, len(up), layer, times(up, 2 * inner), times(down, x.shape[1]))


def activate(projected: Tensor, gpt_oss: bool) -> Tensor:
    if not gpt_oss:
        gate, up = projected.tensor_split(2, -1)
        return gate * gate.sigmoid() * up
    gate, up = projected[..., 0::2].clamp(max=7), projected[..., 1::2].clamp(-7, 7)
    return gate * (1.702 * gate).sigmoid() * (up + 1)


def _layer(x: Tensor, top_k: int, experts: int, layer: Layer, up: _Product, down: _Product) -> Tensor:
    ids = _given(layer.ids, layer.wide_ids).flatten().long()
    routed = (ids >= 0) & (ids < experts)
    sorted_ids, slots = ids.where(routed, experts).sort(stable=True)
    offsets = sorted_ids.bincount(minlength=experts)[:experts].cumsum(0)
    projected = up(x[slots // max(top_k, 1)], layer.up_bias, layer.wide_up_bias, offsets)
    activated = activate(projected.double(), layer.gpt_oss)
    if x.dtype == torch.float16:
        largest = torch.nn.functional.pad(activated.abs(), (0, 1)).nan_to_num(0, 0).amax(1, keepdim=True)
        gains = torch.where(largest > torch.finfo(x.dtype).max, largest.log2().floor().sub(14).exp2(), 1)
        results = down((activated / gains).to(x.dtype), None, None, offsets) * gains
        if (bias := layer.wide_down_bias if layer.down_bias is None else layer.down_bias) is not None:
            results += torch.nn.functional.pad(bias, (0, 0, 0, 1))[sorted_ids]
    else:
        results = down(activated.to(x.dtype), layer.down_bias, layer.wide_down_bias, offsets)
    results = results[slots.argsort()]
    gates = _given(layer.gates, layer.wide_gates).flatten().double().where(routed, 0)
    return (results * gates[:, None]).view(len(x), top_k, x.shape[1]).sum(1).to(x.dtype)


def _intermediate(x: Tensor) -> torch.dtype:
    return torch.float32 if x.dtype == torch.float16 else x.dtype


def _given(narrow: Tensor | None, wide: Tensor | None) -> Tensor:
    given = wide if narrow is None else narrow
    if given is None:
        raise ValueError("the layer lacks its expert ids or its gates; expected both")
    return given
