"""nn.QuantizedLinear and nn.QuantizedExperts, among PyTorch's tools."""

import copy
import io
import pickle

import pytest
import safetensors.torch
import torch
import torch.distributed.checkpoint as dcp

import warpsmith as ws
from linear.support import BF16, FORMATS, FP16, FP32, WEIGHT_ONLY, random_weight, same_bits
from moe.support import Layer


class Model(torch.nn.Module):
    def __init__(self, format, device="cpu"):
        super().__init__()
        self.layer = layer = Layer(format, device, bias=BF16, activation="gpt_oss")
        biases = {"up_bias": layer.up_bias, "down_bias": layer.down_bias}
        self.experts = ws.nn.QuantizedExperts(layer.up, layer.down, activation="gpt_oss", **biases)
        self.head = ws.nn.QuantizedLinear(random_weight(format, (70, 160), device)[0], layer.x.new_ones(70))

    def forward(self, x):
        ids = torch.arange(2 * len(x), device=x.device).view(-1, 2) % 4
        return self.head(self.experts(x, ids, x[:, :2].sigmoid()))


@pytest.fixture(params=[*FORMATS, *WEIGHT_ONLY])
def format(request):
    return request.param


@pytest.fixture
def model(format):
    model = Model(format)
    del model.layer
    return model


@pytest.fixture
def x():
    return torch.randn(5, 160, dtype=BF16)


def test_they_call_the_functions(format):
    model = Model(format)
    layer, head = model.layer, model.head
    assert torch.equal(model.experts(layer.x, layer.ids, layer.gates), layer.run())
    assert torch.equal(head(layer.x), ws.linear(layer.x, head.weight, head.bias))
    assert (head.in_features, head.out_features) == (160, 70) and repr(model).count(f"format={format}") == 2


def test_a_cast_leaves_the_weights_alone(model, x):
    before = copy.deepcopy(model.state_dict())
    for cast in (model.half, model.float, lambda: model.to("cpu", BF16), lambda: model.type(FP16)):
        cast()
        now = model.state_dict()
        assert all(same_bits(now[name], entry) for name, entry in before.items() if "bias" not in name)
    assert model.head.bias.dtype == model(x.half()).dtype == FP16


def test_float32_and_autocast_give_the_dtype_that_a_linear_layer_would(model, x):
    assert same_bits(model.head(x.float()), model.head(x).float()) and model(x.float()).dtype == FP32
    with torch.autocast("cpu", FP16):
        y = model.head(x.float())
    assert same_bits(y, model.head(x.half()))
    with pytest.raises(TypeError, match="the dtype of x is float64"):
        model(x.double())


@pytest.mark.gpu
def test_they_move_to_the_gpu_and_back(model, x):
    expected = model(x)
    assert (model.cuda()(x.cuda()).cpu() - expected).norm() < 0.05 * expected.norm()
    assert torch.equal(model.cpu()(x), expected)


def test_a_checkpoint_has_the_standard_layout(format):
    model = Model(format)
    state, up = model.state_dict(), model.layer.up
    parts = ["data", "scales", *{"int4": ["zeros"], "nvfp4": ["global_scale"]}.get(format, [])]
    weights = [f"{name}.{part}" for name in ("experts.up", "experts.down", "head.weight") for part in parts]
    assert set(state) == {*weights, "experts.up_bias", "experts.down_bias", "head.bias"}
    assert same_bits(state["experts.up.data"], up.data) and same_bits(state["experts.up.scales"], up.scales)


@pytest.mark.parametrize("way", ["in place", "assign", "meta", "empty"])
def test_safetensors_restores_every_bit(model, format, x, way, tmp_path):
    safetensors.torch.save_model(model, tmp_path / "model.safetensors")
    other = Model(format).to("meta" if way in ("meta", "empty") else "cpu")
    addresses = [each.data_ptr() for each in other.buffers()]
    if way == "empty":
        other.to_empty(device="cpu")
    other.load_state_dict(safetensors.torch.load_file(tmp_path / "model.safetensors"), assign=way in ("assign", "meta"))
    assert torch.equal(other(x), model(x))
    assert (addresses == [each.data_ptr() for each in other.buffers()]) == (way == "in place")


def test_a_checkpoint_with_other_scales_of_the_same_format_must_be_assigned():
    (shared, values), data = random_weight("fp8_row", (8, 32), "cpu"), torch.randn(8, 32)
    layer = ws.nn.QuantizedLinear(shared)
    given = {"weight.data": data.to(torch.float8_e4m3fn), "weight.scales": torch.tensor(0.5, dtype=BF16)}
    with pytest.raises(RuntimeError, match=r"has 1 scales; expected 8.*assign=True"):
        layer.load_state_dict(given)
    layer.load_state_dict(given, assign=True)
    assert all(same_bits(layer.state_dict()[name], entry) for name, entry in given.items())
    assert torch.equal(shared.dequantize(), values.float())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda state: ws.nn.QuantizedLinear(random_weight("fp8_row", (8, 64), "cpu")[0]).state_dict(),
            "holds fp8_row",
        ),
        (
            lambda state: {name: entry[:7] for name, entry in state.items()},
            r"of \[7, 64\]; expected mxfp4 of \[8, 64\]",
        ),
        (lambda state: {"weight.data": state["weight.data"] + 1}, "weight.scales is missing"),
        (lambda state: state | {"weight.data": state["weight.data"].float()}, "weight: the dtype of data is float32"),
    ],
)
def test_a_checkpoint_that_does_not_fit_changes_nothing(change, message):
    layer = ws.nn.QuantizedLinear(random_weight("mxfp4", (8, 64), "cpu")[0])
    before = layer.weight.dequantize()
    with pytest.raises(RuntimeError, match=message):
        layer.load_state_dict(change(layer.state_dict()), strict=False)
    assert torch.equal(layer.weight.dequantize(), before)


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda state: state.update(down_bias=state["down_bias"][:, :5]),
        lambda state: state.update(up_bias=state["up_bias"].long()),
        lambda state: state.pop("down_bias"),
        lambda state: state.update({"down.data": state["down.data"][:2]}),
        lambda state: [state.pop(key) for key in ("down.data", "down.scales")],
    ],
)
def test_a_layer_loads_whole_or_not_at_all(model, format, change, strict):
    before, state = copy.deepcopy(model.experts.state_dict()), Model(format).experts.state_dict()
    change(state)
    with pytest.raises(RuntimeError, match="so the layer is unchanged"):
        model.experts.load_state_dict(state, strict=strict)
    assert all(same_bits(entry, before[name]) for name, entry in model.experts.state_dict().items())


