"""The FP8 batched product, against float64."""

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.profiler import ProfilerActivity, profile

import warpsmith as ws
from gemm.support import boundary_shapes, relative_error, running, tile_cases
from support import Guarded, misaligned

OP = "f8f8bf16_rowwise_batched"
OCP, FNUZ = torch.float8_e4m3fn, torch.float8_e4m3fnuz
product = ws.f8f8bf16_rowwise_batched


def operands(b, m, n, k, device, dtype=OCP):
    values = [(torch.randn(b, rows, k, device=device) * 40).to(dtype) for rows in (m, n)]
    return [*values, *(torch.rand(b, rows, device=device) + 0.5 for rows in (m, n))]


def exact(xq, wq, x_scale, w_scale, bias=None, valid_rows=None):
    y = torch.einsum("bmk,bnk->bmn", xq.double() * x_scale[..., None], wq.double() * w_scale[..., None])
    y = y if bias is None else y + bias.double().expand(len(y), -1)[:, None]
    for batch, count in enumerate([] if valid_rows is None else valid_rows.tolist()):
        y[batch, max(count, 0) :] = 0
    return y


def assert_right(y, given, bias=None, valid_rows=None, fast=True):
    """Within bfloat16's rounding, and the accumulator's share of the terms' size. Idle rows must be exact."""
    expected = exact(*given, bias, valid_rows)
    squares = exact(*(each.double() ** 2 for each in given), None, valid_rows)
    allowed = expected.abs() * 2**-8 + squares.sqrt() * (2**-5 if fast else 2**-9)
    assert y.dtype == torch.bfloat16
    assert ((y - expected).abs() <= allowed).all(), float(((y - expected).abs() / allowed).nan_to_num(0).max())


