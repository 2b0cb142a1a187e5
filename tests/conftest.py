import os
import shutil

import pytest
import torch
from hypothesis import HealthCheck, settings

from support import FIXTURES
from warpsmith._jit.toolchains import TOOLCHAINS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite the fixtures' generated/ folders")


def pytest_configure(config):
    # Tests keep a cache of their own, which later runs reuse.
    os.environ.setdefault("WARPSMITH_CACHE_DIR", str(config.rootpath / ".pytest_cache" / "warpsmith"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("needs a GPU, and torch finds none")
    if item.get_closest_marker("nvcc") and not TOOLCHAINS["cuda"].find():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs nvcc, and there is none")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(params=[pytest.param("cuda", marks=pytest.mark.gpu)])
def kernel_device(request):
    """A device on which the real kernels run."""
    return torch.device(request.param)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    """Every back end, the reference included."""
    return torch.device(request.param)


@pytest.fixture
def project(tmp_path):
    """A copy of the `minimal` fixture, free to edit."""
    return shutil.copytree(
        FIXTURES / "minimal", tmp_path / "a project" / "minimal", ignore=shutil.ignore_patterns("__pycache__")
    )
