"""The GEMMs and MoE layers of serving engines, as peers: Humming's kernels, and vLLM's.

A layer takes the steps that vLLM 0.26 takes with those kernels. A GEMM's index tables are made beforehand.
"""

import json
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from benchmarks.timing import Call

_BLOCK = 128
_HUMMING_WEIGHTS = {
    "fp8_row": {"dtype": "float8e4m3"},
    "fp8_block": {"dtype": "float8e4m3", "group_size": _BLOCK, "group_size_n": _BLOCK},
    "mxfp4": {"dtype": "float4e2m1", "group_size": 32, "scale_dtype": "float8e8m0"},
    "int4": {"dtype": "uint4", "group_size": _BLOCK},
}
_HUMMING_ACTIVATIONS = {  # how the gate `a` and the up projection `b` are paired, and their formula in CUDA
    "silu": ("binary_split", "b * a / (1.f + __expf(-a))"),
    "gpt_oss": (
        "binary_interleaved",
        "(1.f + fmaxf(fminf(b, 7.f), -7.f)) * fminf(a, 7.f) / (1.f + __expf(-1.702f * fminf(a, 7.f)))",
    ),
}


class Weight(NamedTuple):
    format: str
    data: Tensor  # [N, K] or [E, N, K], with codes of 4 bits packed along K
    scales: Tensor

    @property
    def sizes(self) -> tuple[int, int]:
        return self.data.shape[-2], self.data.shape[-1] * {"mxfp4": 2, "int4": 8}.get(self.format, 1)


def _vllm(module: str) -> Any:
    return import_module(f"vllm.model_executor.layers.fused_moe.{module}")


def _set_up_when_called(make: Callable[..., Call], *arguments: Any) -> Call:
    """So that a peer's failure to set up is recorded like any other."""
    made = cache(lambda: make(*arguments))
    return lambda: made()()


def _sorted_slots(ids: Tensor, tile_rows: int, experts: int) -> Any:
    return _vllm("moe_align_block_size").moe_align_block_size(ids, tile_rows, experts)


class _Humming:
    def __init__(self, weight: Weight, kind: str, rows: int) -> None:
        self.experts = None if kind == "dense" else len(weight.data)
        inputs = {"dtype": "float8e4m3", "group_size": _BLOCK * (weight.format == "fp8_block")}
        with weight.data.device:
            self.layer = import_module("humming.layer").HummingLayer(
                *weight.sizes,
                _HUMMING_WEIGHTS[weight.format],
                inputs if weight.format.startswith("fp8") else None,
                num_experts=self.experts,
                torch_dtype=torch.bfloat16,
                pad_n_to_multiple=256,
                pad_k_to_multiple=128,
            )
        self.layer.load_from_tensors({"weight": weight.data.view(torch.int32), "weight_scale": weight.scales})
        self.layer.transform()
        settings = {"gemm_type": kind, "use_m_major_input_scale": False}
        tiles = import_module("humming.tune").get_heuristics_config(self.layer.humming_config, shape_m=rows, **settings)
        self.tile_rows = tiles["block_shape"][0]
        self.multiply = partial(self.layer, compute_config=json.dumps(settings), tuning_config=json.dumps(tiles))

    def slots(self, ids: Tensor) -> dict[str, Tensor]:
        order, owners, count = _sorted_slots(ids, self.tile_rows, self.experts or 1)
        return {"sorted_ids": order, "expert_ids": owners, "num_tokens_padded": count}

    def from_floats(self, x: Tensor, activation: dict[str, str], **arguments: Any) -> Tensor:
        process = import_module("humming.forward").may_process_input
        codes, by_block, by_row = process(self.layer.humming_config, x, **activation)
        result: Tensor = self.multiply(codes, input_scale=by_row if by_block is None else by_block, **arguments)
        return result


def _humming_gemm(kind: str, x: Tensor, x_scale: Tensor | None, weight: Weight, counts: Tensor | None) -> Call:
    gemm = _Humming(weight, kind, len(x))
    if counts is None:
        return partial(gemm.multiply, x, input_scale=x_scale)
    if kind == "indexed":
        return partial(gemm.multiply, x, input_scale=x_scale, **gemm.slots(_owners(counts)))
    bounds = torch.cat([counts.new_zeros(1), counts.cumsum(0)])
    return partial(gemm.multiply, x, input_scale=x_scale, expert_layout=bounds)


