"""Which variant a call gets, on GPUs that need not be present."""

from types import SimpleNamespace

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode

import warpsmith as ws
from fixtures.probe.generated.ops import probe
from support import ROOT
from warpsmith._core.runtime import devices

GPUS = {
    "A100": {"major": 8, "minor": 0, "shared_memory_per_block_optin": 166912},
    "A10": {"major": 8, "minor": 6, "shared_memory_per_block_optin": 101376},
    "H100": {"major": 9, "minor": 0, "shared_memory_per_block_optin": 232448},
    "B200": {"major": 10, "minor": 0, "shared_memory_per_block_optin": 232448},
    "T4": {"major": 7, "minor": 5, "shared_memory_per_block_optin": 65536},
    "MI300": {"gcnArchName": "gfx942:sramecc+:xnack-", "warp_size": 64},
    "MI100": {"gcnArchName": "gfx908", "warp_size": 64},
    "RX9070": {"gcnArchName": "gfx1201"},
    "RTX5090": {"major": 12, "minor": 0, "shared_memory_per_block_optin": 101376},
    "B300": {"major": 10, "minor": 3, "shared_memory_per_block_optin": 232448},
    "RX7900": {"gcnArchName": "gfx1100"},
    "RX7900 in wave64": {"gcnArchName": "gfx1100", "warp_size": 64},
}


@pytest.fixture
def explain_on(monkeypatch, tmp_path):
    def explain(name, columns=8, dtype=torch.float32, **options):
        properties = {"name": name, "warp_size": 32, "multi_processor_count": 100, **GPUS[name]}
        with FakeTensorMode():
            x, rate = (
                torch.empty(columns, dtype=dtype, device="cuda:0"),
                torch.empty(1, dtype=torch.int32, device="cuda:0"),
            )
        with monkeypatch.context() as patch:
            patch.setattr(torch.cuda, "get_device_properties", lambda index: SimpleNamespace(**properties))
            patch.setattr(torch.version, "hip", "6.4" if "gcnArchName" in properties else None)
            patch.setattr(devices, "gpu", devices.gpu.__wrapped__)
            return ws.explain(probe, x, rate, **options)

    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "cache"))
    yield explain
    assert not (tmp_path / "cache").exists(), "explain compiled something"


@pytest.mark.parametrize(
    ("gpu", "backend", "target", "library", "tier"),
    [
        ("A100", "cuda", "sm_80", "probe-warp32", "64KiB"),
        ("A10", "cuda", "sm_86", "probe-warp32", "64KiB"),
        ("H100", "cuda", "sm_90a", "probe-warp32", "227KiB"),
        ("B200", "cuda", "sm_100", "probe-warp32", "227KiB"),
        ("RTX5090", "cuda", "sm_120", "probe-warp32", "64KiB"),
        ("B300", "cuda", "sm_103", "probe-warp32", "64KiB"),
        ("MI100", "hip", "gfx908", "probe-warp64", "64KiB"),
        ("RX9070", "hip", "gfx1201", "probe-warp32", "64KiB"),
        ("MI300", "hip", "gfx942", "probe-warp64", "64KiB"),
        ("RX7900", "hip", "gfx1100", "probe-warp32", "64KiB"),
    ],
)
def test_each_gpu_gets_its_target_width_and_tier(explain_on, gpu, backend, target, library, tier):
    plan = explain_on(gpu)
    assert (plan.backend, plan.target, plan.library, plan.variant["smem_tier"]) == (backend, target, library, tier)
    assert f"smem_tier={tier}: the largest tier that fits" in str(plan)
    assert "cache_hit_rate: chosen inside the kernel" in str(plan)


@pytest.mark.parametrize(("gpu", "message"), [("T4", "no kernels for sm_75"), ("RX7900 in wave64", "64 lanes")])
def test_an_unfit_gpu_is_refused(explain_on, gpu, message):
    with pytest.raises(ws.LaunchError, match=message):
        explain_on(gpu)


@pytest.mark.parametrize("gpu", ["T4", "MI100", "RX9070", "RX7900 in wave64"])
@pytest.mark.parametrize("precision", [None, "ieee", "tf32"])
def test_a_gpu_without_tf32_kernels_gets_pytorchs_product(monkeypatch, gpu, precision):
    properties = {"name": gpu, "warp_size": 32, "multi_processor_count": 100, **GPUS[gpu]}
    with ws.force_variant(), monkeypatch.context() as patch:  # a block has plans of its own
        patch.setattr(torch.cuda, "get_device_properties", lambda index: SimpleNamespace(**properties))
        patch.setattr(torch.version, "hip", "6.4" if "gcnArchName" in properties else None)
        patch.setattr(devices, "gpu", devices.gpu.__wrapped__)
        assert ws.mm_precision("cuda:0", precision) == "ieee"


