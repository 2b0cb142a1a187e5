"""Every operator, layer and table compiles whole, and exports, with sizes that depend on data."""

import pytest
import torch
from torch._dynamo.testing import CompileCounterWithBackend

import warpsmith as ws
from fixtures.probe.generated.ops import probe
from linear.support import BF16, FORMATS, random_weight
from support import ROOT

K = 256


class Calling(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x, chosen):
        results = self.function(x[chosen])
        return [
            each.view(torch.uint8) if each.itemsize == 1 else each
            for each in (results if isinstance(results, tuple) else [results])
        ]


class Tables(torch.nn.Module):
    def __init__(self, tables, is_batch_fixed):
        super().__init__()
        self.tables, self.is_batch_fixed = tables, is_batch_fixed

    def forward(self, x):
        ids, count = (x[:, 0] > 0).long(), x.shape[0]
        offsets = torch.arange(3 if self.is_batch_fixed else count + 1, device=x.device).clamp(max=count)
        return self.tables(ids, offsets, x[:, 1].float())


class Experts(torch.nn.Module):
    def __init__(self, format, device):
        super().__init__()
        weights = (random_weight(format, shape, device)[0] for shape in [(2, 128, K), (2, K, 64)])
        self.experts = ws.nn.QuantizedExperts(*weights, up_bias=torch.randn(2, 128, device=device))

    def forward(self, x):
        return self.experts(x, (x[:, :2] > 0).long(), x[:, 2:4])


def cases(device):
    """Each takes rows of K columns in bfloat16."""
    square = torch.randn(K, K, device=device)
    (wq, w_scale), (w_blocks, block_scale) = ws.quantize_fp8_per_row(square), ws.quantize_fp8_blocks(square, (128, 128))
    ends, rate = (torch.tensor(each, dtype=torch.int32, device=device) for each in ([2, 7], [1]))
    table = [ws.Table(4, 16)]

    def fp8_mm(x, quantize, *weight):
        xq, scale = quantize(x)
        return ws.fp8_mm(xq, weight[0], scale, weight[1], bias=square[0])

    def batched(x):
        xq, scale = ws.quantize_fp8_per_row(x[None])
        return ws.f8f8bf16_rowwise_batched(xq, wq[None], scale, w_scale[None], square[0])

    def grouped(format):
        weight = random_weight(format, (2, 32, K), device)[0]
        return lambda x: ws.linear(x, weight, offsets=ends)

    def own(name, *arguments):
        function = getattr(ws.load_ops(ROOT / "examples/fused"), name)
        return lambda x: function(*(x if each is None else each for each in arguments))

    def layer(format):
        return ws.nn.QuantizedLinear(random_weight(format, (32, K), device)[0], square[0, :32])

    def single_rows():
        module = ws.TableBatchedEmbedding([ws.Table(2, 8)], device=device)
        return lambda x: module.read_rows(0, (x[:, 0] > 0).long())

    def tables(kind, is_batch_fixed, **options):
        return Tables(kind(table, device=device, **options), is_batch_fixed)

    return {
        "mx4": lambda: lambda x: ws.mx4_dequantize(ws.mx4_quantize(x)),
        "mx4 of columns": lambda: lambda x: ws.mx4_dequantize(ws.mx4_quantize(x.T), columns=x.shape[0]),
        "mxfp4": lambda: lambda x: ws.mxfp4_dequantize(*ws.mxfp4_quantize(x)),
        "mxfp4 of columns": lambda: lambda x: ws.mxfp4_dequantize(*ws.mxfp4_quantize(x.T)),
        "rows": lambda: lambda x: ws.dequantize_rows(ws.quantize_rows(x, 4), 4),
        "out": lambda: lambda x: ws.mx4_quantize(x, out=x.new_empty(x.shape[0], 136, dtype=torch.uint8)),
        "fp8 blocks of columns": lambda: lambda x: ws.quantize_fp8_blocks(x.T, (128, 128)),
        "fp8_mm by row": lambda: lambda x: fp8_mm(x, ws.quantize_fp8_per_row, wq, w_scale),
        "fp8_mm by block": lambda: lambda x: fp8_mm(x, ws.quantize_fp8_blocks, w_blocks, block_scale),
        "fp8_mm by tensor": lambda: lambda x: ws.fp8_mm(x.to(wq.dtype), wq, square[0, :1], w_scale),
        "fp8_to_fnuz": lambda: lambda x: ws.fp8_to_fnuz(*ws.quantize_fp8_per_row(x)),
        "batched": lambda: batched,
        "mm": lambda: lambda x: ws.mm(x.float(), square, bias=square[0]),
        "mm over rows": lambda: lambda x: ws.mm(x.float().T, x.float()),
        "embedding_dense_backward": lambda: lambda x: ws.embedding_dense_backward(x, (x[:, 0] > 0).long(), x.shape[0]),
        "a user's operator": lambda: lambda x: probe(x.float(), rate)[0],
        "add_rms_norm": lambda: own("add_rms_norm", None, None, square[0].to(BF16)),
        "swiglu_fp8": lambda: own("swiglu_fp8", None),
        **{f"{format} layer": lambda format=format: layer(format) for format in FORMATS},
        **{f"{format} groups": lambda format=format: grouped(format) for format in FORMATS},
        **{f"{format} experts": lambda format=format: Experts(format, device) for format in FORMATS},
        "tables": lambda: tables(ws.TableBatchedEmbedding, True),
        "tables, any batch": lambda: tables(ws.TableBatchedEmbedding, False),
        "tables, unpooled": lambda: tables(ws.TableBatchedEmbedding, True, pooling="none", on_bad_index="ignore"),
        "single rows": single_rows,
        "served tables": lambda: tables(ws.QuantizedTableBatchedEmbedding, False),
        "served tables, ignoring": lambda: tables(ws.QuantizedTableBatchedEmbedding, False, on_bad_index="ignore"),
    }


