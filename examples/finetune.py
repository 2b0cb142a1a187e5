"""Fine-tune a small language model in three ways, each beside plain bfloat16, and print the losses.

python examples/finetune.py HuggingFaceTB/SmolLM2-135M-Instruct

lora  adapters on the model in INT4
moe   all of a mixture of experts, on ws.moe. A dense Llama is first made one, with copies of each MLP
fp8   all of the model, with its linear layers in FP8
"""

import argparse
import copy
import time
from collections.abc import Callable
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    MixtralConfig,
    get_cosine_schedule_with_warmup,
)

import warpsmith as ws
import warpsmith.transformers as wst

EXPERTS, REPORTS = 4, 10


def lora(model: Any, ours: bool) -> Any:
    model = model.bfloat16()
    if ours:
        ws.quantize_(model, "int4")
    on_experts = ["experts.gate_up_proj", "experts.down_proj"] if has_experts(model) else None
    targets = ["q_proj", "v_proj"] if on_experts else "all-linear"
    return get_peft_model(model, LoraConfig(r=16, lora_alpha=32, target_modules=targets, target_parameters=on_experts))


def moe(model: Any, ours: bool) -> Any:
    model = model if has_experts(model) else upcycled(model)
    model.set_experts_implementation("warpsmith" if ours else "eager")
    return model


def fp8(model: Any, ours: bool) -> Any:
    return ws.convert_to_fp8_training(model, skip=["lm_head"]) if ours else model


RECIPES: dict[str, tuple[Callable[[Any, bool], Any], float]] = {  # each with its learning rate
    "lora": (lora, 5e-4),
    "moe": (moe, 5e-5),
    "fp8": (fp8, 5e-5),
}


def has_experts(model: Any) -> bool:
    return any(name.endswith(".experts") for name, _ in model.named_modules())


@torch.no_grad()
def upcycled(dense: Any) -> Any:
    """It starts out computing the same, since each token's gates add up to 1."""
    if dense.config.model_type != "llama":
        raise SystemExit(f"moe needs a model with experts, or a Llama; this is a {dense.config.model_type}")
    settings = {name: value for name, value in dense.config.to_dict().items() if name != "model_type"}
    with dense.device:
        model: Any = AutoModelForCausalLM.from_config(
            MixtralConfig(**settings, num_local_experts=EXPERTS), dtype=torch.float32
        )  # type: ignore[no-untyped-call, unused-ignore]
    model.load_state_dict(dense.state_dict(), strict=False)
    for sparse, layer in zip(model.model.layers, dense.model.layers, strict=True):
        sparse.mlp.experts.gate_up_proj.copy_(torch.cat([layer.mlp.gate_proj.weight, layer.mlp.up_proj.weight]))
        sparse.mlp.experts.down_proj.copy_(layer.mlp.down_proj.weight)
    return model


def train(model: Any, batches: torch.Tensor, rate: float) -> torch.Tensor:
    """Each step's loss."""
    parameters = [each for each in model.train().parameters() if each.requires_grad]
    optimizer = torch.optim.AdamW(parameters, rate, fused=True)
    schedule, losses = get_cosine_schedule_with_warmup(optimizer, len(batches) // 20, len(batches)), []
    for batch in batches:
        with torch.autocast(batch.device.type, torch.bfloat16):
            loss = model(batch, labels=batch, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.detach())
    return torch.stack(losses).cpu()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="its name on the Hugging Face hub, or a folder")
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--batch", type=int, default=2, help="windows of text in each step")
    parser.add_argument("--window", type=int, default=256, help="in tokens")
    parser.add_argument("--text", type=Path, help="in UTF-8; by default Python's language reference")
    options = parser.parse_args()
    if min(options.steps, options.batch, options.window - 1) < 1:
        parser.error("expected at least 1 step, of 1 window of 2 tokens")

    device = "cuda" if torch.cuda.is_available() else "cpu"
    text = options.text.read_text(encoding="utf-8-sig") if options.text else "\n".join(topics.values())
    tokenizer: Any = AutoTokenizer.from_pretrained(options.model)
    tokens = tokenizer(text, return_tensors="pt", verbose=False).input_ids[0]
    if len(tokens) < options.window:
        parser.error(f"the text has {len(tokens)} tokens; expected at least one window")
    torch.manual_seed(0)
    windows = tokens.unfold(0, options.window, options.window)
    chosen = torch.randperm(max(options.steps * options.batch, len(windows)))[: options.steps * options.batch]
    batches = windows[chosen % len(windows)].view(options.steps, options.batch, -1).to(device)
    wst.enable()
    pretrained = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32, device_map=device)

    print(f"The mean loss of each tenth of {options.steps} steps:")
    for name in options.only:
        prepare, rate = RECIPES[name]
        for side in ("bfloat16", "Warpsmith"):
            torch.manual_seed(1)
            model, start = prepare(copy.deepcopy(pretrained), side == "Warpsmith"), time.perf_counter()
            curve = " ".join(f"{part.mean():.3f}" for part in train(model, batches, rate).chunk(REPORTS))
            print(f"{name:4} {side:9} {curve}  ({time.perf_counter() - start:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
