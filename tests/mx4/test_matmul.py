"""The kernels that multiply by MXFP4, against float64."""

import pytest
import torch

import warpsmith as ws
from gemm.support import boundary_shapes, running, tile_cases
from linear.support import BF16, FP16, FP32, Product, mxfp4_values
from support import check_guarded


@pytest.mark.parametrize(
    ("target", "tile", "dtype"),
    [
        pytest.param(*case.values, dtype, id=f"{case.id}-{dtype}", marks=case.marks)
        for dtype in (BF16, FP16)
        for case in tile_cases("mxfp4_mm", ["sm_80", "sm_90a", "gfx942", "gfx1100"], dtype=dtype)
    ],
)
def test_each_variant_around_its_tile_boundaries(target, tile, dtype):
    with running(target, tile) as device:
        for m, n, k in boundary_shapes(tile, 128, device.type == "cuda"):
            k = -(-k // 32) * 32
            check_guarded(Product("mxfp4", m, n, k, device, dtype=dtype, bias=dtype))
            if k < 512 or device.type == "cuda":
                ends = [0, min(m, 5), min(m, 5), m + 6, m + 9]
                check_guarded(Product("mxfp4", m + 14, n, k, device, ends, dtype, FP32))


@pytest.fixture(params=["sm_80", "sm_90a", "gfx942", "gfx1100", pytest.param("H100", marks=pytest.mark.gpu)])
def each_kernel(request):
    with running(request.param) as device:
        yield device


def test_more_steps_than_the_ring_has_stages(each_kernel):
    """At gpt-oss's K, which ends in half a panel."""
    with ws.force_variant(splits=1):
        check_guarded(Product("mxfp4", 3, 70, 2880, each_kernel))


@pytest.mark.parametrize("dtype", [BF16, FP16], ids=str)
@pytest.mark.parametrize("group", range(4))
@pytest.mark.parametrize("others_below", [128, 150])
def test_every_scale_byte_and_code_means_what_it_does_when_decoded(each_kernel, dtype, group, others_below):
    """Row s has the scale byte s in one group, and others around it. Each token picks out one element.

    Hopper has a shorter path for neighbouring rows whose bytes are all below 128.
    """
    scales = torch.randint(100, others_below, (256, 4), dtype=torch.uint8)
    scales[:, group] = torch.arange(256)
    codes = torch.stack([torch.randperm(16) for _ in range(256 * 8)]).view(256, 128).byte()
    codes[253:255] &= 0b1011  # or they would be too large for float32
    data = codes[:, 0::2] | codes[:, 1::2] << 4
    x = torch.eye(128, dtype=dtype)[32 * group + 8 : 32 * group + 24]
    y = ws.linear(x.to(each_kernel), ws.QuantizedWeight(data, scales).to(each_kernel)).cpu()
    torch.testing.assert_close(y, (x.double() @ mxfp4_values(data, scales).T).to(dtype), rtol=0, atol=0, equal_nan=True)
    assert y[:, 255].isnan().all() and y[:, 0].any() == (dtype == BF16)


def test_idle_rows_and_empty_groups_may_hold_anything(each_kernel):
    product = Product("mxfp4", 40, 24, 96, each_kernel, ends=[7, 7, 18], bias=FP32)
    scales = product.weight.scales
    product.x[18:], scales[1] = torch.nan, 255
    product.weight = ws.QuantizedWeight(product.weight.data, scales)
    check_guarded(product)


def test_a_nan_stays_in_its_row(each_kernel):
    product = Product("mxfp4", 20, 24, 96, each_kernel, ends=[7, 20])
    product.x[7, 0] = torch.nan
    assert product.run().isnan().sum(1).tolist() == [24 * (row == 7) for row in range(20)]
