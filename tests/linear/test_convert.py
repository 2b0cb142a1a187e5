"""ws.quantize_, on PyTorch's modules and on small random models of Transformers'."""

import contextlib
import copy
import re
import weakref

import pytest
import safetensors.torch
import torch
import transformers
from torch import nn

import warpsmith as ws
from gemm.support import relative_error
from linear.support import BF16, FORMATS, WEIGHT_ONLY, quantised_layers, same_bits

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


@each_family
@pytest.mark.parametrize("format", [*FORMATS, *WEIGHT_ONLY])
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
            assert relative_error(weight.dequantize(), values) < (0.03 if "fp8" in format else 0.12)
            values.copy_(weight.dequantize())
        assert relative_error(layer(*arguments), original(*arguments)) < (0.06 if format in FORMATS[:2] else 0.01)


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


@pytest.mark.parametrize(("family", "format"), [("qwen3_moe", "fp8_block"), ("gpt_oss", "mxfp4"), ("mixtral", "int4")])
@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_it_compiles_whole_and_passes_gradients_on(family, format, where):
    torch.compiler.reset()
    model, tokens = ws.quantize_(random_model(family).to(where), format), torch.randint(96, (2, 5), device=where)
    compiled = torch.compile(model, fullgraph=True, backend="aot_eager" if where == "cpu" else "inductor")
    logits = compiled(tokens, use_cache=False).logits
    assert relative_error(logits, model(tokens).logits.double()) < (1e-6 if where == "cpu" else 0.1)
    logits.sum().backward()
    assert model.get_input_embeddings().weight.grad[tokens].any(-1).all()


@pytest.mark.parametrize("format", [*FORMATS, *WEIGHT_ONLY])
def test_a_model_on_the_meta_device_needs_no_float_weights(format):
    model = ws.quantize_(random_model("gpt_oss"), format)
    with torch.device("meta"):
        skeleton = ws.quantize_(random_model("gpt_oss"), format)
    skeleton.load_state_dict(model.state_dict(), assign=True)
    assert all(same_bits(entry, skeleton.state_dict()[name]) for name, entry in model.state_dict().items())


@pytest.mark.parametrize(
    ("family", "options"), [("mixtral", {"hidden_act": "mish"}), ("gpt_oss", {"swiglu_limit": 5.0})], ids=str
)
def test_experts_with_another_activation_stay(family, options):
    model = random_model(family, **options)
    for experts in (each for each in model.modules() if hasattr(each, "limit")):
        experts.limit = options["swiglu_limit"]  # older releases ignore the configuration
    with pytest.warns(UserWarning, match="experts: its activation is none of relu, "):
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


@pytest.mark.parametrize("family", ["gpt2", "falcon"])
@torch.no_grad()
def test_gpt2s_and_falcons_layers(family):
    config = transformers.AutoConfig.for_model(
        family, hidden_size=64, num_hidden_layers=1, num_attention_heads=2, bias=True
    )
    twin = copy.deepcopy(model := transformers.AutoModel.from_config(config).eval())
    for bias in (each for name, each in model.named_parameters() if name.endswith("bias")):
        nn.init.normal_(bias, std=0.1)
    twin.load_state_dict(model.state_dict())
    layers = quantised_layers(ws.quantize_(model, "fp8_weight_only"))
    assert len(layers) == 4
    for name, layer in layers.items():
        x = torch.randn(5, layer.in_features)
        assert relative_error(layer(x), twin.get_submodule(name)(x)) < 0.04


def test_routers_and_skipped_layers_stay_in_silence():
    def layers(*names, **others):
        return nn.ModuleDict({name: nn.Linear(32, 8) for name in names} | others)

    sparse = layers("gate", "shared_expert_gate", experts=layers("gate"))
    model = layers("lm_head", "router", mlp=layers("gate", "up"), sparse=sparse, block=layers(router=layers("layer")))
    model.update({"wrapped": layers(gate=layers("wg"), experts=layers()), "vision": layers(mlp=layers("fc"))})
    ws.quantize_(model, "fp8_row", skip=["mlp.up", "vision"])
    assert list(quantised_layers(model)) == ["mlp.gate", "sparse.experts.gate"]
    with pytest.raises(ValueError, match=r"mlp\.gate is in fp8_row already"):
        ws.quantize_(model, "mxfp4")
    assert len(quantised_layers(model)) == 2
    assert len(quantised_layers(ws.quantize_(model, "mxfp4", skip=["mlp.gate", "experts"]))) == 4


def test_a_gate_that_routes_nothing_is_converted():
    block = nn.ModuleDict({"per_layer_input_gate": nn.Linear(32, 8), "experts": nn.Identity()})
    assert list(quantised_layers(ws.quantize_(block, "fp8_row"))) == ["per_layer_input_gate"]


def twelve_layers():
    blocks = (nn.ModuleDict({"mlp": nn.Sequential(nn.Linear(32, 32)), "o": nn.Linear(32, 32)}) for _ in range(12))
    parts = {"layers": nn.ModuleList(blocks), "vision_tower": nn.Sequential(nn.Linear(32, 32))}
    return nn.ModuleDict({"model": nn.ModuleDict(parts), "lm_head": nn.Linear(32, 64)})


@pytest.mark.parametrize(
    ("entry", "staying"),
    [
        ("model.layers.*.mlp", {f"model.layers.{layer}.mlp.0" for layer in range(12)}),
        ("1", {"model.layers.1.mlp.0", "model.layers.1.o"}),
        ("layers.1?.o", {"model.layers.10.o", "model.layers.11.o"}),
        (r"re:layers\.[23]\.o$", {"model.layers.2.o", "model.layers.3.o"}),
        ("vision_tower", {"model.vision_tower.0"}),
    ],
)
def test_skip_takes_whole_components_globs_and_patterns(entry, staying):
    model = ws.quantize_(twelve_layers(), "fp8_row", skip=[entry])
    assert {name for name, each in model.named_modules() if type(each) is nn.Linear} == staying | {"lm_head"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [("mpl", "Did you mean 'mlp'"), ("tower", "matches no module"), ("", "matches no"), ("re:(", "no regular")],
)
def test_a_skip_that_matches_nothing_changes_nothing(entry, message):
    with pytest.raises(ValueError, match=message):
        ws.quantize_(model := twelve_layers(), "fp8_row", skip=["o", entry])
    assert not quantised_layers(model)


def test_a_head_stays_whatever_its_name_unless_it_is_asked_for():
    config = transformers.AutoConfig.for_model("llama", **SIZES)
    own = nn.ModuleDict({"tokens": nn.Embedding(96, 32), "mix": nn.Linear(32, 32), "output": nn.Linear(32, 96)})
    for model, name in [(transformers.LlamaForSequenceClassification(config), "score"), (own, "output")]:
        assert type(ws.quantize_(model, "fp8_row").get_submodule(name)) is nn.Linear and quantised_layers(model)
        assert name in quantised_layers(ws.quantize_(model, "fp8_row", head=True))


@pytest.mark.parametrize("head", [False, True])
def test_a_tie_is_never_broken(head):
    layers = {"encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 2, "decoder_attention_heads": 2}
    model = transformers.WhisperForConditionalGeneration(transformers.WhisperConfig(d_model=32, **layers))
    with pytest.warns(UserWarning, match="proj_out: it shares a parameter") if head else contextlib.nullcontext():
        ws.quantize_(model, "fp8_row", head=head)
    assert model.proj_out.weight is model.model.decoder.embed_tokens.weight and quantised_layers(model)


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
