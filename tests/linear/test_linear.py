"""ws.linear, in each format."""

import itertools

import pytest
import torch
from torch.autograd import forward_ad

import warpsmith as ws
from linear.support import BF16, FORMATS, FP16, FP32, Product, random_weight
from support import Guarded, misaligned

each_format = pytest.mark.parametrize("format", FORMATS)


@each_format
def test_dense_and_ragged_with_each_bias(device, format):
    for ends, bias in itertools.product([None, [3, 3, 17]], [None, BF16, FP16, FP32]):
        product = Product(format, 19, 136, 288, device, ends, bias=bias)
        product.check(product.run())


@each_format
def test_float16(format):
    product = Product(format, 5, 136, 288, "cpu", dtype=FP16, bias=FP16)
    product.check(product.run())


@each_format
@pytest.mark.parametrize("shape", [(0, 16, 256), (3, 0, 256), (3, 16, 0), (1, 1, 32)])
def test_empty_and_least_sizes(device, format, shape):
    for ends in (None, [1, 2]):
        product = Product(format, *shape, device, ends, bias=BF16)
        product.check(product.run())


@each_format
def test_any_rank_strides_and_place_of_the_result(device, format):
    product = Product(format, 6, 160, 160, device, bias=BF16)
    expected, rest = product.run(), (product.weight, product.bias)
    assert torch.equal(ws.linear(product.x.view(2, 3, 160), *rest), expected.view(2, 3, 160))
    assert torch.equal(ws.linear(product.x[4], *rest), expected[4])
    assert torch.equal(ws.linear(misaligned(product.x, device), *rest), expected)
    out = Guarded((160, 6), BF16, device, offset=1).tensor.T
    assert torch.equal(ws.linear(product.x.T.contiguous().T, *rest, out=out), expected)
    assert torch.equal(product.run(out=product.x), expected)


def test_one_scale_for_a_matrix_or_for_all(device):
    product = Product("fp8_row", 6, 24, 32, device, [2, 3, 6])
    data = product.weight.data
    for scales in (torch.tensor(0.25, device=device), torch.tensor([0.5, 1, 2], device=device)):
        product.weight, product.values = ws.QuantizedWeight(data, scales), data.double() * scales.view(-1, 1, 1)
        product.check(product.run())


@each_format
@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"x": torch.ones(4, 64)}, TypeError, "the dtype of x is float32; expected bfloat16 or float16"),
        ({"x": torch.ones(4, 96, dtype=BF16)}, ValueError, r"x has shape \[4, 96\]; expected \[..., 64\]"),
        ({"x": torch.ones((), dtype=BF16)}, ValueError, "x has shape"),
        ({"x": torch.ones(4, 64, dtype=BF16, device="meta")}, ValueError, "weight is on cpu; expected meta"),
        ({"weight": torch.ones(8, 64)}, TypeError, "the dtype of weight is float32; expected bfloat16"),
        ({"weight": [[1.0]]}, TypeError, "weight is of type list"),
        ({"bias": torch.ones(9)}, ValueError, r"^bias has shape \[9\]; expected \[8\]"),
        ({"bias": torch.ones(8).long()}, TypeError, "the dtype of bias is int64"),
        ({"offsets": torch.ones(1).int()}, ValueError, r"expected \[E, N, K\], as there are offsets"),
        ({"out": torch.ones(4, 8)}, TypeError, "the dtype of out is float32"),
    ],
)
def test_mismatched_arguments_raise(format, change, error, message):
    given = {"x": torch.ones(4, 64, dtype=BF16), "weight": random_weight(format, (8, 64), "cpu")[0]}
    with pytest.raises(error, match=message):
        ws.linear(**given | change)


@each_format
def test_mismatched_offsets_raise(format):
    product = Product(format, 4, 8, 32, "cpu", ends=[1, 4])
    for product.offsets in (torch.tensor([0, 1, 4]).int(), torch.tensor([1, 4]), torch.tensor(4).int(), None):
        with pytest.raises((TypeError, ValueError), match="offsets"):
            product.run()


def test_a_tangent_is_an_error():
    product = Product("mxfp4", 4, 8, 32, "cpu")
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="forward-mode"):
        ws.linear(forward_ad.make_dual(product.x, product.x), product.weight)


@each_format
def test_one_compiled_graph_serves_new_rows_and_offsets(device, format):
    torch.compiler.reset()
    compiled = torch.compile(ws.linear, fullgraph=True, backend="inductor" if device.type == "cuda" else "aot_eager")
    for index, m in enumerate([9, 17, 30, 5]):
        product = Product(format, m, 136, 256, device, [2, m - 1], bias=FP32)
        with torch.compiler.set_stance("default" if index < 2 else "fail_on_recompile"):
            product.check(product.run(compiled))


@each_format
def test_a_new_shape_takes_the_same_library(kernel_device, format):
    products = [Product(format, *shape, kernel_device) for shape in [(1, 8, 256), (1024, 1024, 1056), (8, 64, 8192)]]
    plans = [ws.explain(ws.linear, each.x, each.weight) for each in products]
    assert len({each.library for each in plans}) == 1 and len({str(each.variant) for each in plans}) > 1


@pytest.mark.gpu
@each_format
def test_a_graph_replays_with_new_offsets(format):
    product = Product(format, 300, 520, 2880, "cuda", ends=[0] * 20, bias=BF16)
    product.run()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        y = product.run()
    for most in (30, 300, 0, 600):
        product.offsets.copy_(torch.randint(most + 1, (20,)).sort().values)
        y.fill_(torch.nan)
        graph.replay()
        product.check(y)
