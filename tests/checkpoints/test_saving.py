"""save_pretrained() on models with our layers."""

import copy
import io
import pickle

import pytest
import torch

import warpsmith as ws
import warpsmith.transformers as wst
from checkpoints.support import FAMILIES, TOKENS, check_same, load, random_model, weights_of
from gemm.support import relative_error
from linear.support import FORMATS, WEIGHT_ONLY, quantised_layers, same_bits

ALL = [*FORMATS, *WEIGHT_ONLY]
BEYOND_TRANSFORMERS = {
    **dict.fromkeys(["gpt_oss", "granitemoe", "gpt2"], ALL),
    **{"qwen3_moe": ["nvfp4"], "mixtral": ["nvfp4"], "falcon": ["mxfp4", "int4", "nvfp4"]},
}
each_format = pytest.mark.parametrize("format", ALL)


@each_format
@pytest.mark.parametrize("family", FAMILIES)
def test_we_load_it_bit_for_bit(family, format, tmp_path):
    model = ws.quantize_(random_model(family), format)
    before = copy.deepcopy(model)
    model.save_pretrained(tmp_path)
    check_same(before, model)
    check_same(model, load(tmp_path))
    assert not hasattr(model.config, "quantization_config")


@each_format
@pytest.mark.parametrize("family", FAMILIES)
@torch.no_grad()
def test_transformers_alone_loads_the_same_weights_or_raises(family, format, tmp_path):
    pytest.importorskip("compressed_tensors")
    (model := ws.quantize_(random_model(family, num_key_value_heads=2), format)).save_pretrained(tmp_path)
    wst.disable()
    if format in BEYOND_TRANSFORMERS.get(family, ()):
        with pytest.raises((RuntimeError, AttributeError, IndexError)):  # Transformers 5.17 checks no shape as it loads
            load(tmp_path)(TOKENS)
        return
    stock, info = load(tmp_path, output_loading_info=True)
    assert not (quantised_layers(stock) or info["missing_keys"])
    stock(TOKENS)  # it decodes at its first call
    for name, layer in quantised_layers(model).items():
        for values, theirs in zip(weights_of(layer), floats_of(stock.get_submodule(name)), strict=True):
            assert relative_error(theirs, values) < 0.005


def floats_of(module):
    if isinstance(module, torch.nn.ModuleList):
        up = [torch.cat([each.gate_proj.weight, each.up_proj.weight]) for each in module]
        return torch.stack(up), torch.stack([each.down_proj.weight for each in module])
    floats = [getattr(module, key) for key in ("weight", "gate_up_proj", "down_proj") if hasattr(module, key)]
    return [each.mT if getattr(module, "is_transposed", False) else each for each in floats]


def test_square_conv1d_layers_alone_are_refused_in_fp8(tmp_path):
    with pytest.raises(ValueError, match="would take the codes"):
        ws.quantize_(random_model("gpt2"), "fp8_row", skip=["c_attn", "mlp"]).save_pretrained(tmp_path)
    assert not any(tmp_path.iterdir())


def test_formats_may_be_mixed_and_layers_skipped(tmp_path):
    model = ws.quantize_(random_model("qwen3_moe"), "fp8_row", skip=["experts", "o_proj"])
    ws.quantize_(model, "int4", skip=["self_attn"], group_size=32, head=True).save_pretrained(tmp_path)
    check_same(model, load(tmp_path))


def test_copies_and_models_with_a_quantised_part_save_too(tmp_path):
    ws.quantize_((model := random_model("llama")).model.layers[0].mlp, "int4")
    for index, each in enumerate(
        [model, copy.deepcopy(model), pickle.loads(pickle.dumps(model)), torch.compile(model)]
    ):
        each.save_pretrained(tmp_path / str(index))
        check_same(model, load(tmp_path / str(index)))


def test_the_state_dict_that_a_trainer_passes(tmp_path):
    model = ws.quantize_(random_model("llama"), "nvfp4")
    model.save_pretrained(tmp_path, state_dict=model.state_dict())
    check_same(model, load(tmp_path))


def test_a_part_that_stays_in_floats_saves_as_it_did(tmp_path):
    pair = torch.nn.ModuleDict({"target": random_model("llama"), "draft": random_model("llama")})
    ws.quantize_(pair, "fp8_row", skip=["draft"])
    pair.draft.save_pretrained(tmp_path)
    loaded = load(tmp_path).state_dict()
    assert all(same_bits(entry, loaded[name]) for name, entry in pair.draft.state_dict().items())


def test_a_model_that_was_pickled_with_the_guard_of_f844827(tmp_path):
    class Former(pickle._Pickler):
        def save(self, value, save_persistent_id=True):
            if value is ...:
                return self.write(b"cwarpsmith._linear.convert\n_refuse_save_pretrained\n")
            return super().save(value, save_persistent_id)

    model, file = ws.quantize_(random_model("llama"), "fp8_row"), io.BytesIO()
    vars(model)["save_pretrained"] = ...
    Former(file).dump(model)
    opened = pickle.loads(file.getvalue())
    with pytest.raises(RuntimeError, match=r"del model\.save_pretrained"):
        opened.save_pretrained(tmp_path)
    del opened.save_pretrained
    opened.save_pretrained(tmp_path)
    check_same(model, load(tmp_path))


def test_the_state_dict_of_another_model_is_refused(tmp_path):
    model, other = (ws.quantize_(random_model("llama"), "int4") for _ in range(2))
    with pytest.raises(ValueError, match=r"state_dict has another .*q_proj\.weight\.data"):
        model.save_pretrained(tmp_path, state_dict=other.state_dict())
    assert not any(tmp_path.iterdir())


def test_shards_replace_the_single_file_of_the_float_model(tmp_path):
    random_model("llama").save_pretrained(tmp_path)
    model = load(tmp_path, quantization_config=wst.WarpsmithConfig("int4"))
    model.save_pretrained(tmp_path, max_shard_size="100KB")
    check_same(model, loaded := load(tmp_path))
    check_same(model, load(tmp_path, config=loaded.config))


@pytest.mark.parametrize("format", ["int4", "fp8_row"])
def test_a_config_that_does_not_describe_the_files_is_refused(format, tmp_path):
    (model := ws.quantize_(random_model("llama"), format)).save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="has no quantization_config"):
        load(tmp_path, config=model.config)


def test_transformers_alone_does_not_draw_llama_4s_float_experts_at_random(tmp_path):
    pytest.importorskip("compressed_tensors")
    (model := ws.quantize_(random_model("llama4_text"), "mxfp4", skip=["experts"])).save_pretrained(tmp_path)
    check_same(model, load(tmp_path))
    wst.disable()
    with pytest.raises(RuntimeError):
        load(tmp_path)(TOKENS)
