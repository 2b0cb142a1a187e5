"""What a spec can say of shapes, layouts, outputs, floats and compilers."""

import math
import shutil

import pytest
import torch

import warpsmith as ws
from fixtures.features.generated.ops import cub_sum, pad
from fixtures.features.reference import pad as expected_pad
from support import FIXTURES, edit
from warpsmith._core.jit.recipe import Snapshot
from warpsmith._core.runtime import staging
from warpsmith._core.runtime.operator import OPERATORS, key_of
from warpsmith._core.runtime.sizing import describe
from warpsmith._core.targets import TARGETS
from warpsmith.codegen.expressions import Expression
from warpsmith.codegen.model import Argument, Shape

OFFSETS = torch.tensor([0, 1, 1, 6])


def jagged(case):
    return {"offsets": torch.randint(case["N"] + 1, (case["B"] + 1,)).sort().values}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "features", tmp_path / "features", ignore=shutil.ignore_patterns("__pycache__"))


def test_an_operator_with_all_of_them_passes_its_check(kernel_target):
    sizes = [{"N": 50, "B": 9, "length": 7, "with_counts": counts} for counts in (False, True)]
    ws.testing.check_operator(pad, sizes=sizes, make_inputs=jagged, targets=[kernel_target])


def test_a_shape_is_solved_and_binds_an_axis(device):
    values, offsets = torch.randn(6, 4, device=device), OFFSETS.to(device)
    padded, counts = pad(values, offsets, 2)
    assert padded.shape == (3, 2, 4) and counts is None and not padded[1].any()
    assert ws.explain(pad, values, offsets, 2).variant["width"] == "4"
    with pytest.raises(ValueError, match=r"offsets has shape \[0\]; expected \[B \+ 1\]"):
        pad(values, offsets[:0], 2)
    with pytest.raises(ValueError, match=r"width, in the shape of values, is 3; expected one of 2, 4"):
        pad(values[:, :3], offsets, 2)


@pytest.mark.parametrize("view", [lambda x: x[:6, 2:6], lambda x: x.T[:6, ::2], lambda x: x[0, :4].expand(6, 4)])
def test_strides_reach_the_kernel_with_no_copy(kernel_device, monkeypatch, view):
    values = view(torch.randn(8, 8, device=kernel_device))
    monkeypatch.setattr(torch.Tensor, "clone", None)  # which makes every copy
    assert torch.equal(
        pad(values, OFFSETS.to(kernel_device), 3)[0].cpu(),
        expected_pad(values.cpu(), OFFSETS, 3, None, -math.inf, False)[0],
    )


@pytest.mark.parametrize(
    ("view", "strides"),
    [
        (lambda x: x[..., :8], (16, 1)),
        (lambda x: x[..., 8:], (16, 1)),
        (lambda x: x[:, 1, :8], (64, 1)),
        (lambda x: x[0, 0], (0, 1)),
        (lambda x: x[:, :2, :8], None),  # its leading dimensions have no one stride
        (lambda x: x[..., ::2], None),
        (lambda x: x[..., 1:9], None),
        (lambda x: x.view(-1)[:180].view(10, 18)[:, :8], None),  # only its first row is aligned
    ],
)
def test_which_tensors_count_as_rows(view, strides):
    argument = Argument("x", shape=Shape("rows", (Expression("K", "K", None),)), align=16, layout="rows")
    tensor = view(torch.randn(3, 4, 16))
    passed, found = staging.with_strides(argument, tensor)
    assert (passed is tensor, tuple(found)) == (strides is not None, strides or (8, 1)) and torch.equal(passed, tensor)


def test_out_may_overlap_a_strided_input_and_must_match_the_optional_outputs(device):
    memory, offsets = torch.randn(6, 8, device=device), OFFSETS.to(device)
    values, target = memory[:, 4:], memory.view(-1)[:24].view(3, 2, 4)
    expected = pad(values.clone(), offsets, 2)[0]
    assert torch.equal(pad(values, offsets, 2, out=(target, None))[0], expected)
    with pytest.raises(ValueError, match=r"out\[1\] is None; expected a tensor"):
        pad(values, offsets, 2, with_counts=True, out=(target, None))
    with pytest.raises(ValueError, match=r"out\[1\] is a tensor; expected None"):
        pad(values, offsets, 2, out=(target, torch.empty(3, dtype=torch.uint32, device=device)))


@pytest.mark.parametrize("with_counts", [False, True])
def test_it_compiles_with_dynamic_shapes(device, with_counts):
    compiled = torch.compile(pad, fullgraph=True, dynamic=True, backend="aot_eager")
    arguments = torch.randn(6, 4, device=device), OFFSETS.to(device), 3
    for ours, theirs in zip(
        *(each(*arguments, limit=0.5, with_counts=with_counts) for each in (compiled, pad)), strict=True
    ):
        assert ours is theirs is None or ours.tolist() == theirs.tolist()


@pytest.mark.parametrize("limit", [0, -1.0, math.nan, math.inf])
def test_a_check_on_a_float(limit):
    with pytest.raises(ValueError, match="a limit is positive: expected 0 < limit <= 1e30"):
        pad(torch.ones(6, 2), OFFSETS, 2, limit=limit)


