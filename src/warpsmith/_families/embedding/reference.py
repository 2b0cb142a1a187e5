"""The dense gradient of an embedding table, and its own derivative."""

import torch


def _rows_and_validity(indices: torch.Tensor, num_weights: int, padding_idx: int) -> tuple[torch.Tensor, torch.Tensor]:
    rows = indices.long()
    return rows, (rows >= 0) & (rows < num_weights) & (rows != padding_idx)


def dense_backward(
    grad: torch.Tensor, indices: torch.Tensor, num_weights: int, padding_idx: int, scale_grad_by_freq: bool
) -> torch.Tensor:
    rows, valid = _rows_and_validity(indices.flatten(), num_weights, padding_idx)
    distinct, inverse, counts = rows[valid].unique(return_inverse=True, return_counts=True)
    width = grad.shape[-1]
    terms = grad.reshape(len(rows), width)[valid].to(torch.promote_types(grad.dtype, torch.float32))
    sums = terms.new_zeros(len(distinct), width).index_add_(0, inverse, terms)
    if scale_grad_by_freq:
        sums /= counts[:, None]
    return grad.new_zeros(num_weights, width).index_copy_(0, distinct, sums.to(grad.dtype))


def dense_double_backward(
    incoming: torch.Tensor,
    grad: torch.Tensor,
    indices: torch.Tensor,
    num_weights: int,
    padding_idx: int,
    scale_grad_by_freq: bool,
) -> dict[str, torch.Tensor]:
    """The operator is linear in grad, and its transpose is a lookup. This runs on any device, without a sync."""
    if num_weights == 0:
        return {"grad": torch.zeros_like(grad)}
    rows, valid = _rows_and_validity(indices, num_weights, padding_idx)
    rows = rows.where(valid, 0)
    looked_up = torch.nn.functional.embedding(rows, incoming)
    if scale_grad_by_freq:
        counts = rows.new_zeros(num_weights).index_add_(0, rows.flatten(), valid.flatten().long()).clamp(min=1)
        wide = torch.promote_types(grad.dtype, torch.float32)
        looked_up = (looked_up.to(wide) / counts.take(rows)[..., None]).to(grad.dtype)
    return {"grad": looked_up.where(valid[..., None], 0)}
