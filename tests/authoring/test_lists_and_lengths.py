"""Lists of tensors and integers, a `...` anywhere, sizes of optional tensors, and lengths that a kernel reports."""

import inspect
import random
import re

import pytest
import torch

import warpsmith as ws
from fixtures.features import reference
from fixtures.features.generated.ops import join, positives
from runtime.recording import declared_with, outcome, recording, spoilt
from warpsmith._core.runtime.interpreter import Interpreter
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.operator import OPERATORS, key_of

PIECES = [torch.randn(rows, 2, 4) for rows in (3, 0, 5)]


def test_check_operator_invents_lists_and_checks_their_gradients(kernel_target):
    sizes = [{"T": 4, "rows": 9, "rest": 5, "shifts": [1, -2, 3, 0], "G": 3, "first_row": 2}]
    ws.testing.check_operator(join, sizes=sizes, targets=[kernel_target])


def test_lists_reach_the_kernel_through_the_binding(kernel_device, monkeypatch):
    pieces, bias = [each.to(kernel_device) for each in PIECES], torch.ones(2, device=kernel_device)
    join(pieces, [1, 2, 3], None, 0)
    monkeypatch.setattr(Kernel, "run", None)
    torch.testing.assert_close(join(tuple(pieces), (4, 5, 6), bias, 1), reference.join(pieces, [4, 5, 6], bias, 1))


def test_an_optional_input_ahead_of_a_required_one_has_no_default():
    assert inspect.signature(join).parameters["bias"].default is inspect.Parameter.empty
    assert "Tensor? bias, SymInt first_row" in str(torch.ops.fixtures_features.join.default._schema)


@pytest.mark.parametrize(
    ("pieces", "shifts", "error", "message"),
    [
        (PIECES[0], [1], TypeError, "pieces is of type Tensor; expected a list of Tensor"),
        ([PIECES[0], None], [1, 2], TypeError, r"pieces\[1\] is of type NoneType"),
        (PIECES, [1, 2.0, 3], TypeError, r"shifts\[1\] is of type float"),
        ([], [], ValueError, "pieces is empty"),
        (PIECES, [1, 2], ValueError, "shifts has 2 items; expected 3"),
        (PIECES, [1, 2, 3001], ValueError, "shifts are small.*shifts_max = 3001"),
        ([PIECES[0], PIECES[0].double()], [1, 2], TypeError, r"the dtype of pieces\[1\] is float64"),
        ([PIECES[0], torch.ones(1, 8)], [1, 2], ValueError, r"pieces\[1\] has shape \[1, 8\]; expected \[1, 2, 4\]"),
        ([PIECES[0], torch.ones(())], [1, 2], ValueError, r"pieces\[1\] has shape \[\]; expected \[each rows, rest"),
    ],
)
def test_a_bad_list_names_its_item(device, pieces, shifts, error, message):
    join([each.to(device) for each in PIECES], [1, 2, 3], None, 0)  # which loads the binding
    moved = [each if each is None else each.to(device) for each in pieces] if isinstance(pieces, list) else pieces
    with pytest.raises(error, match=message):
        join(moved, shifts, None, 0)


def test_out_may_overlap_an_item(kernel_device):
    whole = torch.randn(8, 4, device=kernel_device)
    expected = reference.join([whole[4:], whole[:4]], [1, 2], None, 0)
    for _ in range(2):
        copy = whole.clone()
        torch.testing.assert_close(join([copy[4:], copy[:4]], [1, 2], None, 0, out=copy), expected)


@pytest.mark.slow
def test_lists_and_lengths_compile_and_export():
    class Model(torch.nn.Module):
        def forward(self, a, b):
            values, places = positives(join([a, b], [a.shape[0], -1], None, 1))
            return (values * places[:, 0]).sum()

    compiled = torch.compile(Model(), fullgraph=True, dynamic=True, backend="aot_eager")
    exported = torch.export.export(
        Model(), (torch.randn(4), torch.randn(5)), dynamic_shapes=[{0: torch.export.Dim.AUTO}] * 2
    )
    for rows in (3, 7):
        given = torch.randn(rows, requires_grad=True), torch.randn(rows + 5, requires_grad=True)
        expected = Model()(*given)
        torch.testing.assert_close(exported.module()(*given), expected)
        torch.testing.assert_close(torch.autograd.grad(compiled(*given), given), torch.autograd.grad(expected, given))


def test_written_items_count_as_changed_and_refuse_a_backward_pass(project):
    inputs = {"xs": {"list": "T", "dtype": "float32", "shape": ["each n"], "mutated": True}}
    operator, xs = declared_with(project, inputs=inputs), [torch.ones(4), torch.ones(8)]
    with recording(operator) as launches:
        assert [outcome(operator.signature, launches, xs)[1] for _ in range(2)] == [True, False]
        assert [x._version for x in xs] == [2, 2]
        with pytest.raises(ValueError, match="would change a leaf"):
            operator.signature([xs[0], xs[1].requires_grad_()])


def test_check_operator_takes_reported_lengths(kernel_target):
    ws.testing.check_operator(positives, targets=[kernel_target])


def test_a_reported_length_gives_an_ordinary_tensor_and_is_held_to_its_bound(kernel_device):
    x = torch.tensor([1.0, -1, 2], device=kernel_device)
    for _ in range(2):  # the interpreter, and then the binding
        values, places = positives(x)
        assert (values.tolist(), places.tolist(), values._base) == ([1, 2], [[0, 0], [2, -2]], None)
        for excess, length in ((2, 4), (-3, -1)):
            with pytest.raises(ws.LaunchError, match=f"positives reports found = {length}; expected 0 to 3"):
                positives(x, excess=excess)
    assert "out" not in inspect.signature(positives).parameters


