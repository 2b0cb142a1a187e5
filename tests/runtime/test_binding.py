"""The guarantees that every binding gives: devices, streams, shared memory, tracing and graphs."""

from unittest import mock

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx

import warpsmith as ws
from fixtures.probe.generated.ops import probe
from support import misaligned, run_python
from warpsmith._core.runtime import devices

OPS = torch.ops.warpsmith


def hit_rate(device, value=1):
    return torch.tensor([value], dtype=torch.int32, device=device)


def round_trip(x):
    return ws.mx4_dequantize(ws.mx4_quantize(x))


def test_every_kind_of_argument_reaches_the_kernel(device):
    x, calls = misaligned(torch.randn(3, 70).half(), device), torch.zeros(4, dtype=torch.int64, device=device)
    version = calls._version
    y, _ = probe(x, hit_rate(device), calls[::2], scale=2, step=2**40, negate=True)
    assert torch.equal(y, -2 * x)
    assert calls.tolist() == [2**40, 0, 2**40, 0]
    assert calls._version > version
    assert torch.equal(probe(x, hit_rate(device), scale=0.5)[0], x / 2)


@pytest.mark.parametrize("limit", [None, 65536, 65535])
def test_the_best_tier_that_fits_runs(kernel_device, monkeypatch, limit):
    if limit:
        monkeypatch.setenv("WARPSMITH_SMEM_LIMIT", str(limit))
    x = torch.randn(8, device=kernel_device)
    available = devices.processor_for(x.device).smem_per_block
    y, report = probe(x, hit_rate(kernel_device))
    assert report[0] == max(tier for tier in (49152, 65536, 232448) if tier <= (limit or available))
    assert torch.equal(y, x)


def test_too_little_shared_memory_raises_with_the_figures(kernel_device, monkeypatch):
    x = torch.ones(32, device=kernel_device)
    ws.mx4_quantize(x)
    monkeypatch.setenv("WARPSMITH_SMEM_LIMIT", "1000")
    with pytest.raises(ws.SharedMemoryError, match=r"needs 16384 bytes .* 1000 are available"):
        ws.mx4_quantize(x)


def test_a_device_axis_follows_device_memory_unless_forced(kernel_device):
    x = torch.ones(4, device=kernel_device)
    none, mixed, everything = 0, 1, 2
    assert [probe(x, hit_rate(x.device, rate))[1][1] for rate in (none, mixed, everything)] == [
        mixed,
        mixed,
        everything,
    ]
    with ws.force_variant(cache_hit_rate="all", smem_tier="48KiB", unroll=1):
        assert probe(x, hit_rate(x.device, everything))[1][:3].tolist() == [49152, everything, 1]
        assert probe(x, hit_rate(x.device, mixed))[1][1] == mixed, "a specialisation ran on data that it does not fit"
    with ws.force_variant(cache_hit_rate="mixed"):
        assert probe(x, hit_rate(x.device, everything))[1][1] == mixed


def test_a_failed_launch_raises_and_the_next_call_works(kernel_device):
    x, calls = torch.ones(4, device=kernel_device), torch.zeros(2, dtype=torch.int64, device=kernel_device)
    with pytest.raises(ws.LaunchError, match=r"probe-warp.* 2048: a block must have 1 to 1024"):
        probe(x, hit_rate(kernel_device), calls, threads=2048)
    assert not calls.any()
    assert torch.equal(probe(x, hit_rate(kernel_device))[0], x)


def test_results_follow_the_inputs_device():
    # Where there is a GPU, making a fake tensor would open the real device.
    with mock.patch("torch.cuda.is_available", lambda: False), FakeTensorMode():
        x = torch.empty(2, 32, device="cuda:1")
        rates = [torch.empty(1, dtype=torch.int32, device=f"cuda:{index}") for index in (0, 1)]
        assert {tensor.device for tensor in (round_trip(x), *probe(x, rates[1]))} == {x.device}
        with pytest.raises(ValueError, match="hit_rate is on cuda:0; expected cuda:1"):
            probe(x, rates[0])
        with pytest.raises(ValueError, match="out is on cpu; expected cuda:1"):
            ws.mx4_quantize(x, out=torch.empty(2, 17, dtype=torch.uint8))


