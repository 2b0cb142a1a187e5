"""A bad spec gives its file, its line and a suggestion, and changes nothing."""

import shutil

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from support import FIXTURES, ROOT, edit, run_python
from warpsmith.codegen.cli import generate
from warpsmith.codegen.errors import SpecError
from warpsmith.codegen.render import render_project

SPEC = (FIXTURES / "probe/specs/probe.yaml").read_text()
RULE = "K % unroll == 0"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1}, ' * 9}]\n" for i in range(1, 12))


@pytest.fixture
def spec(tmp_path):
    return shutil.copytree(FIXTURES / "probe", tmp_path / "probe") / "specs/probe.yaml"


def failure(spec, capsys):
    project = spec.parent.parent
    before = {path: path.read_bytes() for path in project.glob("generated/*/*.*")}
    assert generate(project, check=False) == 2
    assert {path: path.read_bytes() for path in project.glob("generated/*/*.*")} == before
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "problem", "hint"),
    [
        ("axes:", "axis:", "unknown key 'axis'", "did you mean 'axes'?"),
        ("values: [4, 1]", "value: [4, 1]", "unknown key 'value'", "did you mean 'values'?"),
        ("  threads:        {", "  unroll: {", "duplicate key 'unroll'", "on line 30"),
        (", why: calls only grows", "", "checks.0.why is missing", "add the key 'why'"),
        ("values: [4, 1]", "values: 4", "axes.unroll.values cannot be 4", "a list"),
        ("values: [4, 1]", "values: []", "cannot be []", "at least one"),
        ("values: [4, 1]", "values: [4, 1.5]", "cannot be 1.5", "an integer or text"),
        ("values: [4, 1]", "values: [4, one]", "'one' does not fit", "integers"),
        ("bind: device", "bind: gpu", "cannot be 'gpu'", "'module', 'call' or 'device'"),
        ("{bind: module, values: [32", "{bind: call, values: [32", "cannot be bound at call", "module"),
        ("schema: 2", "schema: 0", "schema cannot be 0", "write 2"),
        ("op: probe", "op: my-probe", "not an identifier", "'my_probe'"),
        ("op: probe", "op: ../probe", "not an identifier", "'probe'"),
        ("  negate:", "  class:", "keyword", "class_"),
        ("  negate:", "  out:", "reserves the name", "out_"),
        ("  scratch:", "  count:", "already declared on line 17", "rename"),
        ("[mixed, all]", "[mixed, 'all); evil(']", "not an identifier", "all_evil"),
        ("[fp32, half]", "[fp32, flaot16]", "unknown dtype", "did you mean 'float16'?"),
        ("[fp32, half]", "[fp16, half]", "twice", "remove one"),
        ("48KB", "48 apples", "no byte count", "48KiB"),
        ("227KiB]", "999KiB]", "no target can run smem_tier 999KiB", "targets.yaml"),
        ("[32, 64]", "[16]", "no target can run warp_size 16", "targets.yaml"),
        ("fallback: mixed", "fallback: none", "cannot be the fallback", "listed value"),
        ("probe/probe.h", "probe/prob.h", "templates/ has no", "did you mean 'probe/probe.h'?"),
        ("default: false", "default: 3", "cannot be the default", "bool"),
        ("step: {type: int, default: 1}", "step: {type: int}", "has no default", "give it one"),
        ("step: {type: int,", "step: {type: int, mutated: true,", "has no mutated", "remove it"),
        ("shape: [count]", "shape: [cuont]", "unknown name 'cuont'", "did you mean 'count'?"),
        ("y: {dtype: dtype, shape: [rows", "y: {dtype: dtype, shape: [batch", "does not come from an input", "rows..."),
        (RULE, "unroll > 4", "leaves no variant", "loosen"),
        (RULE, "target.smem > 0", "no field 'smem'", "smem_per_block"),
        (RULE, "dtype != 'flaot32'", "unknown name", "did you mean 'float32'?"),
        (RULE, "__import__('os').getpid()", "not allowed", "use integers"),
        (RULE, "unroll.__class__", "not allowed", "use integers"),
        (RULE, "9 ** 9 ** 9 ** 9", "not allowed", "use integers"),
        (RULE, "dtype * 9999999999", "dtype is not a number", "integers only"),
        (RULE, "(dtype or 1) * 9999999999", "dtype is not a number", "integers only"),
        (RULE, "dtype != mixed", "dtype is never 'mixed'", "use one of"),
        (RULE, "sm_80 in target.features", "target.features is never 'sm_80'", "wgmma"),
        (RULE, "unroll // 0", "cannot be evaluated", "never divide"),
        (RULE, "unroll >", "not an expression", "use integers"),
        ("  count: rows", "\tcount: rows", "invalid YAML", "spaces"),
        ("op: probe", "op: pro\x01be", "control character", "remove"),
        ("values: [4, 1]", f"values: {list(range(1, 200))}", "the limit is 4096", "unroll"),
        ("values: [4, 1]", "values: " + "[" * 5000, "deeper than", "flatten"),
        ("values: [4, 1]", "values: &loop [*loop]", "expands to more than", "aliases"),
    ],
    ids=lambda text: text[:24],
)
def test_mistakes(spec, capsys, old, new, problem, hint):
    edit(spec, old, new)
    line = SPEC[: SPEC.index("axes:" if "&loop" in new else old)].count("\n") + 1
    first, second = failure(spec, capsys).splitlines()
    assert first.startswith(f"specs/probe.yaml:{line}: ")
    assert problem in first
    assert hint in second


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (BOMB.encode(), "expands to more than"),
        (SPEC.encode() + b"#" * 70_000, "larger than 65536 bytes"),
        (b"doc: caf\xe9", "not UTF-8"),
        (b"", "the file cannot be None"),
        (b"a: 1\n---\nb: 2", "single document"),
    ],
    ids=["alias bomb", "oversized", "latin-1", "empty", "two documents"],
)
def test_bad_files(spec, capsys, content, problem):
    spec.write_bytes(content)
    assert problem in failure(spec, capsys)


