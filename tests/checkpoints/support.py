"""Small random models, and checkpoints of them that are written from each layout's definition, without our code."""

import json
import re

import torch
import transformers
from safetensors.torch import load_file, save_file

import warpsmith as ws
from gemm.support import relative_error
from linear.support import BF16, FP16, FP32, mxfp4_values, quantised_layers, same_bits

FP8 = torch.float8_e4m3fn
SIZES = {
    **{"vocab_size": 96, "hidden_size": 256, "intermediate_size": 128, "num_hidden_layers": 1},
    **{"num_attention_heads": 4, "num_key_value_heads": 1, "head_dim": 64, "initializer_range": 0.05},
}
ROUTES = {"num_local_experts": 4, "num_experts_per_tok": 2}
FAMILIES = {
    "llama": {"attention_bias": True, "tie_word_embeddings": True},
    "qwen3_moe": {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 128},
    "mixtral": ROUTES,
    "gpt_oss": ROUTES,
    "llama4_text": ROUTES,
    "granitemoe": ROUTES,
    "gpt2": {"bos_token_id": 0, "eos_token_id": 0},
    "falcon": {"head_dim": None},
}
PROJECTION = re.compile(r".*(_proj|\.w[123])\.weight")
TOKENS = torch.arange(12).view(2, 6) * 7


def random_model(family, dtype=BF16, **options):
    settings = {name: each for name, each in (SIZES | FAMILIES[family] | options).items() if each is not None}
    model = transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(family, **settings), dtype=dtype
    )
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.1)
    return model.eval()


def load(folder, **options):
    return transformers.AutoModelForCausalLM.from_pretrained(folder, **options)


