"""Greedy decoding with Transformers' Llama and Qwen3-MoE, quantised and in BF16, on the wall clock."""

import copy
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

import torch

import warpsmith as ws
from benchmarks.timing import OURS, Floor, Row, Timing, check
from warpsmith._core.timing import wall_microseconds

DEVICE = "cuda"
# The layers of Llama-3-8B and of Qwen3-30B-A3B.
DENSE = {
    "num_hidden_layers": 8,
    "vocab_size": 32000,
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "initializer_range": 0.004,  # or random layers would amplify every rounding
}
SPARSE = {
    "num_hidden_layers": 4,
    "vocab_size": 151936,
    "hidden_size": 2048,
    "head_dim": 128,
    "num_attention_heads": 32,
    "num_key_value_heads": 4,
    "num_experts": 128,
    "num_experts_per_tok": 8,
    "moe_intermediate_size": 768,
    "norm_topk_prob": True,
}
PROMPT, STEPS, ROUNDS = 128, 16, 7
# Random routers have near ties, so quantising changes some routes as well.
TOLERANCES = {"fp8_row": 0.3, "fp8_block": 0.3, "mxfp4": 0.7}


def _microseconds(model: Any, prompt: torch.Tensor, tokens: int) -> float:
    options = {"do_sample": False, "min_new_tokens": tokens, "max_new_tokens": tokens}
    return wall_microseconds(partial(model.generate, prompt, attention_mask=torch.ones_like(prompt), **options), 1)


def _size(model: torch.nn.Module) -> str:
    return f"{sum(tensor.nbytes for tensor in (*model.parameters(), *model.buffers())) / 2**30:.2f}"


@torch.no_grad()
def _row(original: Any, quantised: Any, format: str, batch: int) -> Row:
    prompt, sides = (
        torch.randint(original.config.vocab_size, (batch, PROMPT), device=DEVICE),
        {OURS: quantised, "BF16": original},
    )
    logits = quantised(prompt, logits_to_keep=1).logits
    verdicts = check(logits, {"BF16": lambda: original(prompt, logits_to_keep=1).logits}, TOLERANCES[format])
    turns = [(name, tokens) for name in sides for tokens in (1, 1 + STEPS)]
    rounds = [
        {(name, tokens): _microseconds(sides[name], prompt, tokens) for name, tokens in turns} for _ in range(ROUNDS)
    ]
    least = {turn: min(each[turn] for each in rounds) for turn in turns}
    timings = {name: Timing((least[name, 1 + STEPS] - least[name, 1]) / STEPS) for name in sides}
    speeds = " / ".join(f"{batch * 1e6 / each.wall_us:.0f}" for each in timings.values())
    name, sizes = original.config.model_type, f"{_size(quantised)} / {_size(original)}"
    workload = f"{name}, {format}, batch {batch}: {speeds} tokens/s, {sizes} GiB"
    return Row("decoding", workload, Floor(), timings, verdicts, "wall_us")


def rows() -> Iterator[Row]:
    transformers = import_module("transformers")
    for config, batches in [(transformers.LlamaConfig(**DENSE), [1]), (transformers.Qwen3MoeConfig(**SPARSE), [1, 32])]:
        with torch.device(DEVICE):
            original = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()
        for format in TOLERANCES:
            quantised = ws.quantize_(copy.deepcopy(original), format)
            yield from (_row(original, quantised, format, batch) for batch in batches)
