"""Row-wise FP8 quantisation, and the batched product."""

import torch


def quantize_per_row(
    x: torch.Tensor, scale_ub: torch.Tensor | None, fp8_dtype: torch.dtype
) -> tuple[torch.Tensor, torch.Tensor]:
    values, limit = x.float(), torch.finfo(fp8_dtype).max
    largest = values.abs().amax(-1) if x.shape[-1] else values.new_zeros(x.shape[:-1])
    if scale_ub is not None:
        largest = largest.minimum(scale_ub.reshape(()))
    scale = largest.clamp(min=1e-12) / limit
    return (values / scale[..., None]).clamp(-limit, limit).to(fp8_dtype), scale


def rowwise_batched(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    use_fast_accum: bool,
    valid_rows: torch.Tensor | None,
) -> torch.Tensor:
    # In float64, which neither autocast nor PyTorch's precision settings touch.
    y = (xq.double() @ wq.double().mT) * x_scale[:, :, None] * w_scale[:, None, :]
    if bias is not None:
        y += bias.unsqueeze(-2)
    if valid_rows is not None:
        y.masked_fill_((torch.arange(y.shape[1]) >= valid_rows[:, None])[..., None], 0)
    return y.bfloat16()
