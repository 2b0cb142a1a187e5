"""Exported programs name their dtypes, which the AOTInductor of torch 2.11 would otherwise change."""

import contextlib

import pytest
import torch

import warpsmith as ws
from support import edit
from warpsmith._cli import main

PACKED = ws.mx4_quantize(torch.arange(64.0))


class Calling(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def into(packed):
    return ws.mx4_dequantize(packed, dtype=torch.float16, out=torch.empty(64, dtype=torch.float16))


def ours_in(program):
    return [node for node in program.graph.nodes if "warpsmith" in str(node.target)]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    "function",
    [ws.mx4_dequantize, lambda x: ws.mx4_dequantize(x, dtype=torch.bfloat16), into],
    ids=["by default", "given", "into"],
)
def test_no_call_in_an_exported_program_takes_a_dtype(function, strict):
    program = torch.export.export(Calling(function), (PACKED,), strict=strict)
    [call] = ours_in(program)
    assert "float" in str(call.args) and not any(isinstance(each, torch.dtype) for each in call.args)
    torch.testing.assert_close(program.module()(PACKED), function(PACKED), rtol=0, atol=0)


def test_a_backward_function_still_gets_the_dtype(tmp_path):
    folder = tmp_path / "scale"
    assert main(["new", str(folder)]) == 0
    edit(folder / "specs/scale.yaml", "sizes:", "  sum_dtype: {type: axis, default: float32}\nsizes:")
    edit(folder / "specs/scale.yaml", "axes:", "axes:\n  sum_dtype: {bind: call, values: [float16, float32]}")
    (folder / "reference.py").write_text(
        "def forward(x, factor, sum_dtype): return x * factor\n"
        "def backward(grad_y, x, factor, sum_dtype): return {'x': grad_y * sum_dtype.itemsize}\n"
    )
    scale, x = ws.load_ops(folder).scale, torch.ones(3, requires_grad=True)
    program = torch.export.export(Calling(lambda x: scale(x, sum_dtype=torch.float16)), (x,))
    program.module()(x).sum().backward()
    assert x.grad.tolist() == [2, 2, 2]


def test_a_direct_call_through_aot_inductor_is_right_or_refused(tmp_path):
    class Direct(torch.nn.Module):
        def forward(self, packed):
            return torch.ops.warpsmith.mx4_dequantize(packed, 32, torch.float16)

    packed = ws.mx4_quantize(torch.randn(64))
    program = torch.export.export(Direct(), (packed,))
    with (
        pytest.raises(Exception, match="call its function") if torch.__version__ < "2.13" else contextlib.nullcontext()
    ):
        package = torch._inductor.aoti_compile_and_package(program, package_path=str(tmp_path / "direct.pt2"))
        assert torch.equal(torch._inductor.aoti_load_package(package)(packed), Direct()(packed))
