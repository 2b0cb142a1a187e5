"""ws.quantize_ on models whose experts are not gated by plain SiLU, or have no ExpertsInterface."""

import copy

import pytest
import torch
import transformers

import warpsmith as ws
from gemm.support import relative_error
from linear.support import BF16, FORMATS, same_bits

pytestmark = pytest.mark.filterwarnings("ignore:quantize_")

SIZES = {"vocab_size": 96, "hidden_size": 128, "num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 64}
FAMILIES = {
    "gemma4_text": {
        "num_hidden_layers": 2,
        "intermediate_size": 64,
        "enable_moe_block": True,
        "num_experts": 4,
        "top_k_experts": 2,
        "moe_intermediate_size": 64,
        "vocab_size_per_layer_input": 96,
        "hidden_size_per_layer_input": 32,
    },
    "deepseek_v4": {
        "num_hidden_layers": 1,
        "n_routed_experts": 4,
        "num_experts_per_tok": 2,
        "moe_intermediate_size": 64,
        "swiglu_limit": 1.5,
        "q_lora_rank": 32,
        "o_groups": 2,
        "o_lora_rank": 32,
    },
    "llama4_text": {"num_hidden_layers": 1, "intermediate_size": 64, "num_local_experts": 4, "num_experts_per_tok": 2},
    "nemotron_h": {
        "layers_block_type": ["attention", "moe"],
        "n_routed_experts": 4,
        "num_experts_per_tok": 2,
        "moe_intermediate_size": 64,
        "moe_shared_expert_intermediate_size": 64,
    },
}


def random_model(family):
    config = transformers.AutoConfig.for_model(family, **SIZES | FAMILIES[family], initializer_range=0.1)
    return transformers.AutoModelForCausalLM.from_config(config, dtype=BF16).eval()


def experts_of(model):
    return {name: each for name, each in model.named_modules() if name.endswith(".experts")}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("format", [*FORMATS, "int4"])
@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@torch.no_grad()
def test_the_experts_compute_what_they_replaced(family, format, where):
    """On the inputs that the model gives them, beside the float experts with the dequantised weights."""
    model, calls = random_model(family).to(where), []
    twins = experts_of(copy.deepcopy(model).float())
    for name, layer in experts_of(ws.quantize_(model, format)).items():
        assert isinstance(layer, ws.nn.QuantizedExperts)
        layer.register_forward_hook(lambda *call, twin=twins[name]: calls.append((twin, *call)))
    model(torch.randint(96, (2, 9), device=where), use_cache=False)
    assert len(calls) == len(twins) > 0
    for twin, layer, arguments, result in calls:
        up = twin.up_proj if family == "nemotron_h" else twin.gate_up_proj
        for values, weight in [(up, layer.up), (twin.down_proj, layer.down)]:
            values.copy_(weight.dequantize().mT if family == "llama4_text" else weight.dequantize())
        expected = twin(*(each.float() if each.is_floating_point() else each for each in arguments))
        assert relative_error(result, expected) < (0.07 if "fp8" in format else 0.01)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_checkpoint_with_float_experts_loads_if_they_are_skipped(family):
    saved = ws.quantize_(random_model(family), "fp8_row", skip=["experts"]).state_dict()
    with pytest.raises(RuntimeError, match="experts"):
        ws.quantize_(random_model(family), "fp8_row").load_state_dict(saved)
    model = ws.quantize_(random_model(family), "fp8_row", skip=["experts"])
    model.load_state_dict(saved)
    assert all(same_bits(entry, saved[name]) for name, entry in model.state_dict().items())
