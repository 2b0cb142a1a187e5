"""By default a bad index raises: at once on the CPU, and at a later lookup on a GPU."""

import copy

import pytest
import torch

import warpsmith as ws
from tbe.support import assert_same

WRAPS = {
    "eager": lambda module, batch: module,
    "compiled": lambda module, batch: torch.compile(module, fullgraph=True),
    "in CUDA graphs": lambda module, batch: torch.compile(module, fullgraph=True, mode="reduce-overhead"),
    "exported": lambda module, batch: torch.export.export(module, batch).module(),
}


def make(kind, place):
    module = ws.TableBatchedEmbedding([ws.Table(10, 4, "cached" if kind == "cached" else "device")], device=place)
    return ws.QuantizedTableBatchedEmbedding.from_float(module) if kind == "served" else module


def ways():
    for place in ("cpu", "cuda"):
        for kind, way in ((kind, way) for kind in ("trained", "cached", "served") for way in WRAPS):
            if (kind, way) != ("cached", "exported") and (place, way) != ("cpu", "in CUDA graphs"):
                yield pytest.param(place, kind, way, marks=[pytest.mark.gpu] * (place == "cuda"))


@pytest.mark.parametrize(("place", "kind", "way"), list(ways()))
def test_it_raises_and_the_module_stays_usable(place, kind, way):
    torch.compiler.reset()
    module, offsets = make(kind, place), torch.tensor([0, 1], device=place)
    before, (good, bad) = copy.deepcopy(module), torch.tensor([[3], [10]], device=place)
    good, bad = good.clone(), bad.clone()
    call = WRAPS[way](module, (good, offsets))
    for _ in range(3):
        expected = call(good, offsets).detach().cpu()
    with pytest.raises(IndexError, match=r"out of range|indices\[0\] is 10"):
        output = call(bad, offsets)
        assert place == "cuda" and not output.any()
        call(good, offsets)
    assert torch.equal(call(good, offsets).cpu(), expected)
    assert_same(module, before)


@pytest.mark.gpu
@pytest.mark.parametrize("kind", ["trained", "cached", "served"])
def test_it_never_synchronises(kind):
    module, batch = make(kind, "cuda"), (torch.tensor([3], device="cuda"), torch.tensor([0, 1], device="cuda"))
    optimizer = torch.optim.Adam([*module.parameters(), torch.zeros(1)])
    try:
        for mode in ("default", "error", "error"):
            torch.cuda.set_sync_debug_mode(mode)
            if (output := module(*batch)).requires_grad:
                output.sum().backward()
                torch.nn.utils.clip_grad_norm_(module.parameters(), 1)
                optimizer.step()
                optimizer.zero_grad()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert module.bad_index_count() == 0


def test_single_rows_that_the_host_can_check_raise_at_once(device):
    module = make("cached", device)
    before = copy.deepcopy(module)
    with pytest.raises(IndexError, match=r"rows\[1\] is 10"):
        module.write_rows(0, [3, 10], torch.zeros(2, 4))
    assert_same(module, before)
