"""Builds run in a worker process, side by side, and leave the user's process as it was."""

import os
import pty
import shutil
import signal
from pathlib import Path

import pytest
import torch

import warpsmith as ws
from jit.support import CALL, recipe_of
from support import ROOT, edit, finish, run_python, start_python
from warpsmith._core.jit import pool
from warpsmith._core.jit.cache import libraries
from warpsmith._core.jit.libraries import find_or_build
from warpsmith._core.runtime import kernel
from warpsmith._core.runtime.devices import Processor
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.runtime.planner import kernels_for
from warpsmith._core.targets import TARGETS, simulated_target
from warpsmith._families.tbe import passes

pytestmark = pytest.mark.usefixtures("cache")

SIMULATED = simulated_target(32, sanitize=False)


@pytest.mark.nvcc
def test_the_users_environment_and_torch_are_never_touched():
    watch = """
import sys, torch
if torch.cuda.is_available():
    torch.cuda.init()
def hook(event, arguments):
    assert event not in ("os.putenv", "os.unsetenv", "os.chdir", "fcntl.flock"), (event, arguments)
sys.addaudithook(hook)
"""
    check = "import threading; assert 'torch.utils.cpp_extension' not in sys.modules and threading.active_count() == 1"
    assert "building" in run_python("-c", watch + CALL + check)


@pytest.mark.nvcc
def test_a_fork_during_a_build_hangs_nobody(nvcc):
    nvcc.stall.touch()
    script = f"""
import os, threading, time, warpsmith as ws
from pathlib import Path
from fixtures.minimal.generated.ops.fill import OPERATOR
def build():
    ws._core.jit.libraries.find_or_build(OPERATOR.recipe({{"warp_size": 32}}, ws._core.targets.TARGETS["sm_90a"]))
def build_while_holding_locks():
    with ws._core.folders._lock, ws._core.runtime.overrides._lock, ws._core.runtime.simulated._lock:
        build()
builder = threading.Thread(target=build_while_holding_locks)
builder.start()
while not Path({str(nvcc.log)!r}).read_text():
    time.sleep(0.05)
if not (child := os.fork()):
    import torch
    with ws.simulate():
        OPERATOR.signature(x := torch.zeros(9), 6.0)
    Path({str(nvcc.stall)!r}).unlink()
    build()
    os._exit(int(x.sum() != 54))
builder.join()
assert os.waitpid(child, 0)[1] == 0
"""
    run_python("-c", script)
    assert nvcc.runs == 1


@pytest.mark.nvcc
def test_libraries_build_side_by_side_and_an_interruption_leaves_nothing(nvcc):
    nvcc.stall.touch()
    script = """
import signal, warpsmith._cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
warpsmith._cli.main(["prebuild", "mxfp4_dequantize", "--target", "sm_80", "--jobs", "2"])
"""
    builder = start_python("-c", script)
    nvcc.wait_for(2, builder)
    os.killpg(builder.pid, signal.SIGINT)
    output = finish(builder, status=-signal.SIGINT)
    assert nvcc.runs == 2 and not libraries() and output.count("Traceback") == 1


def test_a_worker_that_has_gone_is_replaced(project, cache):
    recipe = recipe_of(project, SIMULATED)
    find_or_build(recipe)
    pool._worker._process.kill()
    pool._worker._process.wait()
    shutil.rmtree(cache)
    assert find_or_build(recipe).is_file()


def test_a_worker_that_cannot_start_is_an_error_and_no_hang():
    script = "import sys, torch, warpsmith as ws; sys.executable = '/bin/false'\n" + CALL
    assert "could not start" in run_python("-c", script, status=1)


@pytest.mark.parametrize("lack", [None, "cuda"])
def test_the_worker_imports_all_of_torch_only_if_load_needs_more_than_we_stand_in_for(tmp_path, lack):
    copy = shutil.copytree(ROOT / "src", tmp_path / "src")
    if lack:
        edit(copy / "warpsmith/_core/torch_private/extensions.py", f"  {lack}=", "  renamed=")
    script = f"""
import sys; sys.path.insert(0, {str(copy)!r})
import torch, warpsmith as ws
with ws.simulate():
    ws.mx4_dequantize(torch.zeros(17).byte())
print("whole:", "libtorch" in open(f"/proc/{{ws._core.jit.pool._worker._process.pid}}/maps").read())
"""
    assert f"whole: {bool(lack)}" in run_python("-c", script)


