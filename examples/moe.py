"""Quantise a Transformers model in one line, and compare its text, memory, perplexity and speed with bfloat16's.

python examples/moe.py ibm-granite/granite-3.1-1b-a400m-instruct --format fp8_block

A checkpoint that is quantised already is loaded and measured as it is.
"""

import argparse
import time
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

import warpsmith as ws
import warpsmith.transformers as wst

FORMATS = ["fp8_row", "fp8_block", "fp8_weight_only", "int4", "mxfp4", "nvfp4"]
WINDOW = 1024  # tokens that are scored together


def gibibytes(model: torch.nn.Module) -> float:
    return sum(tensor.nbytes for tensor in (*model.parameters(), *model.buffers())) / 2**30


def perplexity(model: Any, tokens: torch.Tensor) -> float:
    windows = [window[None] for window in tokens.split(WINDOW) if len(window) > 1]
    losses = [model(window, labels=window).loss * (window.numel() - 1) for window in windows]
    return float((torch.stack(losses).sum() / sum(window.numel() - 1 for window in windows)).exp())


def generate(model: Any, prompt: Any, count: int) -> tuple[list[int], float]:
    """The new tokens, and how many came in a second. The first pass builds any kernels."""
    options = {"do_sample": False, "min_new_tokens": count, "max_new_tokens": count}
    model.generate(**prompt, do_sample=False, max_new_tokens=2)
    start = time.perf_counter()
    tokens = model.generate(**prompt, **options)[0, -count:].tolist()
    return tokens, count / (time.perf_counter() - start)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="its name on the Hugging Face hub, or a folder")
    parser.add_argument("--format", choices=FORMATS, help="for a model in floats; default: fp8_block")
    parser.add_argument("--prompt", default="Explain in one sentence what a mixture of experts is.")
    parser.add_argument("--new-tokens", type=int, default=32)
    parser.add_argument(
        "--text", type=Path, help="in UTF-8, for the perplexity; by default Python's language reference"
    )
    parser.add_argument("--scored-tokens", type=int, default=4096)
    options = parser.parse_args()
    if options.new_tokens < 1 or options.scored_tokens < 2:
        parser.error("expected at least 1 new token and 2 scored ones")

    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer: Any = AutoTokenizer.from_pretrained(options.model)
    text = options.text.read_text(encoding="utf-8-sig") if options.text else topics["types"]
    scored = tokenizer(text, return_tensors="pt", truncation=True, max_length=options.scored_tokens).input_ids[0]
    if len(scored) < 2:
        parser.error(f"{options.text} has fewer than 2 tokens")
    if tokenizer.chat_template:
        chat = [{"role": "user", "content": options.prompt}]
        prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt", return_dict=True)
    else:
        prompt = tokenizer(options.prompt, return_tensors="pt", return_token_type_ids=False)
    quantization = getattr(AutoConfig.from_pretrained(options.model), "quantization_config", None)
    if quantization and options.format:
        parser.error(f"{options.model} is quantised already; leave --format out")
    wst.enable()
    model: Any = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.bfloat16, device_map=device)

    def report(name: str) -> None:
        tokens, speed = generate(model, prompt.to(device), options.new_tokens)
        score = perplexity(model, scored.to(device))
        print(f"{name}: {gibibytes(model):.3g} GiB, perplexity {score:.3f}, {speed:.1f} tokens a second")
        print(f"  {tokenizer.decode(tokens)!r}", flush=True)

    report(quantization["quant_method"] if quantization else "bfloat16")
    if not quantization:
        ws.quantize_(model, format := options.format or "fp8_block")
        report(format)
    if device == "cpu":
        print("Without a GPU, the quantised layers run slow references: their speed says nothing of the kernels'.")


if __name__ == "__main__":
    main()
