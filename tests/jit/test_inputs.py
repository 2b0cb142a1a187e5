"""A library serves only while all that its compiler read is unchanged, and builds wherever it can."""

import errno
import fcntl
import os
import pwd
import tempfile

import pytest
import torch

import warpsmith as ws
from jit.support import recipe_of
from support import edit, run_python
from warpsmith._core import settings
from warpsmith._core.jit.cache import Entry
from warpsmith._core.jit.libraries import find, find_or_build
from warpsmith._core.jit.recipe import Snapshot
from warpsmith._core.targets import TARGETS, simulated_target

pytestmark = pytest.mark.usefixtures("cache")

SIMULATED = simulated_target(32, sanitize=False)


def with_factor(project, declaration):
    edit(project / "templates/fill.h", "#pragma once", f"#pragma once\n{declaration}")
    edit(project / "templates/fill.h", "call.value", "call.value * FACTOR")


def filled(project):
    with ws.simulate():
        ws.load_ops(project).fill(x := torch.zeros(1), 1.0)
    return x.item()


@pytest.mark.parametrize("way", ["absolute", "by a macro", "on a system path", "forced"])
def test_a_header_from_outside_the_folder(project, tmp_path, monkeypatch, way):
    (header := tmp_path / "else where/factor.h").parent.mkdir()
    monkeypatch.setenv("CPLUS_INCLUDE_PATH", str(header.parent))
    monkeypatch.setenv("CXX", f"c++ -include '{header}'" if way == "forced" else "c++")
    ways = {"absolute": f'#include "{header}"', "by a macro": f'#define NAME "{header}"\n#include NAME', "forced": ""}
    with_factor(project, ways.get(way, "#include <factor.h>"))
    for factor in (2, 3):
        header.write_text(f"#define FACTOR {factor}\n")
        assert filled(project) == factor
    assert ws.load_ops(project) is ws.load_ops(project)


@pytest.mark.parametrize(
    "target", [pytest.param("sm_80", marks=pytest.mark.nvcc), pytest.param("gfx942", marks=pytest.mark.hipcc)]
)
def test_gpu_compilers_list_their_headers_too(project, tmp_path, monkeypatch, target):
    (header := tmp_path / "factor.h").write_text("#define FACTOR 2\n")
    with_factor(project, f'#include "{header}"')
    library = find_or_build(recipe := recipe_of(project, TARGETS[target]))
    os.utime(header, (0, 0))
    assert find(recipe) == library
    monkeypatch.setenv("WARPSMITH_NO_JIT", "1")
    header.write_text("#define FACTOR 3\n")
    assert find(recipe) is None
    header.unlink()  # as on a server
    assert find(recipe) == library


def test_flags_in_the_compilers_command(project, monkeypatch):
    with_factor(project, "")
    for factor in (2, 3):
        monkeypatch.setenv("CXX", f"c++ -DFACTOR={factor}")
        assert filled(project) == factor
    monkeypatch.delenv("CXX")
    assert find(recipe_of(project, SIMULATED)) is None


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ESTALE])
def test_a_file_system_without_locks_still_builds(project, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", refuse)
    with (entry := Entry(Snapshot(recipe_of(project, SIMULATED)))).lock():
        assert entry.folder.is_dir()


def test_a_user_without_a_home_gets_a_private_temporary_cache(project, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "WARPSMITH_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert find_or_build(recipe_of(project, SIMULATED)).is_relative_to(settings.cache_dir())
    assert settings.cache_dir().parent == tmp_path and settings.cache_dir().stat().st_mode & 0o777 == 0o700


def test_a_full_disk_is_named_with_its_remedy():
    script = """
import resource, signal, torch, warpsmith as ws
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))  # every write beyond this fails, as on a full disk
with ws.simulate():
    ws.mx4_dequantize(torch.zeros(17).byte())
"""
    assert "is full or cannot be written. Free some space there, or set TMPDIR" in run_python(
        "-B", "-c", script, status=1
    )


@pytest.mark.gpu
def test_launches_that_go_together_stay_inside_a_green_context(project):
    (project / "templates/fill.h").write_text("""
namespace minimal {
template <class Call>
WS_KERNEL(64) mark(Call call) {
  int sm;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  __nanosleep(20000), call.x[sm] = 1;
}

template <class Call>
void fill(const Call& call, ws::Launcher& launcher) {
  launcher.together([&] {
    for (int i = 0; i < 4; ++i) launcher.launch<mark<Call>>({8192, 64}, call);
  });
}
}  // namespace minimal
""")
    script = f"""
import torch, warpsmith as ws
fill, x = ws.load_ops({str(project)!r}).fill, torch.zeros(2, 1024, device="cuda")
fill(x[0], 1.0)
torch.cuda.synchronize()
context = torch.cuda.green_contexts.GreenContext.create(num_sms=16, device_id=0)
with context.Stream():
    fill(x[1], 1.0)
    torch.cuda.current_stream().synchronize()
everywhere, inside = x.sum(1).tolist()
assert 0 < inside <= 16 < everywhere, (inside, everywhere)
"""
    run_python("-c", script)
