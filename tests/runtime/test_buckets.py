"""A new size reuses its bucket's plan, and no call interprets a spec."""

import random
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import warpsmith as ws
from fixtures.probe.generated.ops import probe
from warpsmith._core.runtime import overrides, plans
from warpsmith._core.runtime.buckets import bucket
from warpsmith._core.runtime.operator import OPERATORS

RATE = torch.ones(1, dtype=torch.int32)


def python_calls(action):
    """The name of each Python function that runs."""
    names = []
    sys.setprofile(lambda frame, event, _: event == "call" and names.append(frame.f_code.co_name))
    try:
        action()
    finally:
        sys.setprofile(None)
    return names


@given(st.integers(1024, 2**62))
def test_a_bucket_of_large_sizes_spans_at_most_an_eighth(size):
    assert bucket(size) <= bucket(size + 1) and bucket(size) < bucket(size + size // 8 + 1)


def test_small_sizes_share_a_bucket_only_if_they_need_as_many_tiles():
    assert len({bucket(size) for size in range(1, 301)}) < 20
    assert all(bucket(size) < bucket(size + 1) for size in range(0, 1025, 64))


def fp8_product(device, rows):
    xq, wq = (torch.ones(1, count, 64, device=device).to(torch.float8_e4m3fn) for count in (rows, 16))
    scales = torch.ones(1, rows, device=device), torch.ones(1, 16, device=device)
    return lambda: ws.f8f8bf16_rowwise_batched(xq, wq, *scales)


def tf32_product(device, rows):
    a, b = torch.ones(rows, 64, device=device), torch.ones(64, 16, device=device)
    return lambda: ws.mm(a, b, precision="tf32")


def table_step(device, ids):
    module = ws.TableBatchedEmbedding([ws.Table(9, 8)], device=device)
    batch = torch.ones(ids, dtype=torch.int64, device=device), torch.tensor([0, ids], device=device)
    return lambda: module(*batch).sum().backward()


def own_operator(device, columns):
    inputs = torch.ones(columns, device=device), RATE.to(device)
    return lambda: probe(*inputs)


@pytest.mark.parametrize("make", [fp8_product, tf32_product, table_step, own_operator])
def test_a_new_size_runs_no_more_python_than_an_old_one(kernel_device, make):
    """ws.mm asks Python once for each exact shape, whether cuBLAS gets it."""
    for _ in range(2):  # the first loads the binding, and the second gives it a plan
        make(kernel_device, 69)()
    old, new = (python_calls(make(kernel_device, size)) for size in (69, 71))
    assert (new == old or make is tf32_product) and "is_dynamo_compiling" in new
    assert not {"describe", "allows", "estimate"} & set(new)


def test_rules_are_judged_at_the_exact_size(kernel_device):
    unrolls = [own_operator(kernel_device, columns)()[1][2].item() for columns in (200, 201, 204, 202)]
    assert unrolls == [4, 1, 4, 1]


def test_the_choice_does_not_depend_on_which_size_came_first():
    def kernels(order):
        overrides.forget_plans()
        a = torch.randn(max(order), 512, generator=torch.Generator().manual_seed(0))
        return {rows: ws.mm(a[:rows], a[:16].T, precision="tf32").tolist() for rows in order}

    sizes = [17, 20, 24, 33, 48]
    with ws.simulate():
        assert kernels(sizes) == kernels(random.Random(1).sample(sizes, len(sizes)))


def test_the_plan_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(plans, "MAX_PLANS", 3)
    overrides.forget_plans()
    for columns in range(1, 20):
        probe(torch.ones(columns), RATE)
    assert 0 < len(OPERATORS["fixtures_probe::probe"].plans._plans) <= 3


def sum_rows(device, tokens):
    return ws.embedding_dense_backward(
        torch.ones(tokens, 4, device=device), torch.zeros(tokens, device=device).long(), 2
    )


def test_a_size_that_repeats_still_obeys_a_new_pin(kernel_device):
    sum_rows(kernel_device, 4000)
    with ws.force_variant(path="direct"), pytest.raises(ValueError, match="one block must be able to hold every index"):
        sum_rows(kernel_device, 4000)
