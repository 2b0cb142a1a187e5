"""ws.fp8_mm, against float64."""

import itertools

import pytest
import torch

import warpsmith as ws
from gemm.support import boundary_shapes, relative_error, running, tile_cases
from support import Guarded, misaligned

OCP, FNUZ = torch.float8_e4m3fn, torch.float8_e4m3fnuz
BF16, FP16, FP32 = torch.bfloat16, torch.float16, torch.float32
COVERS = {"whole": (2**30, 2**30), "row": (1, 2**30), "x_block": (1, 128), "w_block": (128, 128)}
PAIRINGS = list(itertools.product(["whole", "row", "x_block"], ["whole", "row", "w_block"]))


class Operand:
    """Random FP8 values, with scales far enough apart that a neighbour's would show."""

    def __init__(self, shape, kind, device, dtype):
        (rows, k), (height, width) = shape[-2:], COVERS[kind]
        down, across = (1 if side > 128 else -(-size // side) for size, side in [(rows, height), (k, width)])
        self.values = (torch.randn(shape, device=device) * 40).to(dtype)
        self.scale = 2 ** (torch.rand(*shape[:-2], down, across, device=device) * 4 - 7)
        spread = self.scale[..., torch.arange(rows) // height, :][..., torch.arange(k) // width]
        self.exact = self.values.double() * spread


class Problem:
    def __init__(self, m, n, k, device, pairing=PAIRINGS[-1], ends=None, bias=None, dtype=OCP):
        groups = [] if ends is None else [len(ends)]
        self.x, self.w = Operand([m, k], pairing[0], device, dtype), Operand([*groups, n, k], pairing[1], device, dtype)
        self.offsets = None if ends is None else torch.tensor(ends, dtype=torch.int32, device=device)
        self.bias = bias and (torch.randn(*groups, n, device=device) * 30).to(bias)

    @property
    def arguments(self):
        return self.x.values, self.w.values, self.x.scale, self.w.scale

    def run(self, product=ws.fp8_mm, **options):
        return product(*self.arguments, offsets=self.offsets, bias=self.bias, **options)

    def exact(self, power=1):
        """Each row goes to the first group whose offset is past it."""
        x, w = self.x.exact**power, self.w.exact**power
        y = x @ w.mT
        if self.bias is not None:
            y += self.bias.double()[..., None, :] ** power
        if self.offsets is None:
            return y
        rows = torch.arange(len(x), device=x.device)
        owned, owner = (rows[:, None] < self.offsets).max(1)
        return y[owner, rows] * owned[:, None]

    def check(self, y, fast=False):
        """Within the result's rounding, and the accumulator's share of the terms' size. Idle rows must be exact.

        Hopper's FP8 units truncate to 14 bits, which takes the worst of a million sums just past 2^-9 of that size.
        """
        expected = self.exact()
        allowed = expected.abs() * torch.finfo(y.dtype).eps / 2 + self.exact(2).sqrt() * (2**-5 if fast else 2**-8)
        assert y.shape == expected.shape
        assert ((y - expected).abs() <= allowed).all(), float(((y - expected).abs() / allowed).nan_to_num(0).max())

    def check_guarded(self, out_dtype=BF16, fast=False):
        out = Guarded((len(self.x.values), self.w.values.shape[-2]), out_dtype, self.x.values.device)
        assert self.run(out_dtype=out_dtype, use_fast_accum=fast, out=out.tensor) is out.tensor
        self.check(out.tensor, fast)
        assert out.guards_intact()


def check_tile(target, tile, dtype):
    """The simulator builds each mainloop and each out_dtype once. A GPU takes every combination."""
    modes, out_dtypes = [(PAIRINGS[-1], False), (("row", "row"), True), (("row", "row"), False)], [BF16, FP32, FP16]
    with running(target, tile) as device:
        on_gpu = device.type == "cuda"
        cases = itertools.product(modes, out_dtypes) if on_gpu else zip(modes, out_dtypes, strict=True)
        for (pairing, fast), out_dtype in list(cases)[: None if on_gpu or tile["engine"] == "wgmma" else 2]:
            for m, n, k in boundary_shapes(tile, 128, on_gpu):
                k += 128 * (pairing[0] == "x_block")  # or one block would be a whole row
                Problem(m, n, k, device, pairing, bias=out_dtype, dtype=dtype).check_guarded(out_dtype, fast)
                ends = [0, min(m, 5), min(m, 5), m + 6, m + 23]
                if k < 512 or on_gpu:
                    Problem(m + 42, n, k, device, pairing, ends, FP32, dtype).check_guarded(out_dtype, fast)


@pytest.mark.parametrize(
    ("target", "tile"),
    [
        case
        for case in tile_cases("fp8_mm", ["sm_80", "sm_89", "sm_90a", "gfx950", "gfx1100"], dtype=OCP)
        if "sm_89-mma16" not in case.id
    ],
)
def test_each_variant_around_its_tile_boundaries(target, tile):
    check_tile(target, tile, OCP)


@pytest.mark.parametrize(("target", "tile"), tile_cases("fp8_mm", ["gfx942"], 1, dtype=FNUZ))
def test_each_fnuz_variant_around_its_tile_boundaries(target, tile):
    check_tile(target, tile, FNUZ)


@pytest.mark.parametrize("ends", [None, [3, 3, 17]])
def test_every_pairing_of_scales(device, ends):
    for pairing in PAIRINGS:
        Problem(19, 136, 272, device, pairing, ends, BF16).check_guarded()


@pytest.fixture(params=["sm_80", "sm_90a", "gfx942", pytest.param("H100", marks=pytest.mark.gpu)])
def each_kernel(request):
    with running(request.param) as device:
        yield device


def test_random_groups(each_kernel):
    """More groups than a warp has lanes, most of them empty, and offsets that go back or past the end."""
    for groups, m in [(1, 9), (7, 150), (70, 40), (130, 9)]:
        sorted_ends, wild_ends = torch.randint(m + 1, (groups,)).sort().values, torch.randint(-m, 2 * m, (groups,))
        for ends in (sorted_ends, wild_ends, (sorted_ends + wild_ends) // 4):
            Problem(m, 24, 144, each_kernel, ends=ends.tolist(), bias=BF16).check_guarded()
    for ends in ([0, 0], [-(2**31), 2**31 - 1, 3]):
        Problem(20, 23, 144, each_kernel, ends=ends, bias=BF16).check_guarded()


@pytest.mark.parametrize("target", ["sm_90a", pytest.param("H100", marks=pytest.mark.gpu)])
def test_block_scales_of_more_steps_than_one_fetch(target):
    with running(target, {"engine": "wgmma", "tile_n": 64, "splits": 1}) as device:
        Problem(9, 40, 35 * 128, device).check_guarded()


def test_idle_rows_and_empty_groups_may_hold_anything(each_kernel):
    problem = Problem(40, 24, 256, each_kernel, ends=[7, 7, 18], bias=FP32)
    problem.x.values.view(torch.uint8)[18:], problem.x.scale[18:] = 0x7F, torch.nan
    problem.w.values.view(torch.uint8)[1], problem.w.scale[1] = 0x7F, torch.nan
    problem.check_guarded()


def test_a_nan_stays_in_its_row(each_kernel):
    problem = Problem(20, 24, 256, each_kernel, ends=[7, 20])
    problem.x.values.view(torch.uint8)[7, 200], problem.x.scale[6, 1] = 0x7F, torch.nan
    assert problem.run().isnan().sum(1).tolist() == [24 * (row in (6, 7)) for row in range(20)]


@pytest.mark.parametrize("shape", [(0, 16, 256), (3, 0, 256), (3, 16, 0), (5, 3, 7), (1, 1, 129)])
def test_empty_and_unaligned_sizes(device, shape):
    for pairing, ends in itertools.product([PAIRINGS[-1], ("row", "row")], [None, [1, 2]]):
        problem = Problem(*shape, device, pairing, ends, BF16)
        problem.check(problem.run())


def test_every_shape_of_a_scale(device):
    rows, whole = (Problem(6, 24, 32, device, (kind, kind)) for kind in ("row", "whole"))
    xq, wq, x_scale, w_scale = rows.arguments
    for x_shape, scale_shape in [((6,), (6,)), ((2, 3), (2, 3)), ((2, 3), (2, 3, 1)), ((6, 1), (6, 1))]:
        y = ws.fp8_mm(xq.view(*x_shape, 32), wq, x_scale.view(scale_shape), w_scale.flatten())
        assert y.shape == (*x_shape, 24)
        rows.check(y.view(6, 24))
    assert torch.equal(ws.fp8_mm(xq[0], wq, x_scale[0, 0], w_scale), rows.run()[0])
    for shape in [(), (1,), (1, 1, 1)]:
        whole.check(ws.fp8_mm(*whole.arguments[:2], whole.x.scale.view(shape), whole.w.scale.view(shape)))
    grouped = Problem(6, 24, 32, device, ("row", "whole"), [2, 3, 6])
    for shape in [(3,), (3, 1)]:
        grouped.w.scale = grouped.w.scale.view(shape)
        grouped.check(grouped.run())
    grouped.w.scale, grouped.w.exact = torch.tensor(0.25, device=device), grouped.w.values.double() / 4
    grouped.check(grouped.run())


@pytest.mark.parametrize("dtype", [BF16, FP16, torch.float8_e8m0fnu], ids=str)
def test_narrow_scales_are_worth_what_they_hold(device, dtype):
    xq, wq, *scales = Problem(5, 136, 256, device).arguments
    scales = [each.to(dtype) for each in scales]
    assert torch.equal(ws.fp8_mm(xq, wq, *scales), ws.fp8_mm(xq, wq, *(each.float() for each in scales)))


def test_a_bias_of_another_dtype_keeps_its_bits(device):
    problem = Problem(5, 24, 0, device, bias=FP16)
    assert torch.equal(problem.run(out_dtype=FP32), problem.bias.float().expand(5, 24))


def test_strided_and_misaligned_tensors(device):
    problem = Problem(9, 136, 384, device, ends=[4, 8], bias=BF16)
    problem.x.values, problem.offsets = misaligned(problem.x.values, device), problem.offsets.repeat_interleave(2)[::2]
    for operand, name in [(problem.x, "scale"), (problem.w, "scale"), (problem.w, "values"), (problem, "bias")]:
        setattr(operand, name, getattr(operand, name).mT.contiguous().mT)
    out = Guarded((136, 9), BF16, device, offset=1).tensor.T
    problem.check(problem.run(out=out))


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"x_scale": torch.ones(4, 4)}, ValueError, r"x_scale has shape \[4, 4\]; .* \[4, 3\] for blocks of 1 x 128"),
        ({"x_scale": torch.ones(3, 4)}, ValueError, "x_scale has shape"),
        ({"x_scale": 0.5}, TypeError, "x_scale is of type float; expected Tensor"),
        ({"w_scale": torch.ones(3, 2)}, ValueError, r"w_scale has shape \[3, 2\]; .* \[2, 3\] for blocks of 128 x 128"),
        ({"w_scale": torch.ones(1, 136)}, ValueError, "w_scale has shape"),
        ({"w_scale": torch.ones(2, 3).byte()}, TypeError, "the dtype of w_scale is uint8; .* float8_e8m0fnu"),
        ({"w_scale": torch.ones(2, 3, device="meta")}, ValueError, "w_scale is on meta"),
        ({"wq": torch.zeros(384, 136).to(OCP)}, ValueError, r"wq has shape \[384, 136\]; expected \[N, 384\]"),
        ({"wq": torch.zeros(1, 136, 384).to(OCP)}, ValueError, "offsets to go with"),
        ({"wq": torch.zeros(136, 384).to(FNUZ)}, TypeError, "the dtype of wq is float8_e4m3fnuz"),
        ({"xq": torch.zeros(4, 384)}, TypeError, "the dtype of xq is float32"),
        ({"offsets": torch.ones(1).int()}, ValueError, r"expected \[E, N, K\], as there are offsets"),
        ({"bias": torch.ones(135)}, ValueError, r"^bias has shape \[135\]"),
        ({"bias": torch.ones(135).bfloat16()}, ValueError, r"^bias has shape \[135\]"),
        ({"bias": torch.ones(136).double()}, TypeError, "the dtype of bias is float64"),
        ({"out_dtype": torch.float64}, ValueError, "out_dtype is float64"),
        ({"out": torch.ones(4, 136)}, TypeError, "the dtype of out is float32"),
        ({"use_fast_accum": 1}, TypeError, "use_fast_accum is of type int"),
    ],
)
def test_mismatched_arguments_raise(change, error, message):
    given = dict(zip(["xq", "wq", "x_scale", "w_scale"], Problem(4, 136, 384, "cpu").arguments, strict=True))
    with pytest.raises(error, match=message):
        ws.fp8_mm(**given | change)


