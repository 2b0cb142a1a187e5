"""ws.mm, against float64."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import warpsmith as ws
from gemm.support import boundary_shapes, relative_error, running, tile_cases
from support import Guarded, misaligned
from tf32.support import LAYOUTS, matrix

PRECISIONS = ["ieee", "tf32", "tf32x3"]
SIMULATED = ["sm_80", "sm_90a", "gfx942"]


def to_tf32(x):
    significand, exponent = x.double().frexp()
    return (significand * 2**11).round().ldexp(exponent - 11)


def assert_right(c, a, b, bias, precision):
    """TF32 is held to the product of rounded inputs, which truncated ones would miss."""
    convert = to_tf32 if ws.mm_precision(a.device, precision) == "tf32" else torch.Tensor.double
    a, b, bias = convert(a), convert(b), torch.zeros((), device=c.device) if bias is None else bias
    allowed = ((a**2 @ b**2).sqrt() + bias.abs()) * (1e-4 + a.shape[1] * 2e-8 if convert is to_tf32 else 1e-5)
    assert ((c - (a @ b + bias)).abs() <= allowed).all()


def check_tile(target, tile, precision):
    with running(target, tile) as device:
        on_gpu, ran = device.type == "cuda", 0
        for index, (m, n, k) in enumerate(boundary_shapes(tile, 32, on_gpu)):
            k += index % 2
            if tile["engine"] == "plain":  # which serves thin products, and alone does
                m, k = (m, k % 48) if index % 2 == 0 and tile["splits"] == 1 else (min(m, 8), k)
            elif precision == "tf32x3":
                m, n, k = max(m, 9), max(n, 9), k + 32
            if tile["splits"] > 1:  # so that the partial sums are within the bound on scratch memory
                k += 32 * (tile["splits"] * min(m, n) // (32 if on_gpu else 64))
            for flip_a, flip_b in LAYOUTS if on_gpu else LAYOUTS[index % 2 :: 2]:
                if tile["engine"] == "wgmma_swapped":  # b is not repacked, so its rows must start on 16 bytes
                    flip_b = flip_b and precision == "tf32x3"
                    n, k = (n, k + -k % 4) if flip_b else (n + -n % 4, k)
                a, b = matrix(m, k, device, flip_a), matrix(k, n, device, flip_b)
                bias, out = torch.randn(n, device=device) if flip_a else None, Guarded((m, n), torch.float32, device)
                try:
                    ws.mm(a, b, bias=bias, precision=precision, out=out.tensor)
                except ValueError as error:
                    assert "scratch memory" in str(error)
                    continue
                ran += 1
                assert_right(out.tensor, a, b, bias, precision)
                assert out.guards_intact()
        assert ran >= (30 if on_gpu else 2)


@pytest.mark.parametrize(("target", "tile"), tile_cases("tf32_mm", SIMULATED, precision="tf32"))
def test_each_tf32_variant_around_its_tile_boundaries(target, tile):
    check_tile(target, tile, "tf32")


@pytest.mark.parametrize(("target", "tile"), tile_cases("tf32_mm", SIMULATED, 1, precision="tf32x3"))
def test_each_tf32x3_variant_around_its_tile_boundaries(target, tile):
    check_tile(target, tile, "tf32x3")


@pytest.fixture(
    params=[
        "reference",
        *SIMULATED,
        "sm_90a wgmma",
        *(pytest.param(f"H100 {each}", marks=pytest.mark.gpu) for each in ("mma", "wgmma", "")),
    ]
)
def engine_device(request):
    if request.param == "reference":
        yield torch.device("cpu")
    else:
        target, _, engine = request.param.partition(" ")
        with running(target, {"engine": engine} if engine else None) as device:
            yield device


@pytest.fixture
def our_kernels():
    """The planner's choice among them, where cuBLAS would take over."""
    with ws.force_variant("tf32_mm", warp_size=32):
        yield


def padded(values, device, size=64):
    """Large enough for every engine."""
    return torch.nn.functional.pad(values, (0, size - values.shape[1], 0, size - values.shape[0])).to(device)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_mode_reported_is_the_mode_that_runs(device, precision):
    size = 256 if device.type == "cuda" else 64
    a = torch.full((size, size), 1 + 2**-12, device=device)
    mode = ws.mm_precision(device, precision)
    assert mode == ("ieee" if ws.explain(ws.mx4_quantize, a).backend == "reference" else precision)
    assert ws.explain(ws.mm, a, a, precision=precision).variant["precision"] == mode
    c = ws.mm(a, torch.eye(size, device=device), precision=precision)
    assert (c == (1 if mode == "tf32" else 1 + 2**-12)).all()


