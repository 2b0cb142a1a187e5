"""Tiles in specs, and the planner's choice among them."""

import shutil

import pytest
import torch

from support import ROOT, edit
from warpsmith._core.runtime.devices import Processor
from warpsmith._core.runtime.explain import flat_arguments
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.runtime.planner import Choice
from warpsmith._core.runtime.samples import sample_arguments
from warpsmith._core.runtime.sizing import describe
from warpsmith._core.targets import TARGETS
from warpsmith.codegen.cli import generate

FP8 = "f8f8bf16_rowwise_batched"
PLAIN_TILE = "{engine: plain, tile_m: 64,  tile_n: 64,  stages: 1, "


def planned(name, target="sm_90a", smem=None, forced=(), **given):
    operator, target = OPERATORS[name], TARGETS[target]
    arguments = sample_arguments(operator, given, torch.device("meta"))
    call = describe(operator, flat_arguments(operator, arguments))
    processor = Processor("a GPU", target, smem or target.smem_per_block, 132)
    return Choice(operator, call, processor, dict(forced)).best().variant


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((128, 8, 2048, 5120), {"engine": "wgmma", "cluster_m": 1, "splits": 1}),
        ((2, 8192, 8192, 8192), {"engine": "wgmma", "tile_m": 128, "tile_n": 256, "cluster_m": 2}),
        ((2, 8192, 8192, 8191), {"tile_m": 128, "tile_n": 128, "cluster_m": 1}),
    ],
)
def test_the_planner_weighs_every_size(shape, expected):
    assert expected.items() <= planned(FP8, **dict(zip("BMNK", shape, strict=True))).items()


def test_a_deep_gemm_with_few_tiles_splits_k():
    variant = planned(FP8, B=1, M=8, N=512, K=16384)
    assert variant["engine"] == "wgmma" and variant["splits"] >= 4


@pytest.mark.parametrize(
    ("m", "precision", "transposed", "engine"),
    [
        (16, "tf32", False, "wgmma_swapped"),
        (16, "tf32x3", True, "wgmma_swapped"),
        (16, "tf32", True, "wgmma"),
        (8192, "tf32", False, "wgmma"),
    ],
)
def test_b_goes_through_registers_where_repacking_it_would_dominate(m, precision, transposed, engine):
    assert planned("tf32_mm", M=m, N=4096, K=4096, precision=precision, b_transposed=transposed)["engine"] == engine


@pytest.mark.parametrize(("target", "stages"), [("sm_80", 2), ("sm_89", 2), ("gfx942", 1)])
def test_the_portable_kernel_takes_two_stages_where_they_fit(target, stages):
    sizes = dict.fromkeys("MNK", 4096)
    assert planned("tf32_mm", target, **sizes)["stages"] == stages


@pytest.mark.parametrize(
    ("target", "ocp", "fnuz"),
    [
        ("sm_80", "mma16", "mma16"),
        ("sm_89", "mma", "mma16"),
        ("gfx942", "plain", "mma"),
        ("gfx950", "mma", "plain"),
        ("gfx90a", "plain", "plain"),
        ("gfx1100", "plain", "plain"),
    ],
)
def test_each_target_gets_the_instruction_for_the_format(target, ocp, fnuz):
    for dtype, engine in [(torch.float8_e4m3fn, ocp), (torch.float8_e4m3fnuz, fnuz)]:
        assert planned(FP8, target, B=8, M=512, N=2048, K=2048, dtype=dtype)["engine"] == engine


def test_less_shared_memory_and_forced_axes_narrow_the_tiles():
    sizes = {"B": 2, "M": 4096, "N": 4096, "K": 4096}
    assert planned(FP8, smem=64 * 1024, **sizes)["smem_tier"] == 48 * 1024
    assert planned(FP8, forced={"engine": "mma16"}, **sizes)["tile_m"] == 128
    with pytest.raises(ValueError, match=r"no tile with engine=wgmma, tile_m=16. .* at specs/"):
        planned(FP8, forced={"engine": "wgmma", "tile_m": 16}, **sizes)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (PLAIN_TILE, "{engine: plain, tile_m: 64, stages: 1, ", "this tile has the keys engine, tile_m, stages"),
        (PLAIN_TILE, "{engine: mma, tile_m: 16, tile_n: 128, stages: 1, ", "this tile is listed twice"),
        (PLAIN_TILE, "{engine: plain, tile_m: tall, tile_n: 64, stages: 1, ", "'tall' does not fit the axis"),
        ("  splits:   ", "  stages:   ", "'stages' is an axis already"),
        ("optional: true, broadcast: true", "broadcast: true", "a required tensor cannot broadcast"),
        ("options:\n", "options:\n  other: {type: out}\n", "'other' cannot be of type out"),
        ("cost: warpsmith._families.fp8.cost.microseconds", "cost: time", "'time' is not a qualified name"),
    ],
)
def test_mistakes_in_a_spec(tmp_path, capsys, old, new, problem):
    (tmp_path / "specs").mkdir()
    edit(shutil.copy2(ROOT / f"specs/{FP8}.yaml", tmp_path / "specs/op.yaml"), old, new)
    assert generate(tmp_path, check=False) == 2
    assert problem in capsys.readouterr().err
