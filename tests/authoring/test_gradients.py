"""A spec's `backward`: what it receives, what it may return, and how check_operator judges it."""

import pytest
import torch

import warpsmith as ws
from fixtures.minimal.generated.ops import fill
from support import ROOT, edit, run_python
from warpsmith._cli import main
from warpsmith.testing._tolerances import Tolerances

GRADIENT = '{"x": grad_y * factor}'


@pytest.fixture
def scale_with(tmp_path):
    def load(old, new):
        assert main(["new", str(tmp_path / "scale")]) == 0
        edit(tmp_path / "scale/reference.py", old, new)
        return ws.load_ops(tmp_path / "scale").scale

    return load


def check(op, **options):
    ws.testing.check_operator(op, sizes=[{"rows": 3, "K": 20}], targets=["sm_80"], **options)


@pytest.mark.parametrize(
    ("returned", "error", "message"),
    [
        ('{"grad_x": grad_y}', ValueError, "a gradient for 'grad_x'; expected the names of its tensors: x"),
        ('{"factor": grad_y}', ValueError, "a gradient for 'factor'"),
        ("grad_y", TypeError, "returns a Tensor; expected a dict"),
    ],
)
def test_a_result_that_names_no_tensor_is_an_error(scale_with, returned, error, message):
    scale = scale_with(GRADIENT, returned)
    with pytest.raises(error, match=message):
        scale(torch.ones(3, requires_grad=True)).sum().backward()
    with pytest.raises(AssertionError, match=message):
        check(scale)


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ('{"x": grad_y * factor * 1.001}', "the gradient of x differs"),
        ('{"x": grad_y.flip(-1) * factor}', "the gradient of x differs"),
        ("{}", "no gradient for x"),
    ],
)
def test_a_wrong_gradient_fails_the_check_unless_it_is_meant(scale_with, returned, message):
    scale = scale_with(GRADIENT, returned)
    with pytest.raises(AssertionError, match=f"backward: .*{message}"):
        check(scale)
    check(scale, backward=False)


def without_backward(folder, *edits):
    assert main(["new", str(folder)]) == 0
    for old, new in [("backward: .reference.backward\n", ""), *edits]:
        edit(folder / "specs/scale.yaml", old, new)
    return ws.load_ops(folder).scale


@pytest.mark.parametrize("way", ["eager", "compiled", "through torch.ops"])
def test_a_backward_pass_through_an_operator_without_a_gradient_raises(tmp_path, way):
    torch.compiler.reset()
    scale, x = without_backward(tmp_path / "scale"), torch.ones(3, requires_grad=True)
    op = getattr(torch.ops, scale.__module__.partition(".")[0]).scale if way == "through torch.ops" else scale

    def both(x):
        return x + op(x), 3 * x

    call = torch.compile(both, fullgraph=True) if way == "compiled" else both
    with pytest.raises(RuntimeError, match="the results of scale are for inference, and have no gradient"):
        call(x)[0].sum().backward()
    call(x)[1].sum().backward()
    assert x.grad.tolist() == [3, 3, 3]
    with pytest.raises(ValueError, match="out is given and a tensor requires grad"):
        scale(x, out=torch.empty(3))
    with pytest.raises(NotImplementedError, match="no forward-mode derivative"):
        torch.func.jvp(scale, (x.detach(),), (x.detach(),))


def test_a_result_may_be_declared_a_constant(tmp_path):
    marked = ("y: {dtype: dtype,", "y: {differentiable: false, dtype: dtype,")
    assert not without_backward(tmp_path / "scale", marked)(torch.ones(3, requires_grad=True)).requires_grad


