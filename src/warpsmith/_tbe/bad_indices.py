"""Count the bad indices and offsets that the kernels meet, and report them."""

import warnings

import torch

from warpsmith._tbe import bags
from warpsmith._tbe.layout import Layout
from warpsmith._torch_private import storage_at_address
from warpsmith.generated.shared.tbe import BadIndices, Batch

# Never freed: a kernel that is still queued may outlive its module.
_FLAGS: list[torch.Tensor] = []


def check_mode(on_bad_index: str) -> None:
    if on_bad_index not in ("warn", "raise", "ignore"):
        raise ValueError(f"on_bad_index is {on_bad_index!r}; expected 'warn', 'raise' or 'ignore'")


class Alarm:
    """A flag in host memory that the kernel raises, so that a later call can warn without synchronising."""

    def __init__(self, total: torch.Tensor, allows_holes: bool = False) -> None:
        self._flag = torch.zeros(1, dtype=torch.int32, device="cpu", pin_memory=total.is_cuda)
        on_device = self._flag if total.is_cpu else self._flag.new_empty(1, device=total.device)
        if total.is_cuda:
            _FLAGS.append(self._flag)
            on_device.set_(storage_at_address(self._flag.data_ptr(), total.device, self._flag.nbytes))
        self.operands = BadIndices(total, on_device, allows_holes)

    def count(self, bad: torch.Tensor) -> None:
        """What a kernel does, for a count on the device."""
        total, flag, _ = self.operands
        assert total is not None and flag is not None
        total += bad
        flag.masked_fill_(bad > 0, 1)

    def warn_if_raised(self) -> None:
        if self._flag.item():
            self._flag.zero_()
            warnings.warn(
                "an earlier batch had indices out of range, or bad offsets. bad_index_count() counts them, "
                "and on_bad_index='raise' finds them",
                RuntimeWarning,
                stacklevel=5,
            )


def raise_for(layout: Layout, batch: Batch, allows_holes: bool = False) -> None:
    """Raise IndexError for the batch's first fault."""
    indices, offsets = batch.indices, batch.offsets
    for at in bags.bad_offsets(offsets, len(indices)).nonzero()[:1, 0].tolist():
        raise IndexError(
            f"offsets[{at}] is {int(offsets[at])}; expected offsets that never decrease, from 0 to {len(indices)}"
        )
    for feature, found in enumerate(bags.lookups(layout.features, batch, training=False)):
        positions = found.positions[indices[found.positions] != bags.HOLE] if allows_holes else found.positions
        raise_among("indices", indices, positions, layout, layout.table_of_feature[feature])


def raise_among(name: str, ids: torch.Tensor, positions: torch.Tensor, layout: Layout, table: int) -> None:
    for at in positions[~bags.in_range(layout.tables[table], ids[positions])][:1].tolist():
        raise IndexError(
            f"{name}[{at}] is {int(ids[at])}; expected 0 to {layout.tables[table].rows - 1}, a row of table {table}"
        )
