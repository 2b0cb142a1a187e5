"""FP8 quantisation and GEMMs."""

from typing import Any

import torch

from warpsmith._families.fp8.scales import spread, spread_blocks
from warpsmith._families.gemm.reference import finish, ragged_product
from warpsmith.generated.shared.gemm import SCALE_BLOCK


def quantize_per_row(
    x: torch.Tensor, scale_ub: torch.Tensor | None, fp8_dtype: torch.dtype
) -> tuple[torch.Tensor, torch.Tensor]:
    largest = x.abs().amax(-1).float() if x.shape[-1] else x.new_zeros(x.shape[:-1], dtype=torch.float32)
    if scale_ub is not None:
        largest = largest.minimum(scale_ub.reshape(()))
    limit = torch.finfo(fp8_dtype).max
    scale = largest.clamp(min=1e-12) / limit
    return (x.float() / scale[..., None]).clamp(-limit, limit).to(fp8_dtype), scale


def quantize_in_blocks(x: torch.Tensor, block_rows: int, fp8_dtype: torch.dtype) -> tuple[torch.Tensor, torch.Tensor]:
    rows, columns = x.shape[-2:]
    down, across = -(-rows // block_rows), -(-columns // SCALE_BLOCK)
    padded = x.new_zeros(*x.shape[:-2], down * block_rows, across * SCALE_BLOCK)
    padded[..., :rows, :columns] = x
    blocks = padded.unflatten(-1, (across, SCALE_BLOCK)).unflatten(-3, (down, block_rows)).transpose(-3, -2)
    xq, scale = quantize_per_row(blocks.flatten(-2), None, fp8_dtype)
    xq = xq.view(blocks.shape).transpose(-3, -2).reshape(padded.shape)
    return xq[..., :rows, :columns].contiguous(), scale


def matmul(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    x_blocks: bool,
    w_blocks: bool,
    accumulation: str,
    out_dtype: torch.dtype,
    bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
) -> torch.Tensor:
    groups, (n, k) = wq.shape[:-2].numel(), wq.shape[-2:]
    x = (xq.double() * (spread_blocks(x_scale, -1, k) if x_blocks else x_scale)).reshape(xq.shape)
    scales = (
        w_scale.reshape(1, 1).expand(groups, 1)
        if w_scale.numel() == 1
        else w_scale.reshape(groups, w_scale.numel() // groups)
    )

    def weight_of(group: int) -> torch.Tensor:
        codes = wq.reshape(groups, n, k)[group]
        return codes.double() * spread(scales[group], codes, w_blocks)

    return ragged_product(x, weight_of, n, bias, offsets).to(out_dtype)


def product(
    x: torch.Tensor,
    weight: torch.Tensor,
    scales: torch.Tensor,
    accumulation: str,
    bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
) -> torch.Tensor:
    if blocks := accumulation == "block_scaled":
        xq, x_scale = (each[0] for each in quantize_in_blocks(x[None], 1, weight.dtype))
    else:
        xq, x_scale = quantize_per_row(x, None, weight.dtype)
        x_scale = x_scale[..., None]
    return matmul(xq, weight, x_scale, scales, blocks, blocks, accumulation, torch.float64, bias, offsets)


def linear(
    x: torch.Tensor,
    weight: torch.Tensor,
    scales: torch.Tensor,
    accumulation: str,
    bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    *epilogue: Any,
) -> torch.Tensor:
    return finish(product(x, weight, scales, accumulation, bias, offsets), offsets, *epilogue).to(x.dtype)


def rowwise_batched(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    use_fast_accum: bool,
    valid_rows: torch.Tensor | None,
) -> torch.Tensor:
    # In float64, which neither autocast nor PyTorch's precision settings touch.
    y = (xq.double() @ wq.double().mT) * x_scale[:, :, None] * w_scale[:, None, :]
    if bias is not None:
        y += bias.unsqueeze(-2)
    if valid_rows is not None:
        y.masked_fill_((torch.arange(y.shape[1]) >= valid_rows[:, None])[..., None], 0)
    return y.bfloat16()
