"""Which arithmetic a float32 product gets, and that PyTorch's settings are only read."""

import itertools

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import warpsmith as ws
from gemm.support import relative_error
from support import run_python
from warpsmith._core.runtime.devices import processor_for
from warpsmith._core.targets import TARGETS, find_target
from warpsmith._families.tf32.interface import ROUTER
from warpsmith._families.tf32.precision import resolve

VETO = {"HIPBLASLT_ALLOW_TF32": "0"}
HAS_TF32 = {
    "sm_80": True,
    "sm_86": True,
    "sm_100": True,
    "sm_120": True,
    "sm_89": True,
    "sm_90a": True,
    "gfx942": True,
    "gfx90a": False,
    "gfx906": False,
    "gfx950": False,
    "gfx1100": False,
}
LEVELS = [("generic", "all"), ("cuda", "all"), ("cuda", "matmul"), ("mkldnn", "all"), ("mkldnn", "matmul")]


def test_the_table_covers_every_target():
    assert HAS_TF32.keys() == TARGETS.keys()


@pytest.mark.parametrize("name", [*HAS_TF32, "sm_86", "sm_100", None])
@pytest.mark.parametrize(
    ("request_", "setting", "environment", "on_nvidia", "on_amd"),
    [
        (None, "none", {}, "ieee", "ieee"),
        (None, "ieee", {"HIPBLASLT_ALLOW_TF32": "1"}, "ieee", "ieee"),
        (None, "tf32", {}, "tf32", "tf32"),
        (None, "tf32", {"HIPBLASLT_ALLOW_TF32": "1"}, "tf32", "tf32"),
        (None, "tf32", VETO, "tf32", "ieee"),
        ("ieee", "tf32", {}, "ieee", "ieee"),
        ("tf32", "ieee", {}, "tf32", "tf32"),
        ("tf32", "tf32", VETO, "tf32", "ieee"),
        ("tf32x3", "none", {}, "tf32x3", "tf32x3"),
        ("tf32x3", "tf32", VETO, "tf32x3", "ieee"),
    ],
)
def test_the_policy(name, request_, setting, environment, on_nvidia, on_amd):
    expected = "ieee" if not name or not HAS_TF32.get(name, True) else on_amd if "gfx" in name else on_nvidia
    assert resolve(request_, setting, environment, name and find_target(name)) == expected


def put_settings(values):
    for level, value in zip(LEVELS, values, strict=False):
        torch._C._set_fp32_precision_setter(*level, value)


@pytest.fixture
def default_settings():
    yield
    put_settings(["none"] * len(LEVELS))


def test_ieee_ignores_the_settings_and_leaves_even_their_inheritance(device, default_settings):
    def observe():
        """The settings now, and as they would be if each parent changed."""
        seen = []
        for level in [None, LEVELS[0], LEVELS[1], LEVELS[3]]:
            if level:
                torch._C._set_fp32_precision_setter(*level, "ieee")
            seen.append([torch._C._get_fp32_precision_getter(*each) for each in LEVELS])
        return seen

    a, b = torch.randn(128, 128, device=device), torch.randn(128, 128, device=device)
    for generic, family, own in itertools.product(["none", "tf32"], repeat=3):
        put_settings(values := [generic, family, own, family, "bf16" if own == "tf32" else own])
        expected = observe()
        put_settings(values)
        with torch.autocast(device.type, torch.bfloat16):
            assert relative_error(ws.mm(a, b, precision="ieee"), a.double() @ b.double()) < 1e-6
        assert observe() == expected


def test_no_request_follows_the_setting_even_in_compiled_code(kernel_device, default_settings):
    a, eye = torch.full((64, 64), 1 + 2**-12, device=kernel_device), torch.eye(64, device=kernel_device)
    compiled = torch.compile(ws.mm, fullgraph=True, backend="eager")
    for setting, expected in [("ieee", 1 + 2**-12), ("tf32", 1)]:
        torch.backends.cuda.matmul.fp32_precision = setting
        assert ws.mm_precision() == setting
        assert (ws.mm(a, eye) == expected).all() and (compiled(a, eye) == expected).all()


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_the_older_setting_works_and_stays_readable(where):
    script = f"""
import torch, warpsmith as ws
a, eye = torch.full((256, 256), 1 + 2**-12, device="{where}"), torch.eye(256, device="{where}")
torch.set_float32_matmul_precision("high")
with ws.simulate():
    assert ws.mm_precision("{where}") == "tf32"
    assert torch.equal(ws.mm(a, eye, precision="ieee"), a)
    assert torch.equal(ws.mm(a, eye, bias=0 * a[0], precision="ieee"), a)
    assert torch.backends.cuda.matmul.allow_tf32 and torch.get_float32_matmul_precision() == "high"
    torch.backends.cuda.matmul.allow_tf32 = False
    assert ws.mm_precision("{where}") == "ieee"
"""
    run_python("-c", script)


def test_no_setting_changes_even_for_a_moment(device, default_settings):
    class Watches(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            seen.append([torch._C._get_fp32_precision_getter(*level) for level in LEVELS])
            return function(*args, **kwargs or {})

    a, seen = torch.randn(64, 64, device=device), []
    put_settings(values := ["none", "none", "tf32", "none", "bf16"])
    with Watches():
        product = ROUTER.run_in_python(a, a.T, a[0], "ieee")
    assert all(each == values for each in seen) and seen
    assert relative_error(product, a.double() @ a.double().T + a[0]) < 1e-6


def test_the_vendors_veto_holds_as_in_pytorch(kernel_device, monkeypatch):
    a, eye = torch.full((64, 64), 1 + 2**-12, device=kernel_device), torch.eye(64, device=kernel_device)
    is_amd = processor_for(a.device).target.backend == "hip"
    monkeypatch.setenv("HIPBLASLT_ALLOW_TF32" if is_amd else "NVIDIA_TF32_OVERRIDE", "0")
    assert ws.mm_precision(kernel_device, "tf32") == "ieee" and torch.equal(ws.mm(a, eye, precision="tf32"), a)


def test_plain_cpu_tensors_are_ieee():
    assert ws.mm_precision("cpu", "tf32") == "ieee"
    with pytest.raises(ValueError, match="precision is 'fast'"):
        ws.mm_precision("cpu", "fast")
