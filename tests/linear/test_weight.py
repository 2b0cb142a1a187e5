"""QuantizedWeight and quantize_weight."""

import copy
import itertools
import pickle

import pytest
import torch

import warpsmith as ws
from linear.support import BF16, E2M1, FORMATS, FP16, FP32, WEIGHT_ONLY, mxfp4_values, random_weight, same_bits
from support import misaligned
from warpsmith._families.gemm import panels
from warpsmith._families.linear import weight as weight_module

FP8, FP4, E8M0 = torch.float8_e4m3fn, torch.float4_e2m1fn_x2, torch.float8_e8m0fnu
each_format = pytest.mark.parametrize("format", [*FORMATS, *WEIGHT_ONLY])


def random_bytes(*shape):
    return torch.randint(256, shape, dtype=torch.uint8)


@pytest.mark.parametrize("rows", [(1,), (64,), (3, 131), (0,), (0, 5), (2, 0)], ids=str)
@pytest.mark.parametrize("groups", [0, 1, 4, 90])
def test_mxfp4_comes_back_bit_for_bit_from_each_spelling(rows, groups, monkeypatch):
    monkeypatch.setattr(panels, "_MOST_PANELS", 2)
    data, scales = random_bytes(*rows, groups * 16), random_bytes(*rows, groups)
    values = mxfp4_values(data, scales).float()
    strided = data.mT.contiguous().mT, scales.mT.contiguous().mT
    for given in [(data, scales), strided, (data.view(FP4), scales.view(E8M0)), (data.view(*rows, groups, 16), scales)]:
        weight = ws.QuantizedWeight(*given)
        assert (weight.format, weight.shape) == ("mxfp4", (*rows, groups * 32))
        assert same_bits(weight.data, data.view(given[0].dtype)) and same_bits(weight.scales, given[1])
        for decoded in (weight.dequantize(FP32), ws.mxfp4_dequantize(*given)):
            torch.testing.assert_close(decoded, values, rtol=0, atol=0, equal_nan=True)


def test_mxfp4_is_held_once():
    data, scales = random_bytes(2, 320, 1440), random_bytes(2, 320, 90)
    held = sum(each.nbytes for each in ws.QuantizedWeight(data, scales)._held if isinstance(each, torch.Tensor))
    assert held < 1.03 * (data.nbytes + scales.nbytes)


@pytest.mark.parametrize("dtype", [FP32, BF16, FP16, E8M0], ids=str)
@pytest.mark.parametrize(
    ("shape", "scale_shape", "format", "spread"),
    [
        ((200, 300), (), "fp8_row", lambda s: s),
        ((200, 300), (200,), "fp8_row", lambda s: s[:, None]),
        ((200, 300), (200, 1), "fp8_row", lambda s: s),
        ((200, 300), (2, 3), "fp8_block", lambda s: s.kron(torch.ones(128, 128))[:200, :300]),
        ((3, 20, 30), (1,), "fp8_row", lambda s: s),
        ((3, 20, 30), (3,), "fp8_row", lambda s: s[:, None, None]),
        ((3, 20, 30), (3, 20), "fp8_row", lambda s: s[..., None]),
        ((3, 20, 30), (3, 1, 1), "fp8_block", lambda s: s),
    ],
)
def test_fp8_takes_every_kind_of_scale(shape, scale_shape, format, spread, dtype):
    data, scales = torch.randn(shape).to(FP8), (torch.rand(scale_shape) + 0.1).to(dtype)
    weight = ws.QuantizedWeight(data, scales)
    assert (weight.format, weight.shape) == (format, shape)
    for each in (weight, copy.deepcopy(weight), pickle.loads(pickle.dumps(weight))):
        assert same_bits(each.data, data) and same_bits(each.scales, scales)
    assert torch.equal(weight.dequantize(BF16), (data.float() * spread(scales.float())).bfloat16())


def test_every_exponent_survives_as_an_fp8_scale():
    scales = torch.arange(256, dtype=torch.uint8).view(E8M0)
    assert same_bits(ws.QuantizedWeight(torch.zeros(256, 16).to(FP8), scales).scales, scales)


