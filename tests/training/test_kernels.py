"""Each variant of the operators that only training needs, against float64."""

import pytest
import torch

import warpsmith as ws
from gemm.support import boundary_shapes, relative_error, running, tile_cases
from linear.support import BF16, FP16, FP32, random_weight
from support import Guarded
from warpsmith._families.fp8.quantize import native_format
from warpsmith._families.linear.projection import project_back
from warpsmith._families.training.reference import fp8_matmul
from warpsmith.generated import ops

FORMATS = {"fp8": ["fp8_weight_only"], "e4m3fn": ["fp8_row", "fp8_block"], "e4m3fnuz": ["fp8_row", "fp8_block"]}
MULTIPLES = {"int4": 128, "int4_g64": 64, "int4_g32": 32, "mxfp4": 32, "nvfp4": 16, "fp8": 8}
# A simulated library takes seconds to build, so the targets take turns.
SIMULATED = {
    ("int4", BF16): ["sm_90a"],
    ("int4_g32", FP16): ["gfx942"],
    ("mxfp4", BF16): ["sm_80"],
    ("nvfp4", FP16): ["gfx1100"],
    ("e4m3fn", BF16): ["sm_90a", "sm_80"],
    ("e4m3fnuz", BF16): ["gfx942"],
}


def check_product(result, a, b):
    """Within the result's rounding, and float32's share of the terms' size."""
    exact, doubt = a @ b, (a.square() @ b.square()).sqrt() * 2**-15
    assert ((result - exact).abs() <= exact.abs() * torch.finfo(result.dtype).eps / 2 * 1.001 + doubt + 1e-7).all()


def guarded(operator, shape, like, *arguments):
    out = Guarded(shape, like.dtype, like.device)
    operator(*arguments, out=out.tensor)
    assert out.guards_intact()
    return out.tensor


def offsets_of(ends, device):
    return torch.tensor(ends, dtype=torch.int32, device=device)


@pytest.mark.parametrize(
    ("target", "tile", "coding", "dtype"),
    [
        pytest.param(*case.values, coding, dtype, id=f"{case.id}-{coding}-{dtype}", marks=case.marks)
        for coding in [*MULTIPLES, "e4m3fn", "e4m3fnuz"]
        for dtype in (BF16, FP16)
        for case in tile_cases("input_gradient", SIMULATED.get((coding, dtype), []), coding=coding, dtype=dtype)
        if case.values[1]["splits"] == 1 or (coding, dtype) == ("int4", BF16)
    ],
)
def test_an_inputs_gradient_around_its_tile_boundaries(target, tile, coding, dtype):
    with running(target, tile) as device:
        shapes, is_hopper = boundary_shapes(tile, 128, device.type == "cuda"), tile["engine"] == "wgmma_swapped"
        multiple = MULTIPLES.get(coding, 16 if is_hopper else 1)
        fp8 = torch.float8_e4m3fnuz if coding == "e4m3fnuz" else torch.float8_e4m3fn
        for format in FORMATS.get(coding, [coding]):
            for index, (m, n, k) in enumerate(shapes[:2] + shapes[-3:] * (device.type == "cuda")):
                n, ends = n + -n % multiple, [0, min(m, 5), min(m, 5), m] if index % 2 == 0 else None
                weight, values = random_weight(format, (*[4] * bool(ends), k, n), device, fp8, dtype)
                values, grad = values.float().to(dtype).double(), torch.randn(m + 2, k, device=device).to(dtype)
                result = project_back(grad, weight._held, ends and offsets_of(ends, device))
                for group, rows in enumerate(map(slice, [0, *ends], ends) if ends else [slice(None)]):
                    check_product(result[rows], grad[rows].double(), values[group] if ends else values)
                assert not (ends and result[m:].any())


@pytest.mark.parametrize("target", ["sm_90a", pytest.param("H100", marks=pytest.mark.gpu)])
def test_an_inputs_gradient_with_scales_that_take_the_slower_way(target):
    with running(target) as device:
        data = torch.randint(-(2**31), 2**31, (128, 32), device=device).int()
        weights = [ws.QuantizedWeight(data, (torch.rand(128, 2, device=device) + 0.1).half())]
        if device.type == "cuda":
            exponents = torch.randint(100, 150, (128, 8), device=device).byte()
            weights += [ws.QuantizedWeight(data.view(torch.uint8), exponents)]
            scales = torch.randint(8, (128, 16), device=device).byte().view(torch.float8_e4m3fn)
            weights += [ws.QuantizedWeight(data.view(torch.uint8), scales, global_scale=torch.rand(128, device=device))]
        for weight in weights:
            result = project_back(torch.eye(128, device=device, dtype=BF16), weight._held, None)
            assert torch.equal(result, weight.dequantize(BF16))


@pytest.mark.parametrize(
    ("target", "tile"), tile_cases("moe_weight_gradient", ["sm_90a", "sm_80", "gfx942", "gfx1100"])
)
def test_a_weights_gradient_takes_only_its_groups_rows(target, tile):
    with running(target, tile) as device:
        on_gpu, multiple = device.type == "cuda", 8 if tile["engine"] == "wgmma" else 1
        for index, (m, n, _) in enumerate(boundary_shapes(tile, 64, on_gpu)[: None if on_gpu else 1]):
            m, n, dtype = m + -m % multiple, n + -n % multiple, FP16 if index % 2 else BF16
            ends = [0, 1, 70, 134, 135, *[1000] * on_gpu]
            a, b = (torch.randn(ends[-1] + 9, columns, device=device).to(dtype) for columns in (m, n))
            for each in (a, b):  # the fifth group's row, and those that are in none
                each[134], each[ends[-1] :] = torch.nan, torch.nan
            result = guarded(ops.moe_weight_gradient, (len(ends), m, n), a, a, b, offsets_of(ends, device))
            for group, rows in enumerate(map(slice, [0, *ends], ends)):
                if group != 4:
                    check_product(result[group], a[rows].double().T, b[rows].double())
            assert result[4].isnan().all()