def test_mismatched_offsets_raise():
    problem = Problem(4, 8, 16, "cpu", ends=[1, 4])
    for problem.offsets, error in [(torch.tensor([0, 1, 4]).int(), ValueError), (torch.tensor([1, 4]), TypeError)]:
        with pytest.raises(error, match="offsets"):
            problem.run()
    with pytest.raises(ValueError, match="one group, or with offsets 1 to"):
        Problem(4, 8, 16, "cpu", ends=[]).run()


@pytest.mark.parametrize("pairing", [PAIRINGS[-1], ("row", "whole")])
def test_one_compiled_graph_serves_new_rows_and_offsets(device, pairing):
    torch.compiler.reset()
    compiled = torch.compile(ws.fp8_mm, fullgraph=True, backend="inductor" if device.type == "cuda" else "aot_eager")
    for index, m in enumerate([9, 17, 30, 5]):
        problem = Problem(m, 136, 256, device, pairing, [2, m - 1], FP32)
        with torch.compiler.set_stance("default" if index < 2 else "fail_on_recompile"):
            problem.check(problem.run(compiled))


def test_a_new_shape_takes_the_same_library(kernel_device):
    cases = [(1, 8, 256, None), (1024, 1024, 1040, None), (8, 64, 8192, None), (64, 256, 512, [3, 64])]
    problems = [Problem(m, n, k, kernel_device, ends=ends) for m, n, k, ends in cases]
    plans = [ws.explain(ws.fp8_mm, *each.arguments, offsets=each.offsets) for each in problems]
    assert len({each.library for each in plans}) == 1
    assert len({str(each.variant) for each in plans}) > 1


