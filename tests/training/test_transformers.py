"""LoRA through PEFT on quantised models, and float experts that train on ws.moe."""

import copy
import pickle

import peft
import pytest
import torch

import warpsmith as ws
import warpsmith.transformers as wst
from checkpoints.support import TOKENS, Checkpoint, fp8_blocks, gptq, load, random_model, weights_of
from gemm.support import relative_error
from linear.support import FP32, quantised_layers, same_bits
from support import run_python
from warpsmith._quantize.layers import is_transposed

pytestmark = pytest.mark.filterwarnings("ignore:.*(fan_in_fan_out|Unsupported layer|Could not find a config)")
each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
ON_EXPERTS = {"target_modules": ["q_proj"], "target_parameters": ["experts.gate_up_proj", "experts.down_proj"]}
TARGETS = {
    **{family: {"target_modules": "all-linear"} for family in ("llama", "gpt2")},
    **dict.fromkeys(["qwen3_moe", "gpt_oss", "llama4_text"], ON_EXPERTS),
}


@pytest.fixture(autouse=True)
def enabled():
    wst.enable()
    yield
    wst.disable()


def adapted(model, family="llama", **options):
    torch.manual_seed(1)
    return peft.get_peft_model(model, peft.LoraConfig(r=8, init_lora_weights=False, **TARGETS[family] | options))


def routed_evenly(family, **options):
    """Each token goes to every expert, so that no rounding tips a router."""
    return random_model(family, **options | ({"num_experts_per_tok": 4} if TARGETS[family] is ON_EXPERTS else {}))


@torch.no_grad()
def twin_of(floats, quantised):
    """The float model, in float32 and with the quantised one's values."""
    twin = copy.deepcopy(floats).float()
    for name, layer in quantised_layers(quantised).items():
        module = twin.get_submodule(name)
        own = [each for key, each in module.named_parameters() if not key.endswith("bias")]
        for parameter, values in zip(own, weights_of(layer), strict=True):
            parameter.copy_(values.mT if is_transposed(module) else values)
    return twin


def step(model):
    tokens = TOKENS.to(model.device)
    model.zero_grad()
    output = model(tokens, labels=tokens)
    output.loss.backward()
    return {"logits": output.logits} | {
        name: each.grad for name, each in model.named_parameters() if each.requires_grad
    }


def check_close(ours, theirs, tolerance=0.06):
    assert list(ours) == list(theirs) and len(ours) > 2
    for name, exact in theirs.items():
        assert relative_error(ours[name].cpu(), exact.cpu()) < tolerance, name


@each_device
@pytest.mark.parametrize("family", TARGETS)
def test_lora_in_either_order_saves_and_loads_as_usual(device, family, tmp_path):
    floats = routed_evenly(family).to(device)
    base = ws.quantize_(copy.deepcopy(floats), "int4")
    adapted(twin_of(floats, base), family).save_pretrained(tmp_path / "floats")
    expected = step(peft.PeftModel.from_pretrained(twin_of(floats, base), tmp_path / "floats", is_trainable=True))
    first = peft.PeftModel.from_pretrained(copy.deepcopy(base), tmp_path / "floats", is_trainable=True)
    second = ws.quantize_(peft.PeftModel.from_pretrained(floats, tmp_path / "floats", is_trainable=True), "int4")
    for model in (first, second):
        assert len(quantised_layers(model)) == len(quantised_layers(base))
        assert {each.dtype for each in model.parameters() if each.requires_grad} == {FP32}
        check_close(step(model), expected)
    second.save_pretrained(tmp_path / "ours")
    loaded = peft.PeftModel.from_pretrained(copy.deepcopy(base), tmp_path / "ours", low_cpu_mem_usage=True)
    tokens = TOKENS.to(device)
    with torch.no_grad():
        assert same_bits(pickle.loads(pickle.dumps(loaded))(tokens).logits, first(tokens).logits)
        with first.disable_adapter():
            assert same_bits(first(tokens).logits, base(tokens).logits)
        assert same_bits(second.unload()(tokens).logits, base(tokens).logits)


@pytest.mark.parametrize(("writer", "inner"), [(gptq(shuffled=True, group=64), 128), (fp8_blocks(), 64)])
def test_lora_on_loaded_experts_with_activation_order_or_partial_blocks(writer, inner, tmp_path):
    checkpoint = Checkpoint(tmp_path, "qwen3_moe", *writer, num_experts_per_tok=4, moe_intermediate_size=inner)
    adapted(checkpoint.twin(), "qwen3_moe").save_pretrained(tmp_path / "adapter")
    ours, twin = (
        peft.PeftModel.from_pretrained(each, tmp_path / "adapter", is_trainable=True)
        for each in (checkpoint.load(), checkpoint.twin())
    )
    check_close(step(ours), step(twin), 0.06 if inner == 128 else 0.25)
    assert ours.hf_quantizer.is_trainable


def test_two_adapters_trained_biases_and_a_trained_head(tmp_path):
    base = ws.quantize_(routed_evenly("llama", tie_word_embeddings=False), "nvfp4")
    model = adapted(copy.deepcopy(base), bias="lora_only", modules_to_save=["lm_head"])
    model.add_adapter("other", peft.LoraConfig(target_modules=["q_proj"], init_lora_weights=False))
    assert step(model)["base_model.model.model.layers.0.self_attn.q_proj.base_layer.bias"].any()
    torch.optim.SGD(model.parameters(), 1).step()
    model.save_pretrained(tmp_path)
    assert same_bits(peft.PeftModel.from_pretrained(base, tmp_path)(TOKENS).logits, before := model(TOKENS).logits)
    model.set_adapter("other")
    assert not same_bits(model(TOKENS).logits, before)


