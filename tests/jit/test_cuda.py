"""Machine code for NVIDIA's GPUs. All variants pass the compilers' front ends, and each value of each axis the rest.

An operator's host code is the same for every GPU, so only the oldest toolkit also compiles and links that.
"""

import os
import re
import shutil
from dataclasses import replace

import pytest

import warpsmith as ws
from jit.mainloops import MACHINE_CODE, faults_of
from jit.support import SHIPPED, built, compiled, every_mainloop, every_value, every_variant, recipe_of
from support import ROOT, edit
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.targets import TARGETS, find_target

pytestmark = [pytest.mark.nvcc, pytest.mark.usefixtures("unoptimised_host")]

# The mainloops of an MoE layer, and of an FP8 layer that trains, are those of these GEMMs.
MATRIX = [each for each in SHIPPED if "engine" in each.axes and not re.search("moe|fp8_training", each.name)]

FRONT_ENDS = ("-c", "--expt-relaxed-constexpr", "--fdevice-syntax-only", "-Xcompiler=-fsyntax-only")


def by_name(value):
    return getattr(value, "name", None)


@pytest.mark.parametrize("operator", SHIPPED, ids=by_name)
def test_every_variant_instantiates_for_hopper(operator, tmp_path):
    compiled(every_variant(operator, TARGETS["sm_90a"]), tmp_path, *FRONT_ENDS)


def test_the_front_ends_alone_find_a_fault_in_a_kernels_instance(project, tmp_path):
    edit(project / "templates/fill.h", "  for (", '  static_assert(sizeof(Call) == 0, "planted");\n  for (')
    with pytest.raises(ws.BuildError, match="planted"):
        compiled(recipe_of(project, TARGETS["sm_90a"]), tmp_path, *FRONT_ENDS)


@pytest.mark.parametrize("operator", [each for each in SHIPPED if "engine" not in each.axes], ids=by_name)
def test_every_operator_builds_for_hopper(operator, tmp_path):
    no_spills = ["-Xptxas=--warn-on-spills,--warning-as-error"] * ("fp8" in operator.name)
    assert compiled(every_value(operator, TARGETS["sm_90a"]), tmp_path, *MACHINE_CODE, *no_spills).is_file()


@pytest.mark.parametrize("operator", [each for each in SHIPPED if "engine" in each.axes], ids=by_name)
@pytest.mark.nvdisasm
def test_no_gemm_spills_or_serialises_wgmma_on_hopper(operator, tmp_path):
    choose = every_mainloop if operator in MATRIX else every_value
    assert not faults_of(choose(operator, TARGETS["sm_90a"]), tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("      wait_for_products<1>();", "      accumulators[0][0] += 1;", "wgmma is serialised"),
        (
            "      commit_products();",
            "      commit_products();\n      volatile int kept[4];\n      kept[step % 4] = step;",
            "spills",
        ),
    ],
)
@pytest.mark.nvdisasm
def test_a_planted_spill_or_serialised_wgmma_is_found(tmp_path, old, new, fault):
    header, operator = "gemm/pipeline/mainloop.h", OPERATORS["dense_linear"]
    (tmp_path / header).parent.mkdir(parents=True)
    edit(shutil.copy2(ROOT / "templates" / header, tmp_path / header), old, new)
    variant = next(each for each in operator.variants(TARGETS["sm_90a"]) if each["tile_n"] == 256)
    recipe = operator.alone(variant, TARGETS["sm_90a"])
    recipe = replace(recipe, include_dirs=(tmp_path, *recipe.include_dirs))
    assert any(fault in each for each in faults_of(recipe, tmp_path))


@pytest.mark.parametrize("operator", MATRIX, ids=by_name)
@pytest.mark.parametrize("arch", ["sm_80", "sm_86", "sm_89", "sm_100", "sm_120"])
@pytest.mark.nvdisasm
def test_the_gemms_build_for_other_gpus(operator, arch, tmp_path):
    recipe = every_value(operator, TARGETS[arch])
    if arch.startswith("sm_8"):
        assert not faults_of(recipe, tmp_path)
    else:  # Blackwell has no tiles of its own, and spills in one FP8 tile
        assert compiled(recipe, tmp_path, *MACHINE_CODE).is_file()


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
