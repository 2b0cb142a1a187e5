"""The shipped specs' own axes drive their kernels: tiers, optimizers and dtypes."""

import re
import shutil

import pytest
import torch

import warpsmith as ws
from support import ROOT, edit


def with_edit(tmp_path, op, *changes):
    (tmp_path / "specs").mkdir()
    spec = shutil.copy2(ROOT / f"specs/{op}.yaml", tmp_path / f"specs/{op}.yaml")
    for old, new in changes:
        edit(spec, old, new)
    return getattr(ws.load_ops(tmp_path), op)


def shared_memory_used(monkeypatch, call):
    """The simulator says how much a kernel needs when it is offered too little."""
    needed = 64
    while True:
        monkeypatch.setattr("warpsmith._core.runtime.simulated._STATIC_SMEM", {"cuda": needed})
        try:
            call()
            return needed
        except ws.SimulationError as error:
            needed = int(re.search(r"has (\d+) bytes of static", str(error))[1])


def embedding(path):
    grad, ids = torch.randn(1000, 16), torch.randint(70_000, (1000,)) // 7 * 7
    changes = [("values: [48KiB]", "values: [48KiB, 24KiB]"), ("[float64, float32, float16, bfloat16]", "[float32]")]
    return "embedding_dense_backward", changes, ("48KiB", "24KiB"), {"path": path}, (grad, ids, 70_000)


def mx4():
    changes = [("values: [16KiB]", "values: [32KiB, 8KiB]"), ("[8, 16, 32, 64, 128, 256, 512, 1024]", "[32]")]
    return "mx4_quantize", changes, ("32KiB", "8KiB"), {}, (torch.randn(9, 3000),)


@pytest.mark.parametrize(
    "make", [lambda: embedding("sorted"), lambda: embedding("direct"), mx4], ids=["sort", "direct", "mx4"]
)
def test_two_tiers_use_different_amounts_and_agree(tmp_path, monkeypatch, make):
    name, changes, tiers, forced, arguments = make()
    op, used, results = with_edit(tmp_path, name, *changes), [], []
    for tier in tiers:
        with ws.simulate(sanitize=True), ws.force_variant(op, smem_tier=tier, **forced), monkeypatch.context() as patch:
            results.append(op(*arguments))
            used.append(shared_memory_used(patch, lambda: op(*arguments)))
    assert used[0] > 1.3 * used[1] and torch.equal(*results)
    torch.testing.assert_close(results[0], op(*arguments))


@pytest.mark.parametrize(
    ("name", "old", "new", "arguments"),
    [
        ("mx4_quantize", "float16, bfloat16]", "int32]", (torch.ones(32).int(),)),
        ("quantize_fp8_per_row", "[float32, float16, bfloat16]", "[int16]", (torch.ones(2, 8).short(),)),
        ("embedding_dense_backward", "float16, bfloat16]", "int8]", (torch.ones(2, 8).char(), torch.ones(2).long(), 3)),
    ],
)
def test_a_dtype_that_a_kernel_cannot_serve_gets_one_line(tmp_path, name, old, new, arguments):
    op = with_edit(tmp_path, name, (old, new))
    with ws.simulate(), pytest.raises(ws.BuildError) as failure:
        op(*arguments)
    assert re.fullmatch(r".* did not build:\n.*static.assert.* takes a dtype of .*float32.*", str(failure.value))
