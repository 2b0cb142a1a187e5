"""HIP counts a launch's threads in 32 bits. A larger launch is split, or refused."""

from dataclasses import replace

import pytest
import torch

import warpsmith as ws
from support import as_bytes, edit
from warpsmith._core.targets import TARGETS


@pytest.mark.parametrize(
    ("lanes", "grid", "message"),
    [
        (64, "{1 << 26, 64}", "67108864 blocks of 64 threads, and this GPU takes 0 to 67108863"),
        (32, "{1ll << 31, 64}", "takes 0 to 2147483647"),
        (32, "{-1, 64}", "has -1 blocks"),
        (32, "{1, 1025}", "1 to 1024 threads"),
    ],
)
def test_the_simulator_refuses_what_its_target_would(project, lanes, grid, message):
    edit(project / "templates/fill.h", "{1, 64}", grid)
    with ws.simulate(lanes), pytest.raises(ws.LaunchError, match=message):
        ws.load_ops(project).fill(torch.zeros(4), 1.0)


@pytest.mark.parametrize("columns", [100, 64])
def test_row_quantisation_splits_a_launch_that_is_too_large(monkeypatch, columns):
    x = torch.randn(101, columns, dtype=torch.bfloat16)
    expected = ws.quantize_fp8_per_row(x)
    monkeypatch.setitem(TARGETS, "gfx942", replace(TARGETS["gfx942"], max_launch_threads=600))
    with ws.simulate(64, sanitize=True):
        for result, wanted in zip(ws.quantize_fp8_per_row(x), expected, strict=True):
            assert torch.equal(as_bytes(result), as_bytes(wanted))
