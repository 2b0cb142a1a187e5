"""A forward and a backward pass of FP8 linear layers, of BF16 MoE layers, and of LoRA on a quantised model."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor, nn

import warpsmith as ws
from benchmarks import epilogues, fp8_models
from benchmarks.timing import OURS, Floor, Row, Verdicts, compare, difference, measure, normal

LINEAR_STEPS = [(16384, 14336, 4096), (16384, 4096, 4096), (4096, 4096, 4096), (8192, 2048, 2048)]
MOE_STEPS = {"qwen3-30b": (128, 8, 2048, 768), "mixtral": (8, 2, 4096, 14336)}  # experts, top k, hidden and inner sizes
MOE_TOKENS, LORA_TOKENS = 8192, 4096
_HEADS = {"num_attention_heads": 32, "head_dim": 128, "vocab_size": 1024}  # a real vocabulary would dilute the layers
LORA_MODELS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {  # each with PEFT's targets
    "4 layers of Llama-3-8B": (
        {"model_type": "llama", "num_hidden_layers": 4, "intermediate_size": 14336, "num_key_value_heads": 8},
        {"target_modules": "all-linear"},
    ),
    "2 layers of Qwen3-30B": (
        {"model_type": "qwen3_moe", "num_hidden_layers": 2},
        {"target_modules": ["q_proj", "v_proj"], "target_parameters": ["experts.gate_up_proj", "experts.down_proj"]},
    ),
}


@dataclass(frozen=True)
class Step:
    forward: Callable[[], Tensor]
    leaves: Sequence[Tensor]
    gradient: Tensor | None

    def __call__(self) -> tuple[Tensor, ...]:
        return torch.autograd.grad(self.forward(), self.leaves, self.gradient)

    def saved_bytes(self) -> int:
        before, result = torch.cuda.memory_allocated(), self.forward()
        return torch.cuda.memory_allocated() - before - result.nbytes


def _row(series: str, workload: str, floor: Floor, ours: Step, peers: Mapping[str, Step], tolerance: float) -> Row:
    row = compare(series, workload, floor, ours, peers, tolerance, lambda gradients: gradients[0])
    steps = {OURS: ours, **peers}
    timings = {name: replace(each, saved_bytes=steps[name].saved_bytes()) for name, each in row.timings.items()}
    return replace(row, timings=timings)


def _torchao(recipe: str, model: nn.Module) -> Any:
    float8 = import_module("torchao.float8")
    config = float8.Float8LinearConfig.from_recipe_name(recipe)
    return torch.compile(float8.convert_to_float8_training(model, config=config), dynamic=False)


def _linear_steps(m: int, n: int, k: int) -> dict[str, Step]:
    torch.compiler.reset()
    x, gradient, layer = normal(m, k).requires_grad_(), normal(m, n), nn.Linear(k, n, bias=False, device="meta")
    layer.weight = nn.Parameter(normal(n, k) / k**0.5)
    converters: dict[str, Callable[[Any], Any]] = {OURS: ws.convert_to_fp8_training, "BF16": lambda model: model}
    if find_spec("torchao"):
        converters |= {f"torchao, {recipe}": partial(_torchao, recipe) for recipe in ("tensorwise", "rowwise")}
    models = {name: convert(nn.Sequential(copy.deepcopy(layer))) for name, convert in converters.items()}
    return {name: Step(partial(model, x), [x, *model.parameters()], gradient) for name, model in models.items()}


def linear_rows() -> Iterator[Row]:
    for m, n, k in LINEAR_STEPS:
        steps, floor = _linear_steps(m, n, k), Floor(6 * (m * k + n * k + m * n), fp8_flops=6 * m * n * k)
        yield _row("FP8 linear layer's train step", f"{m}x{n}x{k}", floor, steps.pop(OURS), steps, 0.1)


def linear_errors() -> dict[str, float]:
    """Of the input's gradient and of the weight's, at the largest shape, beside BF16's."""
    gradients = {name: step() for name, step in _linear_steps(*LINEAR_STEPS[0]).items()}
    exact = gradients.pop("BF16")
    return {
        f"FP8 {kind} gradient: {name}": difference(own[index], exact[index])
        for index, kind in enumerate(["input", "weight"])
        for name, own in gradients.items()
    }


