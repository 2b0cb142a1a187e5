"""Each collective encodes, moves bytes with torch.distributed, and decodes."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
import torch.distributed as dist

from warpsmith._core.runtime.checks import expect
from warpsmith.distributed._checks import check_whole, checked_tensors, is_member, piece_counts
from warpsmith.distributed._wire import Wire
from warpsmith.distributed._work import DecodingWork

_REDUCTIONS: dict[str, Callable[..., torch.Tensor]] = {
    "SUM": torch.sum,
    "AVG": torch.mean,
    "MIN": torch.amin,
    "MAX": torch.amax,
}


def mx4_all_to_all_single(
    output: torch.Tensor,
    input: torch.Tensor,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: dist.ProcessGroup | None = None,
    async_op: bool = False,
    *,
    group_size: int = 32,
    scale_rule: str = "even",
    rounding: str = "nearest_away",
    generator: torch.Generator | None = None,
) -> dist.Work | None:
    """Send piece r of `input` to rank r, and put what rank r sends into piece r of `output`.

    The split sizes count along the first dimension. The keyword-only options are those of mx4_quantize, and
    `group_size` must be the same on all ranks. With `async_op`, `output` is written by the handle's wait().
    """
    output, input = checked_tensors(output=output, input=input)
    if not is_member(group):
        return None
    rank, ranks = dist.get_rank(group), dist.get_world_size(group)
    outgoing = piece_counts("input", input, input_split_sizes, ranks)
    incoming = piece_counts("output", output, output_split_sizes, ranks)
    if incoming[rank] != outgoing[rank]:
        raise ValueError(
            f"output has {incoming[rank]} elements for this rank's own piece; expected {outgoing[rank]}, as in input"
        )
    wire = Wire(group_size, scale_rule, rounding, generator)
    sent, received = wire.encode(input, outgoing), wire.empty(incoming, output.device)
    transfer = partial(dist.all_to_all_single, received, sent, wire.sizes(incoming), wire.sizes(outgoing), group)
    return _run(transfer, partial(wire.decode, received, incoming, output), (sent, received), output, async_op)


def mx4_all_gather_into_tensor(
    output_tensor: torch.Tensor,
    input_tensor: torch.Tensor,
    group: dist.ProcessGroup | None = None,
    async_op: bool = False,
    *,
    group_size: int = 32,
    scale_rule: str = "even",
    rounding: str = "nearest_away",
    generator: torch.Generator | None = None,
) -> dist.Work | None:
    """Fill `output_tensor` with every rank's `input_tensor`, in order. All ranks get the same bits.

    The options are those of mx4_all_to_all_single.
    """
    output, input = checked_tensors(output_tensor=output_tensor, input_tensor=input_tensor)
    if not is_member(group):
        return None
    ranks = dist.get_world_size(group)
    check_whole("output_tensor", output, "input_tensor", input, ranks)
    wire, counts = Wire(group_size, scale_rule, rounding, generator), [input.numel()] * ranks
    sent, received = wire.encode(input, counts[:1]), wire.empty(counts, output.device)
    # Newer releases of PyTorch warn about the older name.
    gather = getattr(dist, "all_gather_single", dist.all_gather_into_tensor)
    transfer = partial(gather, received, sent, group)
    return _run(transfer, partial(wire.decode, received, counts, output), (sent, received), output, async_op)


def mx4_reduce_scatter_tensor(
    output: torch.Tensor,
    input: torch.Tensor,
    op: dist.ReduceOp | dist.ReduceOp.RedOpType = dist.ReduceOp.SUM,
    group: dist.ProcessGroup | None = None,
    async_op: bool = False,
    *,
    group_size: int = 32,
    scale_rule: str = "even",
    rounding: str = "nearest_away",
    generator: torch.Generator | None = None,
) -> dist.Work | None:
    """On rank r, reduce piece r of every rank's `input` into `output`. `op` is SUM, AVG, MIN or MAX.

    Each value is quantised once. The pieces are reduced in float32 after decoding, and the result is rounded once.
    The options are those of mx4_all_to_all_single.
    """
    output, input = checked_tensors(output=output, input=input)
    reduce = _reduction(op)
    if not is_member(group):
        return None
    ranks = dist.get_world_size(group)
    check_whole("input", input, "output", output, ranks)
    wire, counts = Wire(group_size, scale_rule, rounding, generator), [output.numel()] * ranks
    sent, received = wire.encode(input, counts), wire.empty(counts, output.device)

    def decode() -> None:
        pieces = output.new_empty((ranks, *output.shape), dtype=torch.float32)
        wire.decode(received, counts, pieces)
        if output.dtype == torch.float32:
            reduce(pieces, 0, out=output)
        else:
            output.copy_(reduce(pieces, 0))

    transfer = partial(dist.all_to_all_single, received, sent, group=group)
    return _run(transfer, decode, (sent, received), output, async_op)


def _reduction(op: object) -> Callable[..., torch.Tensor]:
    kind = getattr(op, "op", op)  # a ReduceOp wraps one of its own constants
    if not isinstance(kind, dist.ReduceOp.RedOpType):
        raise TypeError(f"op is of type {type(op).__name__}; expected a ReduceOp")
    if kind.name not in _REDUCTIONS:
        raise ValueError(f"op is {kind.name}; expected one of {', '.join(_REDUCTIONS)}")
    return _REDUCTIONS[kind.name]


def _run(
    transfer: Callable[..., dist.Work],
    decode: Callable[[], None],
    messages: Sequence[torch.Tensor],
    output: torch.Tensor,
    async_op: bool,
) -> dist.Work | None:
    if expect("async_op", async_op, bool):
        return DecodingWork(transfer(async_op=True), decode, messages, output)
    transfer()
    decode()
    return None
