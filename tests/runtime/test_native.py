"""A binding does what the interpreter would, or leaves the call to it."""

import contextlib
import ctypes
import random
import sys
import weakref
from unittest import mock

import pytest
import torch
from torch.utils._contextlib import context_decorator

import warpsmith as ws
from fixtures.probe.generated.ops import probe
from runtime.recording import declared_with, outcome, recording, spoilt
from support import misaligned, run_python
from warpsmith._core import torch_private
from warpsmith._core.jit.inputs import Inputs
from warpsmith._core.jit.libraries import find_or_build
from warpsmith._core.runtime import native, overrides
from warpsmith._core.runtime.buckets import bucket
from warpsmith._core.runtime.interpreter import Interpreter
from warpsmith._core.runtime.operator import OPERATORS, find_operators
from warpsmith._core.runtime.samples import sample_arguments
from warpsmith._core.runtime.sizing import describe
from warpsmith._families.tf32 import cublas, routing
from warpsmith._families.tf32.interface import ROUTER
from warpsmith.generated import ops

PROBE = OPERATORS["fixtures_probe::probe"]
RATE = torch.ones(1, dtype=torch.int32)


def random_arguments(draw, operator):
    usual = draw.choice([1, 2, 32, 64])
    given = {name: usual if draw.random() < 0.7 else draw.choice([0, 1, 1, 3, 33]) for name in operator.free_names}
    given |= {name: draw.choice(list(axis.labels)) for name, axis in operator.axes.items()}
    given |= {
        each.name: {"bool": draw.random() < 0.3, "float": 0.5}[each.type]
        for each in operator.arguments
        if each.type in ("bool", "float")
    }
    given |= LIKELY.get(operator.name, {}) if draw.random() < 0.9 else {}
    arguments = sample_arguments(
        operator, given, torch.device("meta"), optional=draw.random() < 0.5, turn=draw.randrange(3)
    )
    values = [arguments.get(each.name) for each in operator.arguments]
    values = [torch.empty_like(each, device="cpu") if torch.is_tensor(each) else each for each in values]
    return [
        spoilt(draw, each) if torch.is_tensor(each) and draw.random() < 0.5 / len(values) else each for each in values
    ]


# Sizes that random ones would seldom hit, and without which no call passes the checks.
BATCH = {"T": 2, "offset_count": 7, "ranks": 0, "slot_width": 32, "slot_count": 32, "states": 1}
DENSE = {"E": 1, "K": 64, "columns": 64, "x_rows": 1, "x_columns": 1, "w_scales": 1, "scale_count": 1}
LIKELY = {name: BATCH for name in ops.__all__ if name.startswith(("tbe", "packed"))}
LIKELY["tbe_forward"] = BATCH | {"slot_count": 0}
LIKELY |= dict.fromkeys(("fp8_mm", "fp8_linear", "mxfp4_mm"), DENSE)
LIKELY |= {"fp8_moe": {"up_scales": 1, "down_scales": 1}, "mxfp4_moe": {"H": 64, "inner": 32, "E": 2}}
LIKELY |= {"embedding_dense_backward": {"padding_idx": -1}, "mx4_dequantize": {"columns": None}}


@pytest.mark.parametrize("operator", [*find_operators(ops.__all__), PROBE], ids=lambda operator: operator.name)
def test_it_launches_and_refuses_as_the_interpreter_does(operator):
    draw, served = random.Random(0), 0
    with recording(operator) as launches:
        interpreter = Interpreter(operator)
        for _ in range(80):
            with contextlib.suppress(ValueError):  # these sizes give no tensors
                arguments = random_arguments(draw, operator)
                expected, _ = outcome(interpreter.run, launches, *arguments, None)
                found, in_python = outcome(operator.run, launches, *arguments, None)
                assert str(found) == str(expected)
                served += in_python is False
    assert served >= 3


def random_expression(draw, depth):
    if depth == 0 or draw.random() < 0.1:
        return draw.choice(["a", "b", "c", "a", "b", "flag", "0", "1", "3", "-7", "4611686018427387904"])
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "-{}", "min({}, {})", "max({}, {})"]
    forms += ["ceil_div({}, {})", "{} and {}", "{} or {}", "not {}", "{} if {} else {}", "{} < {} <= {}", "{} != {}"]
    forms += ["{} in [{}, {}]", "{} not in ({}, {})", "{} if maybe is None else maybe", "maybe == {}", "{} >= {}"]
    forms += ["{} & {}", "{} | {}", "{} ^ {}", "~{}", "{} << {} % 7", "{} >> {}", "next_power_of_2({})"]
    return f"({draw.choice(forms).format(*(random_expression(draw, depth - 1) for _ in range(3)))})"


