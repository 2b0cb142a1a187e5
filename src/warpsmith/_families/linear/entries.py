"""A weight's data and scales in the standard layout, for state_dict() and QuantizedWeight.

Where the kernels hold another layout, an entry is a copy that follows the weight, and that the weight follows.
"""

import torch
from torch import Tensor

from warpsmith._core.live_views import Keeper, live
from warpsmith._core.runtime.staging import write_back
from warpsmith._core.torch_private import version_of
from warpsmith._families.linear.held import Held, hold


def entry_of(held: Held, part: str, as_bytes: bool = False) -> Tensor:
    """`part` is "data" or "scales"."""
    with torch.inference_mode(False):
        entry: Tensor = getattr(held, part)()
        shown = entry.view(torch.uint8) if as_bytes else entry
    source = held.codes if part == "data" else held.format.scales_source(held)
    if entry.is_meta or entry.data_ptr() == source.data_ptr():
        return shown
    copied_at = _version(source)

    def before_use() -> None:
        nonlocal copied_at
        if copied_at != (copied_at := _version(source)):
            write_back(entry, getattr(held, part)())

    def after_write() -> None:
        nonlocal copied_at
        with torch.no_grad():
            held.format.overwrite(held, hold(entry, held.scales()) if part == "data" else hold(held.data(), entry))
        copied_at = _version(source)

    return live(shown, Keeper(before_use, after_write, is_copy=True))


def _version(tensor: Tensor) -> int:
    return 0 if tensor.is_inference() else int(version_of(tensor))
