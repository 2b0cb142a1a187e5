"""The MX4 collectives against the float64 oracle, run on every rank by ranks.py."""

import itertools
import warnings

import pytest
import torch
import torch.distributed as dist

from mx4 import oracle as mx4_oracle
from support import Guarded, misaligned
from warpsmith.distributed import mx4_all_gather_into_tensor, mx4_all_to_all_single, mx4_reduce_scatter_tensor

DTYPES = [torch.float32, torch.float16, torch.bfloat16]


def after_the_wire(piece, group_size=32, **options):
    packed = mx4_oracle.quantize(piece.flatten(), group_size, **options)
    return mx4_oracle.dequantize(packed, group_size)[: piece.numel()].view(piece.shape)


def random_piece(shape, dtype=torch.float32):
    """Pieces differ in scale, so a group that spanned two would lose the smaller one."""
    return (torch.randn(shape) * 8.0 ** torch.randint(-2, 3, ())).to(dtype)


def exchange(rank, rows, tail, dtype, **options):
    """`rows[sender][receiver]` rows go from each rank to each."""
    pieces = [[random_piece((count, *tail), dtype) for count in counts] for counts in rows]
    expected = torch.cat([after_the_wire(sent[rank], **options) for sent in pieces])
    output, input = Guarded(expected.shape, dtype, "cpu", offset=1), misaligned(torch.cat(pieces[rank]), "cpu")
    assert mx4_all_to_all_single(output.tensor, input, [counts[rank] for counts in rows], rows[rank], **options) is None
    mx4_oracle.assert_same_values(output.tensor, expected)
    assert output.guards_intact()
    assert torch.equal(input, torch.cat(pieces[rank]))


def check_all_to_all_with_any_splits(rank, ranks):
    uneven = torch.randint(70, (ranks, ranks))
    one_silent, one_deaf = uneven.clone(), uneven.clone()
    one_silent[0], one_deaf[:, -1] = 0, 0
    patterns = [uneven, uneven % 3, one_silent, one_deaf, uneven * 0, uneven * 0 + 5]
    for rows, tail in itertools.product(patterns, [(), (3, 5), (32,), (0,)]):
        exchange(rank, rows.tolist(), tail, torch.float32)
    for dtype, group_size in zip(DTYPES, [8, 64, 1024], strict=True):
        exchange(rank, uneven.tolist(), (3,), dtype, group_size=group_size, scale_rule="floor", rounding="nearest_even")


def check_all_gather(rank, ranks):
    for shape, dtype in itertools.product([(), (0,), (1,), (64,), (5, 9)], DTYPES):
        pieces = [random_piece(shape, dtype) for _ in range(ranks)]
        output = torch.empty(ranks, *shape, dtype=dtype)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            mx4_all_gather_into_tensor(output, pieces[rank], group_size=16, scale_rule="ceil")
        expected = torch.stack([after_the_wire(piece, 16, scale_rule="ceil") for piece in pieces])
        mx4_oracle.assert_same_values(output, expected)


def check_reduce_scatter(rank, ranks):
    ops = {"SUM": torch.sum, "AVG": torch.mean, "MIN": torch.amin, "MAX": torch.amax}
    for shape, dtype, (name, reduce) in itertools.product([(0,), (64,), (5, 9)], DTYPES, ops.items()):
        pieces = [[random_piece(shape, dtype) for _ in range(ranks)] for _ in range(ranks)]
        output, op = torch.empty(shape, dtype=dtype), getattr(dist.ReduceOp, name)
        mx4_reduce_scatter_tensor(output, torch.cat(pieces[rank]), op if dtype == torch.float32 else dist.ReduceOp(op))
        # These sums are exact in float32, and not in 16 bits.
        expected = reduce(torch.stack([after_the_wire(sent[rank]) for sent in pieces]), 0)
        torch.testing.assert_close(output, expected.to(dtype), rtol=0, atol=0)


def check_pieces_are_decoded_to_float32(rank, ranks):
    """60000 is sent as 65536, which float16 cannot hold."""
    output = torch.empty(1, dtype=torch.float16)
    mx4_reduce_scatter_tensor(output, torch.full((ranks,), 60000 * (-1) ** rank, dtype=torch.float16))
    assert output.item() == 0


def check_a_nan_stays_in_its_piece(rank, ranks):
    input, output = torch.ones(ranks, 3), torch.empty(ranks, 3)
    input[0, -1] = torch.nan
    mx4_all_to_all_single(output, input)
    assert output.isnan().all() if rank == 0 else (output == 1).all()


def every_collective(rank, ranks):
    """For each: the function, an input, and the exact result."""
    inputs = torch.stack([random_piece((5, 9)) for _ in range(ranks**2)]).view(ranks, ranks, 5, 9)
    arrived = torch.stack([after_the_wire(piece) for piece in inputs[:, rank]])
    yield mx4_all_to_all_single, inputs[rank], arrived
    yield mx4_all_gather_into_tensor, inputs[rank, 0], torch.stack([after_the_wire(piece) for piece in inputs[:, 0]])
    yield mx4_reduce_scatter_tensor, inputs[rank], arrived.sum(0)


def assert_equal(output, expected):
    torch.testing.assert_close(output.detach().cpu(), expected.float(), rtol=0, atol=0)


