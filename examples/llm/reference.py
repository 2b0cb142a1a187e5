"""What the operators compute, in PyTorch."""

import torch
from torch import Tensor


def rope(qkv: Tensor, positions: Tensor, cos_sin: Tensor, rotated_heads: int, pairing: str) -> None:
    half = cos_sin.shape[1] // 2
    angles = torch.nn.functional.embedding(positions, cos_sin).unsqueeze(-2)  # which refuses a negative position
    cos, sin, rotated = angles[..., :half], angles[..., half:], qkv[..., :rotated_heads, : 2 * half]
    x, y = (
        (rotated[..., :half], rotated[..., half:]) if pairing == "halves" else (rotated[..., ::2], rotated[..., 1::2])
    )
    turned = x * cos - y * sin, y * cos + x * sin
    rotated.copy_(torch.cat(turned, -1) if pairing == "halves" else torch.stack(turned, -1).flatten(-2))


def write_kv(key: Tensor, value: Tensor, key_cache: Tensor, value_cache: Tensor, slots: Tensor) -> None:
    is_token = slots >= 0
    write_unpadded(key[is_token], value[is_token], key_cache, value_cache, slots[is_token])


def write_unpadded(key: Tensor, value: Tensor, key_cache: Tensor, value_cache: Tensor, slots: Tensor) -> None:
    pages, offsets = slots // key_cache.shape[1], slots % key_cache.shape[1]
    key_cache[pages, offsets] = key
    value_cache[pages, offsets] = value


def adam_step(
    params: list[Tensor],
    grads: list[Tensor],
    exp_avgs: list[Tensor],
    exp_avg_sqs: list[Tensor],
    step: int,
    lr: float,
    beta1: float,
    beta2: float,
    eps: float,
    weight_decay: float,
) -> None:
    for param, grad, exp_avg, exp_avg_sq in zip(params, grads, exp_avgs, exp_avg_sqs, strict=True):
        decayed = grad.double() + weight_decay * param.double() if weight_decay else grad.double()
        mean = beta1 * exp_avg.double() + (1 - beta1) * decayed
        square = beta2 * exp_avg_sq.double() + (1 - beta2) * decayed.square()
        param.copy_(param - lr * mean / (1 - beta1**step) / ((square / (1 - beta2**step)).sqrt() + eps))
        exp_avg.copy_(mean)
        exp_avg_sq.copy_(square)


def topk_softmax(logits: Tensor, k: int, renormalize: bool) -> tuple[Tensor, Tensor]:
    experts = logits.argsort(dim=-1, descending=True, stable=True)[..., :k]  # topk() would break ties at random
    weights = logits.float().softmax(-1).gather(-1, experts)
    return weights / weights.sum(-1, keepdim=True) if renormalize else weights, experts.int()
