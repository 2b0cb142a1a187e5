"""The compilers, paths and toolkits that users have."""

import os
import shutil
from pathlib import Path

import pytest
import torch

import warpsmith as ws
from jit.support import CALL, built, recipe_of
from support import run_python
from warpsmith._core.jit.compilers import FINDERS
from warpsmith._core.jit.toolchains import TOOLCHAINS
from warpsmith._core.targets import find_target, simulated_target

pytestmark = pytest.mark.usefixtures("cache")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.nvcc
@pytest.mark.parametrize("variable", ["CC", "CXX"])
@pytest.mark.parametrize("form", ["ccache {}", "ccache '{}' -pthread", "{}"])
def test_nvcc_uses_the_compiler_that_the_user_names(project, tmp_path, monkeypatch, variable, form):
    folder = tmp_path / ("tools" if form == "ccache {}" else "my tools")
    compiler = script(folder / "g++", f'echo "$@" >>"{tmp_path}/used"; exec {shutil.which("g++")} "$@"')
    monkeypatch.setenv("PATH", f"{script(tmp_path / 'bin/ccache', 'exec $@').parent}:{os.environ['PATH']}")
    monkeypatch.setenv(variable, form.format(compiler))
    assert built(recipe_of(project)).is_file()
    used = (tmp_path / "used").read_text()
    assert "__CUDACC__" in used and ("-shared" in used) == (variable == "CXX")
    assert "-pthread" not in form or " -pthread " in used
    assert built(recipe_of(project, simulated_target(32, sanitize=False))).is_file()


@pytest.mark.nvcc
def test_spaces_in_the_paths_of_torch_and_of_temporary_files(tmp_path):
    (packages := tmp_path / "my packages").mkdir()
    (tmp_path / "my scratch").mkdir()
    for path in Path(torch.__file__).parents[1].iterdir():
        (packages / path.name).symlink_to(path)
    prelude = f"import sys; sys.path.insert(0, {str(packages)!r}); import torch; assert ' ' in torch.__file__"
    assert "building" in run_python("-c", prelude + CALL, TMPDIR=tmp_path / "my scratch")


@pytest.mark.nvcc
def test_an_older_toolkit_is_named_with_the_version_needed(project, nvcc):
    (nvcc.answers / "--version").write_text("Cuda compilation tools, release 12.1, V12.1.105")
    with pytest.raises(ws.BuildError, match=r"nvcc is of version 12.1. Install the CUDA toolkit \(12.4 or later\)"):
        built(recipe_of(project))


@pytest.mark.nvcc
@pytest.mark.parametrize(
    ("arch", "code"), [("sm_90", "compute_90a,code=sm_90a"), ("sm_120", "compute_90,code=compute_90")]
)
def test_a_gpu_that_is_newer_than_the_toolkit_gets_ptx(project, nvcc, arch, code):
    (nvcc.answers / "--list-gpu-code").write_text("sm_80\nsm_90\nsm_86\n")
    assert built(recipe_of(project, find_target(arch))).is_file()
    assert nvcc.log.read_text().count("-gencode") == 1 and f"-gencode=arch={code}" in nvcc.log.read_text()


@pytest.mark.hipcc
def test_a_rocm_from_pip_is_found_as_torch_finds_it(tmp_path, monkeypatch):
    if "_rocm_sdk_core" not in Path(torch.__file__).with_name("utils").joinpath("cpp_extension.py").read_text():
        pytest.skip("this torch does not look for it")
    real, package = FINDERS["hip"]().home, tmp_path / "site packages/_rocm_sdk_core"
    (package / "lib").mkdir(parents=True)
    (package / "__init__.py").touch()
    for name in ("bin", "include"):
        (package / name).symlink_to(real / name)
    (package / "lib/libamdhip64.so.6").symlink_to(real / "lib/libamdhip64.so")  # pip's has no link without a version
    for name in ("ROCM_HOME", "ROCM_PATH"):
        monkeypatch.delenv(name, raising=False)
    code = f"""
import sys; sys.path.append({str(package.parent)!r})
from warpsmith._cli import main
sys.exit(main(["prebuild", "tbe_flush", "--target", "gfx1201"]))
"""
    assert "2 of 2 libraries" in run_python("-c", code)


@pytest.mark.parametrize(
    ("compiler", "fits"),
    [("hipcc-6.2", True), ("hipcc-7.0", False), ("hipcc-7.0+torch-hip-6.4", True), ("hipcc-6.4+torch-hip-6.3", False)],
)
def test_a_hip_library_serves_only_a_torch_with_its_runtime(monkeypatch, compiler, fits):
    monkeypatch.setattr(torch.version, "hip", "6.4.43482-0f2d60242")
    assert (TOOLCHAINS["hip"].conflict(compiler) is None) == fits
