"""The products that ws.mm hands to cuBLAS."""

import functools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import warpsmith as ws
from gemm.support import relative_error, running
from support import Guarded, misaligned
from tf32.support import LAYOUTS, matrix
from warpsmith._core import settings
from warpsmith._core.runtime import overrides, plans, tuning, winners
from warpsmith._families.tf32 import cublas, handover, routing
from warpsmith._families.tf32.interface import ROUTER

TOLERANCES = {"tf32": 1e-3, "tf32x3": 1e-6}
BETWEEN = 1 + 2**-12  # TF32 makes it 1
VECTOR = (1, 2048, 1024)  # M, N and K of a product that is cuBLAS's in either mode

both_modes = pytest.mark.parametrize("precision", list(TOLERANCES))
on_gpu = pytest.mark.gpu


@pytest.fixture
def hopper(tmp_path, monkeypatch):
    """One on which nothing was tuned."""
    monkeypatch.setattr(settings, "tuning_dir", lambda: tmp_path / "tuning")
    monkeypatch.setattr(winners, "_unsaved", {})
    with running("H100"):
        yield


@pytest.fixture
def any_size(hopper, monkeypatch):
    monkeypatch.setattr(handover, "is_cublas_faster", lambda *_: True)
    overrides.forget_plans()
    yield
    overrides.forget_plans()


@pytest.fixture
def torch_setting():
    flags = torch.backends.cuda.matmul
    yield flags
    flags.fp32_precision = "none"


def operands(m, n, k, flips=(False, False)):
    return matrix(m, k, "cuda", flips[0]), matrix(k, n, "cuda", flips[1])


def backend(a, b, **options):
    return ws.explain(ws.mm, a, b, **options).backend


def exact(a, b, bias=None):
    return a.double() @ b.double() + (0 if bias is None else bias)


@both_modes
def test_the_simulator_runs_our_kernels_at_every_size(precision):
    with ws.simulate(target="sm_90a"):
        assert backend(torch.ones(1, 1024), torch.ones(1024, 2048), precision=precision) == "simulator"


@pytest.mark.parametrize(
    ("shape", "transpose_b", "handed_over"),
    [
        ((7, 1, 70), False, []),
        (VECTOR, True, ["tf32", "tf32x3"]),
        ((4000, 300, 20), False, ["tf32", "tf32x3"]),
        ((40, 256, 384), False, ["tf32x3"]),
        ((24, 3072, 3072), False, []),
        ((900, 6000, 5000), False, ["tf32"]),
        ((900, 6000, 5001), False, []),
        ((12000, 768, 2048), True, []),
    ],
)
def test_the_rule_weighs_the_sizes_and_the_mode(shape, transpose_b, handed_over):
    assert [mode for mode in TOLERANCES if handover.is_cublas_faster(*shape, False, transpose_b, mode)] == handed_over


@on_gpu
@both_modes
@pytest.mark.parametrize("flips", LAYOUTS)
def test_every_layout_with_and_without_out(any_size, precision, flips):
    for m, n, k in [(1, 70, 33), (70, 1, 33), (5, 9, 1), (130, 67, 259), (256, 384, 512)]:
        a, b = operands(m, n, k, flips)
        bias = torch.randn(2 * n, device="cuda")[::2] if 1 in (m, n) else None
        assert backend(a, b, bias=bias, precision=precision) == "cublas"
        c = ws.mm(a, b, bias=bias, precision=precision)
        assert c.is_contiguous() and relative_error(c, exact(a, b, bias)) < TOLERANCES[precision]
        for offset in (0, 1):
            out = Guarded((m, n), torch.float32, "cuda", offset=offset)
            assert ws.mm(a, b, bias=bias, precision=precision, out=out.tensor) is out.tensor
            assert torch.equal(out.tensor, c) and out.guards_intact()


@on_gpu
@both_modes
def test_a_result_does_not_depend_on_where_its_tensors_lie(any_size, precision):
    a, b = operands(256, 256, 256)
    c = ws.mm(a, b, precision=precision)
    assert torch.equal(ws.mm(misaligned(a, "cuda"), b.repeat_interleave(2, 1)[:, ::2], precision=precision), c)
    assert torch.equal(ws.mm(a, b, precision=precision, out=torch.empty_like(c).T), c)
    version = a._version
    assert torch.equal(ws.mm(a, b, precision=precision, out=a), c) and a._version > version


