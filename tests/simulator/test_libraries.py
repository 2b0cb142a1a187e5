"""CUB, cooperative groups and CUDA's other headers run in the simulator, and what it lacks is named in one line."""

import re

import pytest
import torch

import warpsmith as ws
from fixtures.features import reference
from fixtures.features.generated.ops import library
from jit.support import built
from support import FIXTURES, edit
from warpsmith._core.runtime.operator import OPERATORS, key_of
from warpsmith._core.targets import TARGETS

HEADER = FIXTURES / "features/templates/library.cuh"
X = torch.randint(-500, 500, (2, 192), dtype=torch.int32, generator=torch.Generator().manual_seed(0))


def line_of(comment):
    [number] = [
        index for index, line in enumerate(HEADER.read_text().splitlines(), 1) if line.endswith(f"// {comment}")
    ]
    return rf"{re.escape(str(HEADER))}:{number}\b"


@pytest.mark.parametrize("count", [1, 45, 96])
def test_every_collective_agrees_with_pytorch(kernel_device, count):
    found = library(X.to(kernel_device), count).cpu()

    for row, (actual, expected) in enumerate(
        zip(found.unbind(1), reference.library(X, count, 0).unbind(1), strict=True)
    ):
        assert torch.equal(actual, expected), row


@pytest.mark.parametrize(
    "arch", [pytest.param("sm_90a", marks=pytest.mark.nvcc), pytest.param("gfx942", marks=pytest.mark.hipcc)]
)
def test_the_same_source_builds_for_real_gpus(arch, unoptimised_host):
    operator = OPERATORS[key_of(library)]
    assert built(operator.recipe(operator.variants(TARGETS[arch])[0], TARGETS[arch])).is_file()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (1, f"race in shared memory: .* of storage at {line_of('used again')}"),
        pytest.param(4, "deadlock: it still waits at .*library.cuh", marks=pytest.mark.slow),
        (5, "race in shared memory: .* of message"),
        (6, rf"block 0, thread 0: assert\(fault != 6\) fails at {line_of('asserted')}"),
        (7, rf"assert\(call.fault != 7\) fails at {line_of('on the host')}"),
    ],
    ids=["storage", "spin", "relaxed", "assert", "host"],
)
def test_a_misuse_is_reported_with_its_line(fault, message):
    with ws.simulate(sanitize=True):
        with pytest.raises(ws.SimulationError, match=message):
            library(X, 96, fault=fault)
        assert library(X, 96).any()


@pytest.mark.parametrize("fault", [2, 3], ids=["a reduction outside thread 0", "a copy that is not waited for"])
def test_what_cuda_leaves_undefined_is_poison(fault):
    with ws.simulate(sanitize=True):
        right, wrong = library(X, 96), library(X, 96, fault=fault)
    assert set(wrong[wrong != right].tolist()) == {-1}


def failure_with(project, statement, include="primitives/launcher.h", **simulation):
    edit(project / "templates/fill.h", "namespace minimal {", f'#include "{include}"\nnamespace minimal {{')
    edit(project / "templates/fill.h", "  for (", f"  {statement};\n  for (")
    with ws.simulate(**simulation), pytest.raises(ws.BuildError) as failure:
        ws.load_ops(project).fill(torch.zeros(1), 1.0)
    [_, line] = str(failure.value).splitlines()
    return line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("include", "statement", "lack"),
    [
        ("mma.h", "", "does not know mma.h"),
        ("cuda.h", "call.x[0] = __vadd4(1, 2)", "does not know __vadd4"),
        ("cub/cub.cuh", "cub::BlockHistogram<int, 64, 1, 4> histogram", "does not know BlockHistogram"),
        ("cooperative_groups.h", "cooperative_groups::this_grid().sync()", "does not know sync"),
        ("cuda.h", 'asm("ex2.approx.f32 %0, %0;" : "+f"(call.x[0]))', "cannot run inline PTX"),
    ],
)
def test_anything_else_is_named_in_one_line_with_the_way_round(project, include, statement, lack):
    line = failure_with(project, statement, include)
    assert re.match(rf".*/fill.h:\d+: the simulator {lack}.*#if !defined\(WS_SIMULATOR\).*cuda_only: true", line)


WGMMA = "ws::hopper::Sums<{}> sums; ws::hopper::multiply(sums, 1, 1, false, ws::{}{{}})"


@pytest.mark.slow
@pytest.mark.nvcc
@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (WGMMA.format(64, "bfloat16"), "with A in shared memory"),
        (WGMMA.format(80, "tfloat32"), "a wgmma has 16, 32"),
        ("atomicAdd(reinterpret_cast<int64_t*>(call.x), 1)", "atomicAdd has no overload"),
        ("__ldg(reinterpret_cast<const ws::Line*>(call.x))", "__ldg takes a number"),
    ],
)
def test_it_takes_only_what_nvcc_builds(project, statement, message):
    assert message in failure_with(project, statement, "hopper/units.h", target="sm_90a")
    operator = OPERATORS[key_of(ws.load_ops(project).fill)]
    with pytest.raises(ws.BuildError, match="no instance of overloaded function"):
        built(operator.recipe({"warp_size": 32}, TARGETS["sm_90a"]))


@pytest.mark.slow
def test_printf_appears_before_the_call_returns(project, capfd):
    edit(project / "templates/fill.h", "  for (", '  if (threadIdx.x == 3) printf("n is %d", int(call.n));\n  for (')
    with ws.simulate(sanitize=True):
        ws.load_ops(project).fill(torch.zeros(9), 1.0)
    assert capfd.readouterr().out == "n is 9"