def write(folder, tensors, config, quantization=None):
    """In three shards, which part a layer's tensors."""
    folder.mkdir(exist_ok=True)
    files = {key: f"model-{index % 3}.safetensors" for index, key in enumerate(tensors)}
    for name in set(files.values()):
        own = {key: tensors[key].clone(memory_format=torch.contiguous_format) for key in files if files[key] == name}
        save_file(own, folder / name, {"format": "pt"})
    (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": files}))
    (folder / "config.json").write_text(
        json.dumps(config | ({"quantization_config": quantization} if quantization else {}))
    )
    return folder


class Checkpoint:
    """`encode` gives a weight's tensors, by what follows the module's name, and the values that they stand for."""

    def __init__(self, folder, family, quantization, encode, chosen=PROJECTION, **options):
        random_model(family, **options).save_pretrained(folder / "floats")
        self.folder, self.quantization = folder, quantization
        self.config = json.loads((folder / "floats/config.json").read_text())
        self.tensors, self.values = {}, load_file(folder / "floats/model.safetensors")
        for key, floats in list(self.values.items()):
            if re.fullmatch(chosen, key):
                own, self.values[key] = encode(*floats.shape)
                self.tensors |= {key.removesuffix(".weight") + name: each for name, each in own.items()}
            else:
                self.tensors[key] = floats

    def load(self, **options):
        return load(write(self.folder / "quantised", self.tensors, self.config, self.quantization), **options)

    def twin(self):
        return load(write(self.folder / "twin", self.values, self.config), dtype=FP32)


def weights_of(layer):
    """In float32, with the columns in the input's order."""
    for name in ("weight",) if isinstance(layer, ws.nn.QuantizedLinear) else ("up", "down"):
        values, order = getattr(layer, name).dequantize(), getattr(layer, f"{name}_order", None)
        yield (values if order is None else values.take_along_dim(order.argsort()[..., None, :], -1)).cpu()


@torch.no_grad()
def check_against(model, twin, format, count):
    """Each weight has the float twin's values, and each layer computes what the twin's does."""
    layers = quantised_layers(model)
    assert len(layers) == count and {each._format for each in layers.values()} == {format}
    assert not any(each.is_meta for each in (*model.parameters(), *model.buffers()))
    tolerance = 0.07 if format in ("fp8_row", "fp8_block") else 0.012
    for name, layer in layers.items():
        original = twin.get_submodule(name)
        floats = [each for key, each in original.named_parameters() if not key.endswith("bias")]
        for values, exact in zip(weights_of(layer), floats, strict=True):
            if not getattr(layer, "unpadded_inner", None):
                is_transposed = getattr(original, "is_transposed", type(original).__name__ == "Llama4TextExperts")
                torch.testing.assert_close(values, exact.mT if is_transposed else exact, rtol=3e-7, atol=0)
        arguments = [torch.randn(8, getattr(layer, "in_features", twin.config.hidden_size)).bfloat16().float()]
        if hasattr(original, "is_transposed"):
            arguments += [torch.randint(4, (8, 2)), torch.rand(8, 2)]
        result = layer(*(each.to(model.device) for each in arguments))
        assert relative_error(result.cpu(), original(*arguments)) < tolerance, name
    if not hasattr(twin.config, "num_experts_per_tok"):  # a router may tip
        assert relative_error(model(TOKENS.to(model.device)).logits.cpu(), twin(TOKENS).logits) < 3 * tolerance


@torch.no_grad()
def check_same(first, second):
    """Bit for bit, though one may hold its scales in another shape."""
    layers = quantised_layers(first)
    assert layers and {name: each._format for name, each in layers.items()} == {
        name: each._format for name, each in quantised_layers(second).items()
    }
    for name, layer in layers.items():
        assert all(map(same_bits, weights_of(layer), weights_of(second.get_submodule(name))))
    assert same_bits(*(each(TOKENS.to(each.device)).logits for each in (first, second)))


def _words(codes, order=range(8)):
    """Along the last dimension."""
    return (codes.unflatten(-1, (-1, 8))[..., list(order)] << torch.arange(0, 32, 4)).sum(-1).int()


def _int4(n, k, group, shuffled=False, dtype=FP16):
    groups = torch.arange(k) // (k if group == -1 else group)
    if shuffled:  # layers with one input have one order
        groups = groups[torch.randperm(k, generator=torch.Generator().manual_seed(k))]
    codes, zeros = torch.randint(16, (n, k)), torch.randint(16, (n, int(groups.max()) + 1))
    scales = (torch.randn(zeros.shape) / 100).to(dtype)
    return codes, zeros, scales, groups.int(), (codes - zeros[:, groups]) * scales.float()[:, groups]


def gptq(version=1, group=128, shuffled=False):
    def encode(n, k):
        codes, zeros, scales, groups, values = _int4(n, k, group, shuffled)
        zeros = _words((zeros.T - int(version == 1)) % 16)
        return {".qweight": _words(codes).T, ".qzeros": zeros, ".scales": scales.T, ".g_idx": groups}, values

    config = {"quant_method": "gptq", "bits": 4, "group_size": group, "sym": False, "desc_act": shuffled}
    return config | ({"checkpoint_format": "gptq_v2"} if version == 2 else {}), encode


def awq(group=64):
    def encode(n, k):
        codes, zeros, scales, _, values = _int4(n, k, group)
        codes, zeros = (_words(each.T, (0, 2, 4, 6, 1, 3, 5, 7)) for each in (codes, zeros))
        return {".qweight": codes, ".qzeros": zeros, ".scales": scales.T}, values

    return {"quant_method": "awq", "bits": 4, "group_size": group, "zero_point": True, "version": "GEMM"}, encode


def fp8(config, scale_name, block, dtype=FP32):
    def encode(n, k):
        down, across = block[0] or n, block[1] or k
        codes, scales = (torch.randn(n, k) * 50).to(FP8), 2 ** (torch.rand(-(-n // down), -(-k // across)) * 3 - 11)
        scales = scales.to(dtype)
        values = codes.float() * scales.float()[torch.arange(n) // down][:, torch.arange(k) // across]
        return {".weight": codes, scale_name: scales if any(block) else scales.view(())}, values

    return config, encode


def fp8_blocks(dtype=FP32):
    config = {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": [128, 128]}
    return fp8(config, ".weight_scale_inv", (128, 128), dtype)


def fbgemm_fp8(bound=1200.0):
    return fp8({"quant_method": "fbgemm_fp8", "activation_scale_ub": bound}, ".weight_scale", (1, None))


def gpt_oss_mxfp4():
    def encode(experts, k, n):
        blocks = torch.randint(256, (experts, n, k // 32, 16), dtype=torch.uint8)
        scales = torch.randint(119, 123, blocks.shape[:-1], dtype=torch.uint8)
        return {"_blocks": blocks, "_scales": scales}, mxfp4_values(blocks.flatten(2), scales).float().mT

    return {"quant_method": "mxfp4", "modules_to_not_convert": ["model.layers.*.self_attn", "lm_head"]}, encode
