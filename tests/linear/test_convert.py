"""ws.quantize_, on PyTorch's modules and on small random models of Transformers'."""

import copy
import pickle
import re
import weakref

import pytest
import safetensors.torch
import torch
import transformers
from torch import nn

import warpsmith as ws
from gemm.support import relative_error
from linear.support import BF16, FORMATS, same_bits

pytestmark = pytest.mark.filterwarnings("error:quantize_")

SIZES = {
    "vocab_size": 96,
    "hidden_size": 160,
    "intermediate_size": 96,
    "num_hidden_layers": 1,
    "num_attention_heads": 5,
    "num_key_value_heads": 5,
    "initializer_range": 0.08,
}
ROUTES = {"num_local_experts": 4, "num_experts_per_tok": 2}
FAMILIES = {
    "llama": {"attention_bias": True},
    "qwen3_moe": {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 64},
    "mixtral": ROUTES,
    "granitemoe": ROUTES,
    "gpt_oss": ROUTES | {"head_dim": 32},
}
each_family = pytest.mark.parametrize("family", FAMILIES)


def random_model(family, **options):
    config = transformers.AutoConfig.for_model(family, **SIZES | FAMILIES[family] | options)
    model = transformers.AutoModelForCausalLM.from_config(config, dtype=BF16).eval()
    for name, parameter in model.named_parameters():
        if name.endswith("bias") and parameter.device.type != "meta":
            nn.init.normal_(parameter, std=0.5)
    return model


def quantised_layers(model):
    kinds = (ws.nn.QuantizedLinear, ws.nn.QuantizedExperts)
    return {name: each for name, each in model.named_modules() if isinstance(each, kinds)}


@each_family
@pytest.mark.parametrize("format", FORMATS)
@torch.no_grad()
def test_each_layer_computes_what_it_replaced(family, format):
    """Beside the float layer with the dequantised weights, so that only rounding and FP8 activations differ."""
    model = random_model(family)
    twin = copy.deepcopy(model).float()
    assert ws.quantize_(model, format) is model
    layers = quantised_layers(model)
    assert len(layers) == (7 if family == "llama" else 5) and type(model.lm_head) is nn.Linear
    for name, layer in layers.items():
        original = twin.get_submodule(name)
        if isinstance(original, nn.Linear):
            pairs, arguments = [(original.weight, layer.weight)], [torch.randn(9, layer.in_features)]
        else:
            weights = [
                each.mT if original.is_transposed else each for each in (original.gate_up_proj, original.down_proj)
            ]
            pairs = zip(weights, (layer.up, layer.down), strict=True)
            arguments = [torch.randn(9, 160) * 4, torch.randint(4, (9, 2)), torch.rand(9, 2)]
        for values, weight in pairs:
            assert relative_error(weight.dequantize(), values) < (0.13 if format == "mxfp4" else 0.03)
            values.copy_(weight.dequantize())
        assert relative_error(layer(*arguments), original(*arguments)) < (0.01 if format == "mxfp4" else 0.06)


@each_family
@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_it_generates_and_survives_safetensors(family, where, tmp_path):
    format = FORMATS[list(FAMILIES).index(family) % 3]
    model, prompt = ws.quantize_(random_model(family), format).to(where), torch.randint(96, (2, 5), device=where)
    options = {"attention_mask": torch.ones_like(prompt), "min_new_tokens": 4, "max_new_tokens": 4, "do_sample": False}
    text = model.generate(prompt, **options)
    safetensors.torch.save_model(model, tmp_path / "model.safetensors")
    other = ws.quantize_(random_model(family).to(where), format)
    safetensors.torch.load_model(other, tmp_path / "model.safetensors")
    assert all(same_bits(entry, other.state_dict()[name]) for name, entry in model.state_dict().items())
    assert text.shape == (2, 9) and torch.equal(other.generate(prompt, **options), text)


@pytest.mark.parametrize("family", ["llama", "mixtral"])
def test_it_writes_no_folder_that_would_load_with_random_weights(family, tmp_path):
    model = ws.quantize_(random_model(family), "fp8_row")
    for each in (model, model.model, copy.deepcopy(model), pickle.loads(pickle.dumps(model)), torch.compile(model)):
        with pytest.raises(RuntimeError, match=r"random weights.*safetensors\.torch\.save_model"):
            each.save_pretrained(tmp_path / "model")
    assert not any(tmp_path.iterdir())


def test_a_part_that_stays_in_floats_still_saves(tmp_path):
    pair = nn.ModuleDict({"target": random_model("llama"), "draft": random_model("llama")})
    ws.quantize_(pair, "fp8_row", skip=["draft"])
    pair.draft.save_pretrained(tmp_path)
    loaded = transformers.AutoModelForCausalLM.from_pretrained(tmp_path).state_dict()
    assert all(same_bits(entry, loaded[name]) for name, entry in pair.draft.state_dict().items())


