"""Machine code for AMD GPUs, built by the JIT's own ROCm path and read back from the code objects."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

import warpsmith as ws
from fixtures.primitives.generated.ops.faulty import OPERATOR as FAULTY
from support import ROOT, edit, run_python
from warpsmith._jit.cache import find_or_build
from warpsmith._jit.recipe import Recipe
from warpsmith._jit.toolchains import TOOLCHAINS
from warpsmith._runtime.operator import find_operators
from warpsmith._targets import TARGETS

pytestmark = pytest.mark.hipcc

AMD = [target for target in TARGETS.values() if target.backend == "hip"]
SHIPPED = find_operators(ws.generated.ops.__all__)


# These two cover every source. On the others, only the matrix units call for more than one library of an operator.
BUILT_WHOLE = {"gfx942", "gfx1100"}


def recipes(target):
    """The libraries to build for the target, each with the largest shared-memory tier that it declares."""
    found = {}
    for operator in SHIPPED:
        tiers, variants = {}, operator.variants(target)
        for variant in variants:
            recipe = operator.recipe(variant, target)
            tiers[recipe] = max(tiers.get(recipe, 0), variant.get("smem_tier", 0))
        whole = target.name in BUILT_WHOLE or any("engine" in variant for variant in variants)
        found.update(list(tiers.items())[: None if whole else 1])
    return found


def kernel_notes(library, tmp_path):
    content = library.read_bytes()
    amd_gpu_elf = re.search(rb"\x7fELF.{14}\xe0\x00", content, re.DOTALL)
    (tmp_path / "code.o").write_bytes(content[amd_gpu_elf.start() :])
    readelf = TOOLCHAINS["hip"].find().home / "llvm/bin/llvm-readelf"
    return subprocess.check_output([readelf, "--notes", tmp_path / "code.o"], text=True)


def field(notes, name):
    return [int(value) for value in re.findall(rf"\.{name}:\s+(\d+)", notes)]


def test_every_hip_source_belongs_to_a_target():
    assert {recipe.source for target in AMD for recipe in recipes(target)} == set(ROOT.glob("generated/hip/*.hip"))


@pytest.mark.parametrize("target", AMD, ids=lambda target: target.name)
def test_code_objects_have_the_targets_width_and_fit_their_tier(target, tmp_path):
    if target.name in BUILT_WHOLE:
        run_python("-m", "warpsmith", "prebuild", "--target", target.name)
    for recipe, tier in recipes(target).items():
        notes = kernel_notes(find_or_build(recipe), tmp_path)
        assert f"amdgcn-amd-amdhsa--{target.name}" in notes
        assert set(field(notes, "wavefront_size")) == {target.warp_size}, recipe
        shared = max(field(notes, "group_segment_fixed_size"))
        assert shared <= tier and bool(shared) == bool(tier), recipe
        assert not any(field(notes, "vgpr_spill_count") + field(notes, "private_segment_fixed_size")), recipe


def test_narrowing_a_lane_mask_does_not_compile():
    with pytest.raises(ws.BuildError, match=r"primitives/templates/faulty.h:\d+:\d+: error: .*loses integer precision"):
        find_or_build(FAULTY.recipe({"warp_size": 64}, TARGETS["gfx942"]))


@pytest.mark.parametrize(("name", "wrong_width"), [("gfx942", 32), ("gfx1100", 64)])
def test_a_source_of_the_other_width_does_not_compile(name, wrong_width):
    source = ROOT / f"generated/hip/mxfp4_dequantize-float32-warp{wrong_width}.hip"
    with pytest.raises(ws.BuildError, match=f"has {TARGETS[name].warp_size} lanes"):
        find_or_build(Recipe(source, (ROOT / "templates",), TARGETS[name]))


def test_load_adds_no_architecture_and_hipifies_no_kernel(project, tmp_path, monkeypatch):
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTORCH_ROCM_ARCH", "gfx1100")  # as a second, narrower GPU would
    edit(
        project / "templates/fill.h",
        "namespace minimal {",
        'static_assert(sizeof("cudaMalloc") == 11);\nnamespace minimal {',
    )
    templates = shutil.copytree(ROOT / "templates", tmp_path / "templates")
    before = {path: path.stat().st_mtime_ns for path in [*project.rglob("*"), *templates.rglob("*")]}
    recipe = Recipe(project / "generated/hip/fill-warp64.hip", (project / "templates", templates), TARGETS["gfx942"])
    assert find_or_build(recipe) != find_or_build(replace(recipe, target=TARGETS["gfx90a"]))
    assert {path: path.stat().st_mtime_ns for path in [*project.rglob("*"), *templates.rglob("*")]} == before