def _humming_layer(x: Tensor, up: Weight, down: Weight, ids: Tensor, gates: Tensor, activation: str) -> Call:
    first, second = (_Humming(weight, "indexed", ids.numel()) for weight in (up, down))
    between = dict(zip(("activation_type", "activation_impl"), _HUMMING_ACTIVATIONS[activation], strict=True))
    combine = _vllm("moe_fused_mul_sum").moe_fused_mul_sum

    def layer() -> Any:
        slots = first.slots(ids)
        hidden = first.from_floats(x, {}, top_k=ids.shape[1], **slots)
        if second.tile_rows != first.tile_rows:
            slots = second.slots(ids)
        return combine(second.from_floats(hidden, between, **slots).unflatten(0, ids.shape), gates)

    return layer


def _owners(counts: Tensor) -> Tensor:
    return torch.repeat_interleave(counts).int()[:, None]


def _triton_tiles(up: Weight, tokens: int, top_k: int, is_tuned: bool) -> Any:
    """vLLM's defaults, or the nearest that it has tuned for these experts on a Hopper GPU."""
    module, experts, (n, k) = _vllm("fused_moe"), len(up.data), up.sizes
    block = [_BLOCK, _BLOCK] if up.format == "fp8_block" else None
    pattern = f"E={experts},N={n // 2},device_name=NVIDIA_H[12]00*,dtype=fp8_w8a8*.json"
    files = sorted(
        Path(module.__file__).with_name("configs").glob(pattern),
        key=lambda file: (("block_shape" in file.name) != bool(block), file.name),
    )
    if not (is_tuned and files):
        return module.get_default_config(tokens, experts, n // 2, k, top_k, "fp8_w8a8", block)
    tuned = {int(size): tiles for size, tiles in json.loads(files[0].read_text()).items() if size.isdigit()}
    return tuned[min(tuned, key=lambda size: abs(size - tokens))]


def _triton(
    x: Tensor, x_scale: Tensor, weight: Weight, slots: Any, tiles: Any, top_k: int, gates: Tensor | None
) -> Tensor:
    out, in_blocks = x.new_empty(len(x), top_k, weight.sizes[0], dtype=torch.bfloat16), weight.format == "fp8_block"
    _vllm("fused_moe").invoke_fused_moe_triton_kernel(
        *(x, weight.data, out, x_scale, weight.scales, gates, *slots, gates is not None, top_k, tiles),
        import_module("triton.language").bfloat16,
        **{f"use_{each}": each == "fp8_w8a8" for each in ("fp8_w8a8", "int8_w8a8", "int8_w8a16", "int4_w4a16")},
        per_channel_quant=not in_blocks,
        block_shape=[_BLOCK, _BLOCK] if in_blocks else None,
    )
    return out.flatten(0, 1)


def _triton_gemm(is_tuned: bool, x: Tensor, x_scale: Tensor, weight: Weight, counts: Tensor, top_k: int) -> Call:
    tiles = _triton_tiles(weight, len(x) // top_k, top_k, is_tuned)
    slots = _sorted_slots(_owners(counts), tiles["BLOCK_SIZE_M"], len(counts))
    return partial(_triton, x, x_scale, weight, slots, tiles, 1, None)


def _triton_layer(x: Tensor, up: Weight, down: Weight, ids: Tensor, gates: Tensor) -> Call:
    (tokens, top_k), fp8 = ids.shape, torch.finfo(up.data.dtype)
    tiles, assign = _triton_tiles(up, tokens, top_k, is_tuned=True), _vllm("fused_moe")._prepare_expert_assignment
    activate = import_module("vllm._custom_ops").silu_and_mul_per_block_quant

    def layer() -> Tensor:
        slots, y = assign(ids, tiles, tokens, top_k, len(up.data), None), torch.empty_like(x)
        xq, x_scale = torch.empty_like(x, dtype=up.data.dtype), gates.new_empty(tokens, x.shape[1] // _BLOCK)
        torch.ops._C.per_token_group_fp8_quant(x, xq, x_scale, _BLOCK, 1e-10, fp8.min, fp8.max, False, False, False)
        codes, scales = activate(_triton(xq, x_scale, up, slots, tiles, top_k, None), _BLOCK, xq.dtype)
        torch.ops._moe_C.moe_sum(_triton(codes, scales, down, slots, tiles, 1, gates).unflatten(0, ids.shape), y)
        return y

    return layer


def _symmetric_int4() -> Any:
    return import_module("vllm.scalar_type").scalar_types.uint4b8.id


def _machete(x: Tensor, weight: Weight) -> Call:
    kind, ops = _symmetric_int4(), torch.ops._C
    packed, scales = ops.machete_prepack_B(weight.data.T, x.dtype, kind, x.dtype), weight.scales.T.contiguous()
    return lambda: ops.machete_mm(x, packed, kind, None, scales, None, _BLOCK, None, None, None)


def _marlin(x: Tensor, weight: Weight) -> Call:
    kind, ops, (n, k) = _symmetric_int4(), torch.ops._C, weight.sizes
    helpers = import_module("vllm.model_executor.layers.quantization.utils.marlin_utils")
    packed = ops.gptq_marlin_repack(weight.data.T.contiguous(), weight.data.new_empty(0), k, n, 4, False)
    scales = helpers.marlin_permute_scales(weight.scales.T, k, n, _BLOCK)
    workspace = weight.data.new_zeros(4 * torch.cuda.get_device_properties().multi_processor_count)
    tensors = (x, None, packed, None, scales, None, None, None, None, None, workspace)
    return partial(ops.marlin_gemm, *tensors, kind, len(x), n, k, True, False, True, False)


def _pytorch_int4(x: Tensor, weight: Weight) -> Call:
    pairs, scales = weight.data.view(torch.uint8), weight.scales.T
    packed = torch._convert_weight_to_int4pack(pairs % 16 * 16 + pairs // 16, 8)  # the even column in the high nibble
    return partial(torch._weight_int4pack_mm, x, packed, _BLOCK, torch.stack([scales, torch.zeros_like(scales)], 2))


def int4_gemms(x: Tensor, weight: Weight) -> dict[str, Call]:
    """Those that take no other format."""
    makers = {"PyTorch": _pytorch_int4} | ({"Machete": _machete, "Marlin": _marlin} if find_spec("vllm") else {})
    return {name: _set_up_when_called(make, x, weight) for name, make in makers.items()}


def gemms(
    x: Tensor, x_scale: Tensor | None, weight: Weight, counts: Tensor | None = None, top_k: int = 1
) -> dict[str, Call]:
    """Those that are installed. `counts` has the rows of each expert."""
    peers, has_vllm = {}, counts is not None and find_spec("vllm") is not None
    if find_spec("humming"):
        kind = "dense" if counts is None else "grouped_contiguous"
        peers["Humming"] = _set_up_when_called(_humming_gemm, kind, x, x_scale, weight, counts)
        if has_vllm:
            peers["Humming, indexed"] = _set_up_when_called(_humming_gemm, "indexed", x, x_scale, weight, counts)
    if has_vllm and x_scale is not None:
        for name, is_tuned in {"vLLM": False, "vLLM, tuned": True}.items():
            peers[name] = _set_up_when_called(_triton_gemm, is_tuned, x, x_scale, weight, counts, top_k)
    return peers


def layers(x: Tensor, up: Weight, down: Weight, ids: Tensor, gates: Tensor, activation: str) -> dict[str, Call]:
    peers, routes = {}, (ids.int(), gates.float())
    if find_spec("vllm") and find_spec("humming"):
        peers["Humming"] = _set_up_when_called(_humming_layer, x, up, down, *routes, activation)
    if find_spec("vllm") and (up.format, activation) == ("fp8_block", "silu"):
        peers["vLLM"] = _set_up_when_called(_triton_layer, x, up, down, *routes)
    return peers
