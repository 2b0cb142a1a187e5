"""FBGEMM's extras for a batch, made of PyTorch operators that do not synchronise."""

from collections.abc import Sequence

import torch

from warpsmith._runtime import expect
from warpsmith._runtime.checks import check_tensor


class VariableBatch:
    """Features with their own numbers of bags. The shorter ones are filled up with empty bags."""

    def __init__(self, sizes: Sequence[Sequence[int]], features: int) -> None:
        name = "batch_size_per_feature_per_rank"
        self._sizes = [[expect(f"an item of {name}", size, int) for size in of_feature] for of_feature in sizes]
        ranks = {len(of_feature) for of_feature in self._sizes}
        if len(self._sizes) != features or len(ranks) != 1 or 0 in ranks or min(map(min, self._sizes)) < 0:
            raise ValueError(f"{name} is {sizes}; expected {features} lists of one length, and no negative size")
        self._bags = [sum(of_feature) for of_feature in self._sizes]

    def padded(self, offsets: torch.Tensor) -> torch.Tensor:
        if expect("offsets", offsets, torch.Tensor).shape != (sum(self._bags) + 1,):
            raise ValueError(
                f"offsets has shape {list(offsets.shape)}; "
                f"expected [{sum(self._bags) + 1}], from batch_size_per_feature_per_rank"
            )
        pieces, start, longest = [offsets[:1]], 0, max(self._bags)
        for bags in self._bags:
            pieces += [offsets[start + 1 : start + bags + 1], offsets[start + bags].expand(longest - bags)]
            start += bags
        return torch.cat(pieces)

    def flattened(self, pooled: torch.Tensor, dims: list[int]) -> torch.Tensor:
        """The real bags' values, ordered by rank, then feature, then bag."""
        blocks = [
            columns.split([*sizes, len(pooled) - sum(sizes)])[:-1]
            for columns, sizes in zip(pooled.split(dims, 1), self._sizes, strict=True)
        ]
        return torch.cat([block.flatten() for of_rank in zip(*blocks, strict=True) for block in of_rank])


def detach_features(
    weights: torch.Tensor, offsets: torch.Tensor, requires_grad: torch.Tensor, features: int
) -> torch.Tensor:
    """The per-sample weights, with a gradient of zero in each feature whose flag is 0."""
    flags = expect("feature_requires_grad", requires_grad, torch.Tensor)
    check_tensor("feature_requires_grad", flags, (features,), flags.dtype, weights.device)
    return weights.where(flags[_feature_of(weights, offsets, features)] != 0, weights.detach())


def hide_spare_rows(indices: torch.Tensor, offsets: torch.Tensor, rows: Sequence[int]) -> torch.Tensor:
    """A table without rows is stored with one. Index 0 of its features becomes -1, so it is as bad as any other."""
    indices, offsets = expect("indices", indices, torch.Tensor), expect("offsets", offsets, torch.Tensor)
    feature_of = _feature_of(indices, offsets, len(rows))
    empty = torch.stack([feature_of == feature for feature, count in enumerate(rows) if not count]).any(0)
    return indices.masked_fill(empty & (indices == 0), -1)


def _feature_of(items: torch.Tensor, offsets: torch.Tensor, features: int) -> torch.Tensor:
    batch = max((len(offsets) - 1) // features, 1)
    later_starts = offsets[batch::batch][: features - 1].contiguous()
    return torch.bucketize(torch.arange(len(items), device=items.device), later_starts, right=True)
