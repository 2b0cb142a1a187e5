"""The cache of built libraries, with the real compiler behind a wrapper that counts and can stall."""

import os
import shutil
import signal
import stat
import sys
import time
from dataclasses import replace

import pytest
import torch

import warpsmith as ws
from support import ROOT, edit, finish, run_python, start_python
from warpsmith._jit.cache import find_or_build, libraries
from warpsmith._jit.recipe import Recipe, Snapshot
from warpsmith._jit.toolchains import TOOLCHAINS
from warpsmith._runtime import devices
from warpsmith._targets import TARGETS

TARGET = devices.gpu(0).target if torch.cuda.is_available() else TARGETS["sm_90a"]

# Without a GPU, the CUDA library is built, loaded and searched, and the simulator runs the same source.
CALL = """
import torch, warpsmith as ws
from fixtures.minimal.generated.ops.fill import OPERATOR, fill
x = torch.zeros(100, device="cuda" if torch.cuda.is_available() else "cpu")
if not x.is_cuda:
    recipe = OPERATOR.recipe({"warp_size": 32}, ws._targets.TARGETS["sm_90a"])
    assert ws._runtime.kernel._load(recipe).ws_find(b"")
with ws.simulate():
    fill(x, 6.0)
assert (x == 6).all()
"""


def recipe_of(project):
    return Recipe(project / "generated/cuda/fill-warp32.cu", (project / "templates", ROOT / "templates"), TARGET)


class WatchedCompiler:
    def __init__(self, home):
        real = TOOLCHAINS["cuda"].find().home
        self.home, self.log, self.stall = home, home / "log", home / "stall"
        (home / "bin").mkdir(parents=True)
        for name in ("include", "lib", "lib64", "targets"):
            if (real / name).exists():
                (home / name).symlink_to(real / name)
        self.log.touch()
        script = f'echo >>"{self.log}"\nwhile [ -e "{self.stall}" ]; do sleep 0.1; done\nexec "{real}/bin/nvcc" "$@"'
        (home / "bin/nvcc").write_text(f"#!/bin/sh\n{script}\n")
        (home / "bin/nvcc").chmod(0o755)

    @property
    def runs(self):
        return len(self.log.read_text())

    def wait_for_start(self, builder):
        while not self.runs:
            assert builder.poll() is None, builder.stderr.read()
            time.sleep(0.05)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "the cache"))
    return tmp_path / "the cache"


@pytest.fixture
def nvcc(tmp_path, monkeypatch):
    compiler = WatchedCompiler(tmp_path / "cuda")
    monkeypatch.setenv("CUDA_HOME", str(compiler.home))
    yield compiler
    compiler.stall.unlink(missing_ok=True)


def test_the_key_follows_content_and_nothing_else(project, tmp_path, monkeypatch):
    def key(folder=project, **changes):
        return Snapshot(replace(recipe_of(folder), **changes)).key

    (project / "templates/deep").mkdir()
    (project / "templates/deep/outer.h").write_text('#include "inner.h"\n')
    (project / "templates/deep/inner.h").write_text('#include "deep/outer.h"\n')
    edit(project / "templates/fill.h", "#pragma once", '#pragma once\n#include "deep/outer.h"')
    keys = [key()]
    (project / "templates/unreached.h").write_text("int unreached;")
    assert key(shutil.copytree(project, tmp_path / "moved", copy_function=shutil.copy)) == keys[0]

    for path in ("templates/deep/inner.h", "generated/cuda/fill-warp32.cu"):
        edit(project / path, "#include", "#include ")
        keys.append(key())
    keys.append(key(target=replace(TARGET, arch="sm_121")))
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "--use_fast_math")
    keys.append(key())
    monkeypatch.setattr(TOOLCHAINS["cuda"], "link_flags", ())
    keys.append(key())
    assert len(set(keys)) == len(keys)


@pytest.mark.nvcc
def test_racing_ranks_compile_once(nvcc, cache):
    # As if the virtual environment were not activated.
    path = os.pathsep.join(p for p in os.environ["PATH"].split(os.pathsep) if not p.startswith(sys.prefix + "/bin"))
    outputs = [finish(rank) for rank in [start_python("-c", CALL, PATH=path) for _ in range(8)]]
    assert nvcc.runs == 1
    assert sum(output.count("warpsmith: building fill-warp32 for sm_") for output in outputs) == 1
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700


