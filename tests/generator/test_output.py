"""Golden files, and how build.py treats generated/."""

import ast
import json
import re
import shutil

import jsonschema
import pytest
import yaml

from support import FIXTURES, GOLDEN_FIXTURE, ROOT, edit, run_python
from warpsmith.codegen.cli import generate
from warpsmith.codegen.headers import Headers
from warpsmith.codegen.kernel import unread_axes
from warpsmith.codegen.project import read_project
from warpsmith.codegen.render import render_project
from warpsmith.codegen.storage import dump_model, load_model
from warpsmith.codegen.syntax import camel_case


def timestamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("hash_seed", [1, 2])
def test_the_committed_output_is_current(hash_seed):
    assert "0 written, 0 removed" in run_python(ROOT / "build.py", "--check", PYTHONHASHSEED=hash_seed)


def test_golden_files_show_in_reviews():
    assert not re.search(r"^\S*generated/", (ROOT / ".gitattributes").read_text(), re.MULTILINE)


def test_the_golden_files(request):
    status = generate(GOLDEN_FIXTURE, check=not request.config.getoption("--update-golden"))
    assert status == 0, "if the change is intended, run pytest tests/generator --update-golden"


def test_the_generator_imports_neither_torch_nor_the_runtime():
    script = "import sys, codegen.cli; print('imported:', {'torch', 'warpsmith'} & set(sys.modules))"
    assert "imported: set()" in run_python("-c", script, cwd=ROOT)


def test_python_dash_m_build_stops_with_a_hint():
    assert "pyproject-build" in run_python("-m", "build", cwd=ROOT, status=1)


def test_check_prints_a_diff_and_writes_nothing(project, capsys):
    edit(project / "specs/fill.yaml", "float32", "float64")
    before = timestamps(project)
    assert generate(project, check=True) == 1
    assert "+  double* x;" in capsys.readouterr().err
    assert timestamps(project) == before


def test_only_changed_files_are_written_and_only_our_stale_ones_removed(project):
    (project / "generated/notes.txt").write_text("mine")
    before = timestamps(project / "generated")
    edit(project / "specs/fill.yaml", "\ninputs:", "\nrequire: [{rule: target.backend == cuda, why: it is}]\ninputs:")
    assert generate(project, check=False) == 0
    after = timestamps(project / "generated")
    assert [path.name for path in before.keys() - after.keys()] == ["fill.hip"]
    assert [path.name for path in after if after[path] != before[path]] == ["fill.json"]


@pytest.fixture
def checkout(tmp_path):
    for name in ("codegen", "generated", "specs", "src", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True)
    shutil.copy(ROOT / "build.py", tmp_path)
    return tmp_path


def run_in(checkout, script):
    run_python(checkout / "build.py")
    imports = "import sys; sys.path.insert(0, 'src'); import pytest, torch, mx4.oracle, warpsmith as ws"
    run_python("-c", imports + script, cwd=checkout)


def test_a_variant_is_a_one_line_edit(checkout):
    edit(checkout / "specs/mx4_quantize.yaml", "float16, bfloat16]", "float16, double]")
    edit(checkout / "specs/mx4_quantize.yaml", "512, 1024]", "512, 1024, 2048]")
    edit(checkout / "specs/mx4_quantize.yaml", ", stochastic]", "]")
    script = """
x = torch.randn(3, 5000, device="cuda" if torch.cuda.is_available() else "cpu").double()
with ws.simulate(sanitize=True):
    assert torch.equal(ws.mx4_quantize(x, group_size=2048).cpu(), mx4.oracle.quantize(x, 2048))
pytest.raises(TypeError, ws.mx4_quantize, x.bfloat16()).match("add bfloat16 to the values of dtype")
pytest.raises(ValueError, ws.mx4_quantize, x, rounding="stochastic").match("add stochastic to the values")
"""
    run_in(checkout, script)
    source = (checkout / "generated/cuda/mx4_quantize.cu").read_text()
    assert '"float64 ' in source and "bfloat16" not in source and "stochastic" not in source


