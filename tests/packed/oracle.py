"""The packed format, one row and one element at a time, in NumPy's scalars."""

import numpy as np
import torch


def quantize(x, bits):
    rows = [_quantize_row(row, bits) for row in x.detach().cpu().float().numpy()]
    return torch.tensor(rows, dtype=torch.uint8).view(len(x), -(-x.shape[1] * bits // 8) + 4)


def _quantize_row(row, bits):
    largest = np.float32(2**bits - 1)
    bias = np.float16(min(row, key=lambda value: (value, not np.signbit(value))))
    scale = np.float16((row.max() - np.float32(bias)) / largest) or np.float16(1)
    codes = np.rint((row - np.float32(bias)) * (np.float32(1) / np.float32(scale))).clip(0, largest)
    number = sum(int(code) << bits * column for column, code in enumerate(codes))
    return [*number.to_bytes(-(-len(row) * bits // 8), "little"), *scale.tobytes(), *bias.tobytes()]


def dequantize(packed, bits, dim):
    """In float64, which holds each value exactly."""
    rows = packed.cpu().contiguous().numpy()
    codes = np.unpackbits(rows[:, :-4], 1, dim * bits, "little").reshape(len(rows), dim, bits) @ 2 ** np.arange(bits)
    scale, bias = rows[:, -4:].copy().view(np.float16).astype(np.float64).T[:, :, None]
    return torch.from_numpy(codes * scale + bias)
