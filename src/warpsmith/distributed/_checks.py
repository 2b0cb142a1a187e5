"""The collectives' argument checks. All run before anything is sent."""

import math
import warnings
from collections.abc import Iterable

import torch
import torch.distributed as dist

from warpsmith._core.runtime.checks import check_rank, check_tensor, expect
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.runtime.staging import check_writable


def checked_tensors(**tensors: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The output and the input, given in that order, detached: collectives are outside autograd."""
    output_name, input_name = tensors
    output, source = (expect(name, tensor, torch.Tensor).detach() for name, tensor in tensors.items())
    OPERATORS["mx4_quantize"].axes["dtype"].check(output.dtype, f"the dtype of {output_name}")
    check_tensor(input_name, source, source.shape, output.dtype, output.device)
    check_writable(output_name, output, ())
    return output, source


def is_member(group: object) -> bool:
    if group == dist.GroupMember.NON_GROUP_MEMBER:
        warnings.warn("this rank is not in group, so the collective does nothing", stacklevel=3)
        return False
    if group is not None:
        expect("group", group, dist.ProcessGroup)
    return True


def piece_counts(name: str, tensor: torch.Tensor, split_sizes: Iterable[int] | None, ranks: int) -> list[int]:
    """The number of values for each rank. No splits, or an empty list, mean equal ones."""
    check_rank(name, tensor, "at least one dimension", at_least=1)
    argument, rows = f"{name}_split_sizes", len(tensor)
    if split_sizes is not None and not isinstance(split_sizes, Iterable):
        raise TypeError(f"{argument} is of type {type(split_sizes).__name__}; expected a list of integers, or None")
    splits = [] if split_sizes is None else [expect(f"an item of {argument}", split, int) for split in split_sizes]
    if not splits:
        if rows % ranks:
            raise ValueError(f"{name} has {rows} rows; expected a multiple of the {ranks} ranks, or {argument}")
        splits = [rows // ranks] * ranks
    if len(splits) != ranks or min(splits) < 0 or sum(splits) != rows:
        raise ValueError(
            f"{argument} is {splits}; expected {ranks} sizes, none negative, that add up to the {rows} rows of {name}"
        )
    return [split * math.prod(tensor.shape[1:]) for split in splits]


def check_whole(name: str, whole: torch.Tensor, piece_name: str, piece: torch.Tensor, ranks: int) -> None:
    if whole.numel() != ranks * piece.numel():
        raise ValueError(
            f"{name} has {whole.numel()} elements; expected {ranks * piece.numel()}, "
            f"as many as {piece_name} for each of the {ranks} ranks"
        )
