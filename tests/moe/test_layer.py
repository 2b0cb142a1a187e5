"""ws.moe, against float64."""

import pytest
import torch

import warpsmith as ws
from gemm.support import running, tile_cases
from linear.support import ACTIVATIONS, BF16, FORMATS, FP16, FP32, random_weight
from moe.support import Layer
from support import check_guarded, misaligned
from warpsmith.generated.shared.moe import MOST_UNSORTED

FNUZ = torch.float8_e4m3fnuz
UNGATED = {"activation": "relu2", "gated": False}
each_format = pytest.mark.parametrize("format", [*FORMATS, "plain"])


def check_tile(target, tile, cases):
    """One expert has more rows than a tile, and one has none."""
    with running(target, tile) as device:
        least = 128 * tile["splits"] + 32
        sizes = (
            {"hidden": 2880, "inner": max(800, least)} if device.type == "cuda" else {"hidden": least, "inner": least}
        )
        for format, options in cases:
            layer = Layer(format, device, tile["tile_m"] // 2 + 9, **sizes | options)
            layer.ids[:] = 2
            layer.ids[:7, 1] = torch.tensor([0, 3, 0, 3, 3, -1, 4])
            check_guarded(layer)


@pytest.mark.parametrize(("target", "tile"), tile_cases("mxfp4_moe", ["sm_80", "sm_90a", "gfx942", "gfx1100"]))
def test_each_mxfp4_variant(target, tile):
    cases = [{"activation": "gpt_oss", "bias": BF16}, {"activation": "silu", "bias": FP32}]
    if target in ("sm_90a", "H100"):
        in_float16 = [{"activation": "gpt_oss", "dtype": FP16}, {"dtype": FP16, "bias": FP16}]
        largest = {("wgmma_swapped", 128, 256): cases, ("wgmma_swapped", 128, 128): in_float16}  # one for each dtype
        cases = largest.get((tile["engine"], tile["tile_m"], tile["tile_n"]), cases + in_float16)
    check_tile(target, tile, [("mxfp4", options) for options in cases])


@pytest.mark.parametrize(
    ("target", "tile"), tile_cases("fp8_moe", ["sm_80", "sm_90a", "gfx1100"], dtype=torch.float8_e4m3fn)
)
def test_each_fp8_variant(target, tile):
    cases = [("fp8_row", {"activation": "gpt_oss", "bias": FP32}), ("fp8_block", {"bias": BF16})]
    in_blocks = {"inner": 128 * tile["splits"], "bias": BF16}  # so that a tile one block wide quantises
    cases += [("fp8_block", in_blocks | {"limit": 3.0}), ("fp8_block", in_blocks | UNGATED)]
    check_tile(target, tile, cases + [("fp8_block", {"bias": FP16, "dtype": FP16})] * (target == "H100"))


@pytest.mark.parametrize(("target", "tile"), tile_cases("dense_moe", ["sm_80", "sm_90a", "gfx942"], 2))
def test_each_plain_variant(target, tile):
    cases = [("plain", {"activation": "gpt_oss", "bias": BF16}), ("plain", {"activation": "gelu_tanh", "limit": 3.0})]
    if target == "H100":
        cases += [("transposed", {}), ("transposed", {"activation": "gpt_oss"}), ("plain", {"dtype": FP16, **UNGATED})]
    check_tile(target, tile, cases)


@pytest.mark.parametrize("format", [*FORMATS, "plain", "transposed"])
def test_each_activation_gated_or_not(device, format):
    for activation in ACTIVATIONS:
        for gated in (True, False)[: 1 if activation == "gpt_oss" else 2]:
            layer = Layer(format, device, 3, hidden=32, inner=32, activation=activation, gated=gated, bias=FP32)
            layer.check(layer.run())


@pytest.mark.parametrize("format", ["plain", "transposed"])
def test_plain_weights_take_any_sizes(device, format):
    layer = Layer(format, device, hidden=37, inner=21, bias=BF16)
    layer.check(layer.run())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("gate", "up", "down", "expected"),
    [
        pytest.param(64, 16, 4, 8192, id="an expert's result"),
        pytest.param(1024, 256, 2**-6, 8192, id="the activation"),
        pytest.param(2**17, 2**6, 2**-11, 8192, id="the first GEMM"),
    ],
)
def test_float16_overflows_only_if_the_layers_result_does(device, format, gate, up, down, expected):
    """Each of 32 columns of the first GEMM gives `gate` or `up`, and the expert 2^17 and a bias of 128."""
    first = torch.tensor([gate, up]).repeat_interleave(32)[None, :, None].expand(1, 64, 32) / 32
    weights = [ws.quantize_weight(each.to(device), format) for each in (first, torch.full((1, 32, 32), down * 1.0))]
    x, ids = torch.ones(3, 32, dtype=FP16, device=device), torch.zeros(3, 1, dtype=torch.int64, device=device)
    y = ws.moe(x, *weights, ids, torch.full_like(x[:, :1], 1 / 16), down_bias=x[:1] * 128)
    assert (y == expected + 8).all()


