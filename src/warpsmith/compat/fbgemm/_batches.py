"""FBGEMM's extras for a batch, made of PyTorch operators that do not synchronise."""

from collections.abc import Sequence

import torch

from warpsmith._core.runtime.checks import check_tensor, expect
from warpsmith._families.tbe.bags import first_bags
from warpsmith.generated.shared.tbe import Batch


def as_ids(ids: torch.Tensor) -> torch.Tensor:
    """FBGEMM casts indices and offsets of any dtype, such as the float32 of `torch.tensor([])`."""
    return ids.long() if isinstance(ids, torch.Tensor) and ids.dtype not in (torch.int64, torch.int32) else ids


def detach_features(weights: torch.Tensor, batch: Batch, requires_grad: torch.Tensor, features: int) -> torch.Tensor:
    """The per-sample weights, with a gradient of zero in each feature whose flag is 0."""
    flags = expect("feature_requires_grad", requires_grad, torch.Tensor)
    check_tensor("feature_requires_grad", flags, (features,), flags.dtype, weights.device)
    return weights.where(flags[_feature_of(weights, batch, features)] != 0, weights.detach())


def hide_spare_rows(batch: Batch, rows: Sequence[int]) -> torch.Tensor:
    """A table without rows is stored with one. Index 0 of its features becomes -2, so it is as bad as any other."""
    indices = expect("indices", batch.indices, torch.Tensor)
    feature_of = _feature_of(indices, batch, len(rows))
    empty = torch.stack([feature_of == feature for feature, count in enumerate(rows) if not count]).any(0)
    return indices.masked_fill(empty & (indices == 0), -2)


def check_last_offset(indices: torch.Tensor, offsets: torch.Tensor) -> None:
    """This one synchronises, as the rest of FATAL does. Any other fault of the batch is left to the lookup."""
    indices, offsets = expect("indices", indices, torch.Tensor), expect("offsets", offsets, torch.Tensor)
    if offsets.dim() == indices.dim() == 1 and len(offsets) and (last := int(offsets[-1])) < len(indices):
        raise IndexError(f"the last offset is {last}; expected {len(indices)}, the count of indices")


def _feature_of(items: torch.Tensor, batch: Batch, features: int) -> torch.Tensor:
    later_starts = expect("offsets", batch.offsets, torch.Tensor)[first_bags(batch, features)[1:-1]]
    return torch.bucketize(torch.arange(items.shape[0], device=items.device), later_starts, right=True)
