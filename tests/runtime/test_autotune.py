"""ws.autotune and stored winners. The probe reports which variant ran, and the clock is made to favour one."""

import json
import math
import shutil

import pytest
import torch

import warpsmith as ws
from fixtures.probe.generated.ops import probe
from support import FIXTURES, edit, run_python
from warpsmith._core import settings
from warpsmith._core.runtime import overrides, tuning, winners
from warpsmith._core.runtime.operator import Operator

SMALL_TIER = 49152


class Clock:
    """The smallest tier without unrolling is fastest, although the spec would take it last."""

    def __init__(self):
        self.timed = []

    def microseconds(self, call, repeats, before):
        for _ in range(2):
            before()
            tier, _, unroll, _ = call()[1].tolist()
        self.timed.append((tier, unroll))
        return tier + unroll


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "tuning_dir", lambda: tmp_path / "tuning")
    monkeypatch.setattr(winners, "_unsaved", {})
    yield tmp_path / "tuning"
    overrides.forget_plans()


@pytest.fixture
def clock(store, monkeypatch):
    clock = Clock()
    for timer in ("HostTimer", "DeviceTimer"):
        monkeypatch.setattr(tuning, timer, lambda: clock)
    return clock


def arguments(device, columns=200):
    return torch.randn(columns, device=device), torch.ones(1, dtype=torch.int32, device=device)


def ran(device, columns=200, op=probe):
    x, rate = arguments(device, columns)
    y, report = op(x, rate, scale=2)
    assert torch.equal(y, 2 * x)
    return report[0].item(), report[2].item()


def test_a_new_bucket_of_a_tuned_operator_makes_no_recipe(kernel_device, clock, monkeypatch):
    with ws.autotune():
        ran(kernel_device)
    ran(kernel_device, 300)
    made, recipe = [], Operator.recipe
    monkeypatch.setattr(Operator, "recipe", lambda *arguments: made.append(arguments) or recipe(*arguments))
    ran(kernel_device, 400)
    assert not made


def test_a_bucket_is_timed_once_and_its_winner_outlasts_the_block(kernel_device, clock):
    untuned = ran(kernel_device)
    assert untuned != (SMALL_TIER, 1) and not clock.timed
    assert "tuned" not in str(ws.explain(probe, *arguments(kernel_device)))
    with ws.autotune():
        assert ran(kernel_device) == (SMALL_TIER, 1)
        count = len(clock.timed)
        assert count == len(set(clock.timed)) >= 4
        assert ran(kernel_device, 204) == (SMALL_TIER, 1)
    assert (ran(kernel_device, 256), ran(kernel_device, 260), len(clock.timed)) == ((SMALL_TIER, 1), untuned, count)
    plan = ws.explain(probe, *arguments(kernel_device))
    assert plan.variant["smem_tier"] == "48KiB" and "stored winner" in plan.reasons["smem_tier"]


@pytest.mark.parametrize("step", [1, 2])
def test_mutated_arguments_end_as_after_one_call(kernel_device, clock, step):
    calls = torch.full((2 * step,), 10, device=kernel_device)
    with ws.autotune():
        probe(*arguments(kernel_device), calls[::step], step=3)
    assert clock.timed and calls.tolist() == [13, 10][:step] * 2


def test_a_winner_never_serves_a_size_that_its_rules_forbid(kernel_device, clock, monkeypatch):
    monkeypatch.setattr(clock, "microseconds", lambda call, *_, **__: 1e6 / call()[1][[0, 2]].sum().item())
    with ws.autotune():
        assert ran(kernel_device, 200)[1] == 4
    assert ran(kernel_device, 201)[1] == 1


def test_variants_that_the_first_size_ruled_out_are_timed_when_one_allows_them(kernel_device, clock):
    with ws.autotune():
        ran(kernel_device, 201)
        assert {unroll for _, unroll in clock.timed} == {1}
        assert ran(kernel_device, 200) == (SMALL_TIER, 1)
        assert {unroll for _, unroll in clock.timed} == {1, 4}


def test_a_forced_axis_holds_against_a_winner(kernel_device, clock):
    with ws.autotune():
        ran(kernel_device)
        with ws.force_variant(unroll=4):
            assert ran(kernel_device) == (SMALL_TIER, 4)
        assert ran(kernel_device) == (SMALL_TIER, 1)


