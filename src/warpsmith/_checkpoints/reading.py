"""Reads a layer of a plan onto its device, and makes its quantised module."""

import torch
from torch import Tensor, nn

from warpsmith._checkpoints.inventory import Piece, read_pieces
from warpsmith._checkpoints.plan import Layer
from warpsmith._checkpoints.standard import Standard, in_common_groups, joined
from warpsmith._families.linear.weight import quantize_weight
from warpsmith.generated.shared.gemm import SCALE_BLOCK


def read_quantised(layer: Layer, device: torch.device, dtype: torch.dtype, activation_bound: float | None) -> nn.Module:
    floats, inner = layer.floats, layer.floats.shapes[-1][-1]
    halves = [[read_pieces(half, device) for half in own] for own in layer.weights]
    # The gate's and the up projection's block scales join only at the edge of a block.
    widens = len(halves[0]) == 2 and halves[0][0].in_blocks and inner % SCALE_BLOCK != 0
    if len(halves[0]) == 2 and halves[0][0].in_blocks and (floats.interleaves or (widens and floats.has_bias)):
        raise ValueError("its gate and up projections have block scales of their own, which cannot be joined")
    if widens:
        halves = _widened(halves, inner + -inner % SCALE_BLOCK)
    weights = in_common_groups([joined(own[0], own[1], floats.interleaves) if own[1:] else own[0] for own in halves])
    bound = activation_bound if weights[0].format == "fp8_row" else None
    module = floats.replacement(
        [each.weight() for each in weights], [each.order for each in weights], bound, _bias_of(layer, device, dtype)
    )
    if widens:
        module.unpadded_inner = inner  # type: ignore[assignment]
    return module


def read_floats(
    layer: Layer, device: torch.device, dtype: torch.dtype, format: str, group_size: int | None
) -> nn.Module:
    """It holds one float weight at a time."""
    floats, weights = layer.floats, []
    for halves, shape in zip(layer.weights, floats.shapes, strict=True):
        values = _assembled(halves, shape, floats.interleaves, device, dtype)
        weights.append(quantize_weight(values, format, group_size=floats.group_size(format, group_size)))
        del values
    return floats.replacement(weights)


def _widened(halves: list[list[Standard]], inner: int) -> list[list[Standard]]:
    """Zeros change no result, since every activation keeps them."""
    first, [down] = halves
    hidden = down.data.shape[-2]
    return [[each.resized(inner, hidden) for each in first], [down.resized(hidden, inner)]]


def _bias_of(layer: Layer, device: torch.device, dtype: torch.dtype) -> Tensor | None:
    for stored in layer.biases:
        if (bias := stored.read(device)).any():
            if layer.floats.experts:
                raise ValueError(f"{stored.key} is not zero, and this model's experts have no bias")
            return bias.to(dtype)
    return None


def _assembled(
    halves: list[list[Piece]], shape: tuple[int, ...], interleaves: bool, device: torch.device, dtype: torch.dtype
) -> Tensor:
    if (first := halves[0][0]).place.expert is None:
        [(role, stored)] = first.tensors.items()
        values = stored.read(device).to(dtype)
        return values.mT if role == "turned" else values
    values = torch.empty(shape, dtype=dtype, device=device)
    count = len(halves)
    sides = values.unflatten(1, (-1, count)).unbind(2) if interleaves else values.chunk(count, 1)
    for side, pieces in zip(sides, halves, strict=True):
        for rows, piece in zip(side, pieces, strict=True):
            rows.copy_(piece.tensors["values"].source[...])
    return values
