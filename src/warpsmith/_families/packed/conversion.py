"""From float rows to packed ones."""

import torch
from torch import Tensor

from warpsmith.generated.ops import quantize_rows

ELEMENTS_AT_ONCE = 2**22  # of a table that is being converted


def packed_rows(values: Tensor, bits: int, device: torch.device, table: int, first_row: int = 0) -> Tensor:
    """Raises ValueError for a row that float16 cannot describe. This synchronises."""
    values = values.detach().to(device, torch.float32 if values.dtype == torch.float64 else None)
    packed = values.half().contiguous().view(torch.uint8) if bits == 16 else quantize_rows(values, bits)
    described = packed if bits == 16 else packed.new_empty(len(packed), 2).copy_(packed[:, -2:])  # a bias, or NaN
    for row in (~described.view(torch.float16).isfinite().all(1)).nonzero()[:1, 0].tolist():
        raise ValueError(
            f"row {first_row + row} of table {table} is not finite, or beyond the float16 that describes a packed row. "
            "Clamp the table to [-65504, 65504] first, through table_weights()"
        )
    return packed
