"""Our bytes against FBGEMM's and torchao's, where those are installed."""

import pytest
import torch

import warpsmith as ws
from support import as_bytes


def normal_values(dtype):
    return (torch.randn(64, 1024) * 2.0 ** torch.randint(-20, 20, (64, 1))).to(dtype)


@pytest.mark.parametrize("scale_rule", ["floor", "even", "nearest", "ceil"])
@pytest.mark.parametrize("group_size", [16, 32, 128])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_wire_format_is_fbgemms(device, dtype, group_size, scale_rule):
    fbgemm = pytest.importorskip("fbgemm_gpu.quantize_utils", reason="FBGEMM is not installed")
    x = normal_values(dtype).to(device)
    if not x.is_cuda:
        # At a significand of exactly 1.75, FBGEMM's CPU path steps up and its Triton path, which we follow, does not.
        x = x.where(x.frexp().mantissa.abs() != 1.75 / 2, 0)
    # FBGEMM's CPU path takes float32 only.
    theirs = fbgemm.fp32_to_mx4(
        x if x.is_cuda else x.float(), group_size, rounding_mode=fbgemm.RoundingMode[scale_rule]
    )
    ours = ws.mx4_quantize(x, group_size=group_size, scale_rule=scale_rule)
    assert torch.equal(ours, theirs.view(ours.shape))
    assert torch.equal(
        ws.mx4_dequantize(ours, group_size=group_size), fbgemm.mx4_to_fp32(ours, group_size).view(x.shape)
    )


@pytest.mark.parametrize("scale_rule", ["floor", "ceil", "rceil"])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_planar_format_is_torchaos(device, dtype, scale_rule):
    torchao = pytest.importorskip("torchao.prototype.mx_formats.mx_tensor", reason="torchao is not installed")
    x = normal_values(dtype)
    mode = torchao.ScaleCalculationMode[scale_rule.upper()]
    their_scales, their_data = torchao.to_mx(x, torch.float4_e2m1fn_x2, 32, mode)
    data, scales = ws.mxfp4_quantize(x.to(device), scale_rule=scale_rule)
    assert (data.dtype, scales.dtype) == (torch.float4_e2m1fn_x2, their_scales.dtype)
    assert torch.equal(as_bytes(data), as_bytes(their_data))
    assert torch.equal(as_bytes(scales), as_bytes(their_scales))
