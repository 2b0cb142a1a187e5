"""The cache of built libraries, with the real compiler behind a wrapper that counts and can stall."""

import os
import shutil
import signal
import stat
import sys
import time
from dataclasses import replace

import pytest

import warpsmith as ws
from jit.support import CALL, TARGET, built, recipe_of
from support import edit, finish, run_python, start_python
from warpsmith._core.jit import toolchains
from warpsmith._core.jit.cache import libraries
from warpsmith._core.jit.libraries import find, find_or_build
from warpsmith._core.jit.recipe import Snapshot
from warpsmith._core.jit.toolchains import TOOLCHAINS

pytestmark = pytest.mark.usefixtures("cache")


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

    for path in ("templates/deep/inner.h", "generated/cuda/fill.cu"):
        edit(project / path, "#include", "#include ")
        keys.append(key())
    keys.append(key(target=replace(TARGET, arch="sm_121")))
    keys.append(key(selection=("other",)))
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "--use_fast_math")
    keys.append(key())
    monkeypatch.setattr(TOOLCHAINS["cuda"], "link_flags", ())
    keys.append(key())
    assert len(set(keys)) == len(keys)


@pytest.mark.nvcc
def test_racing_ranks_compile_once(nvcc, cache):
    # As if the virtual environment were not activated.
    path = os.pathsep.join(p for p in os.environ["PATH"].split(os.pathsep) if not p.startswith(sys.prefix + "/bin"))
    outputs = [finish(rank) for rank in [start_python("-c", CALL, PATH=path) for _ in range(4)]]
    assert nvcc.runs == 1
    assert sum(output.count("warpsmith: building fill-warp32 for sm_") for output in outputs) == 1
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700


@pytest.mark.nvcc
def test_a_slow_builder_keeps_its_lock_and_a_killed_one_loses_it(nvcc, cache):
    nvcc.stall.touch()
    slow = start_python("-c", CALL)
    nvcc.wait_for(1, slow)
    waiting = start_python("-c", f"import warpsmith; print(flush=True)\n{CALL}")
    waiting.stdout.readline()
    time.sleep(5)
    assert (nvcc.runs, waiting.poll()) == (1, None)

    os.killpg(slow.pid, signal.SIGKILL)
    finish(slow, status=-signal.SIGKILL)
    nvcc.stall.unlink()
    finish(waiting)
    assert nvcc.runs == 2
    assert not list(cache.rglob(".*"))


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
    with pytest.raises(ws.BuildError, match=r"fill-warp32 for sm_121 is not in .*Install the CUDA toolkit"):
        find_or_build(missing)
    assert sorted(moved.rglob("*")) == contents


@pytest.mark.nvcc
def test_no_jit_takes_prebuilt_libraries_only(project, nvcc, monkeypatch):
    monkeypatch.setenv("WARPSMITH_NO_JIT", "1")
    with pytest.raises(ws.BuildError, match=r"WARPSMITH_NO_JIT forbids.*warpsmith prebuild fill --target"):
        find_or_build(recipe_of(project))
    assert built(recipe_of(project)) == find_or_build(recipe_of(project))
    assert nvcc.runs == 1


def test_a_cache_of_the_first_layout_does_no_harm(project, cache, monkeypatch):
    recipe = recipe_of(project)
    for key in ("0" * 24, Snapshot(recipe).key):
        old = cache / f"fill-warp32-{TARGET.arch}-{key}/nvcc-13.0-glibc2.36/library.so"
        old.parent.mkdir(mode=0o700, parents=True)
        old.write_bytes(b"\x7fELF" + bytes(100))
    monkeypatch.setenv("WARPSMITH_NO_JIT", "1")
    with pytest.raises(ws.BuildError, match=rf"from another release.*warpsmith prebuild fill --target {TARGET.arch}"):
        find_or_build(recipe)
    assert "0 libraries" in run_python("-m", "warpsmith", "cache", "clear")


@pytest.mark.nvcc
def test_a_library_that_this_system_cannot_run_is_passed_over(project, nvcc, monkeypatch):
    recipe = recipe_of(project)
    ours = find_or_build(recipe)
    compiler, libc = ours.parent.name.split("@")
    for name in (f"nvcc-99.0@{libc}", f"{compiler}@glibc99.0"):
        shutil.copytree(ours.parent, ours.parent.with_name(name), copy_function=shutil.copy)
    monkeypatch.setattr(toolchains, "cuda_driver_version", lambda: (98, 0))
    assert find(recipe) == ours
    shutil.rmtree(ours.parent)
    assert find(recipe) is None
    monkeypatch.setenv("WARPSMITH_NO_JIT", "1")
    assert find_or_build(recipe).parent.name.endswith("glibc99.0")
    monkeypatch.setattr(toolchains, "cuda_driver_version", lambda: (11, 8))
    with pytest.raises(ws.BuildError, match=r"too new for this driver, which supports CUDA 11.8"):
        find_or_build(recipe)


@pytest.mark.nvcc
def test_hosts_whose_locks_do_not_meet_both_get_the_library(nvcc, cache):
    nvcc.stall.touch()
    first = start_python("-c", CALL)
    nvcc.wait_for(1, first)
    [lock] = cache.glob("*-sm_*/lock")
    lock.unlink()  # so the second locks another file, as it would on another host
    second = start_python("-c", CALL)
    nvcc.wait_for(2, second)
    nvcc.stall.unlink()
    finish(first), finish(second)
    assert libraries() and not list(cache.rglob(".*"))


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
def test_a_damaged_library_counts_as_missing_and_a_writable_one_is_refused(project, nvcc):
    library = find_or_build(recipe_of(project))
    whole = library.read_bytes()
    half = len(whole) // 2
    for damaged in (b"", whole[:-1], whole + b"\0", whole[:half].ljust(len(whole), b"\0")):
        library.write_bytes(damaged)
        assert find(recipe_of(project)) is None
    library = find_or_build(recipe_of(project))
    assert nvcc.runs == 2 and len(library.read_bytes()) == len(whole)
    library.parent.chmod(0o777)
    with pytest.raises(ws.BuildError, match="other users can write"):
        find_or_build(recipe_of(project))
