"""What the references of the ragged products share."""

from collections.abc import Callable

from torch import Tensor


def ragged_product(
    x: Tensor, weight_of: Callable[[int], Tensor], n: int, bias: Tensor | None, offsets: Tensor | None
) -> Tensor:
    """[..., K] to [..., N], in float64. Only the groups that have rows are asked for their weight."""
    rows = x.shape[:-1].numel()
    matrix, y, begin = x.reshape(rows, x.shape[-1]), x.new_zeros(rows, n), 0
    ends = [rows] if offsets is None else offsets.flatten().tolist()
    for group, end in enumerate(ends):
        if min(end, rows) > begin:
            y[begin:end] = matrix[begin:end] @ weight_of(group).T
            if bias is not None:
                y[begin:end] += bias.reshape(len(ends), n)[group]
            begin = end
    return y.view(*x.shape[:-1], n)
