"""The embedding backward against PyTorch's operator in float64."""

import contextlib
import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import warpsmith as ws
from support import Guarded, as_bytes, declared

OP = "embedding_dense_backward"
DTYPES, INDEX_DTYPES, PATHS = (declared(OP, axis) for axis in ("dtype", "index_dtype", "path"))


def skewed_ids(rows, *shape):
    """A few very hot rows, many rare ones, and many that never occur."""
    return (torch.rand(shape).double() ** 6 * rows).long() * 7919 % rows


def check(device, grad, ids, rows, padding=-1, mean=False):
    """Within one rounding of the exact sum, plus what additions in the accumulator's precision may lose."""
    out = Guarded((rows, grad.shape[-1]), grad.dtype, device)
    ws.embedding_dense_backward(grad.to(device), ids.to(device), rows, padding, mean, out=out.tensor)
    assert out.guards_intact()
    exact, bulk = (
        torch.ops.aten.embedding_dense_backward(terms, ids, rows, padding, mean)
        for terms in (grad.double(), grad.double().abs())
    )
    rounding, accumulator = torch.finfo(grad.dtype), torch.finfo(torch.promote_types(grad.dtype, torch.float32))
    allowed = rounding.eps / 2 * exact.abs().clamp(min=rounding.tiny) + 4 * accumulator.eps * bulk
    assert ((out.tensor.cpu().double() - exact).abs() <= allowed).all()


@pytest.fixture(params=PATHS)
def path(request):
    with ws.force_variant(path=request.param):
        yield


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_variant(device, path, dtype):
    ids = skewed_ids(700, 3, 500)
    hottest = int(ids.flatten().mode().values)
    for index_dtype, width, options in itertools.product(INDEX_DTYPES, [136, 37], [(-1, False), (hottest, True)]):
        check(device, torch.randn(3, 500, width).to(dtype), ids.to(index_dtype), 700, *options)


@given(
    tokens=st.sampled_from([0, 1, 2, 255, 256, 257, 513, 2048, 3072, 3073, 4096, 4097, 9000]),
    rows=st.sampled_from([1, 2, 17, 511, 512, 513, 3000]),
    width=st.integers(1, 140),
    dtype=st.sampled_from(DTYPES),
    skewed=st.booleans(),
    padded=st.booleans(),
    mean=st.booleans(),
    forced=st.booleans(),
)
def test_any_shape(device, tokens, rows, width, dtype, skewed, padded, mean, forced):
    ids = skewed_ids(rows, tokens) if skewed else torch.randint(rows, (tokens,))
    with ws.force_variant(path="sorted") if forced else contextlib.nullcontext():
        check(device, torch.randn(tokens, width).to(dtype), ids, rows, rows // 2 if padded else -1, mean)


@pytest.mark.parametrize(
    ("rows", "width", "tokens"),
    [(1, 128, 70_000), (300_000, 1, 5000), (300_000, 2, 100), (50, 3000, 600), (1000, 1, 1_100_000)],
    ids=["more pieces than threads", "three passes", "banded rows", "many slices", "several tiles to a sorting block"],
)
def test_exact_integer_sums_at_the_extremes(device, rows, width, tokens):
    grad, ids = torch.randint(-8, 9, (tokens, width)).float(), torch.randint(rows, (tokens,))
    result = ws.embedding_dense_backward(grad.to(device), ids.to(device), rows)
    assert torch.equal(result.cpu(), torch.zeros(rows, width).index_add_(0, ids, grad))


@pytest.mark.parametrize("lengths", [(256, 256), (255, 1, 257), (1, 767), (100, 412, 256, 1), (31, 1, 32, 33, 700)])
def test_runs_that_end_on_and_beside_boundaries(device, path, lengths):
    ids = torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))[torch.randperm(sum(lengths))]
    for padding in (-1, len(lengths) - 1):
        check(device, torch.randn(len(ids), 128), ids, 40, padding, mean=True)


@pytest.mark.parametrize("width", [31, 32, 33, 63, 64, 65])
def test_no_warp_width_is_assumed(device, path, width):
    grad = torch.arange(1.0, 66, device=device)[:, None].expand(65, width)
    result = ws.embedding_dense_backward(grad, torch.ones(65, dtype=torch.int64, device=device), 3)
    assert result.tolist() == [[0] * width, [2145] * width, [0] * width]


def test_indices_out_of_range_and_the_padding_add_nothing(device, path):
    ids = torch.tensor([-1, 4, 2**32 + 1, -(2**63), 2, 1], device=device)
    grad = torch.tensor([torch.nan] * 5 + [3], device=device)[:, None].repeat(1, 4)
    assert ws.embedding_dense_backward(grad, ids, 4, 2, True)[:, 0].tolist() == [0, 3, 0, 0]
    assert not ws.embedding_dense_backward(grad[:5], ids[:5], 4, 2).any()