def _grouped(x: Tensor, up: Tensor, down: Tensor, ids: Tensor, gates: Tensor) -> Tensor:
    """Its gates and ups are interleaved, as SonicMoE's are."""
    experts, slots = ids.flatten().sort()
    offsets = torch.searchsorted(experts, torch.arange(len(up), device=x.device), right=True, out_int32=True)
    projected = torch._grouped_mm(x[slots // ids.shape[1]], up.mT, offsets)
    results = torch._grouped_mm(nn.functional.silu(projected[:, ::2]) * projected[:, 1::2], down.mT, offsets)
    return (results[slots.argsort()].view(*ids.shape, -1) * gates[..., None].to(x.dtype)).sum(1)


@cache
def _tokens_of_slots(tokens: int, top_k: int) -> Tensor:
    return torch.arange(tokens * top_k, device="cuda", dtype=torch.int32) // top_k


def _sonic(x: Tensor, up: Tensor, down: Tensor, ids: Tensor, gates: Tensor) -> Any:
    epilogues.quack()
    layer, swiglu = (
        import_module("sonicmoe").moe_general_routing_inputs,
        import_module("sonicmoe.enums").ActivationType.SWIGLU,
    )
    routes = gates.flatten(), _tokens_of_slots(*ids.shape), ids.flatten()
    weights = up.permute(1, 2, 0), None, down.permute(1, 2, 0), None
    return layer(x, *routes, *weights, len(up), torch.cuda.current_stream().cuda_stream, swiglu)[0]


def moe_rows() -> Iterator[Row]:
    for model, (experts, top_k, hidden, inner) in MOE_STEPS.items():
        x, gradient, ids = (
            normal(MOE_TOKENS, hidden),
            normal(MOE_TOKENS, hidden),
            fp8_models.routes(experts, top_k, MOE_TOKENS).int(),
        )
        up, down = normal(experts, 2 * inner, hidden) / hidden**0.5, normal(experts, hidden, inner) / inner**0.5
        interleaved, gates = torch.stack(up.chunk(2, 1), 2).flatten(1, 2), normal(*ids.shape).float().softmax(1)
        sides: dict[str, tuple[Any, Tensor]] = {
            OURS: (ws.moe, up),
            "torch.compile": (torch.compile(_grouped, dynamic=False), interleaved),
            **({"SonicMoE": (_sonic, interleaved)} if find_spec("sonicmoe") else {}),
        }
        steps = {
            name: Step(
                partial(layer, x, own, down, ids, gates),
                [each.requires_grad_() for each in (x, own, down, gates)],
                gradient,
            )
            for name, (layer, own) in sides.items()
        }
        floor = Floor(3 * (up.nbytes + down.nbytes) + 4 * x.nbytes, fp8_flops=36 * ids.numel() * hidden * inner)
        yield _row("MoE layer's train step", f"{model}, {MOE_TOKENS} tokens", floor, steps.pop(OURS), steps, 0.02)


def _lora_step(model: Any, targets: dict[str, Any]) -> Step:
    peft = import_module("peft")
    adapted = peft.get_peft_model(model, peft.LoraConfig(r=16, **targets), autocast_adapter_dtype=False).train()
    tokens = torch.randint(model.config.vocab_size, (2, LORA_TOKENS // 2), device="cuda")
    leaves = [each for each in adapted.parameters() if each.requires_grad]
    return Step(lambda: adapted(tokens, labels=tokens, use_cache=False).loss, leaves, None)


def lora_rows() -> Iterator[Row]:
    transformers = import_module("transformers")
    for name, (sizes, targets) in LORA_MODELS.items():
        with torch.device("cuda"):
            config = transformers.AutoConfig.for_model(**sizes, **_HEADS)
            floats = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
        in_floats = _lora_step(copy.deepcopy(floats), targets)
        for format in ("int4", "mxfp4"):
            ours = _lora_step(ws.quantize_(copy.deepcopy(floats), format), targets)
            timings = measure({OURS: ours, "BF16": in_floats})
            yield Row("LoRA train step", f"{name} in {format}", Floor(), timings, Verdicts())
