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


def filled_by(project, statements, **simulation):
    """What the statements leave in x, in a block of 64 threads."""
    headers = "".join(
        f"#include <{each}>\n" for each in ("cub/cub.cuh", "cuda/atomic", "cuda_fp8.h", "cooperative_groups.h")
    )
    start = f"{headers}namespace minimal {{\ntemplate <class Call> __global__ void fill_kernel(Call call) {{"
    text = (project / "templates/fill.h").read_text()
    host = text[text.index("template <class Call>\nvoid fill") :]
    body = f"const int t = threadIdx.x; float* const x = call.x;\n{statements}\n}}\n"
    (project / "templates/fill.h").write_text(f"{start}{body}{host}")
    with ws.simulate(**simulation):
        ws.load_ops(project).fill(x := torch.zeros(64), 0.0)
    return x.tolist()


LOCKED = "__shared__ int lock, sum; if (!t) lock = 1, sum = 0; __syncthreads(); cuda::atomic_ref<int> ref(lock);"
SNIPPETS = {
    "spin locks": (
        LOCKED + "if (t == 32) ref.store(0); if (t == 0) while (ref.exchange(1)) {} __syncthreads();"
        "if (t == 32) atomicExch(&lock, 0); if (t == 0) while (atomicCAS(&lock, 0, 1)) {}"
        "__syncthreads(); x[t] = lock;",
        [1] * 64,
    ),
    "argmax in a smaller block": (
        "using Pair = cub::KeyValuePair<int, float>; using Reduce = cub::BlockReduce<Pair, 1024>;"
        "__shared__ Reduce::TempStorage s; const Pair best = Reduce(s).Reduce(Pair(t, t % 40), cub::ArgMax(), 64);"
        "if (!t) x[0] = best.key;",
        [39] + [0] * 63,
    ),
    "groups of a run-time size": (
        "namespace cg = cooperative_groups; __shared__ float s[64]; s[t] = t;"
        "cg::thread_group g = cg::tiled_partition(cg::this_thread_block(), 16); g.sync(); x[t] = s[t ^ 15] + g.size();",
        [(t ^ 15) + 16 for t in range(64)],
    ),
    "direct transfers and both scans": (
        "float v[2], w[1]; cub::LoadDirectBlocked(t, x, v, 3, 1.f); __syncthreads();"
        "cub::WarpScan<float>::TempStorage s;"
        "cub::WarpScan<float>(s).Scan(v[1], v[0], w[0], 5.f, cub::Sum()); cub::StoreDirectStriped<64>(t, x, w);",
        [5, 5, *range(6, 36), *range(5, 37)],
    ),
    "a double rounds once": (
        "x[t] = float(__nv_fp8_e4m3(1.0625 + 1e-10)) + float(__half(2049 + 1e-10));",
        [2051.125] * 64,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SNIPPETS)
def test_everyday_idioms(project, name):
    assert filled_by(project, SNIPPETS[name][0], sanitize=True) == SNIPPETS[name][1]


@pytest.mark.slow
def test_a_warps_transpose_is_no_block_barrier(project):
    statements = (
        "using Load = cub::BlockLoad<float, 64, 1, cub::BLOCK_LOAD_WARP_TRANSPOSE>; "
        "__shared__ Load::TempStorage s; __shared__ float g; if (t == 63) g = 5; float v[1];"
        "Load(s).Load(x, v); x[t] = v[0] + g;"
    )
    with pytest.raises(ws.SimulationError, match=r"race in shared memory: .* of g"):
        filled_by(project, statements, sanitize=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [("static_cast<float>(call.value)", "1 / int(call.value)"), ("{1, 64}", "{1 / int(call.value), 64}")],
)
def test_a_division_by_zero_raises_without_the_sanitizer(project, old, new):
    edit(project / "templates/fill.h", old, new)
    with ws.simulate(), pytest.raises(ws.SimulationError, match=r"fill.h:\d+: a division by zero"):
        ws.load_ops(project).fill(torch.zeros(1), 0.0)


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
        (WGMMA.format(64, "float8_e5m2"), "with A in shared memory"),
        (WGMMA.format(72, "tfloat32"), "a wgmma has a multiple of 16 columns"),
        ("atomicAdd(reinterpret_cast<int64_t*>(call.x), 1)", "atomicAdd has no overload"),
        ("__ldg(reinterpret_cast<const ws::Line*>(call.x))", "__ldg takes a number"),
    ],
)
def test_it_takes_only_what_nvcc_builds(project, statement, message):
    assert message in failure_with(project, statement, "hopper/units.h", target="sm_90a")
    operator = OPERATORS[key_of(ws.load_ops(project).fill)]
    with pytest.raises(ws.BuildError, match=r"no instance of overloaded function|wgmma has no such"):
        built(operator.recipe({"warp_size": 32}, TARGETS["sm_90a"]))


@pytest.mark.slow
def test_printf_appears_before_the_call_returns(project, capfd):
    edit(project / "templates/fill.h", "  for (", '  if (threadIdx.x == 3) printf("n is %d", int(call.n));\n  for (')
    with ws.simulate(sanitize=True):
        ws.load_ops(project).fill(torch.zeros(9), 1.0)
    assert capfd.readouterr().out == "n is 9"
