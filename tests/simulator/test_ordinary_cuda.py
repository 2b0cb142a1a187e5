"""Everyday CUDA runs in the simulator and builds as HIP, and the newer primitives agree with PyTorch."""

import pytest
import torch

import warpsmith as ws
from fixtures.features import reference
from fixtures.features.generated.ops import collect, ordinary, pad
from jit.support import built, every_value
from support import ROOT, edit
from warpsmith._cli.selection import select_operators
from warpsmith._core.runtime.operator import find_operators, key_of
from warpsmith._core.targets import TARGETS

OURS = find_operators([key_of(each) for each in (ordinary, collect, pad)])


def test_it_agrees_with_its_reference(kernel_target):
    sizes = [{"B": 2, "R": 37, "Q": 9}, {"B": 1, "R": 2, "Q": 130}]
    ws.testing.check_operator(ordinary, sizes=sizes, targets=[kernel_target])


@pytest.mark.parametrize(
    "arch",
    [
        pytest.param("sm_90a", marks=pytest.mark.nvcc),
        *(pytest.param(each, marks=pytest.mark.hipcc) for each in ("gfx942", "gfx1100")),
    ],
)
def test_it_builds_for_real_gpus_as_do_the_examples(arch, unoptimised_host):
    for operator in (*OURS, *select_operators([str(ROOT / "examples" / each) for each in ("fused", "llm")])):
        assert built(every_value(operator, TARGETS[arch])).is_file()


@pytest.mark.parametrize("shape", [(1, 1), (1, 32), (1, 45), (7, 9), (3, 64), (32, 32)])
@pytest.mark.parametrize("shift", [0, -1000])
def test_block_primitives_atomics_and_wide_shuffles(kernel_device, shape, shift):
    wide, floats = torch.randint(-(2**50), 2**50, shape), (torch.randn(shape) * 200).round() / 2 + shift
    results = collect(wide.to(kernel_device), floats.to(kernel_device))
    for result, expected in zip(results, reference.collect(wide, floats), strict=True):
        assert torch.equal(result.cpu(), expected)


def test_a_blocks_maximum_keeps_a_nan(kernel_device):
    floats = torch.ones(1, 70, device=kernel_device).index_fill(1, torch.tensor(37, device=kernel_device), torch.nan)
    _, largest, _, _, narrowed, _ = collect(floats.nan_to_num().long(), floats)
    assert largest.isnan().all() and narrowed[0, 37] == 0


DECLARATIONS = """
template <class A, class B> struct Both { A a; B b; };
extern __shared__ char everything[];
__shared__ int for_every_kernel;
// __shared__ int in_a_comment;
__device__ float from_shared(float value) {
  __shared__ Both<float, Both<int, int>> both[2], other;
  alignas(16) volatile __shared__ float
      lines[sizeof(int[2])][(1 << 2) > 3 ? 2 : 1];
  __shared__ float *pointer, plain;
  __shared__ union { float real; int whole; } either;
  const auto fill = [] { either.real = 2; };
  if (threadIdx.x == 0) both[1].a = value, other.a = 1, lines[7][1] = 3, plain = 4;
  if (threadIdx.x == 0) pointer = &plain, for_every_kernel = 5, fill();
  __syncthreads();
  static_assert(sizeof(lines) == 64 && sizeof("__shared__ x;") == 14 && __LINE__ == FIRST_LINE + 15);
  return both[1].a + other.a + lines[7][1] + *pointer + either.real + for_every_kernel;
}
"""


def test_each_form_of_declaration(project):
    edit(
        project / "templates/fill.h",
        "namespace minimal {",
        "namespace minimal { enum { FIRST_LINE = __LINE__ };" + DECLARATIONS,
    )
    edit(project / "templates/fill.h", "static_cast<float>(call.value)", "from_shared(call.value)")
    with ws.simulate(sanitize=True):
        ws.load_ops(project).fill(x := torch.zeros(64), 10.0)
    assert (x == 25).all()


def test_an_integer_that_a_parameter_cannot_hold_is_refused(project):
    edit(project / "templates/fill.h", "fill_kernel(Call call)", "fill_kernel(Call call, uint8_t)")
    edit(project / "templates/fill.h", "{1, 64}, call)", "{1, 64}, call, call.n)")
    with ws.simulate():
        ws.load_ops(project).fill(torch.zeros(255), 1.0)
        with pytest.raises(ws.LaunchError, match="an integer is too large"):
            ws.load_ops(project).fill(torch.zeros(256), 1.0)


def test_a_launch_with_chevrons_is_told_what_to_write(project):
    edit(
        project / "templates/fill.h",
        "launcher.launch<fill_kernel<Call>>({1, 64}, call)",
        "fill_kernel<<<1, 64>>>(call)",
    )
    with ws.simulate(), pytest.raises(ws.BuildError, match=r"fill.h:\d+.*launch it with launcher.launch"):
        ws.load_ops(project).fill(torch.zeros(1), 1.0)
