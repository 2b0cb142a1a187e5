"""Checkpoints that compressed-tensors and AutoRound write."""

import importlib
import os

import pytest
import torch
import transformers

import warpsmith.transformers as wst
from checkpoints.support import TOKENS, check_against, load, random_model
from gemm.support import relative_error
from linear.support import FP32, quantised_layers

SCHEMES = {
    "FP8": "fp8_row",
    "FP8_DYNAMIC": "fp8_row",
    "FP8_BLOCK": "fp8_block",
    "W4A16": "int4",
    "W4A16_ASYM": "int4",
    "MXFP4A16": "mxfp4",
    "NVFP4A16": "nvfp4",
    "NVFP4": "nvfp4",
}


def writer(name):
    return (importlib.import_module if os.environ.get("CI") else pytest.importorskip)(name)


@torch.no_grad()
def compress(model, scheme, folder, weight_only=False):
    """With random scales, which no reader can guess. Returns the values that the library says each weight has."""
    library = writer("compressed_tensors")
    quantization = library.quantization
    own = quantization.preset_name_to_scheme(scheme, ["Linear"])
    if weight_only:
        own.input_activations = None
    config = quantization.QuantizationConfig(config_groups={"group_0": own}, ignore=["lm_head", "re:.*o_proj"])
    quantization.apply_quantization_config(model, config)
    values = {}
    for name, layer in model.named_modules():
        if not hasattr(layer, "weight_scale"):
            continue
        scale, factor = layer.weight_scale, getattr(layer, "weight_global_scale", None)
        steps = 2.0 ** torch.randint(3, scale.shape) * (1 if "MX" in scheme else 1.25)
        scale.copy_(steps * (2**-11 if "FP8" in scheme else 2**-6 if factor is None else 2))
        for key, each in layer.named_parameters():
            if key.endswith("zero_point"):
                each.copy_(torch.randint(-3, 4, each.shape) * ("ASYM" in scheme))
            elif key.endswith("global_scale") or key == "input_scale":
                each.fill_(100 + len(values))
        zeros = getattr(layer, "weight_zero_point", None)
        values[f"{name}.weight"] = quantization.fake_quantize(
            layer.weight.float(), scale.float(), zeros, own.weights, global_scale=factor
        )
        layer.weight.copy_(values[f"{name}.weight"])
    compressor = library.ModelCompressor.from_pretrained_model(model)
    compressor.compress_model(model)
    model.save_pretrained(folder)
    compressor.update_config(folder)
    return values


@pytest.mark.parametrize(
    ("scheme", "format"), [*SCHEMES.items(), ("FP8_DYNAMIC", "fp8_weight_only"), ("FP8_BLOCK", "fp8_weight_only")]
)
def test_compressed_tensors(scheme, format, tmp_path):
    twin = random_model("llama", FP32)
    twin.bfloat16().save_pretrained(tmp_path / "floats")
    values = compress(load(tmp_path / "floats"), scheme, tmp_path / "quantised", format == "fp8_weight_only")
    (twin := load(tmp_path / "floats", dtype=FP32)).load_state_dict(values, strict=False)
    check_against(load(tmp_path / "quantised"), twin, format, 6)


@pytest.mark.slow
@pytest.mark.parametrize(("format", "is_symmetric"), [("auto_gptq", True), ("auto_awq", False)])
def test_auto_round(format, is_symmetric, tmp_path):
    library, tokenizers = writer("auto_round"), writer("tokenizers")
    wst.disable()
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({"word": 0}, "word"))
    model, tokenizer = random_model("llama"), transformers.PreTrainedTokenizerFast(tokenizer_object=words)
    floats = {name: each.clone() for name, each in model.state_dict().items()}
    settings = {"bits": 4, "group_size": 64, "sym": is_symmetric, "iters": 0, "disable_opt_rtn": True}
    rounding = library.AutoRound(model, tokenizer, device_map="cpu", **settings)
    rounded, _ = rounding.quantize()
    values = {name: each.float().clone() for name, each in rounded.state_dict().items()}
    with torch.no_grad():
        logits = rounded(TOKENS).logits
    rounding.save_quantized(str(tmp_path), format=format)
    wst.enable()
    ours = load(next(tmp_path.rglob("config.json")).parent, dtype=torch.bfloat16)
    layers = quantised_layers(ours)
    assert len(layers) == 7
    for name, layer in layers.items():
        weight = layer.weight.dequantize()
        assert (
            relative_error(weight, values[f"{name}.weight"])
            < 0.004
            < relative_error(weight, floats[f"{name}.weight"].float())
        )
    assert relative_error(ours(TOKENS).logits, logits.float()) < 0.03
