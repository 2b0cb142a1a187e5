"""The simulator runs correct kernels as a GPU would, and catches planted faults."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import warpsmith as ws
from fixtures.primitives.generated.ops import convert, faulty
from support import FIXTURES, declared, run_python
from warpsmith._core.jit.libraries import find_or_build
from warpsmith._core.runtime.devices import Processor
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.targets import TARGETS, simulated_target

X = torch.arange(1000, 1256, dtype=torch.int32)
WIDTHS = pytest.mark.parametrize("width", [32, 64])


def run(fault, width, **options):
    with ws.simulate(width, **options):
        return faulty(X, fault)


def correct(width):
    return X.view(2, 128).roll(-1, 1).flatten() + torch.arange(256, dtype=torch.int32) % width


@WIDTHS
@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("sanitize", [False, True])
def test_a_correct_kernel_passes_under_every_schedule(width, reverse, sanitize):
    assert torch.equal(run("none", width, reverse=reverse, sanitize=sanitize), correct(width))


@pytest.mark.parametrize("fault", ["narrow_ballot", "narrow_shift"])
def test_a_32_bit_mask_passes_at_32_lanes_and_is_wrong_at_64(fault):
    assert torch.equal(run(fault, 32), correct(32))
    assert not torch.equal(run(fault, 64), correct(64))


@WIDTHS
@pytest.mark.parametrize("fault", ["missing_barrier", "block_order"])
def test_reversing_the_schedule_exposes_a_race(fault, width):
    assert not torch.equal(run(fault, width), run(fault, width, reverse=True))


@WIDTHS
@pytest.mark.parametrize(
    ("fault", "report"),
    [
        ("split_barrier", r"divergent barrier: thread 0 waits at .*faulty.h:\d+, and thread 64 at .*faulty.h:\d+"),
        ("skipped_barrier", "divergent barrier: .* thread 64 has exited"),
        ("exited_lane", "inactive lane .* thread 5 has exited"),
        ("split_shuffle", "inactive lane"),
        ("lane_out_of_range", r"shuffle from lane (32 of 32|64 of 64)"),
        ("static_overrun", "shared memory overrun"),
        ("dynamic_overrun", "shared memory overrun"),
    ],
)
def test_reports(fault, report, width):
    with pytest.raises(ws.SimulationError, match=report):
        run(fault, width)
    assert torch.equal(run("none", width), correct(width))


@pytest.mark.parametrize(
    ("fault", "report"),
    [
        ("narrow_shift", r"thread 32: undefined behaviour at .*faulty.h:\d+: a shift"),
        ("missing_barrier", "race in shared memory"),
        ("missing_warp_barrier", "race in shared memory"),
        ("static_overrun", "block 0, thread 127: shared memory overrun"),
        ("read_past_tensor", "block 1, thread 127: out of bounds: a read of 4 bytes"),
        ("write_past_tensor", "block 1, thread 127: out of bounds: a write of 4 bytes"),
        ("misaligned_line", "a misaligned access"),
        ("misaligned_atomic", "a misaligned access"),
    ],
)
def test_sanitizer_reports(fault, report):
    with pytest.raises(ws.SimulationError, match=report):
        run(fault, 64, sanitize=True)


def test_a_report_names_the_line():
    with pytest.raises(ws.SimulationError) as failure:
        run("narrow_shift", 64, sanitize=True)
    line = int(re.search(r"faulty.h:(\d+)", str(failure.value))[1])
    assert "1u << ws::lane_index()" in (FIXTURES / "primitives/templates/faulty.h").read_text().splitlines()[line - 1]


def test_outputs_start_poisoned():
    assert run("unwritten_output", 32)[7] == -1


@pytest.mark.parametrize("dtype", declared("fixtures_primitives::convert", "dtype"), ids=str)
def test_conversions_and_atomics_match_pytorch(kernel_device, dtype):
    patterns = torch.arange(2**16).to(torch.int16 if dtype.itemsize == 2 else torch.uint8).view(dtype)
    exact = patterns.float()
    ties = ((exact.double() + exact.double().roll(1)) / 2).float()
    floats = torch.cat([exact, ties, ties.nextafter(ties * 2), ties.nextafter(ties * 0), exact * 1000])
    count, total = torch.zeros(1, dtype=torch.int64, device=kernel_device), torch.zeros(1, device=kernel_device)
    narrowed, widened = convert(floats.to(kernel_device), patterns.repeat(5).to(kernel_device), count, total)

    limit = torch.finfo(dtype).max if dtype.itemsize == 1 else torch.inf
    for actual, expected in [(narrowed, floats.clamp(-limit, limit).to(dtype)), (widened, exact.repeat(5))]:
        actual, expected = actual.cpu().float(), expected.float()
        assert torch.equal(actual.isnan(), expected.isnan())
        assert torch.equal(actual.view(torch.int32)[~actual.isnan()], expected.view(torch.int32)[~actual.isnan()])
    assert (count.item(), total.item()) == (len(floats) << 32, len(floats) / 2)


def test_explain_names_the_simulator_only_inside_the_block():
    with ws.simulate(warp_size=64):
        plan = ws.explain(ws.mx4_quantize, torch.ones(32))
    assert (plan.backend, plan.variant["warp_size"]) == ("simulator", "64")
    assert ws.explain(ws.mx4_quantize, torch.ones(32)).backend == "reference"


def test_threads_may_simulate_at_once():
    with ws.simulate(), ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: faulty(X, "none"), range(40)))
    assert all(torch.equal(result, correct(32)) for result in results)


def test_libraries_share_their_stacks():
    """Stacks for each library would use up the memory mappings that Linux allows a process."""
    script = """
import itertools, pathlib, torch, warpsmith as ws
from fixtures.primitives.generated.ops import faulty

def mappings():
    return len(pathlib.Path("/proc/self/maps").read_text().splitlines())

counts = []
for width, sanitize in [*itertools.product([32, 64], [False, True])] * 2:
    with ws.simulate(width, sanitize=sanitize):
        assert faulty(torch.arange(256, dtype=torch.int32), "none")[0] == 1
    counts.append(mappings())
print(counts[-1] - counts[0])
"""
    threads_in_a_block = 128
    assert int(run_python("-c", script).split("\n")[0]) < threads_in_a_block


def test_a_library_of_the_other_width_is_refused(monkeypatch):
    operator, variant = OPERATORS["fixtures_primitives::faulty"], {"warp_size": 32, "fault": "none"}
    kernel = Kernel(operator, variant, Processor("an MI300", TARGETS["gfx942"], 65536, 304))
    library = find_or_build(operator.recipe(variant, simulated_target(32, sanitize=False)))
    monkeypatch.setattr(kernel, "_path", lambda: library)
    with pytest.raises(ws.LaunchError, match="built for warps of 32 lanes, and an MI300 has 64"):
        kernel._open()


def test_a_bad_width():
    with pytest.raises(ValueError, match="warp_size is 16; expected 32 or 64"):
        run("none", 16)
