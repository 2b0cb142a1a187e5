"""A weight's parts in the standard layout, for state_dict() and QuantizedWeight.

Where the kernels hold another layout, an entry is a copy that follows the weight, and that the weight follows.
"""

import torch
from torch import Tensor

from warpsmith._core.live_views import Keeper, live
from warpsmith._core.runtime.staging import write_back
from warpsmith._core.torch_private import version_of
from warpsmith._families.linear.held import Held, hold

_LITTLE_KNOWN = (torch.float4_e2m1fn_x2, torch.float8_e8m0fnu)


def entry_of(held: Held, part: str, as_bytes: bool = False) -> Tensor:
    with torch.inference_mode(False):
        entry = held.part(part)
        shown = entry.view(torch.uint8) if as_bytes and entry.dtype in _LITTLE_KNOWN else entry
    source = held.format.source_of(held, part)
    if entry.is_meta or entry.data_ptr() == source.data_ptr():
        return shown
    copied_at = _version(source)

    def before_use() -> None:
        nonlocal copied_at
        if copied_at != (copied_at := _version(source)):
            write_back(entry, held.part(part))

    def after_write() -> None:
        nonlocal copied_at
        with torch.no_grad():
            held.format.overwrite(held, hold(held.parts() | {part: entry}, held.form.format))
        copied_at = _version(source)

    return live(shown, Keeper(before_use, after_write, is_copy=True))


def _version(tensor: Tensor) -> int:
    return 0 if tensor.is_inference() else int(version_of(tensor))
