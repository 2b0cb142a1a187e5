"""Checkpoints of ws.compat.fbgemm's training module, and of FBGEMM's own."""

import pytest
import torch

from compat.support import ROWS, build, fill, ours, training_script
from tbe.oracle import random_batch
from tbe.support import assert_same


def step(module):
    torch.manual_seed(3)
    module(*random_batch(ROWS, 6, 5)).square().sum().backward()
    return module.split_embedding_weights(), module.split_optimizer_states()


@pytest.mark.parametrize("in_place", [False, True])
def test_the_learning_rate_is_the_programs(in_place):
    source, module, twin = (fill(build(ours, learning_rate=rate)) for rate in (0.5, 0.001, 0.001))
    stored = source.state_dict()
    if in_place:  # as torch.distributed.checkpoint loads
        stored = {key: view.copy_(stored[key]) for key, view in module.state_dict().items()}
    module.load_state_dict(stored)
    assert module.get_learning_rate() == pytest.approx(0.001)
    torch.testing.assert_close(step(module), step(twin), rtol=0, atol=0)


@pytest.mark.parametrize("optimizer", ["EXACT_SGD", "EXACT_ADAGRAD", "EXACT_ROWWISE_ADAGRAD"])
def test_fbgemms_checkpoint_resumes(theirs, optimizer):
    source, module = (build(fb, optimizer=f"OptimType.{optimizer}", eps=0.1) for fb in (theirs, ours))
    training_script(source)
    source.set_learning_rate(0.01)
    assert not any(torch.nn.Sequential(module).load_state_dict(torch.nn.Sequential(source).state_dict()))
    torch.testing.assert_close(step(module), step(source))


def test_rows_in_fbgemms_cache_and_its_step_are_taken(theirs):
    """Only its GPU build has either, so they are added to a checkpoint in its layout."""
    source, module = fill(build(theirs)), build(ours)
    expected, cache = [table.clone() for table in source.split_embedding_weights()], torch.randn(32, 20)
    tags = torch.full((1, 32), -1).index_put((torch.tensor([0, 0]), torch.tensor([4, 9])), torch.tensor([16, 2]))
    extras = {"lxu_cache_state": tags, "lxu_cache_weights": cache, "iter": torch.tensor([7])}
    module.load_state_dict(source.state_dict() | extras | {"cache_hash_size_cumsum": torch.tensor([-1, -1, 0, 17])})
    expected[1][[16, 2]] = cache[[4, 9]]
    torch.testing.assert_close(module.split_embedding_weights(), expected, rtol=0, atol=0)
    assert module.state_dict()["tables.step"] == 7


@pytest.mark.parametrize(
    ("options", "dropped", "message"),
    [
        ({"shapes": [(300, 8), (18, 20)]}, "", r"rows_per_table is \[300, 300, 18\]"),
        ({"shapes": [(300, 12), (17, 20)]}, "", "D_offsets is"),
        ({"weights_precision": "SparseType.FP16"}, "", "weights is of torch.float16"),
        ({"optimizer": "OptimType.EXACT_ADAGRAD"}, "", "momentum1 has 2740 elements; expected 0"),
        ({}, "weights_placements", "weights_placements is missing"),
    ],
)
def test_one_that_does_not_fit_changes_nothing(theirs, options, dropped, message):
    stored, (module, twin) = build(theirs, **options).state_dict(), (fill(build(ours)) for _ in range(2))
    twin.load_state_dict(module.state_dict())
    with pytest.raises(RuntimeError, match=message):
        module.load_state_dict({key: value for key, value in stored.items() if key != dropped})
    assert_same(module, twin)