def test_fp8_is_copied_only_if_the_kernel_could_not_take_it():
    data, scale = torch.randn(8, 32).to(FP8), torch.ones(())
    assert ws.QuantizedWeight(data, scale).data.data_ptr() == data.data_ptr()
    for awkward in (misaligned(data, "cpu"), data.T.contiguous().T):
        held = ws.QuantizedWeight(awkward, scale).data
        assert held.is_contiguous() and held.data_ptr() % 16 == 0 and same_bits(held, data)


@pytest.mark.parametrize(
    ("data", "scales", "error", "message"),
    [
        (torch.ones(4, 32), torch.ones(4), TypeError, "the dtype of data is float32; expected one of float8_e4m3fn"),
        (torch.ones(32).to(FP8), torch.ones(()), ValueError, r"data has shape \[32\]"),
        (torch.ones(4, 32).to(FP8), torch.ones(5), ValueError, r"^scales has shape \[5\]"),
        (torch.ones(4, 32).to(FP8), torch.ones(4).byte(), TypeError, "the dtype of scales is uint8"),
        (torch.ones(4, 32).to(FP8), torch.ones(4, device="meta"), ValueError, "scales is on meta"),
        (torch.ones(4, 32).byte(), torch.ones(4, 2), TypeError, "expected uint8 or float8_e8m0fnu, for MXFP4"),
        (torch.ones(4, 32).byte(), torch.ones(4, 1).byte(), ValueError, r"expected \[4, 16\] or \[4, 1, 16\]"),
        (torch.ones(16).byte(), torch.ones(1).byte(), ValueError, r"\[N, K\] or \[E, N, K\]"),
        (torch.ones(4, 16).byte(), 127, TypeError, "scales is of type int"),
    ],
)
def test_mismatched_tensors_raise(data, scales, error, message):
    with pytest.raises(error, match=message):
        ws.QuantizedWeight(data, scales)


@each_format
@pytest.mark.parametrize("shape", [(300, 160), (2, 260, 96), (0, 32), (3, 0), (0, 4, 32)], ids=str)
def test_quantising_in_pieces_gives_the_quantisers_bytes(format, shape, monkeypatch):
    values = torch.nn.Parameter(torch.randn(shape).mT.contiguous().mT.bfloat16())
    whole = ws.quantize_weight(values, format)
    monkeypatch.setattr(weight_module, "_MOST_AT_ONCE", 1)
    weight = ws.quantize_weight(values, format)
    data, scales = (
        ws.quantize_fp8_per_row(values) if format == "fp8_row" and values.numel() else (whole.data, whole.scales)
    )
    assert (weight.format, weight.shape) == (format, shape)
    assert same_bits(weight.data, data) and same_bits(weight.scales, scales)
    assert (weight.dequantize() - values).norm() <= (0.03 if "fp8" in format else 0.12) * values.norm()


@pytest.mark.parametrize("size", [1, 1e-8, 1e25])
@pytest.mark.parametrize("format", ["int4", "mxfp4", "nvfp4"])
def test_no_group_of_4_bits_is_worse_than_without_a_search_and_most_are_better(format, size):
    values = torch.randn(64, 256) * torch.rand(64, 1).add(0.5) * size
    weight = ws.quantize_weight(values, format)
    groups = values.double().view(*weight.scales.shape, -1)
    largest, grid = groups.abs().amax(-1, keepdim=True), torch.arange(-7, 8).double() if format == "int4" else E2M1
    scales = {
        "int4": lambda: (largest / 7).bfloat16().double(),
        "mxfp4": lambda: 2 ** (largest.log2().floor() - 2),
        "nvfp4": lambda: (largest / 6 / weight.global_scale).to(FP8).double() * weight.global_scale,
    }[format]()
    plain = (groups[..., None] - grid * scales[..., None]).abs().amin(-1).norm(dim=-1)
    searched = (weight.dequantize().view_as(groups) - groups).norm(dim=-1)
    assert (searched <= plain * 1.001).all() and searched.norm() < plain.norm() * (0.99 if format == "mxfp4" else 0.93)


