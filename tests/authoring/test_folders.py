"""`warpsmith new`, ws.load_ops, and the commands on a user's folder."""

import json
import re
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest
import torch
import yaml

import warpsmith as ws
from support import ROOT, edit, run_python
from warpsmith._cli import main
from warpsmith._cli.selection import select_operator
from warpsmith._core.jit.libraries import find_or_build
from warpsmith._core.targets import TARGETS
from warpsmith.codegen.output import apply_changes, find_changes
from warpsmith.codegen.render import render_project

X = torch.arange(3.0)


def new(folder):
    assert main(["new", str(folder)]) == 0
    return folder


@pytest.fixture
def folder(tmp_path):
    """Every copy has the same sources, so they share their libraries."""
    return new(tmp_path / "my ops" / "scale")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def simulated(op):
    with ws.simulate(sanitize=True):
        return op(X).tolist()


def test_a_new_folder_passes_its_test(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert main(["generate", str(folder), "--check"]) == 0
    assert pytest.main(["scale", "--import-mode=importlib"]) == 0  # in this process, which has torch imported already


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my-op", "'my-op' is not an identifier; start with a letter"),
        ("2x", "not an identifier"),
        (".", "not an identifier"),
        ("class", "keyword"),
        ("torch", "reserves"),
        ("name", "reserves"),
        ("taken", "which exists"),
        ("dangling", "which exists"),
    ],
)
def test_new_refuses_and_writes_nothing(name, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("taken").mkdir()
    Path("dangling").symlink_to("nowhere")
    assert main(["new", name]) == 2
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["dangling", "taken"]


def test_an_operator_gets_checks_autograd_and_tracing_from_any_directory(folder, monkeypatch):
    monkeypatch.chdir(folder)
    scale = ws.load_ops(".").scale
    monkeypatch.chdir("/")
    x = X.clone().requires_grad_()
    with ws.simulate(sanitize=True):
        y = torch.compile(lambda x: scale(x, 3.0), fullgraph=True, backend="aot_eager")(x)
    assert y.tolist() == [0, 3, 6]
    assert torch.autograd.grad(y.sum(), x)[0].tolist() == [3, 3, 3]
    with pytest.raises(TypeError, match="the dtype of x is int64; expected one of float32"):
        scale(X.long())


def test_namesakes_stay_apart(tmp_path):
    first, second = (new(tmp_path / parent / "mx4_quantize") for parent in "ab")
    edit(second / "reference.py", "x * factor", "x + factor")
    ops = [ws.load_ops(each).mx4_quantize for each in (first, second)]
    assert [op(X).tolist() for op in ops] == [[0, 2, 4], [2, 3, 4]]
    assert torch.ops.warpsmith_mx4_quantize.mx4_quantize(X).tolist() == [0, 2, 4]
    assert torch.ops.warpsmith.mx4_quantize(X).dtype == torch.uint8
    for op in (*ops, torch.ops.warpsmith_mx4_quantize.mx4_quantize.default):
        assert ws.explain(op, X).variant == {"dtype": "float32"}
    assert "group_size" in ws.explain("mx4_quantize", X).variant

    with ws.force_variant(ops[0], dtype="float16"):
        ops[1](X), ws.mx4_quantize(X)
        with pytest.raises(ValueError, match="forced to float16"):
            ops[0](X)
    with pytest.raises(ValueError, match="mx4_quantize has no axis group_size"), ws.force_variant(ops[0], group_size=8):
        pass


def test_loading_again_follows_edits_and_leaves_the_old_operators_working(folder):
    old = ws.load_ops(folder)
    assert ws.load_ops(str(folder / "specs/..")) is old
    edit(folder / "specs/scale.yaml", "\nsizes:", "\n  unused: {type: float, default: 7}\nsizes:")
    edit(folder / "reference.py", "x, factor)", "x, factor, unused)")
    assert ws.load_ops(folder).scale(X, unused=1.0).tolist() == [0, 2, 4]
    assert simulated(old.scale) == [0, 2, 4]


@pytest.mark.parametrize("writable", [True, False])
def test_stale_output_is_neither_run_nor_rewritten(folder, writable, monkeypatch):
    def refuse(*_):  # permissions would not stop root
        raise PermissionError

    edit(folder / "generated/ops/scale.py", "_rt.define_operator(", "_rt.of_an_older_release(")
    edit(folder / "generated/bindings/scale.cpp", "#include", "#error")
    edit(folder / "generated/models/scale.json", "{", "[")
    edit(folder / "generated/cuda/scale.cu", "#include", "#error")
    stale = contents(folder)
    with monkeypatch.context() as patch:
        if not writable:
            patch.setattr(Path, "write_bytes", refuse)
        scale = ws.load_ops(folder).scale
    assert contents(folder) == stale
    assert not writable or Path(scale.__code__.co_filename).read_text() == render_project(folder)["ops/scale.py"]
    assert simulated(scale) == [0, 2, 4]


def test_loading_spares_the_users_files_and_a_current_folder(folder):
    (folder / "generated/__init__.py").write_text("mine = 1")
    (folder / "__init__.py").write_text("raise SystemExit")
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    ws.load_ops(folder)
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before


def test_ranks_do_not_trip_over_each_others_output(folder):
    files, start = render_project(folder), threading.Barrier(4)

    def rank(_):
        start.wait()
        apply_changes(find_changes(folder / "generated", files))

    with ThreadPoolExecutor(4) as pool:
        for _ in range(20):
            shutil.rmtree(folder / "generated")
            list(pool.map(rank, range(4)))
    assert main(["generate", str(folder), "--check"]) == 0
    assert not list(folder.glob("generated/**/.*"))


def test_a_shipped_spec_works_from_a_users_folder(folder):
    shutil.copy(ROOT / "specs/mxfp4_dequantize.yaml", folder / "specs")
    planar = ws.mxfp4_quantize(X)
    with ws.simulate(sanitize=True):
        assert ws.load_ops(folder).mxfp4_dequantize(*planar, columns=3).tolist() == [0, 1, 2]


def test_bad_folders(folder):
    with pytest.raises(TypeError, match="folder is of type NoneType; expected a path"):
        ws.load_ops(None)
    with pytest.raises(ValueError, match="my ops; expected one that holds specs/"):
        ws.load_ops(folder.parent)
    edit(folder / "specs/scale.yaml", ".reference.forward", "reference.forward")
    with pytest.raises(ImportError, match=r"starts with a dot is looked up in .*scale"):
        ws.load_ops(folder).scale(X)
    (folder / "specs/targets.yaml").write_text((ROOT / "specs/targets.yaml").read_text().replace("99KiB", "98KiB"))
    with pytest.raises(ValueError, match=r"other GPUs in specs/targets.yaml"):
        ws.load_ops(folder)
    edit(folder / "specs/scale.yaml", "axes:", "axis:")
    with pytest.raises(ValueError, match=r"scale: specs/scale.yaml:\d+: unknown key 'axis'"):
        ws.load_ops(folder)


def test_commands_take_a_folder_or_one_of_its_operators(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.parent)
    shutil.copy(ROOT / "specs/mx4_dequantize.yaml", folder / "specs")
    assert main(["list", "scale"]) == 0
    assert "group_size" in capsys.readouterr().out
    assert main(["list", "scale:scale"]) == 0
    assert "group_size" not in capsys.readouterr().out
    for arguments, message in [
        (["tune", "scale", "K=1"], "scale has 2 operators; expected one, as in scale:mx4_dequantize"),
        (["tune", "scale:scale", "N=1"], "scale has no 'N'"),
        (["list", "scale:shift"], "op is shift; expected one of mx4_dequantize, scale"),
        (["prebuild", "./absent", "--target", "sm_80"], "expected one that holds specs/"),
    ]:
        assert main(arguments) == 2
        assert message in capsys.readouterr().err


@pytest.mark.hipcc
def test_prebuilt_libraries_serve_a_folder_that_has_moved(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "kernels"))
    monkeypatch.setenv("WARPSMITH_NO_JIT", "1")
    assert main(["prebuild", str(folder), "--target", "gfx942", "--jobs", "1"]) == 0
    operator = select_operator(str(folder.rename(tmp_path / "deployed")))
    recipes = {name: operator.recipe({"warp_size": gpu.warp_size}, gpu) for name, gpu in TARGETS.items()}
    assert find_or_build(recipes["gfx942"]).is_file()
    with pytest.raises(ws.BuildError, match=r"prebuild .*deployed:scale.? --target sm_80"):
        find_or_build(recipes["sm_80"])