def test_routing_the_gather_and_the_weighted_sum(kernel_target):
    def layer(case):
        ids = torch.randint(-1, case["E"] + 1, (case["tokens"], case["top_k"]))
        return {"expert_ids": ids, "activation": 0}

    def routes(case):
        slots = case["tokens"] * case["top_k"]
        return rows(case | {"slots": slots}) | {"offsets": torch.full((case["E"],), slots - 1, dtype=torch.int32)}

    def rows(case):
        return {"rows": (torch.randperm(case["slots"]) - 1).int().view(case["tokens"], case["top_k"])}

    sizes = [{"tokens": tokens, "top_k": k, "H": h} for tokens, k, h in [(1, 1, 8), (300, 9, 13), (3, 2, 1032)]]
    routed = [each | {"E": 3, "inner": 4} for each in sizes]
    ws.testing.check_operator(ops.moe_route, sizes=routed, make_inputs=layer, targets=[kernel_target])
    combined = [each | {"slots": each["tokens"] * each["top_k"]} for each in sizes]
    ws.testing.check_operator(ops.moe_combine, sizes=combined, make_inputs=rows, targets=[kernel_target])
    gathered = [each | {"E": 3} for each in sizes]
    ws.testing.check_operator(ops.moe_gather, sizes=gathered, make_inputs=routes, targets=[kernel_target])


@pytest.mark.parametrize("operator", [ops.activate, ops.activation_gradient])
def test_the_activations_as_passes(operator, kernel_target):
    sizes = [
        {"rows": 9, "N": columns, "activation": activation, "limit": 7.0 if activation == 6 else 1.5}
        for activation, columns in enumerate([32, 26, 16, 1056, 48, 10, 36])
    ]
    ws.testing.check_operator(operator, sizes=sizes, targets=[kernel_target], rtol={FP32: 1e-4}, atol={FP32: 1e-4})


def check_fp8_pass(x, weight, bias, maxima, transposes, out_dtype):
    """The codes, scales and maxima are the reference's bit for bit. Returns the maxima."""
    arguments = x, weight, bias, maxima, transposes, native_format(x.device), out_dtype
    expected = fp8_matmul(*(each.cpu() if torch.is_tensor(each) else each for each in arguments))
    outs = [None if each is None else Guarded(each.shape, each.dtype, x.device) for each in expected]
    y, *others = ops.fp8_training_mm(*arguments, out=tuple(each and each.tensor for each in outs))
    assert all(each.guards_intact() for each in outs if each)
    for ours, exact in zip(others, expected[1:], strict=True):
        assert ours is exact or torch.equal(ours.cpu().float(), exact.float())
    if y.numel():
        assert relative_error(y.cpu(), expected[0].double()) < max(torch.finfo(out_dtype).eps / 2, 5e-4)
    return others[0]


def uneven(rows, columns, device, dtype):
    """Each row and each column has a size of its own, and the rows lie apart."""
    sizes = (torch.randn(rows, 1) + torch.randn(2 * columns)).exp() / 16
    return (torch.randn(rows, 2 * columns) * sizes).to(device, dtype)[:, :columns]


@pytest.mark.parametrize("target", ["sm_90a", "gfx942", pytest.param("H100", marks=pytest.mark.gpu)])
@pytest.mark.parametrize(("x_dtype", "weight_dtype"), [(BF16, FP32), (FP32, FP16), (FP16, BF16)])
def test_both_passes_of_an_fp8_layer_quantise_as_the_reference_does(target, x_dtype, weight_dtype):
    with running(target) as device:
        shapes = [(1, 1, 1), (130, 24, 264), (67, 131, 13), (5, 0, 40), *[(3000, 1100, 2056)] * (device.type == "cuda")]
        for index, (m, n, k) in enumerate(shapes):
            weight, bias = uneven(n, k, device, weight_dtype), torch.randn(n, device=device).to(weight_dtype)
            maxima = check_fp8_pass(uneven(m, k, device, x_dtype), weight, bias, None, index != 2, FP32)
            if n:
                check_fp8_pass(uneven(m, n, device, x_dtype), weight, None, maxima, index != 1, FP32)


@pytest.mark.parametrize(("target", "tile"), tile_cases("fp8_training_mm", [], dtype=torch.float8_e4m3fn))
def test_an_fp8_layers_pass_around_its_tile_boundaries(target, tile):
    with running(target, tile) as device:
        for m, n, k in boundary_shapes(tile, 128, on_gpu=False):
            check_fp8_pass(uneven(m, k, device, BF16), uneven(n, k, device, BF16), None, None, True, BF16)


@pytest.mark.parametrize("target", ["sm_90a", pytest.param("H100", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("spoiled", [torch.nan, torch.inf])
def test_what_is_not_finite_spoils_its_own_row_and_column_of_an_fp8_pass(target, spoiled):
    with running(target) as device:
        x, weight = (torch.randn(rows, 40, device=device) for rows in (20, 24))
        x[3, 5] = spoiled
        y, _, _, scales = ops.fp8_training_mm(x, weight, None, None, True, torch.float8_e4m3fn, FP32)
        assert torch.equal(y.isfinite(), (torch.arange(20, device=device) != 3)[:, None].expand(20, 24))
        assert (~scales.isfinite()).nonzero().tolist() == [[5, 0]]
