"""Row-wise shards hold parts of a bag, so they add, and the rank that owns the sample divides."""

from collections.abc import Mapping, Sequence

import torch
from torchrec.sparse.jagged_tensor import KeyedJaggedTensor, KeyedTensor


def divisors(batch: KeyedJaggedTensor, outputs: Sequence[str], feature_of_mean: Mapping[str, str]) -> torch.Tensor:
    """[samples, outputs]: the bag's length for the outputs in `feature_of_mean`, and 1 for all others."""
    by_feature = dict(zip(batch.keys(), batch.lengths().flatten().split(batch.stride_per_key()), strict=True))
    lengths = {output: by_feature[feature] for output, feature in feature_of_mean.items()}
    if batch.variable_stride_per_key():
        bag_of_sample = dict(zip(*batch.inverse_indices(), strict=True))
        lengths = {output: lengths[output][bag_of_sample[feature]] for output, feature in feature_of_mean.items()}
    ones = torch.ones_like(next(iter(lengths.values())))
    return torch.stack([lengths.get(output, ones) for output in outputs], 1).clamp(min=1).float()


def divided(sums: KeyedTensor, by: torch.Tensor, dims: torch.Tensor) -> KeyedTensor:
    values = sums.values()
    means = values / by.repeat_interleave(dims, 1, output_size=values.shape[1])
    return KeyedTensor(sums.keys(), sums.length_per_key(), means.to(values.dtype))
