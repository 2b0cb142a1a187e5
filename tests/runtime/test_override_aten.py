"""ws.override_aten."""

import re
import warnings

import pytest
import torch

import warpsmith as ws
from gemm.support import relative_error
from support import ROOT, run_python
from warpsmith._core.runtime import native, overrides
from warpsmith._core.runtime.operator import OPERATORS

BETWEEN = 1 + 2**-12  # TF32 makes it 1


@pytest.fixture
def launched(monkeypatch):
    """The operators whose kernels have run. No product is handed to cuBLAS."""
    names = []
    for operator in (OPERATORS["tf32_mm"], OPERATORS["embedding_dense_backward"]):
        native.install(operator)

        def run(*arguments, name=operator.name, bound=operator.run):
            names.append(name)
            return bound(*arguments)

        monkeypatch.setattr(operator, "run", run)
    overrides.forget_plans()  # ws.mm remembers the function that serves a shape
    yield names
    overrides.forget_plans()


def test_a_model_runs_on_our_kernels_in_both_directions(kernel_device, launched):
    layers = [
        torch.nn.Embedding(20, 64, padding_idx=3),
        torch.nn.Linear(64, 50),
        torch.nn.Tanh(),
        torch.nn.Linear(50, 9, bias=False),
    ]
    model, ids = torch.nn.Sequential(*layers).to(kernel_device), torch.randint(20, (4, 7), device=kernel_device)

    def gradients():
        return torch.autograd.grad(model(ids).square().sum(), list(model.parameters()))

    with warnings.catch_warnings():
        warnings.filterwarnings("error", "(?s).*kernel")
        with ws.override_aten(mm_precision="tf32x3"):
            found = gradients()
    assert launched == ["tf32_mm"] * 6 + ["embedding_dense_backward"]
    assert max(map(relative_error, found, gradients())) < 2e-6
    assert len(launched) == 7


def test_blocks_nest_and_an_exception_restores_pytorch(kernel_device):
    a, eye = torch.full((64, 64), BETWEEN, device=kernel_device), torch.eye(64, device=kernel_device)
    with pytest.raises(KeyError), ws.override_aten(mm_precision="tf32"):
        with ws.override_aten(mm_precision="ieee"):
            assert torch.equal(a @ eye, a)
        assert ((a @ eye) == 1).all()
        raise KeyError
    assert torch.equal(a @ eye, a)


def test_everything_else_is_left_alone(kernel_device, launched):
    a = torch.randn(8, 8, device=kernel_device)

    def others():
        halves = a.bfloat16()
        return [
            a.double() @ a.double(),
            torch.addmm(halves, halves, halves),
            a[None] @ a[None],
            a @ a[0],
            a.to_sparse() @ a,
        ]

    with ws.override_aten(mm_precision="tf32"):
        found = others()
        for wrong in (lambda: a @ a[:3], lambda: a @ a.double(), lambda: torch.addmm(a[:3], a, a)):
            with pytest.raises(RuntimeError):
                wrong()
    assert all(map(torch.equal, found, others())) and not launched


@pytest.mark.parametrize("shape", [(), (1,), (5,), (1, 5), (3, 1), (3, 5)])
def test_addmm_broadcasts_and_scales(kernel_device, launched, shape):
    addend, a, b = (torch.randn(each, device=kernel_device) for each in (shape, (3, 60), (60, 5)))
    cases = [(addend, {}), (addend, {"beta": 0.5, "alpha": -2}), (addend * torch.nan, {"beta": 0})]
    with ws.override_aten(mm_precision="tf32x3"):
        found = [torch.addmm(given, a, b, **scales) for given, scales in cases]
    assert len(launched) == len(cases)
    for result, (given, scales) in zip(found, cases, strict=True):
        assert relative_error(result, torch.addmm(given.double(), a.double(), b.double(), **scales)) < 1e-6


def test_the_out_forms_are_ours_and_an_ieee_request_stays_ieee(kernel_device):
    a, eye = torch.full((64, 64), BETWEEN, device=kernel_device), torch.eye(64, device=kernel_device)
    total = torch.ones_like(a)
    with ws.override_aten(mm_precision="tf32"):
        assert (torch.mm(a, eye, out=a.new_empty(0)) == 1).all()
        assert (torch.addmm(total[0], a, eye, out=torch.empty_like(a)) == 2).all()
        assert torch.addmm(total, a, eye, beta=2, out=total) is total and (total == 3).all()
        assert torch.equal(ws.mm(a, eye, precision="ieee"), a)


@pytest.mark.gpu
def test_code_compiled_by_inductor_is_covered():
    a, eye = torch.full((256, 256), BETWEEN, device="cuda"), torch.eye(256, device="cuda")
    compiled = torch.compile(lambda a, b: a @ b, fullgraph=True)
    with ws.override_aten(mm_precision="tf32"):
        assert (compiled(a, eye) == 1).all()
    assert torch.equal(compiled(a, eye), a)


def test_forward_mode_still_works(kernel_device):
    a, b, tangent = (torch.randn(12, 12, device=kernel_device) for _ in range(3))
    with ws.override_aten(mm_precision="tf32x3"):
        _, found = torch.func.jvp(lambda a: a @ b, (a,), (tangent,))
    assert relative_error(found, tangent.double() @ b.double()) < 1e-6


def test_a_bad_precision_raises():
    with pytest.raises(ValueError, match="mm_precision is 'high'"), ws.override_aten(mm_precision="high"):
        pass


@pytest.mark.parametrize("gpus", ["", pytest.param("0", marks=pytest.mark.gpu)])
@pytest.mark.slow
def test_the_example_learns_alike_with_and_without(gpus):
    output = run_python(ROOT / "examples/transformer.py", "--small", "--steps", "30", CUDA_VISIBLE_DEVICES=gpus)
    assert ("running as tf32x3" in output) == bool(gpus)
    (first, plain), *others = [tuple(map(float, pair)) for pair in re.findall(r"loss (\S+) -> (\S+),", output)]
    assert plain < first - 1
    assert [last for _, last in others] == pytest.approx([plain, plain], abs=0.01)