def test_tf32_rounds_to_nearest_even_in_every_layout(engine_device):
    steps = torch.arange(-32, 32)[:, None] * 2.0**-13
    x, eye = (
        (1.5 + steps).repeat(1, 64).to(engine_device) * torch.tensor([1, -1] * 32).to(engine_device),
        torch.eye(64, device=engine_device),
    )
    expected = to_tf32(x).float() if ws.mm_precision(engine_device, "tf32") == "tf32" else x
    for given in (x, x.T.contiguous().T):
        assert torch.equal(ws.mm(given, eye, precision="tf32"), expected)
        assert torch.equal(ws.mm(eye, given, precision="tf32"), expected)


@pytest.mark.parametrize("precision", ["tf32", "tf32x3"])
def test_infinities_and_nans_come_out_as_in_ieee(engine_device, precision):
    faint_nan = torch.tensor(0x7F800001).int().view(torch.float32)
    values = [0, 1, -3, 1 + 2**-12, 1 - 2**-13, 1e-39, 1.0001e30, -0.9999e30, 77777.7, torch.inf, -torch.inf, torch.nan]
    values += [3.4028e38, 1e-44] if precision == "tf32x3" else []  # which TF32 rounds to infinity and to zero
    column = torch.cat([torch.tensor(values), faint_nan[None]])[:, None]
    c = ws.mm(padded(column, engine_device), padded(column.T, engine_device), precision=precision)
    c, expected = c[: len(column), : len(column)].cpu(), column * column.T
    for kind in (torch.isnan, torch.isposinf, torch.isneginf):
        assert torch.equal(kind(c), kind(expected)), (kind(c) != kind(expected)).nonzero().tolist()


def test_three_products_are_as_accurate_as_float32(engine_device):
    on_gpu = engine_device.type == "cuda"
    for draw, k in itertools.product([torch.randn, torch.rand], [48, 256, 4096, 16384] if on_gpu else [256]):
        size = 1024 if on_gpu else 32
        a, b = draw(size, k, device=engine_device), draw(k, size, device=engine_device)
        exact = a.double() @ b.double()
        assert relative_error(ws.mm(a, b, precision="tf32x3"), exact) <= 2 * relative_error(a @ b, exact), k


@pytest.mark.parametrize("target", ["sm_80", "gfx942", pytest.param("H100", marks=pytest.mark.gpu)])
def test_a_thin_product_loses_nothing_to_a_long_sum(target):
    with running(target, {"splits": 1}) as device:
        a, b = torch.rand(8, 4096, device=device), torch.rand(4096, 8, device=device)
        exact = a.double() @ b.double()
        assert relative_error(ws.mm(a, b, precision="tf32x3"), exact) <= 2 * relative_error(exact.float(), exact)


@pytest.mark.gpu
@pytest.mark.parametrize(
    "shape", [(1, 64), (4096, 1), (16384, 1), (4, 512), (9, 64), (16, 2048), (64, 64), (300, 200), (2048, 2048)]
)
def test_the_planners_choice_is_as_accurate_as_cublas_at_any_depth(our_kernels, shape):
    ratios = {}
    for draw, k in itertools.product([torch.randn, torch.rand], [1, 4, 16, 47, 48, 128, 1000, 4096, 16384]):
        errors = torch.zeros(2)
        for _ in range(8 if shape[0] == 1 else 1):
            a, b = draw(shape[0], k, device="cuda"), draw(k, shape[1], device="cuda")
            exact = a.double() @ b.double()
            errors += torch.tensor([relative_error(c, exact) for c in (ws.mm(a, b, precision="tf32x3"), a @ b)])
        ratios[draw.__name__, k] = float(errors[0] / errors[1])
    assert not {case: ratio for case, ratio in ratios.items() if not ratio <= 2}