def test_two_specs_for_one_operator(spec, capsys):
    shutil.copy(spec, spec.with_name("second.yaml"))
    assert "specs/second.yaml:2: specs/probe.yaml:2 declares probe too" in failure(spec, capsys)


def test_a_bad_target(spec, capsys):
    shutil.copy(ROOT / "specs/targets.yaml", spec.parent)
    edit(spec.with_name("targets.yaml"), "sm_89:", "ada:")
    assert "specs/targets.yaml:9: 'ada' is no cuda architecture" in failure(spec, capsys)


def test_build_py_shows_no_traceback(spec):
    edit(spec, "axes:", "axis:")
    output = run_python(ROOT / "build.py", spec.parent.parent, status=2)
    assert output == "specs/probe.yaml:26: unknown key 'axis'\n  hint: did you mean 'axes'?\n"


def slots(node):
    """Every (container, key) of a parsed spec."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from slots(node[key])


@settings(max_examples=120)
@given(
    position=st.integers(0, len(list(slots(yaml.safe_load(SPEC)))) - 1),
    value=st.sampled_from([None, 0, -1, True, 1.5, "", "x", "K", "dtype", "seed", "axis", "int", "...", [], [[]], {}]),
)
@pytest.mark.slow
def test_any_damage_gives_a_spec_error_or_valid_python(spec, position, value):
    damaged = yaml.safe_load(SPEC)
    container, key = list(slots(damaged))[position]
    container[key] = value
    spec.write_text(yaml.safe_dump(damaged, sort_keys=False))
    try:
        files = render_project(spec.parent.parent)
    except SpecError as error:
        assert str(error).startswith("specs/probe.yaml:")
    else:
        for name in files:
            if name.endswith(".py"):
                compile(files[name], name, "exec")
