"""MX4 bytes that must never change, inputs that broke other libraries, and bad arguments."""

import numpy as np
import pytest
import torch

import warpsmith as ws

TIES = [6, 0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5]


@pytest.mark.parametrize(
    ("values", "options", "data", "scale"),
    [
        (TIES, {}, "17325476", 127),
        (TIES, {"rounding": "nearest_even"}, "07224466", 127),
        ([7, 1], {}, "27", 127),
        ([7.0000005, 1], {}, "16", 128),
        ([0.5, 6], {}, "71", 127),
        ([2**-126, 2**-127, 2**-128, 2**-149], {}, "2401", 0),
        ([-0.0, -0.01, 4], {}, "8806", 127),
        ([0], {}, "", 0),
        ([1, torch.nan], {}, "", 255),
    ],
)
def test_stored_bytes(device, values, options, data, scale):
    packed = ws.mx4_quantize(torch.tensor(values, dtype=torch.float32, device=device), **options)
    assert bytes(packed.tolist()) == bytes.fromhex(data).ljust(16, b"\0") + bytes([scale])


def test_scale_byte_zero_decodes_to_denormals(device):
    packed = torch.tensor([0x24, 0x01] + [0] * 15, dtype=torch.uint8, device=device)
    assert ws.mx4_dequantize(packed, columns=4).tolist() == [2**-126, 2**-127, 2**-128, 0]


@pytest.mark.parametrize("special", [torch.nan, torch.inf, -torch.inf])
def test_a_non_finite_value_spoils_only_its_group(device, special):
    x = torch.ones(64, device=device)
    x[5] = special
    for values in (ws.mx4_dequantize(ws.mx4_quantize(x)), ws.mxfp4_dequantize(*ws.mxfp4_quantize(x))):
        assert values[:32].isnan().all()
        assert (values[32:] == 1).all()


@pytest.mark.gpu
@pytest.mark.parametrize("count", [2**31 + 32, 2**31 + 35])
@pytest.mark.usefixtures("much_gpu_memory")
def test_more_than_2_to_the_31_values(count):
    x = torch.ones(count, dtype=torch.bfloat16, device="cuda")
    x[2**31 :] = 6
    assert torch.equal(ws.mx4_dequantize(ws.mx4_quantize(x), dtype=x.dtype, columns=count), x)
    assert torch.equal(ws.mxfp4_dequantize(*ws.mxfp4_quantize(x), dtype=x.dtype, columns=count), x)


def test_quantized_size():
    assert ws.mx4_quantized_size(33) == 34
    assert ws.mx4_quantized_size((3, 5, 9), np.int64(8)) == 3 * 5 * 2 * 5
    assert ws.mx4_quantized_size(torch.Size([4, 0])) == 0


def packed(*shape):
    return torch.zeros(shape, dtype=torch.uint8)


X = torch.ones(2, 32)
DATA, SCALES = ws.mxfp4_quantize(X)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ws.mx4_quantize([1.0]), TypeError, "x is of type list; expected Tensor"),
        (lambda: ws.mx4_quantize(X.int()), TypeError, "the dtype of x is int32; expected one of float32"),
        (lambda: ws.mx4_quantize(X[0, 0]), ValueError, r"x has shape \[\]; expected \[rows..., K\]"),
        (lambda: ws.mx4_quantize(X, group_size=0), ValueError, "group_size is 0; expected one of 8, 16"),
        (lambda: ws.mx4_quantize(X, group_size=32.0), TypeError, "group_size is of type float; expected int"),
        (lambda: ws.mx4_quantize(X, group_size=True), TypeError, "group_size is of type bool"),
        (lambda: ws.mx4_quantize(X, group_size=2**70), ValueError, "expected an integer of 64 bits"),
        (lambda: ws.mx4_quantize(X, rounding="up"), ValueError, "rounding is up; expected one of nearest_away"),
        (lambda: ws.mx4_quantize(X, generator=7), TypeError, "generator is of type int; expected Generator"),
        (lambda: ws.mx4_quantize(X, out=packed(34)), ValueError, r"out has shape \[34\]; expected \[2, 17\]"),
        (lambda: ws.mx4_quantize(X, out=packed(2, 17).int()), TypeError, "the dtype of out is int32; expected uint8"),
        (lambda: ws.mx4_quantize(X, out=packed(17).expand(2, 17)), ValueError, "out has strides"),
        (lambda: ws.mx4_quantize(X, out=packed(34).as_strided((2, 17), (16, 1))), ValueError, "out has strides"),
        (lambda: ws.mx4_quantize(X.to_sparse()), TypeError, "x is sparse or nested"),
        (lambda: ws.mx4_quantize(X, scale_rule="Floor"), ValueError, r"Did you mean floor\?"),
        (lambda: torch.ops.warpsmith.mx4_quantize(X, rounding="stochastic"), ValueError, "generator_seed is None"),
        (lambda: ws.mx4_dequantize(packed(18)), ValueError, "whole groups.*row_bytes = 18, group_size = 32"),
        (lambda: ws.mx4_dequantize(packed(17), columns=33), ValueError, "within a row.*columns = 33"),
        (lambda: ws.mx4_dequantize(packed(17), columns=-1), ValueError, "within a row.*columns = -1"),
        (lambda: ws.mx4_dequantize(packed(17), dtype="half"), TypeError, "dtype is of type str; expected dtype"),
        (lambda: ws.mx4_dequantize(packed(2, 17), out=X.clone().requires_grad_()), ValueError, "requires grad"),
        (lambda: ws.mxfp4_quantize(X, out=DATA), TypeError, "expected a tuple of 2 tensors"),
        (lambda: ws.mxfp4_dequantize(DATA, SCALES[:1]), ValueError, r"scales has shape \[1, 1\]; expected \[2, 1\]"),
        (lambda: ws.mxfp4_dequantize(packed(2, 16).char(), SCALES), TypeError, "expected float4_e2m1fn_x2"),
        (lambda: ws.mx4_quantized_size((2, -1)), ValueError, "no negative one"),
        (lambda: ws.mx4_quantized_size(64, 48), ValueError, "group_size is 48"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