@pytest.mark.parametrize("format", ["int4", "mxfp4", "nvfp4"])
@pytest.mark.parametrize("value", [torch.nan, torch.inf])
def test_a_group_that_is_not_finite_stays_so_and_spoils_no_other(format, value):
    values = torch.randn(4, 256)
    values[1, 2], values[2] = value, 0
    decoded = ws.quantize_weight(values, format).dequantize()
    assert not decoded[1, 2].isfinite() and not decoded[2].any()
    assert (decoded[::3] - values[::3]).norm() < 0.13 * values[::3].norm()


@pytest.mark.parametrize(
    ("parts", "error", "message"),
    [
        ({"scales": torch.ones(4, 3, dtype=BF16)}, ValueError, r"scales has shape \[4, 3\]"),
        ({"scales": torch.ones(4, 1)}, TypeError, "the dtype of scales is float32"),
        ({"zeros": torch.full((4, 1), 16, dtype=torch.uint8)}, ValueError, "zeros has 16"),
        ({"zeros": torch.ones(4, dtype=torch.uint8)}, ValueError, "zeros has shape"),
        ({"global_scale": torch.ones(())}, ValueError, "only nvfp4 has it"),
    ],
)
def test_parts_that_do_not_fit_int4_raise(parts, error, message):
    given = {"data": torch.ones(4, 16, dtype=torch.int32), "scales": torch.ones(4, 1, dtype=BF16)}
    with pytest.raises(error, match=message):
        ws.QuantizedWeight(**given | parts)


def test_the_shape_of_a_live_entry_is_a_size():
    assert type(ws.quantize_weight(torch.ones(4, 32), "int4").data.shape) is torch.Size


@pytest.mark.parametrize("size", [1, 1e-8, 1e30])
def test_each_block_of_a_weight_takes_the_closest_scale(device, size):
    values = (torch.randn(200, 300) ** 3 * size).to(device)
    values[128:, 128:256] = 0
    weight, (plain, first) = ws.quantize_weight(values, "fp8_block"), ws.quantize_fp8_blocks(values, (128, 128))
    for down, across in itertools.product(range(2), range(3)):
        block = slice(128 * down, 128 * down + 128), slice(128 * across, 128 * across + 128)
        exact, scales = values[block].double(), [first[down, across] * 2 ** (step / 8) for step in range(8)]
        errors = [((values[block] / scale).to(plain.dtype).double() * scale - exact).norm() for scale in scales]
        assert (weight.dequantize()[block] - exact).norm() <= min(errors) * 1.0001
    assert (weight.scales > first).any() and weight.scales[1, 1] == first[1, 1]


@pytest.mark.parametrize("value", [torch.nan, torch.inf])
def test_a_block_that_is_not_finite_keeps_the_plain_bytes(device, value):
    values = torch.randn(4, 128, device=device)
    values[1, 2] = value
    weight, (data, scales) = ws.quantize_weight(values, "fp8_block"), ws.quantize_fp8_blocks(values, (128, 128))
    torch.testing.assert_close(weight.data.float(), data.float(), rtol=0, atol=0, equal_nan=True)
    assert same_bits(weight.scales, scales)


@pytest.mark.parametrize(
    ("values", "format", "error", "message"),
    [
        (torch.ones(4, 32), "int3", ValueError, "expected one of fp8_row, fp8_block, mxfp4"),
        (torch.ones(4, 40), "mxfp4", ValueError, "a multiple of 32"),
        (torch.ones(32), "fp8_row", ValueError, r"weight has shape \[32\]"),
        (torch.ones(4, 32).double(), "fp8_row", TypeError, "the dtype of weight is float64"),
    ],
)
def test_what_cannot_be_quantised_raises(values, format, error, message):
    with pytest.raises(error, match=message):
        ws.quantize_weight(values, format)


@each_format
@pytest.mark.parametrize("device", ["meta", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_a_move_makes_another_weight(format, device):
    weight, _ = random_weight(format, (2, 70, 160), "cpu")
    moved = weight.to(device)
    assert (weight.device.type, moved.device.type, moved.format) == ("cpu", device, format)
    assert (moved.data.shape, moved.scales.device.type) == (weight.data.shape, device)
    assert device == "meta" or torch.equal(moved.dequantize().cpu(), weight.dequantize())