def test_its_arithmetic_is_pythons(project):
    draw, count = random.Random(0), 60
    inputs = {name: {"type": "int"} for name in ("which", "a", "b", "c")} | {"flag": {"type": "bool"}}
    operator = declared_with(
        project,
        inputs={"x": {"dtype": "float32", "shape": ["n"]}, **inputs, "maybe": {"type": "int", "optional": True}},
        sizes={f"size{index}": f"{random_expression(draw, 3)} if which == {index} else 0" for index in range(count)},
    )
    numbers, served = [0, 1, -1, 2, 5, -5, 12, -13, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)], 0
    with recording(operator) as launches:
        interpreter = Interpreter(operator)
        for _ in range(1500):
            arguments = RATE.float(), draw.randrange(count), *draw.choices(numbers, k=3), draw.random() < 0.5
            arguments += draw.choice([None, 0, 4]), None
            expected, _ = outcome(interpreter.run, launches, *arguments)
            found, in_python = outcome(operator.run, launches, *arguments)
            assert found == expected, arguments
            served += in_python is False
    assert served > 800


@pytest.mark.parametrize("text", ["a << b", "a >> b", "~a & 12 | b ^ 5", "next_power_of_2(a)"])
def test_bit_operations_mean_what_they_do_in_python(project, text):
    inputs = {"x": {"dtype": "float32", "shape": ["n"]}, "a": {"type": "int"}, "b": {"type": "int"}}
    operator = declared_with(project, inputs=inputs, sizes={"result": text})
    for a, b in [(0, 0), (1, 5), (-13, 2), (64, 3), (65, 40)]:
        expected = eval(text, {"a": a, "b": b, "next_power_of_2": lambda n: 1 << max(n - 1, 0).bit_length()})
        assert describe(operator, [torch.ones(1), a, b]).values["result"] == expected


@pytest.mark.parametrize("value", [0.25, 1, -0.0, 1.0, float("nan"), float("inf"), 2**60 + 1, None, True, "1"])
def test_checks_on_floats(project, value):
    inputs = {"x": {"dtype": "float32", "shape": ["n"]}, "p": {"type": "float", "optional": True}}
    operator = declared_with(project, inputs=inputs, checks=[{"rule": "0 <= p * n < 2 and p != 0.5", "why": "so"}])
    with recording(operator) as launches:
        expected, _ = outcome(operator.interpret, launches, torch.ones(2), value)
        found, in_python = outcome(operator.signature, launches, torch.ones(2), value)
    assert found == expected and in_python is (False if value in (0.25, 0, None) else None)


def test_its_buckets_are_the_planners():
    sizes, asked = [*range(3000), *range(3000, 300_000, 997)], []
    with recording(PROBE), mock.patch.object(PROBE.plans, "_plan", wraps=PROBE.plans._plan) as planning:
        for size in sizes:
            probe(torch.empty(size), RATE)
            asked.append(planning.call_count)
    edges = [size for size, before, now in zip(sizes[1:], asked, asked[1:], strict=False) if now != before]
    assert edges == [size for size, before in zip(sizes[1:], sizes, strict=False) if bucket(size) != bucket(before)]


def test_the_usual_calls_never_reach_the_interpreter():
    x, out = torch.randn(3, 8), (torch.empty(3, 8), torch.empty(4, dtype=torch.int64))
    calls = [
        lambda: probe(x, RATE, scale=2),
        lambda: probe(torch.nn.Parameter(x, requires_grad=False), RATE, torch.zeros(2).long()),
        lambda: probe(x.T.contiguous().T, misaligned(RATE, "cpu")),
        lambda: probe(x[:0], RATE),
        lambda: probe(x, RATE, out=out),
        lambda: probe(x.clone().requires_grad_(), RATE),
        lambda: torch.ops.fixtures_probe.probe.into(*out, x, RATE),
        torch.inference_mode()(lambda: probe(x + 1, RATE, torch.zeros(2).long())),
        context_decorator(lambda: torch.device("meta"), lambda: probe(x, RATE)),
    ]
    with recording(PROBE) as launches:
        probe(x, RATE)
        for call in calls:
            call()
    assert [in_python for _, in_python in launches] == [True] + [False] * len(calls)


def test_results_are_ordinary_tensors_and_nothing_leaks(kernel_device):
    x, rate = torch.randn(3, 16, device=kernel_device)[:, ::2], RATE.to(kernel_device)

    def references():
        for _ in range(50):
            probe(x, rate)
            with pytest.raises(ValueError, match="calls only grows"):
                probe(x, rate, step=0)
        return sys.getrefcount(x), sys.getrefcount(rate), sys.getrefcount(torch.float32)

    assert references() == references()
    y, _ = probe(x, rate)
    assert type(y) is torch.Tensor and y._base is None
    assert y.resize_(1000).untyped_storage().nbytes() == 4000
    result = weakref.ref(y)
    del y
    assert result() is None


