"""A spec's `backward`: what it receives, what it may return, and how check_operator judges it."""

import pytest
import torch

import warpsmith as ws
from support import ROOT, edit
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


def test_a_reference_that_autograd_cannot_follow_is_remarked_on(scale_with):
    with pytest.warns(UserWarning, match="backward function of scale is unchecked"):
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