def check_tile(target, tile, dtype):
    with running(target, tile) as device:
        for index, shape in enumerate(boundary_shapes(tile, 128, device.type == "cuda")):
            m, n, _ = shape
            given = operands(2, *shape, device, dtype)
            bias = [None, torch.randn(2, n) * 1e4, torch.randn(n).bfloat16() * 1e4][(index + 1) % 3]
            bias = None if bias is None else bias.to(device)
            counts = torch.tensor([m // 2, m], dtype=torch.int32, device=device)
            for fast, valid_rows in [(True, None), (False, counts), (True, counts), (False, None)][
                : 4 if device.type == "cuda" else 2
            ]:
                output = Guarded((2, m, n), torch.bfloat16, device)
                product(*given, bias, fast, output.tensor, valid_rows=valid_rows)
                assert_right(output.tensor, given, bias, valid_rows, fast)
                assert output.guards_intact()


@pytest.mark.parametrize(
    ("target", "tile"),
    [
        case
        for case in tile_cases(OP, ["sm_80", "sm_89", "sm_90a", "gfx950", "gfx1100"], dtype=OCP)
        if "sm_89-mma16" not in case.id
    ],
)
def test_each_variant_around_its_tile_boundaries(target, tile):
    check_tile(target, tile, OCP)


@pytest.mark.parametrize(("target", "tile"), tile_cases(OP, ["gfx942"], 1, dtype=FNUZ))
def test_each_fnuz_variant_around_its_tile_boundaries(target, tile):
    check_tile(target, tile, FNUZ)


@pytest.mark.parametrize("dtype", [OCP, FNUZ])
def test_every_byte_has_its_value(device, dtype):
    codes = torch.zeros(1, 256, 16, dtype=torch.uint8, device=device)
    codes[0, range(256), [i % 16 for i in range(256)]] = torch.arange(256, device=device).byte()
    ones, scales = torch.ones(1, 1, 16, device=device).to(dtype), torch.ones(1, 256, device=device)
    y = product(ones, codes.view(dtype), scales[:, :1], scales)
    expected = torch.arange(256).byte().view(dtype).bfloat16()
    torch.testing.assert_close(y.flatten().cpu(), expected, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("m", [1, 17, 257])
def test_tile_tails(device, m):
    xq, wq = (torch.ones(2, rows, 64, device=device).to(OCP) for rows in (m, 48))
    x_scale = torch.tensor([[1.0], [2.0]], device=device).repeat(1, m)
    y = product(xq, wq, x_scale, torch.full((2, 48), 0.5, device=device))
    assert torch.equal(y.float(), 32 * x_scale[..., None].expand(2, m, 48))


@pytest.mark.parametrize("shape", [(2, 0, 16, 64), (0, 3, 16, 64), (2, 3, 0, 64), (2, 3, 16, 0), (1, 5, 3, 7)])
def test_empty_and_unaligned_sizes(device, shape):
    given, bias = operands(*shape, device), torch.randn(shape[2], device=device)
    assert product(*given).shape == shape[:3]
    assert_right(product(*given), given)
    assert_right(product(*given, bias), given, bias)


def test_idle_rows_are_zeros_whatever_the_inputs_hold(device):
    given = xq, wq, x_scale, _ = operands(70 if device.type == "cuda" else 5, 20, 24, 32, device)
    counts = torch.tensor([-3, 0, 7, 20, 99] * (len(xq) // 5), dtype=torch.int32, device=device)
    clean = [each.clone() for each in given]
    for batch, count in enumerate(counts.clamp(min=0).tolist()):
        xq.view(torch.uint8)[batch, count:], x_scale[batch, count:] = 0x7F, torch.nan
    wq.view(torch.uint8)[counts <= 0] = 0x7F
    bias = torch.randn(24, device=device)
    assert_right(product(*given, bias, valid_rows=counts), clean, bias, counts)


def test_strided_and_misaligned_tensors(device):
    xq, wq, x_scale, w_scale = given = operands(2, 9, 20, 32, device)
    output = Guarded((2, 20, 9), torch.bfloat16, device, offset=1).tensor.mT
    turned = wq.view(torch.uint8).mT.contiguous().mT.view(OCP)
    assert (
        product(misaligned(xq, device), turned, misaligned(x_scale, device), w_scale.T.contiguous().T, output=output)
        is output
    )
    assert_right(output, given)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"wq": torch.zeros(2, 8, 32).to(OCP)}, ValueError, r"wq has shape \[2, 8, 32\]; expected \[2, 8, 16\]"),
        ({"wq": torch.zeros(2, 8, 16).to(FNUZ)}, TypeError, "the dtype of wq is float8_e4m3fnuz"),
        ({"xq": torch.zeros(2, 4, 16)}, TypeError, "the dtype of xq is float32"),
        ({"x_scale": torch.ones(8)}, ValueError, "x_scale has shape"),
        ({"w_scale": torch.ones(2, 8, device="meta")}, ValueError, "w_scale is on meta"),
        ({"bias": torch.ones(2)}, ValueError, "bias has shape"),
        ({"bias": torch.ones(())}, ValueError, "bias has shape"),
        ({"bias": torch.ones(8).half()}, TypeError, "the dtype of bias is float16"),
        ({"output": torch.ones(2, 4, 9).bfloat16()}, ValueError, "output has shape"),
        ({"valid_rows": torch.ones(2).long()}, TypeError, "the dtype of valid_rows is int64"),
        ({"use_fast_accum": 1}, TypeError, "use_fast_accum is of type int"),
    ],
)
def test_mismatched_arguments_raise(change, error, message):
    given = dict(zip(["xq", "wq", "x_scale", "w_scale"], operands(2, 4, 8, 16, "cpu"), strict=True))
    with pytest.raises(error, match=message):
        product(**given | change)


def test_the_result_is_on_the_inputs_gpu_and_mixed_gpus_raise():
    with FakeTensorMode():
        given = [torch.empty(each.shape, dtype=each.dtype, device="cuda:1") for each in operands(2, 4, 8, 16, "meta")]
        assert product(*given).device == torch.device("cuda:1")
        with pytest.raises(ValueError, match="bias is on cuda:0; expected cuda:1"):
            product(*given, torch.empty(8, device="cuda:0"))


def test_output_is_written_under_torch_compile(device):
    ones, scales = torch.ones(1, 16, 16, device=device).to(OCP), torch.ones(1, 16, device=device)
    output = torch.full((1, 16, 16), -1, dtype=torch.bfloat16, device=device)

    def fill(output):
        product(ones, ones, scales, scales, output=output)

    torch.compile(fill, fullgraph=True, backend="inductor" if device.type == "cuda" else "aot_eager")(output)
    assert (output == 16).all()


@pytest.mark.gpu
@pytest.mark.parametrize("m", [8, 512])
def test_precise_accumulation_adds_little_to_the_rounding(m):
    given = operands(2, m, 2048, 8192, "cuda")
    expected = exact(*given)
    assert relative_error(product(*given, None, False), expected) < 1.02 * relative_error(expected.bfloat16(), expected)


@pytest.mark.gpu
def test_the_workspace_comes_from_pytorch_on_the_inputs_device():
    device = torch.device("cuda", torch.cuda.device_count() - 1)
    given = operands(1, 64, 128, 4096, device)
    with (
        ws.force_variant(engine="mma", splits=8),
        profile(activities=[ProfilerActivity.CPU], profile_memory=True) as trace,
    ):
        y = product(*given)
    allocations = [event for event in trace.profiler.kineto_results.events() if event.nbytes() > 0]
    assert {(event.device_index(), event.nbytes()) for event in allocations} == {
        (device.index, y.nbytes),
        (device.index, 16 * y.nbytes),
    }
    assert_right(y, given)


@pytest.mark.gpu
def test_concurrent_streams_share_no_workspace():
    problems = [operands(2, 16, 512, 8192, "cuda") for _ in range(4)]
    streams, results = [torch.cuda.Stream() for _ in problems], []
    with ws.force_variant(engine="mma", splits=4):
        expected = [product(*given) for given in problems]
        torch.cuda.synchronize()
        for stream, given in list(zip(streams, problems, strict=True)) * 10:
            with torch.cuda.stream(stream):
                results.append(product(*given))
    torch.cuda.synchronize()
    assert all(torch.equal(result, each) for result, each in zip(results, expected * 10, strict=True))


@pytest.mark.gpu
@pytest.mark.parametrize("shape", [(100, 16, 512, 256), (40, 700, 520, 256)])
def test_a_graph_replays_with_new_valid_rows(shape):
    given, counts = operands(*shape, "cuda"), torch.zeros(shape[0], dtype=torch.int32, device="cuda")
    product(*given, valid_rows=counts)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        y = product(*given, valid_rows=counts)
    for share in (0.1, 1.0, 0.0, 0.6):
        counts.random_(shape[1] + 1).mul_(torch.rand(shape[0], device="cuda") < share)
        y.fill_(torch.nan)
        graph.replay()
        assert_right(y, given, None, counts)


def test_a_new_shape_takes_the_same_library(kernel_device):
    shapes = [(1, 1, 1, 1), (16, 16, 2048, 512), (1, 1024, 1024, 1024), (1, 8, 64, 8192)]
    plans = [ws.explain(product, *operands(*shape, kernel_device)) for shape in shapes]
    assert len({each.library for each in plans}) == 1
    assert len({str(each.variant) for each in plans}) > 1
