"""Packing rows, decoding them, and pooling them."""

import torch
from torch import Tensor

from warpsmith._families.tbe.layout import DEVICE
from warpsmith._families.tbe.reference import pooled
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.tbe import BadIndices, Batch, PackedTable, PackedTables

TRAILER_BYTES = 4  # the scale and the bias


def row_bytes(dim: int, bits: int) -> int:
    return ceil_div(dim * bits, 8) + TRAILER_BYTES * (bits < 16)


def stored_rows_of(table: PackedTable, on_device: Tensor, on_host: Tensor) -> Tensor:
    """As they lie, with any padding."""
    flat = on_device if table.location == DEVICE else on_host
    return flat[table.first_byte : table.first_byte + table.rows * table.pitch].view(-1, table.pitch)


def as_packed(table: PackedTable, stored: Tensor) -> Tensor:
    """As quantize_rows gives them. That is a view, unless they lie as FBGEMM's do."""
    rows = stored[:, : row_bytes(table.dim, table.bits)]
    return rows.roll(-table.first_code, 1) if table.first_code else rows


def quantize(x: Tensor, bits: int) -> Tensor:
    values, largest_code = x.float(), 2**bits - 1
    bounded = values if x.shape[-1] else values.new_zeros(*x.shape[:-1], 1)
    least, greatest = bounded.amin(-1, keepdim=True), bounded.amax(-1, keepdim=True)
    bias = least.copysign(torch.where(bounded.signbit().any(-1, keepdim=True), -1, 1)).half()  # -0 is less than 0
    scale = ((greatest - bias) / torch.full_like(greatest, largest_code)).half()
    trailer = torch.cat([scale.where(scale != 0, 1), bias], -1).masked_fill(~scale.isfinite(), torch.nan)
    scale, bias = trailer.float().split(1, -1)
    codes = ((values - bias) * (1 / scale)).round().nan_to_num(0).clamp(0, largest_code).to(torch.uint8)
    grouped = torch.nn.functional.pad(codes, (0, -x.shape[-1] % (8 // bits))).unflatten(-1, (-1, 8 // bits))
    return torch.cat([(grouped << _shifts(bits, x)).sum(-1, dtype=torch.uint8), trailer.view(torch.uint8)], -1)


def dequantize(packed: Tensor, bits: int, dtype: torch.dtype, columns: int | None) -> Tensor:
    trailer = packed.new_empty(*packed.shape[:-1], TRAILER_BYTES).copy_(packed[..., -TRAILER_BYTES:])
    scale, bias = trailer.view(torch.float16).float().split(1, -1)
    codes = (packed[..., :-TRAILER_BYTES, None] >> _shifts(bits, packed) & 2**bits - 1).flatten(-2)
    values: Tensor = codes[..., :columns] * scale + bias
    return values.to(dtype)


def lookup(tables: PackedTables, batch: Batch, output_dtype: torch.dtype, bad: BadIndices) -> Tensor:
    def read(table: PackedTable, positions: Tensor) -> Tensor:
        rows = as_packed(table, stored_rows_of(table, tables.on_device, tables.on_host)[batch.indices[positions]])
        if table.bits == 16:
            return rows.new_empty(rows.shape).copy_(rows).view(torch.float16).float()
        return dequantize(rows, table.bits, torch.float32, table.dim)

    features = [PackedTable(*fields) for fields in tables.by_feature.tolist()]
    return pooled(features, read, tables.columns, batch, bad).to(output_dtype)


def _shifts(bits: int, like: Tensor) -> Tensor:
    return torch.arange(0, 8, bits, dtype=torch.uint8, device=like.device)
