"""The elements of the tables' gradient, without a copy of the zero of every unused row."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.distributed as dist
from torch import Tensor

from warpsmith._core.captures import is_capturing


class Census(NamedTuple):
    """A value that stands for no element repeats one that does, so a maximum need not look at the counts."""

    values: Tensor
    counts: Tensor  # of the elements that each value stands for
    ranks: Sequence[dist.ProcessGroup]  # each has tables of its own
    uses: Tensor | None  # that it was summed from. They settle which element each value is

    def lines_up_with(self, other: "Census") -> bool:
        if self.uses is other.uses:
            return self.uses is not None or self.counts is other.counts
        if self.uses is None or other.uses is None or is_capturing(self.uses):
            return False
        return torch.equal(self.uses[:, 0], other.uses[:, 0])


def over_ranks(value: Tensor, how: dist.ReduceOp.RedOpType, ranks: Sequence[dist.ProcessGroup]) -> Tensor:
    for group in ranks:
        dist.all_reduce(value, how, group)
    return value