def check_strided_tensors_that_require_grad(rank, ranks):
    for collective, input, expected in every_collective(rank, ranks):
        output = torch.empty(expected.mT.shape).mT.requires_grad_()
        collective(output, input.mT.contiguous().mT.requires_grad_())
        assert_equal(output, expected)


def check_in_place(rank, ranks):
    for collective, input, expected in every_collective(rank, ranks):
        whole = torch.empty(ranks, 5, 9)
        output = whole if expected.dim() == 3 else whole[rank]
        collective(output, (whole if input.dim() == 3 else whole[rank]).copy_(input))
        assert_equal(output, expected)


def poll(work):
    while not work.is_completed():
        pass


def check_handles(rank, ranks):
    finishes = [lambda work: work.wait(), poll, lambda work: work.get_future().wait(), lambda work: work.result()]
    for finish, inference in itertools.product(finishes, [False, True]):
        started = []
        for collective, input, expected in every_collective(rank, ranks):
            with torch.inference_mode(inference):
                output, input = torch.empty(expected.shape), input.clone()
                started.append((collective(output, input, async_op=True), output, expected))
                input.zero_()
        for work, output, expected in reversed(started):
            assert isinstance(work, dist.Work)
            finish(work)
            assert_equal(output, expected)
            with torch.inference_mode(inference):
                output.zero_()
            assert work.wait() and work.is_completed()
            assert not work.get_future().wait()[0].any(), "it decoded again"


def check_a_dropped_handle_still_writes_the_output(rank, ranks):
    for collective, input, expected in every_collective(rank, ranks):
        collective(output := torch.zeros(expected.shape), input, async_op=True)
        dist.barrier()
        assert_equal(output, expected)


def check_stochastic_rounding(rank, ranks):
    input, outputs = torch.tensor([6.0, 4.5]).repeat(2048), torch.empty(3, ranks, 4096)
    for output, seed in zip(outputs, [rank, rank, rank + ranks], strict=True):
        mx4_all_gather_into_tensor(output, input, rounding="stochastic", generator=torch.Generator().manual_seed(seed))
    assert torch.equal(outputs[0], outputs[1]) and not torch.equal(outputs[0], outputs[2])
    assert outputs[0, :, 1::2].mean().item() == pytest.approx(4.5, abs=0.1)


def check_a_subgroup(rank, ranks):
    members = list(range(1, ranks, 2))
    group = dist.new_group(members)
    for collective, input, expected in every_collective(rank // 2, len(members)):
        output = torch.zeros(expected.shape)
        if rank in members:
            collective(output, input, group=group)
            assert_equal(output, expected)
        else:
            with pytest.warns(UserWarning, match="not in group"):
                assert collective(output, input, group=group, async_op=True) is None
            assert not output.any()


def check_errors_come_before_any_communication(rank, ranks):
    x, rest = torch.ones(ranks * 2), [0] * (ranks - 2)
    exchange, gather, scatter = mx4_all_to_all_single, mx4_all_gather_into_tensor, mx4_reduce_scatter_tensor
    mistakes = [
        (TypeError, "input is of type list", lambda: exchange(x, [1.0])),
        (TypeError, "dtype of output", lambda: exchange(x.double(), x.double())),
        (TypeError, "dtype of input_tensor is float16; expected float32", lambda: gather(x, x[:2].half())),
        (ValueError, "input is on meta", lambda: exchange(x, x.to("meta"))),
        (ValueError, "output has strides", lambda: exchange(x[:1].expand(len(x)), x)),
        (ValueError, r"input has shape \[\]", lambda: exchange(x, x[0])),
        (ValueError, "input has .* rows; expected a multiple", lambda: exchange(x, x[1:])),
        (ValueError, "input_split_sizes is", lambda: exchange(x, x, None, [len(x)])),
        (ValueError, "output_split_sizes is", lambda: exchange(x, x, [1, 1, *rest])),
        (ValueError, "none negative", lambda: exchange(x, x, [-1, len(x) + 1, *rest])),
        (TypeError, "an item of input_split_sizes", lambda: exchange(x, x, None, [2.0] * ranks)),
        (TypeError, "input_split_sizes is of type int", lambda: exchange(x, x, None, 2)),
        (ValueError, "own piece; expected 1", lambda: exchange(x, x[:ranks])),
        (ValueError, f"output_tensor has {len(x)} elements; expected {ranks}", lambda: gather(x, x[:1])),
        (ValueError, f"input has {len(x)} elements; expected {ranks}", lambda: scatter(x[:1], x)),
        (ValueError, "op is BAND", lambda: scatter(x[:2], x, dist.ReduceOp.BAND)),
        (TypeError, "op is of type str", lambda: scatter(x[:2], x, "sum")),
        (TypeError, "group is of type int", lambda: exchange(x, x, group=32)),
        (TypeError, "async_op is of type str", lambda: exchange(x, x, async_op="no")),
        (ValueError, "group_size", lambda: exchange(x, x, group_size=0)),
        (ValueError, "rounding", lambda: exchange(x[:0], x[:0], rounding="up")),
    ]
    # One rank errs alone. Had it sent anything, the next collective would be out of step.
    for error, message, call in mistakes if rank == 0 else []:
        with pytest.raises(error, match=message):
            call()
    assert (x == 1).all()
    check_in_place(rank, ranks)