def test_a_stale_checkout_takes_a_screenful_and_build_py_says_what_came_and_went(checkout):
    edit(checkout / "specs/mx4_quantize.yaml", "float16, bfloat16]", "float16, double]")
    edit(
        checkout / "specs/embedding_dense_backward.yaml",
        "require:",
        "require:\n  - {rule: path == sorted or whole_lines, why: so}",
    )
    changes = [
        "embedding_dense_backward: -16 variants, with path=direct and whole_lines=false",
        "mx4_quantize: +240 variants, with dtype=float64",
        "mx4_quantize: -240 variants, with dtype=bfloat16",
    ]
    lines = run_python(checkout / "build.py", "--check", status=1).splitlines()
    assert len(lines) <= 30 and lines[-4:-1] == changes
    assert re.fullmatch(r".*specs/mx4_quantize.yaml.* is stale .*: run python build.py", lines[-1])
    assert run_python(checkout / "build.py").splitlines()[:-1] == changes


@pytest.mark.parametrize(
    ("op", "old", "new", "problem"),
    [
        (
            "mx4_quantize",
            "ceil, rceil]",
            "ceil, rciel]",
            "the enum ScaleRule has no 'rciel'\n  hint: did you mean 'rceil'?",
        ),
        ("tbe_cached_forward", "mixed, all]", "mixed, all, most]", "the enum CacheHitRate has no 'most'"),
        (
            "tbe_forward",
            "  output_dtype: {bind",
            "  smem_tier: {bind: call, values: [12KiB, 96KiB]}\n  output_dtype: {bind",
            "tbe/forward.h never reads smem_tier",
        ),
    ],
)
def test_a_value_that_no_kernel_knows_is_refused_with_its_line(tmp_path, op, old, new, problem, capsys):
    (tmp_path / "specs").mkdir()
    edit(spec := shutil.copy2(ROOT / f"specs/{op}.yaml", tmp_path / f"specs/{op}.yaml"), old, new)
    assert generate(tmp_path, check=False) == 2
    line = spec.read_text().partition(new)[0].count("\n") + 1
    assert f"specs/{op}.yaml:{line}: {problem}" in capsys.readouterr().err


def test_every_shipped_axis_changes_the_code_and_has_its_enum_in_yaml():
    headers = Headers(ROOT, [ROOT / "templates"])
    for op in read_project(ROOT).operators.values():
        code = headers.reached_from(op.kernel.header, ())
        assert not unread_axes(op, code)
        assert all(
            each.enumerators and not code.enumerators(camel_case(each.name)) for each in op.axes if each.kind == "enum"
        )


@pytest.mark.slow
def test_compile_takes_only_the_changed_operator_of_a_checkout(checkout):
    edit(checkout / "specs/quantize_rows.yaml", "[8, 4, 2]", "[8]")
    assert "compiled: quantize_rows\n" in run_python(checkout / "build.py", "--compile")


def test_an_edit_that_cannot_work_fails_only_its_own_calls(checkout):
    for op in ("mxfp4_dequantize", "embedding_dense_backward"):
        edit(checkout / f"specs/{op}.yaml", "bfloat16]", "bfloat16, float8_e4m3fn]")
    edit(checkout / "specs/mx4_quantize.yaml", "reference.quantize_interleaved", "reference.quantise")
    script = """
x, fp8 = torch.ones(1, 32), torch.float8_e4m3fn
pytest.raises(ImportError, ws.mx4_quantize, x).match("the spec of mx4_quantize names .*quantise")
planar = ws.mxfp4_quantize(x)
with ws.simulate():
    pytest.raises(ws.BuildError, ws.mxfp4_dequantize, *planar, dtype=fp8).match("MX4 takes a dtype of")
    pytest.raises(ws.BuildError, ws.embedding_dense_backward, x.to(fp8), torch.tensor([0]), 1).match("takes a dtype")
"""
    run_in(checkout, script)