@pytest.mark.gpu
def test_a_graph_replays_on_new_values_with_new_noise():
    x, noisy = torch.ones(2, 32, device="cuda"), torch.randn(4096, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        values, packed = round_trip(x), ws.mx4_quantize(noisy, rounding="stochastic")
    graph.replay()
    first = packed.clone()
    x.fill_(6)
    graph.replay()
    assert (values == 6).all()
    assert not torch.equal(first, packed)


@pytest.mark.gpu
def test_a_side_stream_orders_the_kernels():
    round_trip(x := torch.ones(2, 32, device="cuda"))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(50_000_000)
        assert (round_trip(x.fill_(6)) == 6).all()


@pytest.mark.gpu
def test_the_first_call_ever_may_be_captured():
    script = """
import torch, warpsmith as ws
x, graph = torch.ones(64, device="cuda"), torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    y = ws.mx4_dequantize(ws.mx4_quantize(x))
x.fill_(6); graph.replay(); print(y.unique().tolist())
"""
    assert "[6.0]" in run_python("-c", script)


def test_opcheck(device):
    x, seed = torch.randn(3, 40, device=device), torch.tensor([5], device=device)
    packed = ws.mx4_quantize(x)
    torch.library.opcheck(OPS.mx4_quantize.default, (x.clone().requires_grad_(), 16, "even", "stochastic", seed))
    torch.library.opcheck(OPS.mx4_quantize.into, (packed.clone(), x))
    torch.library.opcheck(OPS.mx4_dequantize.default, (packed, 32, torch.float16, 40))
    torch.library.opcheck(OPS.mx4_dequantize.into, (torch.zeros(3, 64, device=device), packed))
    torch.library.opcheck(torch.ops.fixtures_probe.probe.default, (x, hit_rate(device), seed.repeat(2)))


def test_opcheck_of_the_planar_format(device):
    x = torch.randn(3, 40, device=device)
    # The other checks compare 4-bit tensors, which PyTorch cannot do.
    checks = ("test_faketensor", "test_autograd_registration")
    torch.library.opcheck(OPS.mxfp4_quantize.default, (x,), test_utils=checks)
    torch.library.opcheck(OPS.mxfp4_dequantize.default, ws.mxfp4_quantize(x), test_utils=checks)


def test_compile_sees_writes_dynamic_shapes_and_noise(device):
    def work(x, out):
        ws.mx4_quantize(x * 2, out=out)
        planar = ws.mxfp4_dequantize(*ws.mxfp4_quantize(x), columns=x.shape[-1])
        return out + 1, planar, ws.mx4_quantize(x, rounding="stochastic")

    compiled = torch.compile(work, fullgraph=True, dynamic=True)
    for rows, columns in [(3, 40), (5, 100)]:
        x = torch.randn(rows, columns, device=device)
        out = torch.full_like(ws.mx4_quantize(x), 255)
        actual, expected = compiled(x, out), work(x, torch.empty_like(out))
        assert torch.equal(out, ws.mx4_quantize(x * 2))
        torch.testing.assert_close(actual[:2], expected[:2], rtol=0, atol=0)
        assert not torch.equal(actual[2], compiled(x, out)[2])


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_the_first_call_ever_may_be_compiled(where, tmp_path):
    script = f"""
import torch, warpsmith as ws
trip = torch.compile(lambda x: ws.mx4_dequantize(ws.mx4_quantize(x)), fullgraph=True)
print(trip(torch.full((2, 32), 6.0, device="{where}")).unique().tolist())
"""
    assert "[6.0]" in run_python("-c", script, WARPSMITH_CACHE_DIR=tmp_path / "cache")


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
def test_tracers_transforms_and_lazy_tensors_go_through_the_dispatcher(device):
    x, other = torch.randn(2, 3, 32, device=device)
    expected = ws.mx4_quantize(other)
    assert torch.equal(make_fx(lambda x: ws.mx4_quantize(x))(x)(other), expected)
    assert torch.equal(torch.jit.trace(lambda x: ws.mx4_quantize(x), x)(other), expected)
    assert torch.equal(torch.vmap(ws.mx4_quantize)(other), expected)
    assert torch.equal(ws.mx4_quantize(torch._neg_view(-other)), expected)
    assert not ws.mx4_quantize(torch._efficientzerotensor(32, device=device)).any()
    assert torch.equal(torch.func.functionalize(ws.mx4_quantize)(other), expected)
    assert ws.mx4_quantize(x.to("meta")).shape == expected.shape
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        ws.mx4_quantize(x)
    assert "warpsmith::mx4_quantize" in [event.name for event in profile.events()]


def test_packed_bytes_do_not_require_grad(device):
    weights = torch.ones(32, device=device, requires_grad=True)
    assert not any(tensor.requires_grad for tensor in (ws.mx4_quantize(weights), round_trip(weights)))


def test_autograd_notices_a_write_through_out(device):
    saved = torch.ones(32, device=device)
    loss = (torch.ones(32, device=device, requires_grad=True) * saved).sum()
    ws.mx4_dequantize(ws.mx4_quantize(saved * 2), out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_calling_an_operator_imports_no_generator():
    script = """
import sys, torch, warpsmith as ws
ws.mx4_quantize(torch.ones(32))
ws.TableBatchedEmbedding([ws.Table(9, 8), ws.Table(9, 8, "cached")])
heavy = {"jinja2", "pydantic", "yaml", "torch.utils.cpp_extension", "torch._dynamo", "sympy"}
print("imported:", sorted(heavy & set(sys.modules)))
"""
    assert "imported: []" in run_python("-c", script)
