"""WarpsmithConfig, and quantize_ on a model that Accelerate has placed."""

import weakref

import pytest
import torch
from safetensors.torch import load_file
from torch.utils._python_dispatch import TorchDispatchMode

import warpsmith as ws
import warpsmith.transformers as wst
from checkpoints.support import FAMILIES, check_same, load, random_model, write
from linear.support import FORMATS, WEIGHT_ONLY, quantised_layers

ALL_FORMATS = [*FORMATS, *WEIGHT_ONLY]


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("family", FAMILIES)
def test_it_gives_what_quantize_does(family, where, tmp_path):
    wst.disable()
    format = ALL_FORMATS[list(FAMILIES).index(family) % len(ALL_FORMATS)]
    random_model(family).save_pretrained(tmp_path, max_shard_size="300KB")
    model = load(tmp_path, quantization_config=wst.WarpsmithConfig(format), device_map=where)
    check_same(model, ws.quantize_(load(tmp_path, device_map=where), format))
    model.save_pretrained(tmp_path / "saved")
    wst.enable()
    check_same(model, load(tmp_path / "saved", device_map=where))


def test_its_options(tmp_path):
    random_model("llama", tie_word_embeddings=False).save_pretrained(tmp_path)
    config = wst.WarpsmithConfig("int4", skip=["self_attn", "mlp.*_proj"], head=True, group_size=32)
    [(name, layer)] = quantised_layers(load(tmp_path, quantization_config=config)).items()
    assert (name, layer.weight.scales.shape) == ("lm_head", (96, 8))
    with pytest.raises(ValueError, match="expected one of"):
        wst.WarpsmithConfig("int3")


def test_a_missing_tensor_is_an_error(tmp_path):
    (model := random_model("llama")).save_pretrained(tmp_path)
    tensors = {key: each for key, each in load_file(tmp_path / "model.safetensors").items() if "up_proj" not in key}
    with pytest.raises(ValueError, match=r"lacks .*up_proj\.weight"):
        load(
            write(tmp_path / "damaged", tensors, model.config.to_dict()),
            quantization_config=wst.WarpsmithConfig("int4"),
        )


class PeakBytes(TorchDispatchMode):
    """Of the CPU's tensors that pass through any operator."""

    def __init__(self):
        super().__init__()
        self.alive, self.peak = weakref.WeakKeyDictionary(), 0

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        result = operator(*args, **kwargs or {})
        for each in torch.utils._pytree.tree_leaves((args, result)):
            if isinstance(each, torch.Tensor) and not each.is_meta:
                self.alive[each.untyped_storage()] = each.untyped_storage().nbytes()
        self.peak = max(self.peak, sum(self.alive.values()))
        return result


@pytest.mark.slow
def test_it_holds_the_quantised_model_and_at_most_two_float_layers(tmp_path):
    floats = random_model("mixtral", num_hidden_layers=4, hidden_size=512, intermediate_size=1024)
    layer_bytes = sum(each.nbytes for each in floats.model.layers[0].mlp.experts.parameters())
    floats.save_pretrained(tmp_path)
    with PeakBytes() as watch:
        model = load(tmp_path, quantization_config=wst.WarpsmithConfig("fp8_row"))
    held = sum(each.nbytes for each in (*model.parameters(), *model.buffers()))
    assert 0.9 * held < watch.peak < held + 2 * layer_bytes


@pytest.mark.parametrize("family", ["llama", "mixtral"])
def test_quantize_converts_layers_that_accelerate_has_hooked_or_offloaded(family, tmp_path):
    random_model(family, num_hidden_layers=2).save_pretrained(tmp_path)
    places = dict.fromkeys(["model.embed_tokens", "model.layers.0", "model.norm", "model.rotary_emb", "lm_head"], "cpu")
    model = load(tmp_path, device_map=places | {"model.layers.1": "disk"}, offload_folder=tmp_path / "offloaded")
    assert hasattr(model.model.layers[0].self_attn.q_proj, "_hf_hook")
    check_same(ws.quantize_(model, "int4"), ws.quantize_(load(tmp_path), "int4"))