@pytest.mark.parametrize("precision", PRECISIONS)
def test_empty_strided_and_misaligned_tensors(device, precision):
    for m, n, k in [(0, 4, 4), (4, 0, 4), (3, 5, 0), (1, 1, 1), (1, 7, 70), (7, 1, 70)]:
        a, b, bias = matrix(m, k, device), matrix(k, n, device), torch.randn(n, device=device)
        assert_right(ws.mm(a, b, bias=bias, precision=precision), a, b, bias, precision)
    a, b = misaligned(torch.randn(9, 70), device), matrix(140, 14, device)[::2, ::2]
    out = Guarded((7, 9), torch.float32, device, offset=1).tensor.T
    assert ws.mm(a, b, precision=precision, out=out) is out
    assert_right(out, a, b, None, precision)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_out_may_be_an_input(device, precision):
    a, b = matrix(70, 70, device), matrix(70, 70, device)
    before = a.clone()
    assert_right(ws.mm(a, b, precision=precision, out=a), before, b, None, precision)


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("compiled", [False, True])
def test_first_and_second_derivatives(device, precision, compiled):
    def derivatives(product, *tensors):
        leaves = [tensor.detach().requires_grad_() for tensor in tensors]
        first = torch.autograd.grad(product(*leaves).square().sum(), leaves, create_graph=not compiled)
        return [*first, *([] if compiled else torch.autograd.grad(first[0].square().sum(), leaves))]

    def ours(a, b, bias):
        return ws.mm(a, b, bias=bias, precision=precision)

    torch.compiler.reset()
    given = [matrix(6, 9, device), matrix(9, 5, device, transposed=True), torch.randn(5, device=device)]
    found = derivatives(torch.compile(ours, fullgraph=True, backend="aot_eager") if compiled else ours, *given)
    expected = derivatives(lambda a, b, bias: a @ b + bias, *(tensor.double() for tensor in given))
    assert max(map(relative_error, found, expected)) < (5e-3 if precision == "tf32" else 3e-6)


def test_opcheck(device):
    a, b = matrix(4, 6, device).requires_grad_(), matrix(6, 5, device, transposed=True)
    torch.library.opcheck(torch.ops.warpsmith.mm.default, (a, b, None, "tf32"))
    torch.library.opcheck(torch.ops.warpsmith.mm.into, (torch.empty(4, 5, device=device), a.detach(), b, None, "tf32"))


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"b": torch.ones(4, 4)}, ValueError, r"b has shape \[4, 4\]; expected \[3, 4\]"),
        ({"a": torch.ones(1, 2, 3)}, ValueError, r"a has shape \[1, 2, 3\]; expected \[M, K\]"),
        ({"a": torch.ones(2, 3).double()}, TypeError, "the dtype of a is float64"),
        ({"a": [[1.0]]}, TypeError, "a is of type list"),
        ({"b": torch.ones(3, 4, device="meta")}, ValueError, "b is on meta"),
        ({"bias": torch.ones(2)}, ValueError, "bias has shape"),
        ({"out": torch.ones(4, 2)}, ValueError, "out has shape"),
        ({"out": torch.ones(4).expand(2, 4)}, ValueError, "out has strides"),
        ({"out": torch.ones(2, 4), "a": torch.ones(2, 3, requires_grad=True)}, ValueError, "requires grad"),
        ({"precision": "high"}, ValueError, "precision is 'high'; expected one of ieee, tf32, tf32x3"),
    ],
)
def test_wrong_arguments_raise(change, error, message):
    with pytest.raises(error, match=message):
        ws.mm(**{"a": torch.ones(2, 3), "b": torch.ones(3, 4)} | change)


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["tf32", "tf32x3"])
@pytest.mark.parametrize("shape", [(512, 512, 513), (8, 4096, 1023), (256, 256, 30000), (4096, 4096, 2)])
def test_scratch_memory_is_at_most_twice_the_inputs(our_kernels, precision, shape):
    m, n, k = shape
    a, b, out = matrix(m, k, "cuda", transposed=True), matrix(k, n, "cuda"), matrix(m, n, "cuda")
    torch.cuda.reset_peak_memory_stats()
    ws.mm(a, b, precision=precision, out=out)
    stats = torch.cuda.memory_stats()
    assert stats["requested_bytes.all.peak"] - stats["requested_bytes.all.current"] <= 2 * (a.nbytes + b.nbytes)


@pytest.mark.gpu
def test_a_new_thread_and_a_graph_replay(our_kernels):
    a, b = matrix(300, 200, "cuda"), matrix(200, 100, "cuda", transposed=True)
    ws.mm(a, b, precision="tf32")
    with ThreadPoolExecutor(1) as pool:
        assert_right(pool.submit(ws.mm, a, b, precision="tf32").result(), a, b, None, "tf32")
    ws.mm(a, b, precision="tf32x3")
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        c = ws.mm(a, b, precision="tf32x3")
    a.normal_(), b.normal_()
    graph.replay()
    assert_right(c, a, b, None, "tf32x3")