@pytest.mark.gpu
@pytest.mark.parametrize("m", [8, 512])
def test_block_scales_add_little_to_the_rounding(m):
    problem = Problem(m, 2048, 7168, "cuda")
    expected = problem.exact()
    assert relative_error(problem.run(), expected) < 1.02 * relative_error(expected.bfloat16(), expected)


@pytest.mark.gpu
@pytest.mark.parametrize("splits", [1, 4])
def test_a_kernel_that_starts_early_waits_for_its_operands(splits):
    """Each product's result is the next one's scale, and the graph leaves no gap between them."""
    xq, wq = (torch.full((rows, 4096), 2**-6, device="cuda").to(OCP) for rows in (512, 1))
    doubling, start = torch.full((1,), 2.0, device="cuda"), torch.ones(512, 1, device="cuda")

    def chain():
        y = start
        for _ in range(20):
            y = ws.fp8_mm(xq, wq, y, doubling, out_dtype=FP32)
        return y

    with ws.force_variant(splits=splits):
        assert (chain() == 2**20).all()
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            y = chain()
    for value in (3, 5):
        start.fill_(value)
        graph.replay()
        assert (y == value * 2**20).all()


@pytest.mark.gpu
@pytest.mark.parametrize(("m", "groups"), [(300, 100), (4000, 9)])
def test_a_graph_replays_with_new_offsets(m, groups):
    problem = Problem(m, 520, 384, "cuda", ends=[0] * groups, bias=BF16)
    problem.run()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        y = problem.run()
    for most in (m // 10, m, 0, 2 * m):
        problem.offsets.copy_(torch.randint(most + 1, (groups,)).sort().values)
        y.fill_(torch.nan)
        graph.replay()
        problem.check(y)
