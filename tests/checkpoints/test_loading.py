"""from_pretrained() on quantised checkpoints."""

import pytest
import torch
import transformers
from transformers.quantizers.auto import AUTO_QUANTIZER_MAPPING

import warpsmith.transformers as wst
from checkpoints.support import (
    FP8,
    Checkpoint,
    awq,
    check_against,
    check_same,
    fbgemm_fp8,
    fp8,
    fp8_blocks,
    gpt_oss_mxfp4,
    gptq,
    load,
)
from linear.support import BF16, FP16, FP32, quantised_layers
from warpsmith._checkpoints.files import Stored

LAYOUTS = {
    "blocks": ("fp8_block", fp8_blocks()),
    "ue8m0": ("fp8_block", fp8_blocks(torch.float8_e8m0fnu)),
    "tensor": ("fp8_row", fp8({"quant_method": "fp8", "activation_scheme": "static"}, ".weight_scale", (None, None))),
    "fbgemm": ("fp8_row", fbgemm_fp8()),
    "gptq": ("int4", gptq()),
    "gptq_v2_ordered": ("int4", gptq(2, 32, shuffled=True)),
    "gptq_rows": ("int4", gptq(group=-1)),
    "awq": ("int4", awq()),
}
DOWN = "model.layers.0.mlp.down_proj"
each_place = pytest.mark.parametrize("where", ["cpu", pytest.param("auto", marks=pytest.mark.gpu)])