def test_the_shared_memory_limit(explain_on, monkeypatch):
    monkeypatch.setenv("WARPSMITH_SMEM_LIMIT", "50000")
    assert explain_on("H100").variant["smem_tier"] == "48KiB"
    monkeypatch.setenv("WARPSMITH_SMEM_LIMIT", "40000")
    with pytest.raises(ws.SharedMemoryError, match=r"needs 49152 bytes .* 40000 are available on H100"):
        explain_on("H100")
    monkeypatch.setenv("WARPSMITH_SMEM_LIMIT", "lots")
    with pytest.raises(ValueError, match="WARPSMITH_SMEM_LIMIT is 'lots'"):
        explain_on("H100")


def test_a_rule_about_sizes_steers_a_call_axis(explain_on):
    assert [explain_on("H100", columns).variant["unroll"] for columns in (8, 9)] == ["4", "1"]


def test_forcing_nests_and_unwinds(explain_on):
    with ws.force_variant(smem_tier=49152):
        with ws.force_variant(unroll=1):
            plan = explain_on("H100")
        assert (plan.variant["smem_tier"], plan.variant["unroll"], plan.reasons["unroll"]) == ("48KiB", "1", "forced")
        assert explain_on("H100").variant["unroll"] == "4"
    assert explain_on("H100").variant["smem_tier"] == "227KiB"


@pytest.mark.parametrize(
    ("axes", "error", "message"),
    [
        ({"tile": 3}, ValueError, "no operator has an axis tile"),
        ({"unroll": 2}, ValueError, r"add 2 to the values of unroll at specs/probe.yaml:\d+"),
        ({"unroll": 4}, ValueError, r"`K % unroll == 0` at specs/probe.yaml:\d+ \(the unrolled loop has no tail\)"),
        ({"dtype": torch.float16}, ValueError, "forced to float16; expected float32"),
        ({"warp_size": 64}, ValueError, "forced to 64; expected 32"),
        ({"smem_tier": "227KiB"}, ws.SharedMemoryError, "needs 232448 bytes .* 166912 are available"),
    ],
)
def test_what_cannot_be_forced(explain_on, axes, error, message):
    with pytest.raises(error, match=message), ws.force_variant(**axes):
        explain_on("A100", columns=9)


def test_rules_bind_the_reference_too():
    with pytest.raises(ValueError, match="no variant with dtype=float16, threads=2048"):
        probe(torch.ones(4).half(), torch.ones(1).int(), threads=2048)


def test_a_missing_variant_names_the_line_that_would_add_it():
    lines = (ROOT / "specs/mx4_quantize.yaml").read_text().splitlines()
    number = next(index for index, line in enumerate(lines, 1) if line.startswith("  dtype:"))
    with pytest.raises(TypeError, match=f"add float64 to the values of dtype at specs/mx4_quantize.yaml:{number} "):
        ws.mx4_quantize(torch.ones(32, dtype=torch.float64))


@pytest.mark.parametrize("dtype", [torch.float32, torch.int16, torch.complex64])
def test_a_dtype_that_no_kernel_could_serve_is_to_be_converted(dtype):
    with pytest.raises(TypeError, match=r"expected one of int32, int64\. Convert it with \.to\(torch\.int64\)$"):
        ws.TableBatchedEmbedding([ws.Table(4, 4)])(torch.zeros(1, dtype=dtype), torch.arange(2))


@pytest.mark.parametrize("op", [ws.mx4_quantize, "mx4_quantize", torch.ops.warpsmith.mx4_quantize.default])
def test_explain_on_the_cpu_leaves_the_generator_alone(op):
    generator = torch.Generator()
    state = generator.get_state()
    plan = ws.explain(op, torch.ones(32), rounding="stochastic", generator=generator)
    assert (plan.backend, plan.variant["rounding"]) == ("reference", "stochastic")
    assert torch.equal(generator.get_state(), state)


def test_explain_checks_its_arguments():
    with pytest.raises(ValueError, match="op is relu; expected one of"):
        ws.explain(torch.relu, torch.ones(1))
    with pytest.raises(TypeError, match="x is of type list"):
        ws.explain(ws.mx4_quantize, [1.0])


def test_blocks_may_close_in_any_order_as_in_two_threads():
    def backend_and_width():
        plan = ws.explain(ws.mx4_quantize, torch.ones(32))
        return plan.backend, plan.variant.get("warp_size")

    first, second = ws.simulate(32), ws.simulate(64)
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert backend_and_width() == ("simulator", "64")
    assert backend_and_width() == ("reference", None)