def test_the_reference_has_nothing_to_tune(clock, store):
    with ws.autotune():
        assert ran("cpu") == (0, 0)
    assert not clock.timed and not store.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda _: "\0" * 100,
        lambda _: "[]",
        lambda _: "[" * 10**5,
        lambda _: '{"microseconds": {"gone": 1}}',
        *(
            lambda text, bad=bad: json.dumps({"microseconds": dict.fromkeys(json.loads(text)["microseconds"], bad)})
            for bad in ("soon", -1, math.nan, [], 10**400)
        ),
    ],
)
def test_a_damaged_entry_is_ignored_and_replaced(clock, store, damage):
    with ws.simulate():
        untuned = ran("cpu")
        with ws.autotune():
            ran("cpu")
        [entry] = store.rglob("*.json")
        entry.write_text(damage(entry.read_text()))
        overrides.forget_plans()
        assert ran("cpu") == untuned
        with ws.autotune():
            ran("cpu")
        assert ran("cpu") == (SMALL_TIER, 1)


def test_an_entry_belongs_to_one_model_of_gpu_and_one_build(clock, tmp_path):
    def is_tuned(op, target="sm_80"):
        with ws.simulate(target=target):
            return "stored winner" in str(ws.explain(op, *arguments("cpu")))

    folder = shutil.copytree(FIXTURES / "probe", tmp_path / "probe")
    op = ws.load_ops(folder).probe
    with ws.simulate(), ws.autotune():
        ran("cpu", op=op)
    assert is_tuned(op) and not is_tuned(op, "sm_89")
    edit(folder / "templates/probe/probe.h", "namespace probe {", "namespace probe {\nconstexpr int kNew = 1;")
    assert not is_tuned(ws.load_ops(folder).probe)


def test_a_cache_that_cannot_be_written_costs_only_the_storing(clock, store):
    store.write_text("a file where the folder would be")
    with ws.simulate():
        with ws.autotune(), pytest.warns(UserWarning, match="tuning of probe will end with this process"):
            ran("cpu")
        assert ran("cpu") == (SMALL_TIER, 1)


LATER = """
import contextlib, sys, torch, warpsmith as ws
from fixtures.probe.generated.ops import probe
device = "cuda" if torch.cuda.is_available() else "cpu"
inputs = torch.ones(200, device=device), torch.ones(1, dtype=torch.int32, device=device)
with ws.simulate(), ws.autotune() if sys.argv[1:] else contextlib.nullcontext():
    print(probe(*inputs)[1].tolist(), ws.explain(probe, *inputs))
"""


def test_a_later_process_uses_the_winner_until_the_cache_is_cleared(tmp_path):
    first = run_python("-c", LATER, "tune", WARPSMITH_CACHE_DIR=tmp_path)
    assert "stored winner" in first
    assert first.startswith(run_python("-c", LATER, WARPSMITH_CACHE_DIR=tmp_path))
    run_python("-m", "warpsmith", "cache", "clear", WARPSMITH_CACHE_DIR=tmp_path)
    assert not list(tmp_path.rglob("*.json"))


@pytest.mark.gpu
def test_nothing_is_timed_during_a_capture(clock):
    inputs, graph = arguments("cuda"), torch.cuda.CUDAGraph()
    probe(*inputs)
    with ws.autotune():
        with torch.cuda.graph(graph):
            y, _ = probe(*inputs, scale=2)
        graph.replay()
        assert torch.equal(y, 2 * inputs[0]) and not clock.timed
        assert ran("cuda") == (SMALL_TIER, 1)


@pytest.mark.gpu
def test_products_are_tuned_with_the_real_clock(store):
    a, b = torch.randn(40, 512, device="cuda"), torch.randn(512, 384, device="cuda")
    with ws.autotune():
        product = ws.mm(a, b, precision="tf32x3")
    torch.testing.assert_close(product, (a.double() @ b.double()).float(), rtol=1e-4, atol=1e-4)
    assert "stored winner" in str(ws.explain(ws.mm, a, b, precision="tf32x3"))


def test_benchmark_gives_the_device_and_wall_times_of_a_call():
    calls = []
    device_us, wall_us = ws.testing.benchmark(lambda: calls.append(1))
    assert wall_us > 0 and math.isnan(device_us) != torch.cuda.is_available() and 20 < len(calls) <= 203
    with pytest.raises(TypeError, match="call is of type Tensor; expected a function"):
        ws.testing.benchmark(torch.ones(1))
