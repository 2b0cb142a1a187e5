"""The public GEMM layer, through an operator that is written as a user's would be."""

import itertools
import runpy
import shutil

import pytest
import torch

import warpsmith as ws
from fixtures.epilogues import reference
from fixtures.epilogues.generated.ops.every_operand import OPERATOR, every_operand
from gemm.support import running, tile_cases
from manual.support import blocks
from support import ROOT, Guarded, edit
from warpsmith._cli import main

# The layouts, whether columns are paired, and whether the groups are ragged.
EVERY_KIND = list(itertools.product(["k_major", "m_major"], ["k_major", "n_major"], [False, True], [True, False]))
SOME_KINDS = [
    ("m_major", "k_major", True, True),
    ("k_major", "n_major", False, False),
    ("m_major", "n_major", True, False),
]
ON_A_GPU = [*SOME_KINDS, ("k_major", "k_major", True, False), ("m_major", "n_major", False, True)]


def check(device, a_layout, b_layout, paired, ragged, m, n, k, in_halves):
    """Small integers, which every kernel adds exactly."""

    def draw(*shape, dtype=torch.bfloat16):
        return torch.randint(-2, 3, shape, device=device).to(dtype)

    ends = torch.tensor([3, 3, m - 21, m - 9] if ragged else [m, 0, 19], dtype=torch.int32, device=device)
    batches, groups, width = 1 if ragged else len(ends), len(ends), n >> paired
    a = draw(batches, *(m, k) if a_layout == "k_major" else (k, m))
    b = draw(groups, *(n, k) if b_layout == "k_major" else (k, n))
    operands = draw(batches, m, dtype=torch.float32), draw(groups, n), draw(groups, width)
    arguments = a, b, a_layout, b_layout, m, n, k, paired, in_halves, ragged, ends, 0.5, *operands
    arguments += (draw(batches, m, width, dtype=torch.float16),)
    outs = [Guarded((batches, m, width), torch.float32, device) for _ in range(2)]
    results = every_operand(*arguments, out=tuple(each.tensor for each in outs))
    torch.testing.assert_close(results, reference.every_operand(*arguments), rtol=0, atol=0)
    assert all(each.guards_intact() for each in outs)


@pytest.mark.parametrize(
    ("target", "tile"), tile_cases(OPERATOR.key, ["sm_80", "sm_90a", "gfx90a", "gfx1100"], every_launch=True)
)
def test_every_kernel_applies_the_epilogue_in_every_layout(target, tile):
    k, is_tiled = 64 * tile["splits"] + 72, not tile["engine"].startswith("wgmma")
    with running(target, tile) as device:
        on_gpu = device.type == "cuda"
        sizes = [(tile["tile_m"] + 40, 144, k)] + [(37, 22, k + 1)] * is_tiled + [(2056, 2192, 5 * k)] * on_gpu
        for kind, (m, n, depth) in itertools.product(ON_A_GPU if on_gpu else SOME_KINDS[: 2 if is_tiled else 3], sizes):
            for in_halves in (True, False)[: 1 + kind[2]]:
                check(device, *kind, m, n, depth, in_halves)


def test_every_kind_has_variants():
    names = ("a_layout", "b_layout", "paired", "ragged")
    variants = OPERATOR.variants(ws._core.targets.TARGETS["sm_90a"])
    assert {tuple(each[name] for name in names) for each in variants if each["engine"] == "wgmma"} == set(EVERY_KIND)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("float of_output, float of_element", "float of_output", "an epilogue's functor needs"),
        ("PerElement(call.of_elements)", "call.of_elements", "an epilogue's functor needs"),
        ("into(call.first, call.second)", "into(call.first)", "into two if with a Pair"),
        ("dense(call, call.a, call.b)", "Operands<ws::bfloat16>{}", "no mainloop for these operands"),
    ],
)
def test_a_policy_that_does_not_fit_fails_with_one_static_assert(tmp_path, old, new, message):
    shutil.copytree(ROOT / "tests/fixtures/epilogues", tmp_path / "own", ignore=shutil.ignore_patterns("generated"))
    header = tmp_path / "own/templates/every_operand.h"
    header.write_text(header.read_text().replace(old, new).replace("value * of_element", "value"))
    edit(tmp_path / "own/specs/every_operand.yaml", "rule: tile_n == 128", "rule: tile_m == 128 and tile_n == 128")
    a, ends, vector = torch.ones(1, 8, 8).bfloat16(), torch.tensor([8], dtype=torch.int32), torch.ones(1, 8)
    arguments = (
        a,
        a,
        "k_major",
        "k_major",
        8,
        8,
        8,
        False,
        False,
        True,
        ends,
        1.0,
        vector,
        vector.half(),
        a[:, 0],
        a.half(),
    )
    with ws.simulate(), pytest.raises(ws.BuildError) as raised:
        ws.load_ops(tmp_path / "own").every_operand(*arguments)
    [error] = [line for line in str(raised.value).splitlines() if "error:" in line]
    assert "static assert" in error and message in error


@pytest.mark.parametrize("where", ["sm_90a", pytest.param("gpu", marks=pytest.mark.gpu)])
@pytest.mark.slow
def test_the_scaffold_is_short_and_passes_its_own_checks(tmp_path, where):
    folder = tmp_path / "fused"
    assert main(["new", str(folder), "--gemm"]) == 0
    written = [path.read_text() for path in (folder / "specs/fused.yaml", folder / "templates/fused.h")]
    assert sum(len(text.splitlines()) for text in written) <= 50
    [shown] = [text for _, language, text in blocks("gemm.md") if language == "cpp"]
    assert shown in written[1]
    ws.testing.check_generated(folder)
    tile = {"engine": "wgmma", "tile_m": 64, "tile_n": 64, "cluster_m": 1, "cluster_n": 1, "splits": 2}
    only = {"dtype": "bfloat16", **({"tile_n": 128} if where == "gpu" else tile)}
    tests = runpy.run_path(str(folder / "test_fused.py"))
    ws.testing.check_operator(tests["ops"].fused, targets=[where], only=only, **tests["CHECKED"])