def test_so_does_one_through_a_shipped_operator_or_a_mutated_argument():
    x = torch.randn(4, 128, requires_grad=True)
    (xq, x_scale), overwritten = ws.quantize_fp8_blocks(x), x[0] * 2
    fill(overwritten, 1.0)
    for result in (ws.fp8_mm(xq, xq, x_scale, x_scale[:, 0]), overwritten):
        with pytest.raises(RuntimeError, match="have no gradient"):
            (x.sum() + result.sum()).backward()
    with pytest.raises(ValueError, match="would change a leaf that requires grad"):
        fill(leaf := torch.zeros(3, requires_grad=True), 1.0)
    assert not leaf.any()


def test_a_gradient_that_the_backward_function_forgets_raises(scale_with):
    with pytest.raises(RuntimeError, match="returns no gradient for x"):
        scale_with(GRADIENT, "{}")(torch.ones(3, requires_grad=True)).sum().backward()


def test_the_compilers_cache_on_disk_follows_an_edit_of_the_folder(tmp_path):
    script = """
import torch, warpsmith as ws
x, scale = torch.ones(1, requires_grad=True), ws.load_ops("scale").scale
for call in (lambda x: scale(x), lambda x: torch.ops.warpsmith_scale.scale(x)):
    print("gradient", torch.autograd.grad(torch.compile(call, fullgraph=True)(x), x)[0].item())
"""
    assert main(["new", str(tmp_path / "scale")]) == 0
    tripled = '{"x": grad_y * 3}'  # a backward pass that computes nothing would not be cached
    for old, new, gradient in [(GRADIENT, tripled, 3), (tripled, GRADIENT, 2)]:
        edit(tmp_path / "scale/reference.py", old, new)
        output = run_python("-c", script, cwd=tmp_path, TORCHINDUCTOR_CACHE_DIR=tmp_path / "graphs")
        assert output.count(f"gradient {gradient}.0") == 2


def test_a_reference_that_autograd_cannot_follow_fails_the_check(scale_with):
    with pytest.raises(AssertionError, match=r"no gradient in the reference.*backward=False"):
        check(scale_with("return x * factor", "return x.detach() * factor"))


@pytest.mark.parametrize("compiled", [False, True])
def test_backward_gets_saved_outputs_and_calls_a_second_operator(device, compiled):
    add_rms_norm = ws.load_ops(ROOT / "examples/fused").add_rms_norm
    add_rms_norm = torch.compile(add_rms_norm, fullgraph=True, backend="aot_eager") if compiled else add_rms_norm
    both, weight = (torch.randn(shape, device=device, requires_grad=True) for shape in [(2, 5, 64), (32,)])
    y, total, scale = add_rms_norm(*both.chunk(2, -1), weight)
    exact_total = sum(both.double().chunk(2, -1))
    exact_y = torch.nn.functional.rms_norm(exact_total, [32], weight.double(), 1e-6)
    losses = [(each.sin() + other.cos()).sum() for each, other in [(y, total), (exact_y, exact_total)]]
    torch.testing.assert_close(*(torch.autograd.grad(loss, (both, weight)) for loss in losses), rtol=1e-4, atol=1e-4)
    assert not scale.requires_grad


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e4m3fnuz, torch.float8_e5m2])
def test_an_fp8_output_may_be_one_step_off_and_no_more(dtype):
    def codes(start):
        return torch.arange(start, start + 100, dtype=torch.uint8).view(dtype)

    Tolerances(None, None).compare("q", codes(1), codes(0))
    for tolerances, actual in [(Tolerances(None, None), codes(2)), (Tolerances(0, 0), codes(1))]:
        with pytest.raises(AssertionError, match="q differs"):
            tolerances.compare("q", actual, codes(0))


def test_only_a_few_int8_values_may_be_one_step_off():
    expected = torch.zeros(300, dtype=torch.int8)
    Tolerances(None, None).compare("q", expected.index_fill(0, torch.arange(3), 1), expected)
    for wrong in (expected + 1, expected.index_fill(0, torch.arange(1), 2)):
        with pytest.raises(AssertionError, match="q differs"):
            Tolerances(None, None).compare("q", wrong, expected)
