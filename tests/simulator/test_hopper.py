"""The model of Hopper's asynchronous units notices mistakes that are planted in the real pipeline."""

import shutil

import pytest
import torch

import warpsmith as ws
from support import ROOT, edit

KERNEL, MAINLOOP, EPILOGUE = (f"gemm/pipeline/{name}.h" for name in ("kernel", "mainloop", "epilogue"))


def is_right_with(folder, header, old, new):
    """Runs one tile of more steps than the ring has stages, with the folder's own copy of a header."""
    for path in ("specs/fp8_mm.yaml", f"templates/{header}"):
        (folder / path).parent.mkdir(parents=True)
        shutil.copy2(ROOT / path, folder / path)
    edit(folder / "templates" / header, old, new)
    tile = {"engine": "wgmma", "tile_m": 64, "tile_n": 128}
    rule = " and ".join(f"{axis} == {value}" for axis, value in tile.items())
    edit(
        folder / "specs/fp8_mm.yaml",
        "tile_set:",
        f"require: [{{rule: {rule}, why: one tile builds quickly}}]\ntile_set:",
    )
    x, w = (torch.randint(-2, 3, (rows, 1536)).float() for rows in (64, 128))
    operands = x.to(torch.float8_e4m3fn), w.to(torch.float8_e4m3fn), torch.ones(1), torch.ones(1)
    alone = dict.fromkeys(("cluster_m", "cluster_n", "splits"), 1)
    with ws.simulate(target="sm_90a"), ws.force_variant(**tile, **alone):
        y = ws.load_ops(folder).fp8_mm(*operands, False, False, "fast", torch.float32)
    return torch.equal(y, x @ w.T)


def test_a_harmless_edit_changes_nothing(tmp_path):
    assert is_right_with(tmp_path, MAINLOOP, "wait_for_products<1>", "wait_for_products<0>")


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        pytest.param(MAINLOOP, "wait_for_products<1>", "wait_for_products<2>", id="a stage is released early"),
        pytest.param(
            EPILOGUE, "wait_for_stores<kAlternates ? 1 : 0>", "wait_for_stores<2>", id="a box is refilled early"
        ),
    ],
)
def test_a_missing_wait_spoils_the_result(tmp_path, header, old, new):
    assert not is_right_with(tmp_path, header, old, new)


def test_a_barrier_that_never_completes_is_named(tmp_path):
    with pytest.raises(ws.SimulationError, match=r"deadlock.*ring\.h:\d+"):
        is_right_with(tmp_path, KERNEL, "barriers_.init(kWarps,", "barriers_.init(kWarps + 1,")
