"""save_pretrained() on models with our layers."""

import copy
import io
import pickle

import pytest
import torch

import warpsmith as ws
import warpsmith.transformers as wst
from checkpoints.support import FAMILIES, TOKENS, check_same, load, quantised_layers, random_model, weights_of
from gemm.support import relative_error
from linear.support import FORMATS, WEIGHT_ONLY, same_bits

each_format = pytest.mark.parametrize("format", [*FORMATS, *WEIGHT_ONLY])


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
def test_transformers_loads_it_without_us(family, format, tmp_path):
    pytest.importorskip("compressed_tensors")
    (model := ws.quantize_(random_model(family), format)).save_pretrained(tmp_path)
    wst.disable()
    stock, info = load(tmp_path, output_loading_info=True)
    assert not (quantised_layers(stock) or info["missing_keys"])
    stock(TOKENS)  # it decodes at its first call
    for name, layer in quantised_layers(model).items():
        theirs = stock.get_submodule(name)
        floats = [getattr(theirs, key) for key in ("weight", "gate_up_proj", "down_proj") if hasattr(theirs, key)]
        for values, each in zip(weights_of(layer), floats, strict=True):
            assert relative_error(each.mT if getattr(theirs, "is_transposed", False) else each, values) < 0.005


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
    with pytest.raises(RuntimeError, match="del model.save_pretrained"):
        opened.save_pretrained(tmp_path)
    del opened.save_pretrained
    opened.save_pretrained(tmp_path)
    check_same(model, load(tmp_path))