def narrow_scales(model):
    weight = model.head.weight
    if weight.format in FORMATS[:2]:
        model.head = ws.nn.QuantizedLinear(ws.QuantizedWeight(weight.data, weight.scales.to(BF16)), model.head.bias)
    return model


@pytest.mark.parametrize("inference", [False, True])
@pytest.mark.parametrize("loader", ["dcp", "by hand", "in parts"])
def test_no_entry_is_a_copy_that_a_loader_writes_into_in_vain(model, format, x, loader, inference, tmp_path):
    source, target = narrow_scales(model), narrow_scales(Model(format))
    dcp.save(source.state_dict(), checkpoint_id=tmp_path)
    with torch.inference_mode(inference):
        earlier, entries = target.state_dict(), target.state_dict()
        if loader == "dcp":
            dcp.load(entries, checkpoint_id=tmp_path)
        for name, stored in source.state_dict().items() if loader != "dcp" else ():
            for part in [...] if loader == "by hand" or not stored.dim() else [slice(1), slice(1, None)]:
                entries[name].data[part] = stored[part]
    assert torch.equal(target(x), source(x))
    assert all(same_bits(earlier[name], entry) for name, entry in source.state_dict().items())


@pytest.mark.parametrize("format", FORMATS[:2])
@pytest.mark.parametrize("way", ["made", "loaded", "assigned", "written"])
def test_an_ocp_checkpoint_runs_on_the_matrix_units_of_gfx942(format, way, x):
    source = ws.nn.QuantizedLinear(random_weight(format, (70, 160), "cpu")[0])
    state, values, expected = source.state_dict(), source.weight.dequantize(), source(x)
    with ws.simulate(64, target="gfx942"):
        weight = ws.QuantizedWeight(*state.values()) if way == "made" else random_weight(format, (70, 160), "cpu")[0]
        layer = ws.nn.QuantizedLinear(weight)
        if way == "written":
            for name, entry in layer.state_dict().items():
                entry.copy_(state[name])
        elif way != "made":
            layer.load_state_dict(state, assign=way == "assigned")
        assert ws.explain(ws.linear, x, layer.weight).variant["engine"] == "mma"
        assert (layer(x) - expected).norm() < 0.06 * expected.norm()
        assert torch.equal(layer.weight.dequantize(), values)
        assert all(torch.equal(entry.float(), state[name].float()) for name, entry in layer.state_dict().items())


def test_float_and_quantised_checkpoints_are_not_taken_for_each_other(format):
    layers = torch.nn.Linear(32, 8, bias=False), ws.nn.QuantizedLinear(random_weight(format, (8, 32), "cpu")[0])
    for source, target in (layers, layers[::-1]):
        with pytest.raises(RuntimeError, match=r"(?s)Missing key.*Unexpected key"):
            target.load_state_dict(source.state_dict())


def test_copies_and_pickles_stand_alone(model, x):
    expected, file = model(x), io.BytesIO()
    torch.save(model, file)
    loaded = torch.load(io.BytesIO(file.getvalue()), weights_only=False)
    copies = [loaded, copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    for buffer in model.buffers():
        buffer.zero_()
    assert all(torch.equal(each(x), expected) for each in copies) and not torch.equal(model(x), expected)
    assert b"Form" not in file.getvalue() and b"_codes" not in file.getvalue()


def test_they_compile_whole_and_export(model, x):
    torch.compiler.reset()
    assert torch.equal(torch.compile(model, fullgraph=True, backend="aot_eager")(x), model(x))
    assert torch.equal(torch.export.export(model, (x,)).module()(x), model(x))


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
@pytest.mark.parametrize("layer", ["head", "experts"])
@pytest.mark.parametrize("capture", [lambda *args: torch.export.export(*args).module(), torch.jit.trace])
def test_a_captured_graph_refuses_a_gradient_too(model, x, layer, capture):
    routes = (torch.randint(4, (5, 2)), torch.rand(5, 2)) if layer == "experts" else ()
    with torch.no_grad():
        graph = capture(getattr(model, layer), (x, *routes))
    with pytest.raises(RuntimeError, match="for inference"):
        (graph(x.requires_grad_(), *routes).sum() + x.sum()).backward()


def test_mismatched_arguments_raise():
    flat, stacked = (random_weight("mxfp4", shape, "cpu")[0] for shape in [(8, 32), (2, 64, 32)])
    with pytest.raises(ValueError, match=r"expected \[out_features, in_features\]"):
        ws.nn.QuantizedLinear(stacked)
    with pytest.raises(ValueError, match=r"bias has shape \[7\]; expected \[8\]"):
        ws.nn.QuantizedLinear(flat, torch.ones(7))
    with pytest.raises(ValueError, match="down has shape"):
        ws.nn.QuantizedExperts(stacked, stacked)