@on_gpu
def test_a_workspace_of_our_own_gives_the_same_bits(any_size, monkeypatch):
    a, b = operands(64, 64, 16384)  # which cuBLAS splits along K
    expected = ws.mm(a, b, precision="tf32")
    monkeypatch.setattr(cublas, "_WORKSPACE_BYTES", 32 * 2**20)  # as from torch 2.15 on
    monkeypatch.setattr(cublas, "for_native_calls", functools.cache(cublas.for_native_calls.__wrapped__))
    router = routing.Router(ROUTER.run_in_python)
    for multiply in (router.run_in_python, lambda *arguments: router.call(*arguments)):
        torch.cuda.reset_peak_memory_stats()
        assert torch.equal(multiply(a, b, None, "tf32"), expected)
        assert torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated() >= 32 * 2**20


@on_gpu
def test_empty_products_and_wrong_arguments_are_not_handed_over(any_size):
    assert torch.equal(ws.mm(*operands(1, 5, 0), precision="tf32"), torch.zeros(1, 5, device="cuda"))
    assert ws.mm(*operands(0, 5, 3), precision="tf32").shape == (0, 5)
    a, b = operands(1, 8, 4)
    for change in [
        {"b": b[:3]},
        {"b": b.cpu()},
        {"a": a.half()},
        {"bias": b[0, :7]},
        {"bias": b[0].double()},
        {"out": a},
        {"out": a[:, :1].expand(1, 8)},
    ]:
        with pytest.raises((TypeError, ValueError), match=rf"\b{next(iter(change))} "):
            ws.mm(**{"a": a, "b": b, "precision": "tf32"} | change)


@on_gpu
@pytest.mark.parametrize(("precision", "setting"), [("tf32", "ieee"), ("tf32x3", "tf32")])
def test_the_arithmetic_is_ours_and_no_thread_of_pytorchs_gets_it(any_size, torch_setting, precision, setting):
    a, eye = torch.full((256, 256), BETWEEN, device="cuda"), torch.eye(256, device="cuda")
    torch_setting.fp32_precision = setting
    ours, theirs = (1, BETWEEN) if precision == "tf32" else (BETWEEN, 1)
    together = threading.Barrier(2)

    def both_in_turn():
        together.wait()
        pairs = [(ws.mm(a, eye, precision=precision), a @ eye) for _ in range(50)]
        return all((first == ours).all() and (second == theirs).all() for first, second in pairs)

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(both_in_turn)
        assert both_in_turn() and other.result()
    assert torch_setting.fp32_precision == setting


@on_gpu
@both_modes
def test_it_is_explained_plans_nothing_and_yields_to_a_forced_variant(hopper, monkeypatch, precision):
    a, b = operands(*VECTOR)
    with monkeypatch.context() as patch:
        patch.setattr(plans, "Choice", None)
        assert "runs on cublas: it is expected to be faster" in str(ws.explain(ws.mm, a, b, precision=precision))
        with ws.override_aten(mm_precision=precision):
            assert torch.equal(a @ b, ws.mm(a, b, precision=precision))
    monkeypatch.setattr(cublas, "multiply", None)
    with ws.force_variant(splits=1):
        assert backend(a, b, precision=precision) == "cuda"
        assert relative_error(ws.mm(a, b, precision=precision), exact(a, b)) < TOLERANCES[precision]


@on_gpu
@pytest.mark.parametrize("has_handle", [False, True])
def test_a_graph_replays_it_even_if_its_thread_never_called_cublas(hopper, has_handle):
    a, b = operands(*VECTOR)
    with ws.force_variant(precision="tf32x3"):
        ws.mm(a, b, precision="tf32x3")  # which builds the kernel that stands in

    def capture():
        if has_handle:
            ws.mm(a, b, precision="tf32x3")
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            assert backend(a, b, precision="tf32x3") == ("cublas" if has_handle else "cuda")
            return graph, ws.mm(a, b, precision="tf32x3")

    with ThreadPoolExecutor(1) as pool:
        graph, c = pool.submit(capture).result()
    a.normal_()
    graph.replay()
    assert relative_error(c, exact(a, b)) < TOLERANCES["tf32x3"]


@on_gpu
@pytest.mark.parametrize(("shape", "winner"), [(VECTOR, "cuda"), ((2048, 2048, 1024), "cublas")])
def test_timings_overrule_the_rule(hopper, monkeypatch, shape, winner):
    class Clock:
        def microseconds(self, call, repeats, before):
            return 1 if (call.func is cublas.multiply) == (winner == "cublas") else 2

    monkeypatch.setattr(tuning, "DeviceTimer", Clock)
    a, b = operands(*shape)
    with ws.autotune():
        assert backend(a, b, precision="tf32x3") != winner
        c = ws.mm(a, b, precision="tf32x3")
    overrides.forget_plans()
    explanation = ws.explain(ws.mm, a, b, precision="tf32x3")
    assert explanation.backend == winner and "stored winner" in str(explanation)
    assert torch.equal(ws.mm(a, b, precision="tf32x3"), c)