def test_it_allocates_and_launches_inside_the_tensors_gpu_on_its_stream(project, monkeypatch):
    """The simulator plays GPU 1 while GPU 0 is current."""
    current, allocations, allocate = [0], [], torch.empty_strided

    def exchange(gpu):
        earlier, current[0] = current[0], gpu
        return earlier

    @contextlib.contextmanager
    def guard(gpu):
        earlier = exchange(gpu)
        yield
        exchange(earlier)

    def recording_allocate(shape, strides, dtype):
        allocations.append((current[0], dtype))
        return allocate(shape, strides, dtype=dtype)

    monkeypatch.setattr(torch.cuda, "device", guard)
    for name, stand_in in {"exchange_gpu": exchange, "restore_gpu": exchange, "current_stream": (700).__add__}.items():
        monkeypatch.setattr(torch_private, name, stand_in)
    monkeypatch.setitem(torch_private.allocators, "cpu", recording_allocate)
    monkeypatch.setattr(native, "_torch_names", native._torch_names.__wrapped__)
    operator = declared_with(project, outputs={"y": {"dtype": "int16", "shape": ["n"]}})
    with recording(operator, gpu=1, scratch_bytes=64) as launches:
        for _ in range(2):
            operator.signature(torch.ones(5), 1.0)
    assert [(call.stream, in_python) for call, in_python in launches] == [(701, True), (701, False)]
    assert (allocations, current) == ([(1, torch.int16), (1, torch.uint8)] * 2, [0])


def test_it_is_built_without_the_headers_of_python_or_pytorch():
    headers = Inputs.beside(find_or_build(PROBE.host_recipes[0])).headers
    assert headers and not [name for name in headers if "Python.h" in name or "/torch/" in name]


@pytest.mark.slow
def test_a_cache_that_lacks_the_binding_still_serves(tmp_path):
    script = """
import torch, warpsmith as ws
with ws.simulate():
    print([ws.mx4_dequantize(ws.mx4_quantize(torch.full((32,), 6.0)))[0].item() for _ in range(2)])
"""
    run_python("-c", script, WARPSMITH_CACHE_DIR=tmp_path / "cache")
    for library in tmp_path.glob("cache/*-binding-*/*/*.so"):
        library.unlink()
    assert "[6.0, 6.0]" in run_python("-c", script, WARPSMITH_CACHE_DIR=tmp_path / "cache", WARPSMITH_NO_JIT=1)


@pytest.mark.parametrize("flips", [(False, False), (False, True), (True, False), (True, True)])
@pytest.mark.parametrize(("m", "n", "k", "has_bias"), [(8, 12, 20, False), (1, 12, 20, True), (8, 1, 20, True)])
def test_what_mm_asks_of_cublas(m, n, k, has_bias, flips, monkeypatch):
    """A stand-in multiplies as cuBLAS's manual says: column-major, with a pitch for each matrix."""

    def matrix(address, rows, columns, pitch, is_transposed):
        strides = (pitch, 1) if is_transposed else (1, pitch)
        count = (rows - 1) * strides[0] + (columns - 1) * strides[1] + 1
        assert pitch >= (columns if is_transposed else rows)
        return torch.frombuffer((ctypes.c_float * count).from_address(address), dtype=torch.float32).as_strided(
            (rows, columns), strides
        )

    def sgemm(handle, flip_a, flip_b, m, n, k, alpha, a, a_pitch, b, b_pitch, beta, c, c_pitch):
        product, c = (
            alpha[0] * matrix(a, m, k, a_pitch, flip_a) @ matrix(b, k, n, b_pitch, flip_b),
            matrix(c, m, n, c_pitch, False),
        )
        c.copy_(product + beta[0] * c if beta[0] else product)
        return asked.append(handle) or 0

    pointer, integer, real, asked = ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(ctypes.c_float), []
    kinds = (pointer, *[integer] * 5, real, pointer, integer, pointer, integer, real, pointer, integer)
    library = mock.Mock(
        cublasSetMathMode=ctypes.CFUNCTYPE(integer, pointer, integer)(lambda _, mode: asked.append(mode) or 0),
        cublasSetWorkspace_v2=ctypes.CFUNCTYPE(integer, pointer, pointer, ctypes.c_size_t)(lambda *_: 0),
        cublasSgemm_v2=ctypes.CFUNCTYPE(integer, *kinds)(sgemm),
    )
    for name, stand_in in {
        "library": lambda: library,
        "is_ready": lambda _: True,
        "current_blas_handle": lambda: 77,
    }.items():
        monkeypatch.setattr(cublas, name, stand_in)
    monkeypatch.setattr(cublas, "for_native_calls", lambda given=cublas.for_native_calls.__wrapped__(): given)  # noqa: B008
    monkeypatch.setattr(routing, "reason_for_cublas", lambda *_: "it is asked for")
    (router := routing.Router(ROUTER.run_in_python))._load()
    a, b = (
        torch.randn(shape[::-1]).T if flip else torch.randn(shape)
        for shape, flip in zip([(m, k), (k, n)], flips, strict=True)
    )
    bias = torch.randn(n) if has_bias else None
    with ws.simulate(target="sm_90a"):
        torch.testing.assert_close(router.call(a, b, bias, "tf32"), a @ b + (bias if has_bias else 0))
    assert asked == [cublas.MATH_MODES["tf32"], 77] and not overrides.current.simulation
