import pytest


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "the $cache: 1"))
    return tmp_path / "the $cache: 1"


@pytest.fixture
def nvcc(tmp_path, monkeypatch):
    from jit.support import WatchedCompiler  # it imports a fixture, which is generated after this file has loaded

    compiler = WatchedCompiler(tmp_path / "the toolkit")
    monkeypatch.setenv("CUDA_HOME", str(compiler.home))
    yield compiler
    compiler.stall.unlink(missing_ok=True)
