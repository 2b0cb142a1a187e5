"""ws.testing.check_operator finds planted faults, and skips nothing in silence."""

import shutil

import pytest
import torch

import warpsmith as ws
from support import FIXTURES, edit
from warpsmith._cli import main
from warpsmith._core.runtime.registration import Kernels


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return ws.load_ops(shutil.copytree(FIXTURES / "planted", tmp_path_factory.mktemp("ops") / "planted")).planted


@pytest.fixture
def check(planted):
    def run(fault, **options):
        defaults = {"only": {"fault": fault, "sign": "any"}, "targets": ["sm_80", "gfx942"]}
        ws.testing.check_operator(planted, **defaults | options)

    return run


FAULTS = [
    ("slightly_off", r"case \(n=37\), contiguous: y differs"),
    ("ragged_tail", r"case \(n=37\), contiguous: y differs"),
    ("one_block", r"case \(n=1031\), contiguous: y differs"),
    ("empty", r"case \(n=0\), contiguous: calls differs"),
    ("misaligned", r"case \(n=37\), misaligned: y differs"),
    ("overrun", r"case \(n=37\), contiguous: (SimulationError|the kernel wrote outside y)"),
    ("changed_input", "the kernel changed x"),
    ("uncounted", "calls differs"),
    ("without_optional", r"case \(n=37\) without optional tensors"),
    ("ignored_flag", r"case \(n=37, negate=True\)"),
]


def test_a_right_kernel_passes_and_the_random_state_stays(check, kernel_target):
    state = torch.get_rng_state()
    check("none", targets=[kernel_target])
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize(("fault", "message"), FAULTS, ids=dict(FAULTS))
def test_a_fault_is_reported_with_its_variant_and_case(check, kernel_target, fault, message):
    with pytest.raises(AssertionError, match=rf"planted \(fault={fault}, .*{message}"):
        check(fault, targets=[kernel_target])


def test_both_widths_run_by_default(check):
    with pytest.raises(AssertionError, match=r"warp_size=64.* on a simulated gfx942"):
        check("wide_warp", targets=None)


@pytest.mark.parametrize(
    ("fault", "wrong_on", "right_on"), [("on_ampere", "sm_80", "gfx942"), ("on_amd", "gfx942", "sm_80")]
)
def test_the_simulator_takes_the_branches_of_its_gpu(check, fault, wrong_on, right_on):
    check(fault, targets=[right_on])
    with pytest.raises(AssertionError, match="y differs"):
        check(fault, targets=[wrong_on])


@pytest.mark.parametrize(
    ("dtype", "bits"),
    [
        ("float8_e4m3fn", "uint8"),
        ("float8_e5m2", "uint8"),
        ("bfloat16", "int16"),
        ("float16", "int16"),
        ("float32", "int32"),
    ],
)
def test_a_kernel_that_is_one_step_low_fails_in_any_dtype(tmp_path, dtype, bits):
    main(["new", str(folder := tmp_path / "scale")])
    edit(folder / "specs/scale.yaml", "y: {dtype: dtype,", f"y: {{dtype: {dtype},")
    edit(folder / "specs/scale.yaml", "[float32, float16, bfloat16]", "[float32]")
    edit(folder / "templates/scale.h", "typename Call::dtype", "std::remove_pointer_t<decltype(call.y)>")
    # The reference is what is changed, a step away from zero, so that one library serves both checks.
    edit(folder / "reference.py", "return x * factor", f"return (x * factor).to(torch.{dtype})")
    edit(folder / "reference.py", "\n\n\ndef forward", "\nimport torch\n\n\ndef forward")
    options = {"targets": ["sm_80"], "backward": False}
    ws.testing.check_operator(ws.load_ops(folder).scale, **options)
    edit(
        folder / "reference.py",
        f".to(torch.{dtype})",
        f".to(torch.{dtype}).view(torch.{bits}).add(1).view(torch.{dtype})",
    )
    with pytest.raises(AssertionError, match="y is biased: in every case it is too near zero"):
        ws.testing.check_operator(ws.load_ops(folder).scale, **options)