@each_place
@pytest.mark.parametrize("family", ["llama", "qwen3_moe", "mixtral"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_loads_code_for_code_and_is_saved_so(layout, family, where, tmp_path):
    format, writer = LAYOUTS[layout]
    checkpoint = Checkpoint(tmp_path, family, *writer)
    model = checkpoint.load(device_map=where)
    check_against(model, checkpoint.twin(), format, 7 if family == "llama" else 5)
    model.save_pretrained(tmp_path / "saved", max_shard_size="200KB")
    check_same(model, load(tmp_path / "saved", device_map=where))


@each_place
def test_gpt_oss(where, tmp_path):
    checkpoint = Checkpoint(tmp_path, "gpt_oss", *gpt_oss_mxfp4(), r".*experts\.\w+_proj")
    check_against(checkpoint.load(device_map=where), checkpoint.twin(), "mxfp4", 1)


def test_llama_4s_transposed_experts(tmp_path):
    def encode(experts, k, n):
        codes, scales = (torch.randn(experts, k, n) * 50).to(FP8), torch.rand(experts, 1, n) / 1000 + 0.0005
        return {"": codes, "_scale": scales if k == 256 else scales.mT}, codes.float() * scales

    checkpoint = Checkpoint(
        tmp_path, "llama4_text", fbgemm_fp8()[0], encode, r".*experts\.\w+_proj", intermediate_size=64
    )
    check_against(checkpoint.load(), checkpoint.twin(), "fp8_row", 1)


@pytest.mark.parametrize("family", ["llama", "qwen3_moe"])
@pytest.mark.parametrize("layout", ["blocks", "gptq"])
def test_partial_blocks_and_groups(layout, family, tmp_path):
    format, writer = LAYOUTS[layout]
    sizes = {"hidden_size": 160, "intermediate_size": 192, "moe_intermediate_size": 192}
    checkpoint = Checkpoint(tmp_path, family, *writer, **sizes)
    check_against(model := checkpoint.load(), checkpoint.twin(), format, 7 if family == "llama" else 5)
    model.save_pretrained(tmp_path / "saved")
    check_same(model, load(tmp_path / "saved"))


@pytest.mark.parametrize("layout", ["gptq", "gptq_rows", "gptq_v2_ordered", "awq"])
def test_experts_as_narrow_as_one_group(layout, tmp_path):
    checkpoint = Checkpoint(tmp_path, "mixtral", *LAYOUTS[layout][1], intermediate_size=64)
    check_against(model := checkpoint.load(), checkpoint.twin(), "int4", 5)
    model.save_pretrained(tmp_path / "saved")
    check_same(model, load(tmp_path / "saved"))


@pytest.mark.parametrize("dtype", [FP16, FP32], ids=str)
def test_skipped_layers_stay_in_floats_of_the_dtype_asked_for(dtype, tmp_path):
    config, encode = awq()
    config |= {"modules_to_not_convert": ["self_attn"]}
    checkpoint = Checkpoint(tmp_path, "llama", config, encode, r".*mlp\.\w+\.weight")
    check_against(model := checkpoint.load(dtype=dtype), checkpoint.twin(), "int4", 3)
    assert {each.dtype for each in model.parameters()} == {dtype}
    assert model.lm_head.weight is model.model.embed_tokens.weight


def test_a_quantised_router_is_decoded_with_a_warning(tmp_path):
    checkpoint = Checkpoint(tmp_path, "qwen3_moe", *fp8_blocks(), r".*(_proj|\.gate)\.weight")
    with pytest.warns(UserWarning, match=r"dequantised these modules:\n  model\.layers\.0\.mlp\.gate"):
        model = checkpoint.load()
    routers = [each.model.layers[0].mlp.gate.weight for each in (model, checkpoint.twin())]
    assert torch.equal(routers[0], routers[1].to(BF16))


def test_fbgemms_bound_limits_the_activations(tmp_path):
    layer = Checkpoint(tmp_path, "llama", *fbgemm_fp8(2.0)).load().get_submodule(DOWN)
    x = torch.randn(3, 128, dtype=BF16) * 4
    assert torch.equal(layer(x), layer(x.clamp(-2, 2))) and not torch.equal(layer(x), layer(x.clamp(-1, 1)))


def compressed(weights=(), inputs=None, **rest):
    own = {"num_bits": 4, "type": "int", "strategy": "group", "group_size": 128} | dict(weights)
    groups = {"group_0": {"targets": ["Linear"], "weights": own, "input_activations": inputs}}
    return {"quant_method": "compressed-tensors", "format": "pack-quantized", "config_groups": groups} | rest


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (gptq()[0] | {"bits": 3}, "bits is 3"),
        (gptq()[0] | {"dynamic": {"+:.*down_proj": {"bits": 8}}}, "bits is 8"),
        (gptq()[0] | {"group_size": 16}, "group_size is 16"),
        (gptq()[0] | {"checkpoint_format": "marlin"}, "checkpoint_format is 'marlin'"),
        (awq()[0] | {"version": "gemv"}, "version is 'gemv'"),
        (fp8_blocks()[0] | {"weight_block_size": [1, 32]}, r"weight_block_size is \[1, 32\]"),
        (compressed({"num_bits": 8}), "num_bits is 8"),
        (compressed(inputs={"num_bits": 8, "type": "int"}), "input_activations"),
        (compressed(sparsity_config={"format": "sparse-24-bitmask"}), "sparsity_config"),
        (compressed(transform_config={"config_groups": {"u": {"type": "hadamard"}}}), "transform_config"),
        (compressed(kv_cache_scheme={"num_bits": 8}), "kv_cache_scheme"),
        ({"quant_method": "modelopt", "quant_algo": "NVFP4"}, "quant_method is 'modelopt'"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_honoured_is_refused_by_name_before_any_weight_is_read(config, message, tmp_path):
    transformers.LlamaConfig(quantization_config=config).save_pretrained(tmp_path)
    (tmp_path / "model.safetensors").write_text("reading this would raise another error")
    with pytest.raises(ValueError, match=message):
        load(tmp_path)


def without(*parts):
    return lambda tensors: {key: each for key, each in tensors.items() if not any(part in key for part in parts)}


def with_changed(key, change):
    return lambda tensors: tensors | {key: change(tensors[key])}


@pytest.mark.parametrize(
    ("family", "layout", "damage", "message"),
    [
        ("llama", "gptq", without("down_proj.scales"), r"lacks .*down_proj\.scales"),
        ("llama", "gptq", without("down_proj.qweight"), "no codes for .*down_proj"),
        ("llama", "gptq_v2_ordered", without("down_proj.g_idx"), r"lacks .*down_proj\.g_idx"),
        ("llama", "awq", without("down_proj"), "lacks .*down_proj"),
        ("llama", "awq", without("model.norm"), r"lacks model\.norm\.weight"),
        ("llama", "awq", without("q_proj.bias"), r"lacks .*q_proj\.bias"),
        ("llama", "blocks", without("down_proj.weight_scale_inv"), "lacks .*weight_scale_inv"),
        (
            "llama",
            "blocks",
            with_changed(f"{DOWN}.weight_scale_inv", torch.t),
            r"has shape \[1, 2\]; expected \[2, 1\]",
        ),
        ("llama", "blocks", with_changed(f"{DOWN}.weight", lambda each: each[1:]), r"\[255, 128\]; expected"),
        ("llama", "blocks", with_changed("model.norm.weight", lambda each: each[1:]), r"norm\.weight has shape"),
        ("llama", "gptq", with_changed(f"{DOWN}.qzeros", torch.Tensor.float), "qzeros is float32"),
        ("llama", "gptq_v2_ordered", with_changed(f"{DOWN}.g_idx", torch.zeros_like), "down_proj: its g_idx"),
        ("qwen3_moe", "awq", without("experts.2.up_proj"), "lacks expert 2's up projection"),
        ("mixtral", "blocks", without(".w2."), "lacks .*down_proj"),
        ("mixtral", "blocks", without(".experts."), "lacks .*experts"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_missing_or_misshapen_tensor_is_an_error(family, layout, damage, message, tmp_path):
    checkpoint = Checkpoint(tmp_path, family, *LAYOUTS[layout][1])
    checkpoint.tensors = damage(checkpoint.tensors)
    with pytest.raises(ValueError, match=message):
        checkpoint.load()


def test_a_quantised_layer_cannot_be_offloaded(tmp_path, monkeypatch):
    monkeypatch.delattr(Stored, "read")
    places = {"model.embed_tokens": "cpu", "model.layers": "disk", "model.norm": "cpu", "lm_head": "cpu"}
    with pytest.raises(ValueError, match=r"offloads model\.layers\.0.* to disk"):
        Checkpoint(tmp_path, "llama", *awq()).load(device_map=places, offload_folder=tmp_path / "offloaded")


def test_disable_gives_the_methods_back(tmp_path):
    wst.disable()
    before = dict(AUTO_QUANTIZER_MAPPING)
    wst.enable()
    wst.enable()
    checkpoint = Checkpoint(tmp_path, "llama", *fp8_blocks())
    assert quantised_layers(checkpoint.load()) and not quantised_layers(checkpoint.twin())
    wst.disable()
    assert before == AUTO_QUANTIZER_MAPPING and not quantised_layers(checkpoint.load())


def test_awqs_scales_of_an_activation_are_refused(tmp_path):
    checkpoint = Checkpoint(tmp_path, "llama", *awq())
    checkpoint.tensors["model.layers.0.mlp.act.scales"] = torch.rand(128)
    with pytest.raises(ValueError, match=r"mlp\.act\.scales scales an activation"):
        checkpoint.load()


@pytest.mark.parametrize("writer", [gptq(), fp8_blocks()])
def test_codes_without_a_quantization_config_are_refused(writer, tmp_path):
    with pytest.raises(ValueError, match="is quantised, but the model's config has no quantization_config"):
        Checkpoint(tmp_path, "llama", None, writer[1]).load()
