"""Count the bad indices and offsets that the forward kernel meets, and report them."""

import ctypes
import warnings

import torch

from warpsmith._tbe import bags
from warpsmith._tbe.layout import Layout
from warpsmith.generated.shared.tbe import BadIndices

TOTAL, _FLAG_ADDRESS = map(BadIndices._fields.index, ("total", "flag_address"))

# Never freed: a kernel that is still queued may outlive its module.
_FLAGS: list[torch.Tensor] = []


class Alarm:
    """A flag in host memory that the kernel raises, so that a later call can warn without synchronising."""

    def __init__(self, counter: torch.Tensor) -> None:
        """`counter` is the kernel's `bad`. On the CPU its count is the flag."""
        self._counter, self._seen = counter, 0
        self._flag: ctypes.c_int32 | None = None
        if counter.is_cuda:
            _FLAGS.append(torch.zeros(1, dtype=torch.int32, device="cpu", pin_memory=True))
            self._flag = ctypes.c_int32.from_address(_FLAGS[-1].data_ptr())
        counter[_FLAG_ADDRESS] = 0 if self._flag is None else ctypes.addressof(self._flag)

    def warn_if_raised(self) -> None:
        if self._flag is not None:
            raised = bool(self._flag.value)
            if raised:
                self._flag.value = 0
        else:
            count = 0 if self._counter.is_meta else int(self._counter[TOTAL])
            raised, self._seen = count != self._seen, count
        if raised:
            warnings.warn(
                "an earlier batch had indices out of range, or bad offsets. bad_index_count() counts them, "
                "and on_bad_index='raise' finds them",
                RuntimeWarning,
                stacklevel=5,
            )


def raise_for(layout: Layout, indices: torch.Tensor, offsets: torch.Tensor, pooling: str) -> None:
    """Raise IndexError for the batch's first fault."""
    for at in bags.bad_offsets(offsets, len(indices)).nonzero()[:1, 0].tolist():
        raise IndexError(
            f"offsets[{at}] is {int(offsets[at])}; expected offsets that never decrease, from 0 to {len(indices)}"
        )
    for feature, found in enumerate(bags.lookups(len(layout.features), len(indices), offsets, pooling, training=False)):
        table = layout.features[feature]
        for at in found.positions[~bags.in_range(table, indices[found.positions])][:1].tolist():
            raise IndexError(
                f"indices[{at}] is {int(indices[at])}; expected 0 to {table.rows - 1}, "
                f"a row of table {layout.table_of_feature[feature]}"
            )
