"""The sanitizer finds races in global memory and broken limits, and names the line and the tensor."""

import re

import pytest
import torch

import warpsmith as ws
from fixtures.features.generated.ops import broken
from support import FIXTURES

HEADER = FIXTURES / "features/templates/broken.h"
X = torch.arange(256, dtype=torch.int32)


def line_of(name):
    [number] = [index for index, line in enumerate(HEADER.read_text().splitlines(), 1) if line.endswith(f"// {name}")]
    return f"{HEADER}:{number}"


@pytest.mark.parametrize("lanes", [32, 64])
@pytest.mark.parametrize(
    ("fault", "name", "message"),
    [
        (1, "unprotected sum", "race in global memory: .* element 0 of y"),
        (2, "both blocks write", "element 7 of y .* of another block wrote it"),
        (3, "read without a barrier", "race in global memory: .* of y .* no barrier"),
        (4, "handed over with no fence", "of y .* no fence and atomic"),
        (5, "past the end", "a read of 4 bytes .* element 256 of x, which has 256"),
        (6, "shared without a barrier", "race in shared memory: .* of first"),
        (7, "over the tier", "uses 16896 bytes of shared memory .* smem_tier is 1024"),
        (9, "atomic past the end", "element 256 of y"),
        (13, "a fence too late", "element 0 of y .* no fence and atomic"),
        (14, "never set", "uninitialised shared memory: .* of most"),
        (17, "a word of a byte", "race in global memory: .* of y .* no barrier"),
        (18, "a byte of a word", "race in global memory: .* of y .* no barrier"),
        (10, "bounds", "allows 64 threads in a block, and is launched with 128"),
    ],
)
def test_a_report_names_the_line_and_the_tensor(lanes, fault, name, message):
    with (
        ws.simulate(lanes, sanitize=True, reverse=lanes == 64),
        pytest.raises(ws.SimulationError, match=message) as failure,
    ):
        broken(X, fault)
    assert re.search(rf"{re.escape(line_of(name))}\b", str(failure.value))


def test_static_shared_memory_has_nvccs_limit_only_on_nvidia():
    with (
        ws.simulate(32, sanitize=True),
        pytest.raises(ws.SimulationError, match=r"60512 bytes of static .* allows 49152"),
    ):
        broken(X, 8, "large")
    with ws.simulate(64, sanitize=True, reverse=True):
        assert not broken(X, 8, "large").any()


def test_harmless_code_is_not_reported_even_after_a_report():
    with ws.simulate(sanitize=True):
        with pytest.raises(ws.SimulationError):
            broken(X, 2)
        assert broken(X, 11)[0] == 5
        assert broken(X, 15)[0] == 256
        assert torch.equal(broken(X, 12)[:128], 2 * X[:128])


@pytest.mark.parametrize("lanes", [32, 64])
def test_cudas_warps_have_32_lanes_at_either_width(lanes):
    with ws.simulate(lanes, sanitize=True, reverse=lanes == 64):
        assert broken(X, 16)[:64].tolist() == [sum(range(32)) + 8] * 32 + [sum(range(32, 64)) + 8] * 32