def test_a_build_leaves_pythons_random_numbers_alone():
    script = """
import random
from warpsmith._core.jit import libraries
before = random.getstate()
libraries.prebuild([], 1)
print("same:", random.getstate() == before)
"""
    assert "same: True" in run_python("-c", script)


def test_a_terminal_gets_a_progress_line():
    ours, theirs = pty.openpty()
    script = "import torch, warpsmith as ws\nwith ws.simulate(): ws.mx4_dequantize(torch.zeros(17).byte())"
    process, shown = start_python("-c", script, streams={"stderr": theirs}, TERM="xterm"), b""
    while b"100%" not in shown:
        shown += os.read(ours, 4096)
    assert process.wait() == 0 and b"warpsmith: building mx4_dequantize" in shown and b"0/2" in shown
    os.close(ours), os.close(theirs)


def test_an_undefined_symbol_is_a_build_error(project):
    edit(project / "templates/fill.h", "static_cast<float>(call.value)", "absent()")
    edit(project / "templates/fill.h", "minimal {", "minimal { float absent();")
    with pytest.raises(ws.BuildError, match=r"(?s)did not build.*absent") as failure:
        find_or_build(recipe_of(project, SIMULATED))
    assert "cache" not in str(failure.value).replace(str(project), "")


@pytest.mark.nvcc
def test_a_first_call_compiles_only_the_variants_of_its_arguments():
    axes = {"dtype": torch.float16, "rounding": "nearest_even", "group_size": 16, "scale_rule": "ceil"}
    operator = OPERATORS["mx4_quantize"]
    [only] = kernels_for(operator, axes, Processor("an H100", TARGETS["sm_90a"], 232448, 132))
    library = kernel.load_kernels(find_or_build(only.part))
    names = [operator.entry_name(variant) for variant in operator.variants(TARGETS["sm_90a"])]
    assert [name for name in names if library.ws_find(name.encode())] == ["float16 nearest_even 16 ceil 16KiB"]


def test_all_of_a_products_tiles_are_built_at_its_first_call(monkeypatch):
    asked = []
    monkeypatch.setattr(kernel, "_paths", {})
    monkeypatch.setattr(kernel, "find_or_build", lambda part, along_with: asked.extend([part, *along_with]) or Path())
    axes = {"dtype": torch.float8_e4m3fn, "use_fast_accum": True, "bias_dtype": torch.float32}
    kernels = kernels_for(OPERATORS["f8f8bf16_rowwise_batched"], axes, Processor("x", TARGETS["sm_90a"], 232448, 132))
    kernels[0]._path()
    assert {each for each in asked if each.target.name != "host"} == {each.part for each in kernels} and 1 < len(
        set(asked)
    ) < len(kernels)


@pytest.mark.parametrize(
    ("training", "weighted", "location", "expected"),
    [
        (False, True, "device", {"forward"}),
        (True, False, "device", {"forward", "backward"}),
        (True, True, "cached", {"cached_forward", "backward", "sample_gradient"}),
    ],
)
def test_a_tables_first_lookup_builds_its_whole_step(monkeypatch, training, weighted, location, expected):
    jobs = []
    monkeypatch.setattr(passes, "build_together", lambda kernels: jobs.append({each.operator.name for each in kernels}))
    monkeypatch.setattr(passes.Passes, "forward", lambda *_: torch.zeros(1))
    module, ids = ws.TableBatchedEmbedding([ws.Table(9, 8, location)]), torch.arange(2)
    with ws.simulate(), torch.set_grad_enabled(training):
        for _ in range(2):
            module(ids, ids, torch.ones(2, requires_grad=True) if weighted else None)
    assert jobs == [{f"tbe_{name}" for name in expected}]


@pytest.mark.gpu
def test_a_train_step_compiles_nothing_after_its_forward_pass():
    script = """
import sys, torch, warpsmith as ws
ids, weights = torch.arange(8, device="cuda"), torch.ones(8, device="cuda", requires_grad=True)
output = ws.TableBatchedEmbedding([ws.Table(9, 8)], device="cuda")(ids, ids, weights)
print("forward is over", file=sys.stderr)
output.sum().backward()
"""
    before, after = run_python("-c", script).split("forward is over")
    assert (before.count("building"), after.count("building")) == (8, 0)  # four kernels, each with its binding