def choice(count, device):
    return torch.arange(16, device=device) < count


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def where(request):
    torch.compiler.reset()
    return torch.device(request.param)


@pytest.mark.parametrize("name", cases("cpu"))
def test_one_graph_and_one_exported_program_serve_every_count(name, where):
    module, x = Calling(cases(where)[name]()), torch.randn(16, K, device=where).to(BF16)
    compiled = torch.compile(module, fullgraph=True, backend=(counter := CompileCounterWithBackend("aot_eager")))
    with torch.no_grad():
        exported = torch.export.export(module, (x, choice(9, where))).module()
        for count in (9, 12, 1):
            for traced in (compiled, exported):
                torch.testing.assert_close(
                    traced(x, choice(count, where)), module(x, choice(count, where)), rtol=0, atol=0
                )
    assert counter.frame_count == 1


@pytest.mark.parametrize("name", ["fp8_block layer", "mx4 of columns", "tables, any batch"])
def test_inductor_takes_them(name, where):
    module, x = Calling(cases(where)[name]()), torch.randn(16, K, device=where).to(BF16)
    compiled = torch.no_grad()(torch.compile(module, fullgraph=True))
    for count in (9, 12):
        torch.testing.assert_close(compiled(x, choice(count, where)), module(x, choice(count, where)), rtol=0, atol=0)


@pytest.mark.parametrize("name", ["tables", "tables, any batch", "mm", "add_rms_norm", "embedding"])
def test_the_backward_pass_compiles_too(name, where):
    def made():
        torch.manual_seed(0)
        embedding = ws.nn.Embedding(4, 8, device=where)
        return Calling(
            (lambda x: embedding((x[:, 0] > 0).long()) * x[:, :8]) if name == "embedding" else cases(where)[name]()
        )

    x, gradients = torch.randn(16, K, device=where).to(BF16).requires_grad_(), []
    for module in (made(), torch.compile(made(), fullgraph=True, backend="aot_eager")):
        for count in (9, 12):
            module(x, choice(count, where))[0].float().square().sum().backward()
        gradients, x.grad = [*gradients, x.grad], None
    torch.testing.assert_close(*gradients)


def test_a_check_that_tracing_could_not_judge_is_made_at_the_call(where):
    def work(x, chosen):
        return ws.embedding_dense_backward(x[chosen], torch.zeros(9, dtype=torch.int64, device=where), 4)

    compiled, x = torch.compile(work, fullgraph=True, backend="aot_eager"), torch.ones(16, 2, device=where)
    assert compiled(x, choice(9, where))[0].tolist() == [9, 9]
    with pytest.raises(ValueError, match=r"indices has shape \[9\]; expected \[12\]"):
        compiled(x, choice(12, where))
