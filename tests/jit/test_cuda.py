"""Machine code for NVIDIA's GPUs. All variants pass the compiler's front end, and each value of each axis the rest."""

import os

import pytest

import warpsmith as ws
from jit.support import SHIPPED, built, every_mainloop, every_value, every_variant, recipe_of
from support import edit
from warpsmith._core.targets import TARGETS, find_target

pytestmark = [pytest.mark.nvcc, pytest.mark.usefixtures("unoptimised_host")]

# An MoE layer's products are these kernels too.
MATRIX = [operator for operator in SHIPPED if "engine" in operator.axes and "moe" not in operator.name]


def by_name(value):
    return getattr(value, "name", None)


@pytest.fixture
def front_end_only(unoptimised_host, monkeypatch):
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "--fdevice-syntax-only", prepend=" ")


@pytest.fixture
def no_spills(unoptimised_host, monkeypatch):
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "-Xptxas=--warn-on-spills,--warning-as-error", prepend=" ")


@pytest.mark.parametrize("operator", SHIPPED, ids=by_name)
def test_every_variant_instantiates_for_hopper(operator, front_end_only):
    assert built(every_variant(operator, TARGETS["sm_90a"])).is_file()


def test_the_front_end_alone_finds_a_fault_in_a_kernels_instance(project, front_end_only):
    edit(project / "templates/fill.h", "  for (", '  static_assert(sizeof(Call) == 0, "planted");\n  for (')
    with pytest.raises(ws.BuildError, match="planted"):
        built(recipe_of(project, TARGETS["sm_90a"]))


@pytest.mark.parametrize("operator", SHIPPED, ids=by_name)
def test_every_operator_builds_for_hopper(operator, request):
    if "fp8" in operator.name or "engine" in operator.axes:
        request.getfixturevalue("no_spills")
    choose = every_mainloop if operator in MATRIX else every_value
    assert built(choose(operator, TARGETS["sm_90a"])).is_file()


@pytest.mark.parametrize("operator", MATRIX, ids=by_name)
@pytest.mark.parametrize("arch", ["sm_80", "sm_86", "sm_89", "sm_100", "sm_120"])
def test_the_products_build_for_other_gpus(operator, arch, request):
    if arch.startswith("sm_8"):  # on the later ones, one portable TF32 tile spills a word
        request.getfixturevalue("no_spills")
    assert built(every_value(operator, TARGETS[arch])).is_file()


@pytest.mark.parametrize(
    ("operator", "arch"),
    [*((each, "sm_80") for each in SHIPPED), *((each, arch) for each in MATRIX for arch in ("sm_90", "sm_120"))],
    ids=by_name,
)
def test_every_operator_builds_with_the_oldest_toolkit(operator, arch, monkeypatch):
    if "OLDEST_CUDA_HOME" not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs CUDA 12.4 in OLDEST_CUDA_HOME")
    monkeypatch.setenv("CUDA_HOME", os.environ["OLDEST_CUDA_HOME"])
    assert built(every_value(operator, find_target(arch))).parent.name.startswith("nvcc-12.4@")