def test_loading_an_unchanged_folder_again_renders_nothing(folder, monkeypatch):
    ops = ws.load_ops(folder)
    monkeypatch.setattr("warpsmith.codegen.project.read_project", None)
    assert ws.load_ops(folder) is ops


def test_editors_find_the_schema_and_can_compile_a_header(folder):
    spec = folder / "specs/scale.yaml"
    schema = json.loads((spec.parent / re.search(r"\$schema=(\S+)", spec.read_text())[1]).read_text())
    jsonschema.validate(yaml.safe_load(spec.read_text()), schema)
    edit(
        folder / "templates/scale.h",
        "  if (i >=",
        "  extern __shared__ float4 four[];\n  four[threadIdx.x].x = 0;\n  if (i >=",
    )
    flags = (folder / "compile_flags.txt").read_text().splitlines()
    subprocess.run(["c++", *flags, "-fsyntax-only", "templates/scale.h"], cwd=folder, check=True)
    (folder / "compile_flags.txt").write_text("-DMINE\n")
    assert main(["generate", str(folder)]) == 0 and (folder / "compile_flags.txt").read_text() == "-DMINE\n"


@pytest.mark.slow
@pytest.mark.nvcc
def test_a_wheel_carries_its_libraries_and_winners_as_the_manual_says(folder, tmp_path, monkeypatch):
    for name, text in re.findall(
        r"`scale/(\S+)`:\n\n```\w+\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL
    ):
        (folder / name).write_text(text)
    edit(folder / "specs/scale.yaml", "axes:", "axes:\n  threads: {bind: call, values: [256, 64]}")
    edit(folder / "templates/scale.h", "constexpr int kThreads = 256;", "")
    edit(folder / "templates/scale.h", "kThreads", "Call::threads")
    # What a call on an H100 would choose from, on a machine that may have none.
    plan = """
import torch, warpsmith as ws, scale
from warpsmith._core.runtime import devices, native, plans
devices.processor_for = lambda _: devices.Processor("H100", ws._core.targets.TARGETS["sm_90a"], 49152, 132)
operator = scale.ops.scale.__globals__["OPERATOR"]
choice = plans.choice_for(operator, [torch.ones(8), 2.0])
"""
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "builder"))
    run_python(
        "-c", plan + "choice.entry.add({k.name: k.variant['threads'] for k in choice.allowed()})", cwd=folder.parent
    )
    (stale := folder / "prebuilt/scale-old/nvcc@glibc/0.so").parent.mkdir(parents=True)
    stale.touch()
    assert main(["prebuild", str(folder), "--target", "sm_90a", "--bundle"]) == 0
    assert not stale.parents[1].exists()
    run_python("-c", f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})", cwd=folder)
    [wheel] = tmp_path.glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    shutil.rmtree(folder)
    use = """
(kernel := choice.best())._open()
print("threads:", kernel.variant["threads"], "native:", operator.call is not operator.interpret)
"""
    server = {"WARPSMITH_CACHE_DIR": tmp_path / "server", "PATH": "", "CUDA_HOME": tmp_path}
    output = run_python("-c", plan + use, cwd=tmp_path / "site", **server)
    assert "threads: 64 native: True" in output and "building" not in output
