"""The operators of examples/llm, untuned, beside torch.compile of their references or PyTorch's fused Adam."""

import importlib
import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch

import warpsmith as ws
from benchmarks.timing import OURS, Call, Floor, Row, check, compare, measure

DEVICE, SERIES = "cuda", "LLM examples"
TOKENS = (32, 8192)
# Llama-3-8B's attention, with pages of 16 tokens.
QUERY_HEADS, KV_HEADS, HEAD_DIM, PAGES, PAGE_SIZE = 32, 8, 128, 4096, 16
ROUTERS = ((8, 2), (128, 8), (256, 8))  # experts, and k
# The shapes of a model's parameters.
MODELS: dict[str, list[tuple[int, ...]]] = {
    "12 GPT-2 layers": [(2304, 768), (768, 768), (3072, 768), (768, 3072), (2304,), (3072,), *[(768,)] * 6] * 12,
    "448 LoRA factors": [(16, 4096), (4096, 16)] * 224,
}


def _compiled(reference: Callable[..., Any]) -> Callable[..., Any]:
    torch.compiler.reset()  # or it would give up after some shapes
    return torch.compile(reference, dynamic=False, fullgraph=True)


def _in_place_row(workload: str, nbytes: int, sides: dict[str, tuple[Call, list[torch.Tensor]]]) -> Row:
    """Each side has tensors of its own, which start alike and are compared after one call."""

    def written(name: str) -> torch.Tensor:
        call, tensors = sides[name]
        call()
        return torch.cat([each.flatten() for each in tensors])

    verdicts = check(written(OURS), {name: partial(written, name) for name in sides if name != OURS}, 1e-2)
    calls = {name: call for name, (call, _) in sides.items() if name not in verdicts.failures}
    return Row(SERIES, workload, Floor(nbytes), measure(calls), verdicts)


def _attention_rows(ops: Any, references: Any, tokens: int) -> Iterator[Row]:
    rotated = QUERY_HEADS + KV_HEADS
    qkv = torch.randn(tokens, rotated + KV_HEADS, HEAD_DIM, dtype=torch.bfloat16, device=DEVICE)
    angles, positions = torch.randn(8192, HEAD_DIM // 2, device=DEVICE), torch.randint(8192, (tokens,), device=DEVICE)
    cos_sin, slots = (
        torch.cat([angles.cos(), angles.sin()], 1),
        torch.randperm(PAGES * PAGE_SIZE, device=DEVICE)[:tokens],
    )

    def turning(rope: Callable[..., Any]) -> tuple[Call, list[torch.Tensor]]:
        return partial(rope, own := qkv.clone(), positions, cos_sin, rotated, pairing="halves"), [own]

    def writing(write: Callable[..., Any]) -> tuple[Call, list[torch.Tensor]]:
        caches = [qkv.new_zeros(PAGES, PAGE_SIZE, KV_HEADS, HEAD_DIM) for _ in range(2)]
        return partial(write, qkv[:, QUERY_HEADS:rotated], qkv[:, rotated:], *caches, slots), caches

    sides = {OURS: turning(ops.rope), "torch.compile": turning(_compiled(references.rope))}
    yield _in_place_row(f"rope, {tokens} tokens", 2 * qkv[:, :rotated].nbytes, sides)
    # The peer is spared the test for padding, which would break its graph.
    sides = {OURS: writing(ops.write_kv), "torch.compile": writing(_compiled(references.write_unpadded))}
    yield _in_place_row(f"write_kv, {tokens} tokens", 2 * qkv[:, QUERY_HEADS:].nbytes, sides)


def _adam_row(ops: Any, model: str) -> Row:
    params = [torch.randn(shape, device=DEVICE) * 1e-3 for shape in MODELS[model]]
    twins, grads = [each.clone() for each in params], [torch.randn_like(each) for each in params]
    exp_avgs, exp_avg_sqs = ([torch.zeros_like(each) for each in params] for _ in range(2))
    for twin, grad in zip(twins, grads, strict=True):
        twin.grad = grad
    steps, optimizer = itertools.count(1), torch.optim.Adam(twins, fused=True)
    sides: dict[str, tuple[Call, list[torch.Tensor]]] = {
        OURS: (lambda: ops.adam_step(params, grads, exp_avgs, exp_avg_sqs, next(steps)), params),
        "fused Adam": (optimizer.step, twins),
    }
    return _in_place_row(f"adam_step, {model}", 7 * sum(each.nbytes for each in params), sides)


def _router_row(ops: Any, references: Any, tokens: int, experts: int, k: int) -> Row:
    logits = torch.randn(tokens, experts, device=DEVICE)
    peers: dict[str, Call] = {
        "torch.compile": partial(_compiled(references.topk_softmax), logits, k, False),
        "softmax and topk": lambda: logits.softmax(-1).topk(k),
    }
    workload, floor = f"topk_softmax, {tokens} tokens, {k} of {experts}", Floor(logits.nbytes + 8 * tokens * k)
    return compare(SERIES, workload, floor, partial(ops.topk_softmax, logits, k), peers, 1e-4, lambda pair: pair[0])


def rows() -> Iterator[Row]:
    ops = ws.load_ops(Path(__file__).parents[1] / "examples/llm")
    references = importlib.import_module(ops.__name__.replace("generated.ops", "reference"))
    for tokens in TOKENS:
        yield from _attention_rows(ops, references, tokens)
    yield from (_adam_row(ops, model) for model in MODELS)
    yield from (_router_row(ops, references, tokens, *router) for tokens in TOKENS for router in ROUTERS)
