"""Count the bad indices and offsets that the kernels meet, and report them."""

import warnings

import torch

from warpsmith._core.torch_private import storage_at_address
from warpsmith._families.tbe import bags
from warpsmith._families.tbe.layout import Layout
from warpsmith.generated.shared.tbe import BadIndices, Batch

MODES = ("raise_later", "raise", "warn", "ignore")

# Never freed: a kernel that is still queued may outlive its module.
_FLAGS: list[torch.Tensor] = []
_EARLIER = (
    "an earlier batch had indices out of range, keys that were refused a row, or bad offsets, which added nothing and "
    "trained nothing"
)


def check_mode(on_bad_index: str) -> None:
    if on_bad_index not in MODES:
        raise ValueError(f"on_bad_index is {on_bad_index!r}; expected one of {', '.join(map(repr, MODES))}")


class Alarm:
    """A flag in host memory that the kernel raises, so that a later call can report it without synchronising."""

    def __init__(self, total: torch.Tensor, mode: str, allows_holes: bool = False) -> None:
        self.mode, self._total = mode, total
        self.raises_at_once = not total.is_meta and (mode == "raise" or (mode == "raise_later" and total.is_cpu))
        self._is_read_later = not (self.raises_at_once or mode == "ignore")
        flag = torch.zeros(1, dtype=torch.int32, device="cpu", pin_memory=total.is_cuda)
        on_device = flag if total.is_cpu else flag.new_empty(1, device=total.device)
        if total.is_cuda:
            _FLAGS.append(flag)
            on_device.set_(storage_at_address(flag.data_ptr(), total.device, flag.nbytes))
        self._flag = flag.numpy().data if type(flag) is torch.Tensor else memoryview(bytearray(1))
        self.operands = BadIndices(total, on_device, allows_holes)

    def count(self, bad: torch.Tensor) -> None:
        """What a kernel does, for a count on the device."""
        assert self.operands.flag is not None
        self._total += bad
        self.operands.flag.masked_fill_(bad > 0, 1)

    def before_lookup(self) -> int | None:
        """Reports an earlier batch. If this one is to be checked at once, it gives the count so far."""
        if self.raises_at_once:
            return int(self._total)
        self.report_earlier()
        return None

    def report_earlier(self) -> None:
        if self._is_read_later and self._flag[0]:
            self._flag[0] = 0
            advice = "bad_index_count() counts them, and on_bad_index='raise' finds them"
            if self.mode == "warn":
                warnings.warn(f"{_EARLIER}. {advice}", RuntimeWarning, stacklevel=2)
            else:
                raise IndexError(f"{_EARLIER}. This lookup has not run, and may be repeated. {advice}")

    def after_lookup(self, count_before: int, layout: Layout, batch: Batch) -> None:
        if int(self._total) != count_before:
            _raise_for(layout, batch, self.operands.allows_holes)

    def checks_at_once(self, ids: object) -> bool:
        """For single rows. Ids that are on the host can be checked without synchronising."""
        return self.raises_at_once or (self.mode == "raise_later" and getattr(ids, "is_cpu", True))


def _raise_for(layout: Layout, batch: Batch, allows_holes: bool) -> None:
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
        if layout.keys[table]:
            raise IndexError(f"{name}[{at}] is a key that is due a row, and table {table} has none to give")
        if (count := layout.pruned_from[table]) and name == "indices":
            raise IndexError(f"{name}[{at}] has no row; expected 0 to {count - 1}, an id of table {table}'s remapping")
        index = bags.HOLE if ids[at].long() == bags.BAD_HOLE else int(ids[at])
        raise IndexError(
            f"{name}[{at}] is {index}; expected 0 to {layout.tables[table].rows - 1}, a row of table {table}"
        )