def test_fnuz_weights_and_float16():
    with running("gfx942") as device:
        check_guarded(Layer("fp8_block", device, dtype=FP16, bias=FP16, fp8=FNUZ))


@each_format
@pytest.mark.parametrize("activation", ["silu", "gpt_oss"])
@pytest.mark.parametrize(
    "ids",
    [
        pytest.param(torch.zeros(0, 2), id="no tokens"),
        pytest.param(torch.zeros(3, 0), id="no choices"),
        pytest.param([[3, 0, 1, 2, 1]], id="one token"),
        pytest.param([[1, 3], [3, 1], [1, 3]], id="empty experts"),
        pytest.param([[2]] * 20, id="all on one"),
        pytest.param([[1, 1], [0, 0], [1, 0]], id="repeated"),
        pytest.param([[-1, 4], [2**32, 1], [-(2**63), 2**31], [0, 2**63 - 1]], id="out of range"),
        pytest.param([[-1, 4]], id="all elsewhere"),
    ],
)
def test_routes(device, format, activation, ids):
    ids = torch.as_tensor(ids, dtype=torch.int64, device=device)
    layer = Layer(format, device, *ids.shape, hidden=64, inner=32, activation=activation, bias=BF16)
    layer.ids, layer.gates = ids, layer.gates.where((ids >= 0) & (ids < 4), torch.nan)
    check_guarded(layer)