def test_check_operator_finds_a_wrong_length(monkeypatch):
    operator = OPERATORS[key_of(positives)]
    monkeypatch.setattr(operator, "function", lambda _: lambda x, _: reference.positives(x, 0))
    with pytest.raises(AssertionError, match="values differs from the reference"):
        ws.testing.check_operator(positives, sizes=[{"N": 40, "excess": -1}], targets=["sm_80"], backward=False)


@pytest.mark.parametrize("layout", ["contiguous", "rows", "any"])
def test_the_binding_reads_any_dots_and_optional_sizes_as_the_interpreter_does(project, layout):
    inputs = {
        "x": {"dtype": "float32", "shape": ["A", "middle...", "C"], "layout": layout},
        "key": {"dtype": "float32", "shape": ["A", "G", "..."], "layout": layout, "optional": True},
        "value": {"dtype": "float32", "shape": ["G", "...", "2 * H"], "optional": True},
    }
    outputs = {"y": {"dtype": "float32", "shape": ["C", "G", "middle..."]}}
    operator, draw, served = declared_with(project, inputs=inputs, outputs=outputs), random.Random(0), 0
    with recording(operator) as launches:
        for _ in range(300):
            a, g, middle, rest = (
                draw.choice([1, 3]),
                draw.choice([0, 2, 5]),
                *([draw.choice([1, 4])] * draw.randrange(3) for _ in "12"),
            )
            tensors = [torch.empty(shape) for shape in ((a, *middle, 8), (a, g, *rest), (g, *rest, 6))]
            x, key, value = (spoilt(draw, each) if draw.random() < 0.3 else each for each in tensors)
            arguments = x, draw.choice([key, None]), draw.choice([value, None]), None
            expected, _ = outcome(Interpreter(operator).run, launches, *arguments)
            found, in_python = outcome(operator.run, launches, *arguments)
            assert found == expected
            served += in_python is False
        for key, value, sizes in [(None, None, (0, 0, 0)), (None, torch.ones(5, 2, 2, 6), (5, 4, 3))]:
            launch, _ = outcome(operator.run, launches, torch.ones(1, 2, 3, 4), key, value, None)
            assert tuple(launch.fields["integer", name, 0] for name in ("G", "rest", "H")) == sizes
            assert launch.outputs == [((4, sizes[0], 2, 3), torch.float32)]
    assert served > 150


def test_optional_tensors_that_share_a_dtype_or_a_size_stand_in_for_each_other(project):
    optional = {"dtype": "dtype", "shape": ["n", "2 * E"], "optional": True}
    axes = {"dtype": {"bind": "call", "values": ["float32", "float16"]}}
    operator = declared_with(project, inputs={"x": X, "key": optional, "value": optional}, axes=axes)
    with recording(operator) as launches:
        for run in (operator.run_in_python, operator.run):
            launch, in_python = outcome(run, launches, torch.ones(3), None, torch.ones(3, 8).half(), None)
            assert launch.kernel.endswith("float16") and launch.fields["integer", "E", 0] == 4
        assert not in_python


def test_a_copy_is_not_written_back_over_another_arguments_results(project):
    inputs = {"xs": {"list": "T", "dtype": "float32", "shape": ["each n"], "mutated": True}}
    operator, whole = declared_with(project, inputs=inputs), torch.ones(16)
    with recording(operator):
        operator.signature([whole[::2], whole[1::2]])
        with pytest.raises(ValueError, match=r"xs\[0\] overlaps xs\[1\], and both are written"):
            operator.signature([whole[1:], whole[4:]])


def test_a_short_result_gives_the_rest_of_its_bound_back(kernel_device):
    values, _ = positives(torch.arange(-997.0, 3, device=kernel_device))
    assert values.tolist() == [1, 2] and values.untyped_storage().nbytes() == 8


X = {"dtype": "float32", "shape": ["n"]}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"inputs": {"x": X | {"shape": ["each n"]}}}, "x is no list"),
        ({"inputs": {"x": X | {"shape": ["a...", "b..."]}}}, "more than one `...`"),
        ({"inputs": {"x": X | {"list": "T", "layout": "any"}}}, "a list has no layout"),
        ({"inputs": {"x": X, "f": {"type": "float", "list": "T"}}}, "of type float has no list"),
        ({"inputs": {name: X | {"list": name.upper(), "shape": ["each n"]} for name in "xz"}}, "may differ in length"),
        ({"inputs": {"x": X, "a": {"type": "int", "default": 1}, "b": {"type": "int"}}}, "'b' has no default"),
        ({"lengths": {"m": {"at_most": "n"}}}, "no output has the length m"),
        ({"lengths": {"m": {"at_most": "n"}}, "outputs": {"y": X | {"shape": [2, "m"]}}}, "only a first dimension"),
        ({"require": [{"rule": "1 << 99999999999", "why": "so"}]}, "shifts by 99999999999 bits"),
    ],
)
def test_a_bad_spec_is_refused_with_its_line(project, keys, message):
    with pytest.raises(ValueError, match=rf"fill.yaml:\d+: .*{re.escape(message)}"):
        declared_with(project, **keys)
