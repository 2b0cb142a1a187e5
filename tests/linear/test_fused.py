"""What ws.linear does after its GEMM, on each kernel, and its GEMM on plain weights."""

import math

import pytest
import torch

import warpsmith as ws
from gemm.support import boundary_shapes, running, tile_cases
from linear.support import ACTIVATIONS, BF16, FORMATS, FP16, FP32, Product, activated
from support import check_guarded

WEIGHTS = [*FORMATS, "plain", "transposed"]
GATED = {"activation": "silu", "gated": True, "limit": 1.5}


@pytest.mark.parametrize(("target", "tile"), tile_cases("dense_linear", ["sm_80", "sm_90a", "gfx942", "gfx1100"]))
def test_each_plain_variant_around_its_tile_boundaries(target, tile):
    with running(target, tile) as device:
        on_gpu = device.type == "cuda"
        for index, (m, n, k) in enumerate(boundary_shapes(tile, 64, on_gpu)):
            dtype, ends = FP16 if on_gpu and index % 2 else BF16, [0, min(m, 5), min(m, 5), m + 6, m + 9]
            check_guarded(Product("plain", m, n, k, device, dtype=dtype, bias=dtype, activation="gelu", residual=True))
            if k < 512 or on_gpu:
                check_guarded(Product("plain", m + 14, n + n % 2, k, device, ends, dtype, FP32, residual=True, **GATED))
            if on_gpu and tile["tile_n"] % 64 == 0:
                check_guarded(Product("transposed", m, n + -n % 8, k, device, dtype=dtype))


@pytest.mark.parametrize(
    ("format", "target", "tile"),
    [
        pytest.param(format, *case.values, id=f"{format}-{case.id}", marks=case.marks)
        for format, op, settled in [
            ("fp8_row", "fp8_linear", {"accumulation": "promoted", "dtype": torch.float8_e4m3fn}),
            ("fp8_block", "fp8_linear", {"accumulation": "block_scaled", "dtype": torch.float8_e4m3fn}),
            ("mxfp4", "mxfp4_mm", {}),
        ]
        for case in tile_cases(op, ["sm_80", "sm_90a"], gated=True, **settled)
    ],
)
def test_each_quantised_variant_pairs_columns(format, target, tile):
    """In the kernel where its mainloop can, and else in a second pass."""
    with running(target, tile) as device:
        m, k = min(tile["tile_m"], 64) + 3, 128 * tile["splits"] + 32
        for n, options in [(512, GATED), (268, GATED), (268, {"activation": "gpt_oss"})]:
            check_guarded(Product(format, m, n, k, device, [2, 2, m - 1], bias=BF16, residual=True, **options))


@pytest.mark.parametrize("format", WEIGHTS)
def test_each_activation_alone_and_gated(device, format):
    for activation in ACTIVATIONS:
        for gated in (False, True):
            product = Product(format, 5, 48, 160, device, bias=FP32, activation=activation, gated=gated, residual=gated)
            product.check(product.run())


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_an_activation_keeps_float32s_accuracy_and_any_nan(device, activation):
    """Far below zero too, where 1 + tanh or 1 + erf would have lost every digit."""
    values = torch.cat([torch.linspace(-9, 9, 4093), torch.tensor([math.nan, 1e4, -1e4])]).to(device)
    x, weight = torch.zeros(1, 8, dtype=BF16, device=device), torch.zeros(len(values), 8, dtype=BF16, device=device)
    expected = activated(values.double()[None], activation)
    result = ws.linear(x, weight, values, activation=activation)
    torch.testing.assert_close(result.double(), expected, rtol=2**-8 * 1.01, atol=1e-30, equal_nan=True)


@pytest.mark.parametrize("format", WEIGHTS)
def test_the_residual_may_be_strided_or_the_result(device, format):
    product = Product(format, 6, 64, 64, device, residual=True, activation="relu")
    expected, stream = product.run(), product.options["residual"]
    product.options["residual"] = stream.T.contiguous().T
    assert torch.equal(product.run(), expected)
    product.options["residual"] = stream
    assert torch.equal(product.run(out=stream), expected)


@pytest.mark.parametrize("format", WEIGHTS)
@pytest.mark.parametrize("shape", [(0, 16, 64), (3, 0, 64), (3, 16, 0), (1, 2, 32)])
def test_empty_and_least_sizes(device, format, shape):
    for ends in (None, [1, 2]):
        product = Product(format, *shape, device, ends, bias=BF16, residual=True, **GATED)
        product.check(product.run())


@pytest.mark.parametrize("format", ["plain", "transposed", "fp8_block"])
def test_one_compiled_graph_serves_any_count_of_rows(format):
    torch.compiler.reset()
    compiled = torch.compile(ws.linear, fullgraph=True, dynamic=True, backend="aot_eager")
    for rows, stance in [(5, "default"), (9, "fail_on_recompile")]:
        product = Product(format, rows, 48, 160, "cpu", bias=BF16, residual=True, **GATED)
        with torch.compiler.set_stance(stance):
            assert torch.equal(product.run(compiled), product.run())


@pytest.mark.parametrize("format", ["plain", "mxfp4"])
@pytest.mark.parametrize(
    ("n", "options", "error", "message"),
    [
        (8, {"activation": "swish"}, ValueError, "activation is 'swish'; expected None, or one of relu, relu2, silu"),
        (8, {"activation": torch.relu}, TypeError, "activation"),
        (8, {"gated": 1}, TypeError, "gated"),
        (7, {"gated": True}, ValueError, "weight has 7 rows; expected an even number"),
        (8, {"limit": 7.0}, ValueError, "clamps the two halves"),
        (8, {"gated": True, "limit": math.nan}, ValueError, "expected a positive number"),
        (8, {"activation": "gpt_oss", "limit": 10}, ValueError, "its own limit of 7"),
        (8, {"gated": True, "residual": torch.zeros(3, 8, dtype=BF16)}, ValueError, r"residual has shape \[3, 8\]"),
        (8, {"residual": torch.zeros(3, 8)}, TypeError, "residual is float32; expected bfloat16"),
    ],
)
def test_mistakes_are_named(format, n, options, error, message):
    with pytest.raises(error, match=message):
        Product(format, 3, n, 32, "cpu").run(**options)


def test_a_plain_weight_has_the_dtype_of_x():
    product = Product("plain", 3, 8, 32, "cpu")
    with pytest.raises(TypeError, match="weight is float16; expected bfloat16"):
        ws.linear(product.x, product.weight.half())
