"""The kernels that multiply 16 bits by INT4, NVFP4 and FP8, against float64."""

import pytest
import torch

import warpsmith as ws
from gemm.support import boundary_shapes, running, tile_cases
from linear.support import BF16, E2M1, FP16, FP32, INT4_GROUPS, Product, int4_values, packed_nibbles
from moe.support import Layer
from support import check_guarded

CODINGS = ["int4", "int4_g64", "int4_g32", "nvfp4", "fp8"]


def kind_of(coding):
    return "fp8_weight_only" if coding == "fp8" else coding


def cases_of(op, simulated, **settled):
    """`simulated` has the targets of each coding and dtype. An H100 runs every tile, and in one kernel every split."""
    return [
        pytest.param(*case.values, coding, dtype, id=f"{case.id}-{coding}-{dtype}", marks=case.marks)
        for coding in CODINGS
        for dtype in (BF16, FP16)
        for case in tile_cases(op, simulated.get((coding, dtype), []), 1, coding=coding, dtype=dtype, **settled)
        if case.values[1]["splits"] <= 2 or (coding, dtype) == ("int4", BF16)
    ]


@pytest.mark.parametrize(
    ("target", "tile", "coding", "dtype"), cases_of("weight_only_mm", {("int4", BF16): ["sm_90a"]}, gated=False)
)
def test_each_variant_around_its_tile_boundaries(target, tile, coding, dtype):
    with running(target, tile) as device:
        shapes, step = boundary_shapes(tile, 128, device.type == "cuda"), INT4_GROUPS.get(coding, 16)
        for m, n, k in shapes[:2] + shapes[-2:] * (device.type == "cuda"):
            k = -(-k // step) * step
            check_guarded(Product(kind_of(coding), m, n, k, device, dtype=dtype, bias=dtype))
        ends = [0, 5, 5, tile["tile_m"] + 6]
        check_guarded(Product(kind_of(coding), ends[-1] + 3, 72, 128 * tile["splits"], device, ends, dtype, FP32))


# A simulated library takes seconds to build, so the targets take turns.
SIMULATED = {
    ("int4", BF16): ["sm_90a", "sm_80"],
    ("int4_g64", BF16): ["gfx942"],
    ("int4_g32", FP16): ["sm_80"],
    ("int4_g32", BF16): ["gfx1100"],
    ("nvfp4", BF16): ["sm_90a", "gfx942"],
    ("nvfp4", FP16): ["sm_80"],
    ("fp8", BF16): ["sm_80"],
    ("fp8", FP16): ["gfx1100"],
}


def each_kernel(*codings):
    return pytest.mark.parametrize(
        ("target", "coding", "dtype"),
        [
            pytest.param(target, coding, dtype, marks=[pytest.mark.gpu] * (target == "H100"))
            for coding in codings
            for dtype in (BF16, FP16)
            for target in [*SIMULATED.get((coding, dtype), []), "H100"]
        ],
        ids=str,
    )


@each_kernel(*CODINGS)
def test_dense_and_ragged_rows(target, coding, dtype):
    k = 384 + INT4_GROUPS.get(coding, 16)
    with running(target) as device:
        check_guarded(Product(kind_of(coding), 3, 70, k, device, dtype=dtype, activation="gelu", residual=True))
        check_guarded(Product(kind_of(coding), 40, 24, k, device, [7, 7, 30], dtype, FP32))
        if coding == "int4":
            check_guarded(Product("int4_rows", 5, 70, 200, device, dtype=dtype))


def check_decoded(weight, values, dtype, device):
    """Each token picks out one column."""
    x = torch.eye(weight.shape[-1], dtype=dtype, device=device)[-32:]
    torch.testing.assert_close(ws.linear(x, weight.to(device)).cpu(), values.T[-32:].to(dtype), rtol=0, atol=0)


@each_kernel("int4", "int4_g64", "int4_g32")
@pytest.mark.parametrize("scales_dtype", [BF16, FP16], ids=str)
def test_each_int4_weight_is_rounded_once(target, coding, dtype, scales_dtype):
    """With every code and zero point, and with scales of either sign and dtype, some below float16's normal range."""
    codes, shape = torch.rand(128, 8, 16).argsort().view(128, 128), (128, 128 // INT4_GROUPS[coding])
    scales = (torch.randn(shape) * 2.0 ** torch.arange(-22, 10).repeat_interleave(4)[:, None]).to(scales_dtype)
    zeros = (torch.arange(128)[:, None] % 16).expand(shape).byte()
    weight = ws.QuantizedWeight(data := packed_nibbles(codes).view(torch.int32), scales, zeros)
    with running(target) as device:
        check_decoded(weight, int4_values(data, scales, zeros), dtype, device)


@each_kernel("nvfp4")
@pytest.mark.parametrize("least", [0, 8])
def test_every_nvfp4_scale_and_code_is_exact(target, coding, dtype, least):
    """Hopper has a shorter path for neighbouring rows whose scales are all positive and normal."""
    codes = torch.rand(256, 8, 16).argsort().view(256, 128)
    scales = torch.randint(least, 127, (256, 8), dtype=torch.uint8)
    scales[:, 6] = torch.arange(256) - (torch.arange(256) % 128 == 127).long()
    scales = scales.view(torch.float8_e4m3fn)
    weight = ws.QuantizedWeight(packed_nibbles(codes), scales, global_scale=torch.tensor(0.25))
    with running(target) as device:
        check_decoded(weight, E2M1[codes] * scales.double().repeat_interleave(16, 1) / 4, dtype, device)


@pytest.mark.parametrize(
    ("target", "coding"), [("sm_80", "nvfp4"), *(pytest.param("H100", each, marks=pytest.mark.gpu) for each in CODINGS)]
)
def test_gated_rows(target, coding):
    with running(target) as device:
        for m in (3, 70, 300)[: 3 if device.type == "cuda" else 1]:
            check_guarded(Product(kind_of(coding), m, 144, 256, device, bias=FP32, activation="silu", gated=True))


@pytest.mark.parametrize(
    ("target", "tile", "coding", "dtype"),
    cases_of("weight_only_moe", {("int4", BF16): ["sm_80"], ("nvfp4", BF16): ["gfx1100"]}),
)
def test_each_variant_of_a_layer(target, tile, coding, dtype):
    """One expert has more rows than a tile, and one has none."""
    with running(target, tile) as device:
        size = 128 * tile["splits"] + INT4_GROUPS.get(coding, 16) * (device.type == "cuda" or coding != "int4")
        for options in ({"activation": "gpt_oss", "bias": dtype}, {}):
            layer = Layer(
                kind_of(coding), device, tile["tile_m"] // 2 + 9, hidden=size, inner=size, dtype=dtype, **options
            )
            layer.ids[:] = 2
            layer.ids[:7, 1] = torch.tensor([0, 3, 0, 3, 3, -1, 4])
            layer.check(layer.run())