def test_a_scalar_index(device, path):
    check(device, torch.randn(8), torch.tensor(2), 3)


def test_every_variant_matches_the_reference_in_every_layout(kernel_target):
    def whole_numbers(case):  # whose sums are exact in any order
        return {"grad": torch.randint(-8, 9, (case["tokens"], case["D"])).to(case["dtype"])}

    sizes = [{"tokens": 150, "D": 8, "num_weights": 90}, {"tokens": 77, "D": 5, "num_weights": 9, "padding_idx": 2}]
    ws.testing.check_operator(OP, sizes=sizes, make_inputs=whole_numbers, rtol=0, atol=0, targets=[kernel_target])


@pytest.mark.parametrize("tokens", [3000, 20_000])
@pytest.mark.parametrize("width", [32, 64])
@pytest.mark.slow
def test_the_schedule_changes_no_bit(width, tokens):
    grad, ids = torch.randn(tokens, 24), skewed_ids(600, tokens)
    results = []
    for reverse in (False, True):
        with ws.simulate(width, reverse=reverse):
            results.append(as_bytes(ws.embedding_dense_backward(grad, ids, 600)))
    assert torch.equal(*results)


@pytest.mark.gpu
@pytest.mark.parametrize("tokens", [3000, 400_000])
def test_a_large_batch_is_right_and_repeatable(tokens):
    grad, ids = torch.randn(tokens, 96), skewed_ids(50_000, tokens)
    check("cuda", grad, ids, 50_000, mean=True)
    grad, ids = grad.cuda(), ids.cuda()
    first = ws.embedding_dense_backward(grad, ids, 50_000)
    assert all(torch.equal(ws.embedding_dense_backward(grad, ids, 50_000), first) for _ in range(20))


@pytest.mark.gpu
@pytest.mark.parametrize("tokens", [2048, 4096])
def test_a_graph_follows_new_indices(tokens):
    grad = torch.ones(tokens, 16, dtype=torch.bfloat16, device="cuda")
    ids, graph = torch.zeros(tokens, dtype=torch.int64, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = ws.embedding_dense_backward(grad, ids, 8)
    ids.fill_(4)
    graph.replay()
    assert result[:, 0].tolist() == [0, 0, 0, 0, tokens, 0, 0, 0]


@pytest.mark.gpu
@pytest.mark.usefixtures("much_gpu_memory")
def test_offsets_beyond_32_bits(path):
    ids = torch.tensor([2**24], dtype=torch.int32, device="cuda")
    out = torch.full((2**24 + 1, 128), torch.nan, dtype=torch.float16, device="cuda")
    ws.embedding_dense_backward(torch.ones(1, 128, dtype=torch.float16, device="cuda"), ids, len(out), out=out)
    assert (out[-1] == 1).all()
    assert not out[:-1].any()


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"indices": torch.zeros(3).long()}, ValueError, r"indices has shape \[3\]; expected \[2\]"),
        ({"indices": torch.zeros(2)}, TypeError, "the dtype of indices is float32; expected one of int32, int64"),
        ({"grad": torch.ones(2, 4).int()}, TypeError, "the dtype of grad is int32"),
        ({"num_weights": -1}, ValueError, "num_weights = -1"),
        ({"num_weights": 2**32}, ValueError, "must fit 32 bits"),
        ({"padding_idx": 5}, ValueError, "padding_idx = 5, num_weights = 5"),
        ({"padding_idx": -2}, ValueError, "must be a row or -1"),
        ({"scale_grad_by_freq": "yes"}, TypeError, "expected bool"),
        ({"grad": torch.ones(2, 4, requires_grad=True), "out": torch.ones(5, 4)}, ValueError, "requires grad"),
    ],
)
def test_bad_arguments(changes, error, message):
    with pytest.raises(error, match=message):
        ws.embedding_dense_backward(
            **{"grad": torch.ones(2, 4), "indices": torch.zeros(2).long(), "num_weights": 5} | changes
        )


@pytest.mark.parametrize("options", [(), (2, True)])
def test_opcheck_and_the_derivative(device, options):
    grad = torch.randn(2, 4, 3, dtype=torch.float64, device=device, requires_grad=True)
    ids = torch.tensor([[0, 2, 2, 9], [1, 1, 1, -1]], device=device)
    torch.library.opcheck(torch.ops.warpsmith.embedding_dense_backward.default, (grad, ids, 4, *options))
    assert torch.autograd.gradcheck(lambda grad: ws.embedding_dense_backward(grad, ids, 4, *options), grad)


def test_forward_mode_raises_instead_of_giving_zeros():
    grad, ids = torch.ones(3, 4), torch.arange(3)
    with pytest.raises(NotImplementedError, match="forward-mode"):
        torch.func.jvp(lambda grad: ws.embedding_dense_backward(grad, ids, 4), (grad,), (grad,))