def test_a_nan_that_the_reference_gives_too_is_right(check):
    check("none", sizes=[{"n": 2}], make_inputs=lambda case: {"x": torch.full((case["n"],), torch.nan)})


def test_tolerances(check):
    check("slightly_off", rtol=2e-3, sizes=[{"n": 9}])
    check("slightly_off", atol={torch.float32: 0.1}, sizes=[{"n": 9}])
    with pytest.raises(AssertionError):
        check("slightly_off", rtol={torch.float16: 1})


def test_a_variant_that_no_case_reaches_fails(check):
    with pytest.raises(AssertionError, match=r"no case with data reached .*\n  \(fault=rare_size, warp_size=32"):
        check("rare_size")
    check("rare_size", sizes=lambda variant: [{"n": 777}])
    with pytest.raises(AssertionError, match="no case with data"):
        check("none", sizes=[{"n": 0}])


def test_a_branch_that_only_data_reaches_needs_a_case_that_names_it(check):
    def make_inputs(case):
        seen.add(case.get("sign"))
        return {"x": torch.rand(case["n"])}

    seen = set()
    with pytest.raises(AssertionError, match="sign=positive"):
        check("none", only={"fault": "none"})
    check("none", only={"fault": "none"}, sizes=[{"n": 5}, {"n": 5, "sign": "positive"}], make_inputs=make_inputs)
    assert seen == {None, "positive"}


def test_variants_that_cannot_run_here_are_listed(check, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.warns(match="not here:\n  fault=hopper"), pytest.raises(AssertionError, match="no variant to check"):
        check("hopper", targets=None)


def test_opcheck_finds_a_wrong_fake_kernel(tmp_path, monkeypatch):
    monkeypatch.setattr(Kernels, "fake", lambda self, x, *_: x.new_empty(1))
    op = ws.load_ops(shutil.copytree(FIXTURES / "planted", tmp_path / "planted")).planted
    with pytest.raises(AssertionError, match=r"in opcheck: .*test_faketensor"):
        ws.testing.check_operator(op, only={"fault": "none", "sign": "any"}, targets=["sm_80"])


def test_a_reference_that_breaks_the_spec_is_blamed(tmp_path):
    folder = shutil.copytree(FIXTURES / "planted", tmp_path / "planted", ignore=shutil.ignore_patterns("__pycache__"))
    edit(folder / "reference.py", "else x.abs()", "else x.abs().double()")
    with pytest.raises(AssertionError, match=r"the reference returns .*float64.* the spec declares .*float32"):
        ws.testing.check_operator(ws.load_ops(folder).planted, targets=["sm_80"])


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sizes": [{"m": 1}]}, ValueError, "sizes names m; expected some of n, negate"),
        ({"sizes": [{}]}, ValueError, "expected a value for n"),
        ({"sizes": [{"n": -1}]}, ValueError, "n in sizes is -1; expected a count"),
        ({"sizes": {"n": 1}}, TypeError, "sizes holds 'n'; expected dicts"),
        ({"make_inputs": lambda case: {"z": 1}}, ValueError, "make_inputs returns z; expected some of x, calls"),
        ({"make_inputs": lambda case: (1,)}, TypeError, "make_inputs returns a tuple; expected a dict"),
        ({"only": {"tile": 1}}, ValueError, "only names tile"),
        ({"only": {"fault": "nine"}}, ValueError, "fault in only is nine"),
        ({"targets": ["h100"]}, ValueError, "targets is .*h100.*; expected a list"),
        ({"rtol": -1}, ValueError, "rtol is -1"),
    ],
)
def test_bad_arguments(check, options, error, message):
    with pytest.raises(error, match=message):
        check("none", **options)


def test_sizes_that_the_spec_refuses_are_not_dropped():
    with pytest.raises(ValueError, match=r"sizes has \(rows=1, groups=1, columns=33\), .* within a row"):
        ws.testing.check_operator(ws.mxfp4_dequantize, sizes=[{"rows": 1, "groups": 1, "columns": 33}])
