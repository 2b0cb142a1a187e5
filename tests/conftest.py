import contextlib
import functools
import gc
import os
import re
import shutil

import pytest
import torch
from filelock import FileLock
from hypothesis import HealthCheck, settings

import warpsmith as ws
from support import FIXTURES, GOLDEN_FIXTURE
from warpsmith._core.jit.compilers import FINDERS, Unavailable
from warpsmith.codegen.output import apply_changes, find_changes
from warpsmith.codegen.render import render_project

KERNEL_BACKENDS = ["simulator32", "simulator64", pytest.param("cuda", marks=pytest.mark.gpu)]

# What --quick leaves out: tests that need a GPU or its compiler, shipped kernels in the simulator, and slow files.
SLOW_MARKERS = ("slow", "gpu", "nvcc", "hipcc", "nvdisasm")
SIMULATED = re.compile(r"\[.*(simulator\d|sm_\d|gfx\d)")
SLOW_FILES = re.compile(
    r"examples/|jit/|distributed/|cli/|manual/test_(examples|tutorial|benchmarks)|simulator/test_hopper"
    r"|authoring/test_(gradients|shipped_axes)|runtime/test_(autotune|data_dependent|export)|tbe/test_twins"
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite the golden fixture's generated/")
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_configure(config):
    # Tests keep a cache of their own, which later runs reuse.
    os.environ.setdefault("WARPSMITH_CACHE_DIR", str(config.rootpath / ".pytest_cache" / "warpsmith"))
    if not hasattr(config, "workerinput"):
        for folder in {path.parent for path in FIXTURES.glob("*/specs")} - {GOLDEN_FIXTURE}:
            apply_changes(find_changes(folder / "generated", render_project(folder)))


def pytest_collection_modifyitems(config, items):
    def is_slow(item):
        return (
            SLOW_FILES.search(item.location[0])
            or SIMULATED.search(item.name)
            or any(map(item.get_closest_marker, SLOW_MARKERS))
        )

    if config.getoption("quick"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]


def pytest_collection_finish():
    gc.freeze()  # every full collection would walk the imports and the tests again


@functools.cache
def has_compiler(backend):
    try:
        return bool(FINDERS[backend]())
    except Unavailable:
        return False


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("needs a GPU, and torch finds none")
    if item.get_closest_marker("nvdisasm") and not (has_compiler("cuda") and shutil.which("nvdisasm")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs nvcc, and nvdisasm on PATH")
    for marker, backend in [("nvcc", "cuda"), ("hipcc", "hip")]:
        if item.get_closest_marker(marker) and not has_compiler(backend):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {marker}, and there is none")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(autouse=True)
def gpu_memory_goes_back(request):
    """Workers share the GPU, and each one's allocator would keep the most that any of its tests took."""
    yield
    if request.node.get_closest_marker("gpu"):
        torch.cuda.empty_cache()


@pytest.fixture
def much_gpu_memory(tmp_path_factory):
    """Tests that take up to 16 GiB run one at a time, on whichever worker."""
    if torch.cuda.mem_get_info()[1] < 30 * 2**30:
        pytest.skip("needs a GPU with 32 GB")
    with FileLock(tmp_path_factory.getbasetemp().parent / "gpu_memory.lock"):
        yield
        gc.collect()
        torch.cuda.empty_cache()


def entered(backend):
    simulations = {
        "simulator32": ws.simulate(32, sanitize=True),
        "simulator64": ws.simulate(64, sanitize=True, reverse=True),
    }
    with simulations.get(backend, contextlib.nullcontext()):
        yield torch.device("cuda" if backend == "cuda" else "cpu")


@pytest.fixture(params=KERNEL_BACKENDS)
def kernel_device(request):
    """Every back end that runs the real kernels."""
    yield from entered(request.param)


@pytest.fixture(params=["sm_80", "gfx942", pytest.param("gpu", marks=pytest.mark.gpu)])
def kernel_target(request):
    """The same, as ws.testing names them."""
    return request.param


@pytest.fixture(params=["reference", *KERNEL_BACKENDS])
def device(request):
    """Every back end."""
    yield from entered(request.param)


@pytest.fixture
def unoptimised_host(monkeypatch):
    """For libraries that are built and never run. The GPU's code is as it always is."""
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "-O0")
    monkeypatch.setenv("HIPCC_COMPILE_FLAGS_APPEND", "-Xarch_host -O0")


@pytest.fixture
def project(tmp_path):
    """A copy of the `minimal` fixture, free to edit."""
    return shutil.copytree(
        FIXTURES / "minimal", tmp_path / "a project" / "minimal", ignore=shutil.ignore_patterns("__pycache__")
    )
