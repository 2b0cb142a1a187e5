"""Machine code for AMD GPUs, built by the JIT's own ROCm path and read back from the code objects."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

import warpsmith as ws
from fixtures.primitives.generated.ops.faulty import OPERATOR as FAULTY
from jit.support import SHIPPED, built, compiled, every_mainloop, every_value, recipe_of
from support import ROOT, edit
from warpsmith._core.jit.compilers import FINDERS
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.targets import TARGETS, find_target

pytestmark = pytest.mark.hipcc

# Other GPUs differ from these only in their matrix units.
BUILDS = [
    *((operator, "gfx942", every_mainloop) for operator in SHIPPED),
    *((operator, "gfx1201", every_value) for operator in SHIPPED),
    *((OPERATORS["f8f8bf16_rowwise_batched"], arch, every_value) for arch in ("gfx90a", "gfx950", "gfx908", "gfx1100")),
    (OPERATORS["mxfp4_mm"], "gfx950", every_value),
]


def inspected(library, tmp_path, *command):
    content = library.read_bytes()
    amd_gpu_elf = re.search(rb"\x7fELF.{14}\xe0\x00", content, re.DOTALL)
    (tmp_path / "code.o").write_bytes(content[amd_gpu_elf.start() :])
    program = FINDERS["hip"]().home / "llvm/bin" / command[0]
    return subprocess.check_output([program, *command[1:], tmp_path / "code.o"], text=True)


def field(notes, name):
    return [int(value) for value in re.findall(rf"\.{name}:\s+(\d+)", notes)]


@pytest.mark.parametrize(
    ("operator", "arch", "choose"),
    [pytest.param(*each, id=f"{each[0].name}-{each[1]}") for each in BUILDS if each[0].variants(find_target(each[1]))],
)
def test_code_objects_have_the_targets_width_and_fit_their_tier(operator, arch, choose, tmp_path, unoptimised_host):
    target = find_target(arch)
    recipe = choose(operator, target)
    # The host code is the same for every GPU.
    library = built(recipe) if arch == "gfx942" else compiled(recipe, tmp_path, "-c", "--cuda-device-only")
    notes = inspected(library, tmp_path, "llvm-readelf", "--notes")
    assert f"amdgcn-amd-amdhsa--{arch}" in notes
    assert set(field(notes, "wavefront_size")) == {target.warp_size}
    tier = max(variant.get("smem_tier", 0) for variant in operator.variants(target))
    shared = max(field(notes, "group_segment_fixed_size"))
    assert 0 < shared <= tier if tier else shared <= 20 * 1024  # which leaves room for three blocks
    assert not any(field(notes, "vgpr_spill_count") + field(notes, "private_segment_fixed_size"))
    if "dequantize" in operator.name:  # with its addend of 0, such an instruction can lose the sign of a zero
        code = inspected(library, tmp_path, "llvm-objdump", "-d")
        assert "v_cvt_f16_f32" in code and not re.search("v_(fma|mad)_mix(lo|hi)", code)


def test_narrowing_a_lane_mask_does_not_compile():
    with pytest.raises(ws.BuildError, match=r"primitives/templates/faulty.h:\d+:\d+: error: .*loses integer precision"):
        built(FAULTY.recipe({"warp_size": 64}, TARGETS["gfx942"]))


@pytest.mark.parametrize(("name", "wrong_width"), [("gfx942", 32), ("gfx1100", 64)])
def test_a_source_of_the_other_width_does_not_compile(project, name, wrong_width):
    with pytest.raises(ws.BuildError, match=f"has {TARGETS[name].warp_size} lanes"):
        built(recipe_of(project, replace(TARGETS[name], warp_size=wrong_width)))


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
    recipe = replace(
        recipe_of(project, TARGETS["gfx942"]), include_dirs=(project / "templates", project / "generated", templates)
    )
    assert built(recipe) != built(replace(recipe, target=TARGETS["gfx90a"]))
    assert {path: path.stat().st_mtime_ns for path in [*project.rglob("*"), *templates.rglob("*")]} == before