@pytest.mark.nvcc
def test_a_slow_builder_keeps_its_lock_and_a_killed_one_loses_it(nvcc, cache):
    nvcc.stall.touch()
    slow = start_python("-c", CALL)
    nvcc.wait_for_start(slow)
    waiting = start_python("-c", f"import torch.utils.cpp_extension, warpsmith; print(flush=True)\n{CALL}")
    waiting.stdout.readline()
    time.sleep(2)
    assert (nvcc.runs, waiting.poll()) == (1, None)

    os.killpg(slow.pid, signal.SIGKILL)
    finish(slow, status=-signal.SIGKILL)
    nvcc.stall.unlink()
    finish(waiting)
    assert nvcc.runs == 2
    assert not list(cache.glob("*/.build-*"))


@pytest.mark.nvcc
def test_a_warm_call_starts_no_process():
    run_python("-c", CALL)
    forbid = """
import sys, torch
def hook(event, arguments):
    assert event not in ("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork"), arguments
if torch.cuda.is_available():
    torch.cuda.init()
sys.addaudithook(hook)
"""
    assert "building" not in run_python("-c", f"{forbid}{CALL}assert 'torch.utils.cpp_extension' not in sys.modules")


@pytest.mark.nvcc
def test_an_error_points_at_the_template_and_is_not_remembered(project, nvcc):
    header = project / "templates/fill.h"
    edit(header, "call.value", "undeclared")
    for attempt in (1, 2):
        with pytest.raises(ws.BuildError) as failure:
            find_or_build(recipe_of(project))
        assert f'{header}(10): error: identifier "undeclared" is undefined' in str(failure.value)
        assert nvcc.runs == attempt
    edit(header, "undeclared", "call.value")
    assert [find_or_build(recipe_of(project))] == libraries()


@pytest.mark.nvcc
def test_deployment_needs_no_compiler_and_no_write_access(project, cache, tmp_path, monkeypatch):
    run_python("-c", CALL)
    moved = cache.rename(tmp_path / "moved")
    contents = sorted(moved.rglob("*"))
    for path in [moved, *contents]:
        path.chmod(0o555)
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(moved))
    monkeypatch.setenv("CUDA_HOME", str(tmp_path / "nowhere"))
    monkeypatch.setenv("CXX", str(tmp_path / "nowhere"))
    run_python("-c", CALL)
    missing = replace(recipe_of(project), target=replace(TARGET, arch="sm_121"))
    with pytest.raises(ws.BuildError, match=r"fill-warp32 for sm_121 is not in .* Install the CUDA toolkit"):
        find_or_build(missing)
    assert sorted(moved.rglob("*")) == contents


@pytest.mark.nvcc
def test_no_jit_takes_prebuilt_libraries_only(project, nvcc, monkeypatch):
    monkeypatch.setenv("WARPSMITH_NO_JIT", "1")
    with pytest.raises(ws.BuildError, match=r"WARPSMITH_NO_JIT forbids.*warpsmith prebuild fill --target"):
        find_or_build(recipe_of(project))
    library = find_or_build(recipe_of(project), prebuilding=True)
    older = library.parent.rename(library.parent.with_name("nvcc-1.0")) / library.name
    assert find_or_build(recipe_of(project)) == older
    monkeypatch.delenv("WARPSMITH_NO_JIT")
    assert find_or_build(recipe_of(project)) == library
    assert nvcc.runs == 2


@pytest.mark.nvcc
def test_a_cache_that_cannot_be_created_is_named(project, cache):
    cache.write_text("a file")
    with pytest.raises(ws.BuildError, match=r"cannot be written .* Set WARPSMITH_CACHE_DIR"):
        find_or_build(recipe_of(project))


def test_a_cache_that_others_can_write_is_refused(project, cache):
    cache.mkdir()
    cache.chmod(0o1777)
    with pytest.raises(ws.BuildError, match="other users can write"):
        find_or_build(recipe_of(project))


@pytest.mark.nvcc
def test_a_library_that_was_cut_short_is_rebuilt_and_a_writable_one_refused(project, nvcc):
    library = find_or_build(recipe_of(project))
    size = library.stat().st_size
    os.truncate(library, size - 1)
    assert find_or_build(recipe_of(project)) == library
    assert nvcc.runs == 2
    library.parent.chmod(0o777)
    with pytest.raises(ws.BuildError, match="other users can write"):
        find_or_build(recipe_of(project))