@pytest.mark.parametrize(("family", "format"), [("qwen3_moe", "fp8_block"), ("gpt_oss", "mxfp4")])
@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_it_compiles_whole_and_refuses_to_train(family, format, where):
    torch.compiler.reset()
    model, tokens = ws.quantize_(random_model(family).to(where), format), torch.randint(96, (2, 5), device=where)
    compiled = torch.compile(model, fullgraph=True, backend="aot_eager" if where == "cpu" else "inductor")
    logits = compiled(tokens, use_cache=False).logits
    assert relative_error(logits, model(tokens).logits.double()) < (1e-6 if where == "cpu" else 0.1)
    with pytest.raises(RuntimeError, match="for inference"):
        logits.sum().backward()


@pytest.mark.parametrize("format", FORMATS)
def test_a_model_on_the_meta_device_needs_no_float_weights(format):
    model = ws.quantize_(random_model("gpt_oss"), format)
    with torch.device("meta"):
        skeleton = ws.quantize_(random_model("gpt_oss"), format)
    skeleton.load_state_dict(model.state_dict(), assign=True)
    assert all(same_bits(entry, skeleton.state_dict()[name]) for name, entry in model.state_dict().items())


@pytest.mark.parametrize(
    ("family", "options"), [("mixtral", {"hidden_act": "gelu"}), ("gpt_oss", {"swiglu_limit": 5.0})], ids=str
)
def test_experts_with_another_activation_stay(family, options):
    model = random_model(family, **options)
    for experts in (each for each in model.modules() if hasattr(each, "limit")):
        experts.limit = options["swiglu_limit"]  # older releases ignore the configuration
    with pytest.warns(UserWarning, match="experts: its activation is neither SiLU nor gpt-oss's"):
        ws.quantize_(model, "fp8_row")
    assert len(quantised_layers(model)) == 4


def test_one_warning_names_all_that_stays():
    class Adapted(nn.Linear):
        pass

    class OwnExperts(nn.Module):
        def __init__(self):
            super().__init__()
            self.weight = nn.Parameter(torch.ones(2, 32, 32))

    class Scaled(nn.Module):
        def __init__(self):
            super().__init__()
            self.cast, self.sized = nn.Linear(32, 8), nn.Linear(32, 8)
            nn.init.zeros_(self.sized.weight)

        def forward(self, x):
            return self.cast(x.to(self.cast.weight.dtype)) + self.sized(x) / self.sized.weight.shape[1]

    left = {"odd": nn.Linear(40, 8), "wide": nn.Linear(32, 8).double(), "adapted": Adapted(32, 8), "own": OwnExperts()}
    left |= {"hooked": nn.Linear(32, 8), "scaled": Scaled(), "attention": nn.MultiheadAttention(32, 2)}
    left |= {"gpt2": transformers.pytorch_utils.Conv1D(8, 32)}
    left["hooked"].register_forward_hook(lambda *_: None)
    model = nn.ModuleDict(left | {"plain": nn.Linear(32, 8)})
    with pytest.warns(UserWarning) as caught:
        ws.quantize_(model, "mxfp4")
    [warning] = caught
    assert set(re.findall(r"(?:\n |,) (\w+)(?=[.:,])", str(warning.message))) == set(left) and "multiple of 32" in str(
        warning.message
    )
    assert list(quantised_layers(model)) == ["scaled.sized", "plain"]
    with pytest.raises(AttributeError, match="name that layer in quantize_'s `skip`"):
        model.plain.weight.t()
    with pytest.warns(UserWarning, match="the model itself"):
        ws.quantize_(nn.Linear(32, 8), "mxfp4")


def test_routers_and_skipped_layers_stay_in_silence():
    def layers(*names, **others):
        return nn.ModuleDict({name: nn.Linear(32, 8) for name in names} | others)

    sparse = layers("gate", "shared_expert_gate", experts=layers("gate"))
    model = layers("lm_head", "router", mlp=layers("gate", "up"), sparse=sparse, block=layers(router=layers("layer")))
    model.update({"wrapped": layers(gate=layers("wg"), experts=layers()), "vision": layers(mlp=layers("fc"))})
    ws.quantize_(model, "fp8_row", skip=["head", "mlp.up", "vision"])
    assert list(quantised_layers(model)) == ["mlp.gate", "sparse.experts.gate"]
    assert len(quantised_layers(ws.quantize_(model, "mxfp4", skip="head"))) == 4
    assert model.mlp.gate.weight.format == "fp8_row"


def test_a_shared_layer_stays_shared_and_its_floats_are_freed():
    model = nn.Sequential(*[nn.Linear(32, 32)] * 2).eval()
    floats = weakref.ref(model[0].weight)
    ws.quantize_(model, "fp8_block")
    assert model[0] is model[1] and not model[0].training and floats() is None


def test_a_wrong_format_changes_nothing():
    model = nn.Sequential(nn.Linear(32, 32))
    with pytest.raises(ValueError, match="format is 'fp8'; expected one of"):
        ws.quantize_(model, "fp8")
    assert not quantised_layers(model)
