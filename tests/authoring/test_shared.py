"""Constants, records and groups from specs/shared/, private operators, and scratch memory from an Arena."""

import json
import shutil

import jsonschema
import pytest
import torch
import yaml

import warpsmith as ws
from fixtures.grouped.generated.ops import span_sums
from fixtures.grouped.generated.shared.spans import MOST_SPANS, Layout, Sign, Signal, Span
from support import FIXTURES, ROOT, edit
from warpsmith.codegen.cli import generate

SPANS = [Span(0, 3, Sign.PLUS), Span(2, 40, Sign.MINUS), Span(5, 5, Sign.PLUS)]
SHARED, SPEC = "specs/shared/spans.yaml", "specs/span_sums.yaml"


def operands(device, spans=SPANS, dtype=torch.float32):
    fields = torch.tensor(spans, dtype=torch.int64, device=device).view(-1, len(Span._fields))
    visits = torch.zeros(len(spans), dtype=torch.int64, device=device)
    return Layout(fields, visits), Signal(torch.arange(40, dtype=dtype, device=device), 0.5)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "grouped", tmp_path / "grouped", ignore=shutil.ignore_patterns("__pycache__"))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_groups_and_records_reach_the_kernel_and_the_reference(device, dtype):
    layout, signal = operands(device, dtype=dtype)
    assert span_sums(layout, signal).tolist() == [1.5, -389.5, 0]
    assert span_sums(signal=Signal(signal.values), layout=layout).tolist() == [3, -779, 0]
    assert layout.visits.tolist() == [2, 2, 2]


def test_a_call_that_takes_no_scratch(device):
    layout, signal = operands(device, [])
    assert span_sums(layout, Signal(signal.values[:0])).shape == (0,)


def test_groups_are_flat_in_pytorchs_schema_and_can_be_compiled():
    layout, signal = operands("cpu")
    compiled = torch.compile(lambda *parts: span_sums(Layout(*parts), signal), fullgraph=True, backend="aot_eager")
    assert compiled(*layout).tolist() == [1.5, -389.5, 0] and layout.visits.tolist() == [1, 1, 1]
    schema = torch.ops.fixtures_grouped.span_sums.default._schema
    assert [each.name for each in schema.arguments] == ["spans", "visits", "values", "gain", "fault"]


def test_a_groups_checks_and_types_hold():
    layout, signal = operands("cpu")
    with pytest.raises(ValueError, match="too many spans"):
        span_sums(*operands("cpu", SPANS[:1] * (MOST_SPANS + 1)))
    with pytest.raises(TypeError, match="layout is of type Signal"):
        span_sums(signal, layout)
    with pytest.raises(ValueError, match=r"spans.*\[3, 2\].*\[3, 3\]"):
        span_sums(layout._replace(spans=layout.spans[:, :2]), signal)
    with pytest.raises(TypeError, match=r"dtype of values is float64.*specs/shared/spans.yaml:\d+"):
        span_sums(layout, Signal(signal.values.double()))


def test_check_operator_takes_groups_from_make_inputs():
    def make_inputs(case):
        spans = torch.tensor([Span(0, case["N"], Sign.MINUS)] * case["S"], dtype=torch.int64).view(-1, 3)
        return {"layout": Layout(spans, torch.zeros(case["S"], dtype=torch.int64))}

    ws.testing.check_operator(span_sums, sizes=[{"N": 19, "S": 3}], make_inputs=make_inputs, targets=["sm_80"])


def test_the_sanitizer_sees_one_piece_of_scratch_overrun():
    with ws.simulate(sanitize=True), pytest.raises(ws.SimulationError, match="outside"):
        span_sums(*operands("cpu"), fault=1)


@pytest.mark.parametrize(("fault", "message"), [(2, "more scratch than in its sizing pass"), (3, "negative")])
def test_a_host_function_that_misuses_its_arena_launches_nothing(kernel_device, fault, message):
    layout, signal = operands(kernel_device)
    with pytest.raises(ws.LaunchError, match=message):
        span_sums(layout, signal, fault=fault)
    assert not layout.visits.any()


def test_a_loaded_folder_has_its_own_declarations_and_follows_their_edits(folder):
    edit(folder / SPEC, "fixtures.grouped.reference", ".reference")
    edit(folder / SHARED, "most_spans: 8", "most_spans: 2")
    ops = ws.load_ops(folder)
    layout, signal = operands("cpu")
    with pytest.raises(ValueError, match="too many spans"):
        ops.span_sums(ops.Layout(*layout), ops.Signal(*signal))
    layout, signal = operands("cpu", SPANS[:2])
    with ws.simulate(sanitize=True):
        assert ops.span_sums(ops.Layout(*layout), ops.Signal(*signal)).tolist() == [1.5, -389.5]


def test_the_reference_page_only_names_a_private_operator():
    page = (ROOT / "docs/operators.md").read_text()
    assert "`tbe_backward`" in page and "## tbe_backward" not in page and "## mx4_quantize" in page


def test_the_shipped_declarations_fit_their_json_schema():
    schema = json.loads((ROOT / "generated/shared.schema.json").read_text())
    paths = list(ROOT.glob("specs/shared/*.yaml"))
    assert paths
    for path in paths:
        jsonschema.validate(yaml.safe_load(path.read_text()), schema)


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        (SPEC, "include: [spans]", "include: [span]", "has no span.yaml"),
        (SPEC, "group: Signal", "group: Signals", "no included file declares the group 'Signals'"),
        (SPEC, "group: Signal", "group: Layout", "Layout is used twice"),
        (SPEC, "group: Signal", "group: Signal, align: 1", "a group has no align"),
        (SPEC, "  fault: {", "  gain: {", "'gain' is already declared"),
        (SPEC, "  fault: {", "  most_spans: {", "most_spans"),
        (SHARED, "record: Span", "record: Spam", "Spam"),
        (SHARED, "type: Sign}", "type: float}", "a field cannot be of type 'float'"),
        (SHARED, "most_spans: 8", "Most: 8", "cannot name a constant"),
        (SHARED, "most_spans: 8", f"most_spans: {2**63}", "64-bit"),
        (SHARED, "Sign: [plus, minus]", "Span: [plus]", "'Span' is already declared"),
        (SHARED, "[plus, minus]", "[]", "Sign has no values"),
        (SHARED, "shape: [S]}\n    sizes", "shape: [S], type: seed}\n    sizes", "cannot be in a group"),
        (SHARED, "spare >= 0", "spar >= 0", "spar"),
        (SHARED, "demo::spans", "demo spans", "demo spans"),
    ],
)
def test_a_mistake_is_reported_in_the_file_that_has_it(folder, capsys, file, old, new, problem):
    edit(folder / file, old, new)
    assert generate(folder, check=False) == 2
    error = capsys.readouterr().err
    assert problem in error and f"{file}:" in error
