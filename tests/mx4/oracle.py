"""MX4 from its definition, in float64, by search and comparison. It shares no trick with the product."""

import numpy as np
import torch

MAGNITUDES = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6])
STEPS_UP_ABOVE = {"floor": 2.0, "even": 1.75, "nearest": 2**0.5, "ceil": 1.0, "rceil": 1.5}


def in_groups(x, group_size):
    values = x.cpu().double().numpy()
    values = np.pad(values, [(0, 0)] * (x.dim() - 1) + [(0, -x.shape[-1] % group_size)])
    return values.reshape(*x.shape[:-1], values.shape[-1] // group_size, group_size)


def quantize(x, group_size=32, scale_rule="even", rounding="nearest_away"):
    groups = in_groups(x, group_size)
    finite = np.isfinite(groups).all(-1, keepdims=True)
    groups = np.where(finite, groups, 0)
    largest = np.abs(groups).max(-1, keepdims=True)
    half_significand, exponent = np.frexp(largest)
    power = exponent - 1 + (2 * half_significand > STEPS_UP_ABOVE[scale_rule])
    scale = np.where(largest == 0, 0, np.clip(power - 2 + 127, 0, 252))
    scaled = np.abs(groups)[..., None] / np.exp2(scale - 127.0)[..., None]
    midpoints = (MAGNITUDES[:-1] + MAGNITUDES[1:]) / 2
    tie_goes_up = np.arange(7) % 2 == 1 if rounding == "nearest_even" else True
    codes = ((scaled > midpoints) | (scaled == midpoints) & tie_goes_up).sum(-1)
    nibbles = codes + 8 * np.signbit(groups)
    packed = np.concatenate([nibbles[..., 0::2] + 16 * nibbles[..., 1::2], np.where(finite, scale, 255)], -1)
    return torch.from_numpy(packed.astype(np.uint8)).flatten(-2)


def dequantize(packed, group_size=32):
    width = group_size // 2 + 1
    groups = packed.cpu().numpy().reshape(*packed.shape[:-1], packed.shape[-1] // width, width)
    nibbles = np.repeat(groups[..., :-1], 2, -1) >> np.tile([0, 4], group_size // 2) & 15
    scale = np.where(groups[..., -1:] == 255, np.nan, np.exp2(groups[..., -1:] - 127.0))
    return torch.from_numpy(MAGNITUDES[nibbles & 7] * np.where(nibbles & 8, -1, 1) * scale).flatten(-2)


def interleave(data, scales):
    """The planar format's bytes in the wire format."""
    data, scales = data.view(torch.uint8).cpu(), scales.view(torch.uint8).cpu()
    return torch.cat([data.reshape(*scales.shape, 16), scales[..., None]], -1).flatten(-2)


def hard_values(rows, columns, dtype):
    """Rows across the dtype's whole range, with ties, their neighbours, signed zeros and non-finite values."""
    x = torch.randn(rows, columns)
    ties = torch.randint(-28, 29, x.shape) / 4
    nudged = (ties.view(torch.int32) + torch.randint(-1, 2, x.shape, dtype=torch.int32)).view(torch.float32)
    x = torch.where(torch.rand(rows, 1) < 0.5, x, torch.where(ties == 0, -ties, nudged))
    low, high = (-26, 13) if dtype == torch.float16 else (-140, 126)
    x = (x.double() * 2.0 ** torch.randint(low, high, (rows, 1)).double()).float().to(dtype)
    for special in (torch.nan, torch.inf, -torch.inf, torch.finfo(dtype).max):
        x.view(-1)[torch.randint(max(x.numel(), 1), (x.numel() // 4000,))] = special
    return x


def assert_same_values(actual, exact):
    """`actual` is the float64 `exact` rounded once, down to the signs of zeros."""
    actual, expected = actual.cpu(), exact.float().to(actual.dtype)
    torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)
    assert torch.equal(actual.signbit()[~expected.isnan()], expected.signbit()[~expected.isnan()])