def test_the_operator_reference_follows_the_specs(checkout, monkeypatch, capsys):
    monkeypatch.setattr("warpsmith.codegen.cli.PACKAGE_ROOT", checkout)
    page = checkout / "docs/operators.md"
    page.parent.mkdir()
    page.write_text((ROOT / "docs/operators.md").read_text().replace("group_size=32", "group_size=8"))
    assert generate(None, check=True) == 1
    assert "\n+mx4_quantize(x, *, group_size=32," in capsys.readouterr().err


def test_a_file_of_the_users_is_not_overwritten(project, capsys):
    (project / "generated/__init__.py").write_text("mine = 1")
    assert generate(project, check=False) == 2
    assert "__init__.py was not generated" in capsys.readouterr().err
    assert (project / "generated/__init__.py").read_text() == "mine = 1"


def test_a_misspelt_default_is_refused(checkout, capsys):
    edit(checkout / "specs/mx4_quantize.yaml", "default: even", "default: evn")
    assert generate(checkout, check=False) == 2
    assert "scale_rule is never 'evn'\n  hint: did you mean 'even'?" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("half", "float16"),
        ("half", "fp16"),
        ("half", "Float16"),
        ("half", "torch.float16"),
        ("48KB", "49152"),
        ("48KB", "48 KiB"),
        ("\n", "\r\n"),
        ("schema: 2", "\ufeffschema: 2"),
    ],
)
def test_spellings_give_the_same_output(tmp_path, old, new):
    copy = shutil.copytree(FIXTURES / "probe", tmp_path / "probe")
    edit(copy / "specs/probe.yaml", old, new)
    assert render_project(copy) == render_project(FIXTURES / "probe")


@pytest.mark.parametrize(
    "text",
    ['"""; import os #', "ends with \\", "a\nint injected;", "a\r#error", "\\N{x} {{ 7 * 7 }}", "a\0b\u202e", '"'],
)
def test_text_from_a_spec_stays_text(project, text):
    spec = yaml.safe_load((project / "specs/fill.yaml").read_text())
    outputs = []
    for doc in ("plain", text):
        spec["doc"] = spec["inputs"]["x"]["doc"] = doc
        spec["checks"] = spec["require"] = [{"rule": "1 < 2", "why": doc}]
        (project / "specs/fill.yaml").write_text(json.dumps(spec, indent=1))
        files = render_project(project)
        nodes = list(ast.walk(ast.parse(files["ops/fill.py"])))
        source = files["cuda/fill.cu"] + files["bindings/fill.cpp"]
        outputs.append(([type(node) for node in nodes], [x for x in source.splitlines() if not x.startswith("//")]))
    assert outputs[0] == outputs[1]
    assert load_model(files["models/fill.json"]).checks[0].why == text
    assert "\\\n" not in source


@pytest.mark.parametrize("path", [*ROOT.glob("specs/*.yaml"), *FIXTURES.glob("*/specs/*.yaml")], ids=lambda p: p.name)
def test_the_json_schemas_accept_our_specs_and_no_stray_key(path):
    schema = json.loads((ROOT / f"generated/{'targets' if path.stem == 'targets' else 'spec'}.schema.json").read_text())
    spec = yaml.safe_load(path.read_text())
    jsonschema.validate(spec, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**spec, "axis": {}}, schema)


def test_generated_python_is_short_enough_to_review():
    files = [path.read_text().splitlines() for path in ROOT.glob("generated/ops/*.py")]
    assert sum(map(len, files)) / len(files) < 100
    assert max(len(line) for path in ROOT.glob("generated/**/*.py") for line in path.read_text().splitlines()) <= 120