@pytest.mark.parametrize(
    ("sizes", "shape", "n", "outcome"),
    [
        ("{m: 'ceil_div(-8, -n)'}", "m", 4, 2),
        ("{m: late + 1, late: 2 * n}", "m", 4, 9),
        ("{m: 8 // n}", "m", 0, r"specs/fill.yaml:\d+ divides by zero; expected n not to be 0"),
        ("{m: 'ceil_div(8, n)'}", "m", 0, "divides by zero"),
        ("{m: 1}", "8 % n", 0, "divides by zero"),
        ("{m: n - 5}", "m", 4, r"m, a dimension of y, is -1 by the expression at specs/fill.yaml:\d+"),
        ("{m: 4611686018427387904 * n}", "1", 4, r"m is 18446744073709551616 by the expression at specs/fill.yaml:\d+"),
        ("{m: n - 5}", "1", 4, 1),  # only a dimension needs to be a count
        ("{m: 1}", "2K", 4, 2048),  # since K is no size here
    ],
)
def test_arithmetic_on_sizes(project, sizes, shape, n, outcome):
    edit(
        project / "specs/fill.yaml",
        "\ninputs:",
        f"\nsizes: {sizes}\noutputs: {{y: {{dtype: u16, shape: [{shape}]}}}}\ninputs:",
    )
    operator = OPERATORS[key_of(ws.load_ops(project).fill)]
    if isinstance(outcome, int):
        assert describe(operator, [torch.ones(n), 1.0]).outputs == [((outcome,), torch.uint16)]
    else:
        with pytest.raises(ValueError, match=outcome):
            describe(operator, [torch.ones(n), 1.0])


def test_an_axis_of_names_may_have_those_of_dtypes(project):
    spec = project / "specs/fill.yaml"
    edit(spec, "  value:", "  mode: {type: axis}\n  value:")
    edit(
        spec,
        "\ninputs:",
        "\naxes: {mode: {bind: call, values: [uint16, uint32]}}\nsizes: {bits: 16 if mode == uint16 else 32}\ninputs:",
    )
    operator = OPERATORS[key_of(ws.load_ops(project).fill)]
    assert describe(operator, [torch.ones(1), "uint16", 1.0]).values["bits"] == 16


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("specs/pad.yaml", "PAD_THREADS: 64", "PAD_THREADS: 32"),
        ("specs/pad.yaml", "cuda: [", "cuda: [--use_fast_math, "),
        ("vendor/vendor/clamp.h", "inline", "__forceinline__"),
    ],
)
def test_defines_flags_and_included_folders_are_part_of_the_key(folder, path, old, new):
    def key():
        operator, target = OPERATORS[key_of(ws.load_ops(folder).pad)], TARGETS["sm_80"]
        return operator, Snapshot(operator.recipe(operator.variants(target)[0], target)).key

    before = key()
    edit(folder / path, old, new)
    assert all(first != second for first, second in zip(before, key(), strict=True))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("[B + 1]", "[B // 2]", "cannot be solved for it"),
        ("[B + 1]", "[B + C]", "unknown name 'B'"),
        ("shape: [B]", "shape: [2B]", "write 2 \\* B"),
        ("shape: [B]", "shape: [2N]", "write 2 \\* N"),
        ("shape: [B]", "shape: [blocks]", "blocks differs between devices"),
        ("min(B, 2 * multiprocessors)", "limit", "unknown name 'limit'"),
        ("[B + 1]", "[], layout: rows", "must be contiguous"),
        ("when: with_counts", "saved: true", "saved for nothing"),
        ("[vendor]", "[vendors]", "there is no folder 'vendors'"),
        ("cuda: [", "cuda: [-I/opt/include, ", "use include_dirs"),
        ("cuda: [", "cuda: [-O2 -G, ", "not one flag"),
        ("cuda: [", "nvcc: [", "'cuda', 'hip' or 'simulator'"),
        ("PAD_THREADS: 64", 'PAD_THREADS: "64\\n#error"', "would not end with its line"),
        ("PAD_THREADS:", "PAD THREADS:", "cannot name a macro"),
    ],
)
def test_mistakes(folder, old, new, problem):
    edit(folder / "specs/pad.yaml", old, new)
    with pytest.raises(ValueError, match=rf"(?s)specs/pad.yaml:\d+: .*{problem}"):
        ws.load_ops(folder)


def test_a_kernel_for_cuda_only_is_not_simulated():
    assert not (FIXTURES / "features/generated/hip/cub_sum.hip").exists()
    with ws.simulate(), pytest.raises(ws.SimulationError, match="cuda_only"):
        cub_sum(torch.ones(3, dtype=torch.int32))


@pytest.mark.nvcc
@pytest.mark.filterwarnings("ignore:these variants")
@pytest.mark.parametrize("where", ["here", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_check_operator_runs_or_at_least_compiles_it(folder, where):
    targets = None if where == "here" else [where]
    ws.testing.check_operator(cub_sum, targets=targets)
    edit(folder / "templates/cub_sum.h", "cub::BlockReduce", "cub::Absent")
    with pytest.raises(AssertionError, match="Absent"):
        ws.testing.check_operator(ws.load_ops(folder).cub_sum, targets=targets)