@pytest.mark.parametrize("more", [0, 1])
def test_both_sides_of_the_count_that_needs_ranks(kernel_device, more):
    """A token's result is the same, bit for bit, in whichever row it lands."""
    layer = Layer("mxfp4", kernel_device, MOST_UNSORTED // 4 + more, 4, experts=5, hidden=32, inner=32)
    layer.ids = torch.randint_like(layer.ids, -20, 25, dtype=torch.int32)
    y = layer.run()
    layer.check(y)
    layer.x, layer.ids, layer.gates = (each.flip(0) for each in (layer.x, layer.ids, layer.gates))
    assert torch.equal(layer.run().flip(0), y)


@each_format
def test_a_token_with_more_ranked_slots_than_are_gathered_at_once(kernel_device, format):
    layer = Layer(format, kernel_device, MOST_UNSORTED // 11 + 1, 11, experts=3, hidden=160, inner=32)
    layer.ids = torch.randint_like(layer.ids, -10, 13)
    check_guarded(layer)


@pytest.mark.parametrize("format", FORMATS[:2])
@pytest.mark.parametrize("activation", ["silu", "gpt_oss"])
@pytest.mark.parametrize(("hidden", "inner"), [(131, 21), (24, 4), (8, 0), (0, 8), (1040, 8), (16, 1032)])
def test_fp8_takes_any_sizes(device, format, activation, hidden, inner):
    check_guarded(Layer(format, device, 2, experts=2, hidden=hidden, inner=inner, activation=activation, bias=BF16))


def test_one_scale_for_each_expert_or_for_all(device):
    layer = Layer("fp8_row", device)
    for name, scales in [("up", torch.tensor([1, 2, 3, 4.0]) / 900), ("down", torch.tensor(0.002))]:
        data, scales = getattr(layer, name).data, scales.to(device)
        vars(layer).update(
            {name: ws.QuantizedWeight(data, scales), f"{name}_values": data.double() * scales.view(-1, 1, 1)}
        )
    check_guarded(layer)


@each_format
@pytest.mark.parametrize("activation", ["silu", "gpt_oss"])
def test_a_nan_stays_with_its_token(device, format, activation):
    layer = Layer(format, device, activation=activation)
    layer.x[3, 7] = torch.nan
    assert layer.run().isnan().sum(1).tolist() == [0, 0, 0, 160, 0]


def test_strided_tensors_of_each_dtype_and_a_result_in_place(device):
    layer = Layer("mxfp4", device, bias=FP16)
    for ids, gates in [(torch.int32, BF16), (torch.int64, FP16)]:
        layer.ids, layer.gates = layer.ids.to(ids).T.contiguous().T, misaligned(layer.gates.to(gates), device)
        layer.x = misaligned(layer.x, device)
        layer.check(layer.run())
    expected = layer.run()
    layer.x = layer.x.clone()
    assert torch.equal(layer.run(out=layer.x), expected)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"x": torch.ones(5, 160)}, TypeError, "the dtype of x is float32"),
        ({"x": torch.ones(1, 5, 160, dtype=BF16)}, ValueError, r"expected \[tokens, 160\]"),
        ({"up": ("mxfp4", (192, 160))}, ValueError, r"up has shape \[192, 160\]; expected \[E, 2I, H\]"),
        ({"down": ("mxfp4", (4, 96, 160))}, ValueError, r"down has shape \[4, 96, 160\]; expected \[4, 160, 96\]"),
        ({"down": ("fp8_row", (4, 160, 96))}, ValueError, "down is in fp8_row; expected mxfp4, like up"),
        ({"ids": torch.zeros(5, 2)}, TypeError, "the dtype of expert_ids is float32; expected int32 or int64"),
        ({"ids": torch.zeros(4, 2).int()}, ValueError, r"expert_ids has shape \[4, 2\]; expected \[5, 2\]"),
        ({"gates": torch.zeros(5, 4)}, ValueError, r"^gates has shape \[5, 4\]; expected \[5, 2\]"),
        ({"gates": None}, TypeError, "gates is of type NoneType"),
        ({"up_bias": torch.zeros(192)}, ValueError, r"^up_bias has shape \[192\]; expected \[4, 192\]"),
        ({"down_bias": torch.zeros(4, 160, device="meta")}, ValueError, "^down_bias is on meta"),
        ({"nonlinearity": {"activation": "mish"}}, ValueError, "activation is 'mish'; expected None, or one of relu, "),
    ],
)
def test_mismatched_arguments_raise(change, error, message):
    layer = Layer("mxfp4", "cpu")
    for name, value in change.items():
        setattr(layer, name, random_weight(*value, "cpu")[0] if isinstance(value, tuple) else value)
    with pytest.raises(error, match=message):
        layer.run()


@each_format
def test_one_compiled_graph_serves_any_count_of_tokens(device, format):
    torch.compiler.reset()
    compiled = torch.compile(ws.moe, fullgraph=True, backend="inductor" if device.type == "cuda" else "aot_eager")
    for index, tokens in enumerate([3, 5, 9]):
        layer = Layer(format, device, tokens, bias=BF16)
        with torch.compiler.set_stance("default" if index < 2 else "fail_on_recompile"):
            assert torch.equal(layer.run(compiled), layer.run())


@each_format
def test_more_rows_for_each_expert_take_taller_tiles(format):
    with running("sm_90a") as device:
        layers = [Layer(format, device, tokens, hidden=512, inner=512) for tokens in (1, 2048)]
        few, many = (layer.run(lambda *args, **kwargs: ws.explain(ws.moe, *args, **kwargs)) for layer in layers)
    assert few.library == many.library and int(few.variant["tile_m"]) < int(many.variant["tile_m"])


@pytest.mark.gpu
@each_format
@pytest.mark.parametrize("tokens", [1, 64, 3000])
def test_a_graph_replays_with_new_routes_and_repeats_bit_for_bit(format, tokens):
    layer = Layer(format, "cuda", tokens, 8, experts=40, hidden=1024, inner=384, activation="gpt_oss", bias=BF16)
    layer.run()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        y = layer.run()
    for most in (40, 1, 80):
        layer.ids.random_(most)
        y.fill_(torch.nan)
        graph.replay()
        layer.check(y)
        assert all(torch.equal(layer.run(), y) for _ in range(5))


@pytest.mark.gpu
@each_format
def test_scratch_does_not_grow_with_the_experts(format):
    def scratch(experts):
        layer = Layer(format, "cuda", 4096, experts=experts)
        torch.cuda.reset_peak_memory_stats()
        layer.run()
        return torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated()

    assert scratch(512) < 1.1 * scratch(2)
