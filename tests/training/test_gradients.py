"""The gradients of ws.linear and ws.moe."""

import pytest
import torch

import warpsmith as ws
from linear.support import ACTIVATIONS, BF16, FORMATS, FP16, FP32, WEIGHT_ONLY, Product, same_bits
from moe.support import Layer
from training.support import check_layer, check_product, leaves_of

PLAIN = ["plain", "transposed"]
each_weight = pytest.mark.parametrize("format", [*PLAIN, *FORMATS, *WEIGHT_ONLY])
each_dtype = pytest.mark.parametrize("dtype", [BF16, FP16])


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    """tests/training/test_kernels.py simulates each kernel."""
    return torch.device(request.param)


@each_weight
@each_dtype
def test_linear(device, format, dtype):
    check_product(Product(format, 70, 200, 384, device, dtype=dtype))
    check_product(Product(format, 33, 141, 128, device, dtype=dtype, bias=FP32, residual=True))
    options = {"activation": "silu", "gated": True, "residual": True}
    check_product(Product(format, 90, 80, 128, device, [0, 7, 5, 80], dtype, dtype, **options))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_each_activation(device, activation):
    check_product(Product("plain", 20, 48, 64, device, dtype=FP16, bias=FP32, activation=activation))
    limit = None if activation == "gpt_oss" else 2.0
    check_layer(Layer("plain", device, 20, dtype=FP16, bias=FP32, activation=activation, limit=limit))


@each_weight
@each_dtype
def test_moe(device, format, dtype):
    layer = Layer(format, device, 150, 3, experts=5, hidden=256, inner=128, dtype=dtype, bias=dtype)
    layer.ids = layer.ids.where(layer.ids != 2, -1).where(torch.rand_like(layer.gates) < 0.9, 7)
    gradients = check_layer(layer)
    assert not any(gradients[name][2].any() for name in ("up", "down", "up_bias", "down_bias") if name in gradients)
    assert not gradients["gates"][(layer.ids < 0) | (layer.ids > 4)].any()
    layer.check(layer.run())


@pytest.mark.parametrize("sizes", [(0, 2, 16, 16), (3, 0, 16, 16), (1, 1, 13, 5), (40, 2, 24, 9)])
def test_moe_of_odd_sizes(device, sizes):
    tokens, k, hidden, inner = sizes
    check_layer(Layer("plain", device, tokens, k, hidden=hidden, inner=inner, activation="relu2", gated=False))


def test_a_whole_step_on_each_kind_of_kernel(kernel_device):
    check_layer(Layer("plain", kernel_device, 9, 2, experts=3, hidden=24, inner=16))


def test_leading_dimensions_and_a_gradient_that_is_not_dense(device):
    weight = torch.randn(8, 16, dtype=BF16, device=device, requires_grad=True)
    for shape in [(16,), (2, 3, 16), (0, 16)]:
        x = torch.randn(shape, dtype=BF16, device=device, requires_grad=True)
        ours, theirs = (
            torch.autograd.grad(linear(x, weight).sum(), (x, weight))
            for linear in (ws.linear, torch.nn.functional.linear)
        )
        torch.testing.assert_close(ours, theirs)


@each_weight
def test_the_forward_pass_of_linear_is_that_of_inference(device, format):
    product = Product(format, 9, 64, 128, device, bias=BF16, activation="gelu", gated=True)
    before = product.run()
    product.x.requires_grad_()
    assert same_bits(product.run().detach(), before)


def saved_by(step):
    saved = []
    with torch.autograd.graph.saved_tensors_hooks(lambda each: saved.append(each) or each, lambda each: each):
        step()
    return saved


def test_moe_saves_neither_the_gathered_tokens_nor_a_float_weight(device):
    for format in ("plain", "int4"):
        layer = Layer(format, device, 64, 4, hidden=256, inner=32)
        given = {each.data_ptr() for each in leaves_of(layer, ["x", "up", "down", "gates"]).values()}
        new = [each for each in saved_by(layer.run) if each.is_floating_point() and each.data_ptr() not in given]
        assert sorted(each.shape for each in new) == [(256,), (256, 64)]


@pytest.mark.gpu
def test_an_inputs_gradient_takes_no_memory_for_the_weight():
    product = Product("int4", 4096, 4096, 4096, "cuda")
    y = ws.linear(product.x.requires_grad_(), product.weight)
    grad = torch.randn_like(y)
    torch.cuda.reset_peak_memory_stats()
    (result,) = torch.autograd.grad(y, product.x, grad)
    assert torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated() < result.nbytes / 8


@pytest.mark.gpu
def test_a_step_of_moe_repeats_bit_for_bit_and_replays_with_new_routes():
    layer = Layer("plain", "cuda", 3000, 4, experts=16, hidden=512, inner=256, bias=FP32)
    leaves = list(leaves_of(layer, ["x", "up", "down", "gates", "up_bias", "down_bias"]).values())
    grad, graph = torch.randn_like(layer.x), torch.cuda.CUDAGraph()
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        torch.cuda.synchronize()
        check_layer(layer)
    with torch.cuda.graph(graph, stream=stream):
        captured = torch.autograd.grad(layer.run(), leaves, grad)
    for _ in range(5):
        layer.ids.copy_(torch.randint_like(layer.ids, 15))
        graph.replay()
        assert all(map(same_bits, captured, torch.autograd.grad(layer.run(), leaves, grad)))


def test_a_float16_layer_under_autograd_overflows_only_in_its_result(device):
    x = torch.full((1, 8), 100.0, dtype=FP16, device=device, requires_grad=True)
    up, down = x.new_ones(1, 16, 8), x.new_full((1, 8, 8), 2**-12)
    y = ws.moe(x, up, down, torch.zeros(1, 1, dtype=torch.int64, device=device), x.new_ones(1, 1))
    assert (y == 1250).all()


def test_a_second_derivative_raises(device):
    x = torch.randn(4, 160, dtype=BF16, device=device, requires_grad=True)
    (layer := Layer("mxfp4", device, 4)).x = x
    dense = ws.nn.Fp8Linear(160, 16, device=device, dtype=BF16)
    for y in (ws.linear(x, dense.weight), layer.run(), dense(x)):
        with pytest.raises(RuntimeError, match="has no second derivative"):
            torch.autograd.grad(y.sum(), x, create_graph=True)


def test_out_is_refused_where_a_gradient_is_wanted(device):
    for case in (Product("int4", 4, 128, 128, device), Layer("plain", device)):
        with pytest.raises(ValueError, match="out"):
            case.run(out=torch.empty_like(case.x.requires_grad_()))


def test_training_checks_the_arguments_as_inference_does(device):
    layer = Layer("plain", device)
    layer.x.requires_grad_()
    layer.gates = layer.gates[:, :1]
    with pytest.raises(ValueError, match=r"gates has shape \[5, 1\]; expected \[5, 2\]"):
        layer.run()


@pytest.mark.parametrize("format", ["plain", "transposed", "int4", "fp8_block"])
def test_compiled(device, format):
    torch.compiler.reset()
    options = {"fullgraph": True, "backend": "inductor" if device.type == "cuda" else "aot_eager"}
    product = Product(format, 20, 64, 128, device, [3, 18], bias=BF16, activation="gelu", residual=True)
    check_product(product, torch.compile(ws.linear, **options))
    moe = torch.compile(ws.moe, **options)
    for tokens in (7, 12):
        check_layer(Layer(format, device, tokens, hidden=128, inner=128, bias=BF16), moe)
