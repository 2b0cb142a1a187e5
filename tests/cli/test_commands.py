import pytest

from support import declared, edit, run_python
from warpsmith._cli import main


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_doctor(cache, capsys):
    assert main(["doctor"]) == 0
    output = capsys.readouterr().out
    assert f"0 libraries, 0.0 MiB, in {cache}" in output and "one was built and ran" in output
    cache.mkdir()
    cache.chmod(0o777)
    assert main(["doctor"]) == 1
    assert "problem    other users can write" in capsys.readouterr().out


@pytest.mark.gpu
def test_doctor_names_a_toolkit_that_is_too_old(tmp_path, monkeypatch, capsys):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nvcc").write_text("#!/bin/sh\necho release 11.8")
    (tmp_path / "bin/nvcc").chmod(0o755)
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    assert main(["doctor"]) == 1
    assert "version 11.8. Install the CUDA toolkit (12.4 or later)" in capsys.readouterr().out


def test_list(capsys):
    assert main(["list", "mx4_dequantize"]) == 0
    output = capsys.readouterr().out
    count = len(declared("mx4_dequantize", "dtype")) * len(declared("mx4_dequantize", "group_size"))
    assert "8, 16, 32" in output
    assert f"sm_90a {count}," in output


def test_generate(project):
    edit(project / "specs/fill.yaml", "float32", "float64")
    assert [main(["generate", str(project), *flags]) for flags in (["--check"], [], ["--check"])] == [1, 0, 0]


@pytest.mark.nvcc
def test_prebuild_without_a_gpu_then_list_and_clear(cache, capsys):
    arguments = ["prebuild", "tbe_flush", "--target", "sm_80,sm_100", "--jobs", "2"]
    output = run_python("-m", "warpsmith", *arguments, CUDA_VISIBLE_DEVICES="")
    assert "3 of 3 libraries are ready" in output  # one is the binding
    assert "100%" in output

    (cache / "keep.txt").touch()
    assert main(["cache"]) == 0
    assert "tbe_flush-warp32-sm_100-" in capsys.readouterr().out
    assert main(["cache", "clear"]) == 0
    assert capsys.readouterr().out.startswith("0 libraries")
    assert (cache / "keep.txt").exists()


def test_prebuild_without_a_compiler_fails(tmp_path):
    arguments = ["prebuild", "mxfp4_dequantize", "--target", "sm_80", "--jobs", "1"]
    assert "Install the CUDA toolkit" in run_python("-m", "warpsmith", *arguments, CUDA_HOME=tmp_path, status=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["list", "mx5"], "op is mx5; expected one of"),
        (["prebuild", "--target", "h100"], "no kernels for h100"),
        (["prebuild", "--jobs", "0"], "--jobs is 0"),
    ],
)
def test_bad_arguments(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