def test_long_names_and_docs_are_wrapped(project):
    spec = yaml.safe_load((project / "specs/fill.yaml").read_text())
    spec["doc"] = spec["inputs"]["x"]["doc"] = "word " * 90
    spec["outputs"] = {f"result_{'x' * 50}_{index}": {"dtype": "int8", "shape": [], "when": "1"} for index in range(6)}
    spec["options"] = {f"option_{'y' * 50}_{index}": {"type": "int", "default": 0} for index in range(3)}
    (project / "specs/fill.yaml").write_text(json.dumps(spec, indent=1))
    text = render_project(project)["ops/fill.py"]
    assert ast.parse(text) and max(map(len, text.splitlines())) <= 120 and text.count("word") == 180


@pytest.mark.parametrize("path", [*ROOT.glob("generated/models/*.json")], ids=lambda path: path.stem)
def test_a_stored_model_reads_back_whole(path):
    text = path.read_text()
    assert dump_model(load_model(text), json.loads(text)["$comment"]) == text


def test_no_generated_source_repeats_another():
    sources = [path.read_text() for path in ROOT.glob("generated/*/*") if path.suffix in (".cu", ".hip")]
    code = [tuple(line for line in source.splitlines() if not line.startswith("//")) for source in sources]
    assert len(set(code)) == len(code) > 0


def test_a_target_is_a_one_line_edit_that_changes_few_files(checkout):
    before = set(checkout.glob("generated/*/*"))
    edit(
        checkout / "specs/targets.yaml",
        "  gfx906: ",
        "  gfx1201: {backend: hip, warp_size: 32, smem_per_block: 64KiB}\n  gfx906: ",
    )
    written = int(re.search(r"(\d+) written", run_python(checkout / "build.py"))[1])
    with_tiles = [
        spec for spec in checkout.glob("specs/*.yaml") if re.search(r"^tile(s|_set):", spec.read_text(), re.M)
    ]
    assert written <= 1 + len(with_tiles) and set(checkout.glob("generated/*/*")) == before


@pytest.mark.slow
def test_an_optimizer_takes_the_edits_that_the_manual_names(checkout):
    edit(
        checkout / "specs/tbe_backward.yaml",
        "[sgd, adagrad, rowwise_adagrad, adam, partial_rowwise_adam, lamb]",
        "[twin]",
    )
    header = checkout / "templates/tbe/optimizers.h"
    edit(checkout / "specs/shared/tbe.yaml", "Optimizer: [", "Optimizer: [twin, ")
    edit(header, "}  // namespace ws::tbe", "template <>\nstruct Rule<Optimizer::twin> : Rule<Optimizer::sgd> {};\n}")
    edit(
        checkout / "src/warpsmith/_families/tbe/optimizers.py",
        "def of_variant",
        'class Twin(SGD):\n    _variant = "twin"\n\n\ndef of_variant',
    )
    run_in(
        checkout,
        """
from warpsmith._families.tbe.optimizers import Twin
module, ids = ws.TableBatchedEmbedding([ws.Table(4, 4)], optimizer=Twin(0.5)), torch.arange(2)
before = module.table_weights()[0].clone()
module(ids, ids).sum().backward()
torch.testing.assert_close(module.table_weights()[0][0], before[0] - 0.5)
""",
    )


def test_the_page_of_primitives_has_every_one():
    page = (ROOT / "docs/primitives.md").read_text()
    for name in ("gpu", "cuda", "numeric", "warp", "block", "atomics", "philox", "mma"):
        text = (ROOT / f"templates/primitives/{name}.h").read_text()
        public = re.sub(r"(?s)namespace (ws::)?(backend|block_detail) \{.*?\}  // namespace \S+", "", text)
        functions = re.findall(r"^(?:inline )?WS_\w*DEVICE\w* .*?(\w+)\(", public, re.MULTILINE)
        assert functions and not [each for each in functions if not re.search(rf"[ .]{each}[(<]", page)]