def test_a_second_adapter_on_experts_from_a_subclass_of_the_config():
    class Config(peft.LoraConfig):
        pass

    floats = routed_evenly("qwen3_moe")
    quantised = ws.quantize_(copy.deepcopy(floats), "int4")
    models = [adapted(each, "qwen3_moe") for each in (twin_of(floats, quantised), quantised)]
    for model in models:
        torch.manual_seed(2)
        model.add_adapter("other", Config(r=8, init_lora_weights=False, **ON_EXPERTS))
        model.set_adapter("other")
    assert step(models[0]).keys() == step(models[1]).keys()
    assert relative_error(models[1](TOKENS).logits, models[0](TOKENS).logits) < 0.03


def test_transformers_own_way_to_add_an_adapter_with_checkpointing():
    model = ws.quantize_(routed_evenly("qwen3_moe"), "mxfp4").train()
    model.add_adapter(peft.LoraConfig(init_lora_weights=False, **ON_EXPERTS))
    plain = step(model)
    model.gradient_checkpointing_enable()
    check_close(step(model), plain, 1e-9)


@pytest.mark.parametrize("family", ["llama", "gpt_oss"])
@torch.no_grad()
def test_merging_requantises(family, tmp_path):
    model = adapted(ws.quantize_(routed_evenly(family), "fp8_weight_only"), family)
    before, count = model(TOKENS).logits, len(quantised_layers(model))
    with pytest.raises(ValueError, match="could not be undone"):
        model.merge_adapter()
    with model.disable_adapter():
        without = model(TOKENS).logits
    model.merge_and_unload().save_pretrained(tmp_path)
    assert len(quantised_layers(merged := load(tmp_path))) == count
    assert relative_error(merged(TOKENS).logits, before) < 0.4 * relative_error(without, before)


@torch.no_grad()
def test_merging_that_would_lose_the_adapters_changes_nothing():
    model = adapted(ws.quantize_(routed_evenly("llama"), "int4"), lora_alpha=1)
    before = model(TOKENS).logits
    with pytest.raises(ValueError, match="would lose the adapters"):
        model.merge_and_unload()
    assert same_bits(model(TOKENS).logits, before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"use_dora": True}, "use_dora=True reads float weights"),
        ({"init_lora_weights": "pissa"}, "'pissa' reads float weights"),
        ({"layer_replication": [(0, 1), (0, 1)]}, "layer_replication copies float layers"),
        ({"modules_to_save": ["o_proj"]}, "modules_to_save names a quantised layer"),
    ],
)
def test_what_needs_float_weights_is_refused(options, message):
    model = ws.quantize_(routed_evenly("llama"), "int4")
    before = model(TOKENS).logits
    with pytest.raises(ValueError, match=message):
        peft.get_peft_model(model, peft.LoraConfig(target_modules=["q_proj"], **options))
    assert same_bits(model(TOKENS).logits, before)


def test_layers_under_other_adapters_stay_in_floats():
    dora, merged = (adapted(routed_evenly("llama"), target_modules=["q_proj"], use_dora=each) for each in (True, False))
    merged.merge_adapter()
    for model, reason in [(dora, "not plain LoRA"), (merged, "is merged")]:
        with pytest.warns(UserWarning, match=f"q_proj.base_layer: its adapter.*{reason}"):
            assert len(quantised_layers(ws.quantize_(model, "int4"))) == 6


@pytest.mark.slow
def test_peft_may_be_imported_after_quantising():
    script = """
import sys, torch, warpsmith as ws
model = ws.quantize_(torch.nn.Sequential(torch.nn.Linear(32, 32)), "int4")
assert "peft" not in sys.modules
import peft
print(type(peft.get_peft_model(model, peft.LoraConfig(target_modules=["0"])).base_model.model[0]))
"""
    assert "QuantizedLoraLinear" in run_python("-c", script)


@each_device
@pytest.mark.parametrize("family", ["qwen3_moe", "gpt_oss", "mixtral"])
def test_float_experts_train_on_moe(device, family, tmp_path):
    random_model(family, num_experts_per_tok=4).save_pretrained(tmp_path)
    expected = step(load(tmp_path, dtype=FP32, experts_implementation="eager"))
    model = load(tmp_path, experts_implementation="warpsmith").to(device)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        check_close(step(model), expected, 0.1)
    assert sum(each.name == "warpsmith::moe_weight_gradient" for each in profile.events()) >= 2


@pytest.mark.slow
def test_float_experts_compile_and_take_lora(tmp_path):
    routed_evenly("qwen3_moe").save_pretrained(tmp_path)
    ours, eager = (load(tmp_path, experts_implementation=each) for each in ("warpsmith", "eager"))
    ours.model.layers[0].mlp.compile(fullgraph=True, backend="aot_eager")
    check_close(step(ours), step(eager))
    check_close(
        *(step(adapted(load(tmp_path, experts_implementation=each), "qwen3_moe")) for each in ("warpsmith", "eager"))
    )
