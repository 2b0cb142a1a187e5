"""A folder's spec adds variants to a shipped operator."""

import pytest
import torch

import warpsmith as ws
from mx4 import oracle
from support import ROOT, edit
from warpsmith._cli import main
from warpsmith._core import extensions
from warpsmith._core.jit.libraries import find_or_build
from warpsmith._core.runtime import advice
from warpsmith._core.runtime.kernel import Kernel

X = torch.randn(3, 3000, dtype=torch.float64)


@pytest.fixture
def folder_with(tmp_path):
    """Extensions last as long as the process, so each folder is emptied afterwards."""

    def make(text, name="more", op="mx4_quantize"):
        (tmp_path / name / "specs").mkdir(parents=True, exist_ok=True)
        (tmp_path / name / "specs/more.yaml").write_text(f"schema: 2\nextends: {op}\n{text}\n")
        return tmp_path / name

    yield make
    for project in [each for each in extensions._latest.values() if each.extensions]:
        extensions.apply(type(project)(**vars(project) | {"extensions": {}}))


def test_the_shipped_function_serves_the_lines_that_its_error_gave(kernel_device, folder_with, monkeypatch):
    monkeypatch.setattr(advice, "IS_CHECKOUT", False)
    x = X.to(kernel_device)
    ws.mx4_quantize(x.float())
    with pytest.raises(TypeError) as refusal:
        ws.mx4_quantize(x)
    assert "build.py" not in str(refusal.value)
    (folder := folder_with("")).joinpath("specs/more.yaml").write_text(str(refusal.value).partition("\n\n")[2])
    assert ws.load_ops(folder).mx4_quantize is ws.mx4_quantize
    for each in (x, x.float()):
        ws.mx4_quantize(each)
    monkeypatch.setattr(Kernel, "run", None)  # so only the binding can serve
    for call in (ws.mx4_quantize, torch.ops.warpsmith.mx4_quantize):
        assert all(torch.equal(call(each).cpu(), oracle.quantize(each.cpu(), 32)) for each in (x, x.float()))


def test_shipped_variants_keep_their_libraries_and_the_golden_files_have_only_the_new(folder_with, capsys):
    operator, target = ws.generated.ops.mx4_quantize.__globals__["OPERATOR"], ws._core.targets.TARGETS["sm_80"]
    before = {operator.recipe(variant, target) for variant in operator.variants(target)}
    folder = folder_with("axes: {group_size: {values: [32, 2048]}}")
    assert main(["generate", str(folder)]) == 0
    assert "mx4_quantize: +90 variants, with group_size=2048" in capsys.readouterr().out
    entries = [line for line in (folder / "generated/cuda/mx4_quantize.cu").open() if "WS_VARIANT(" in line]
    assert len(entries) == 45 and all(" 2048 " in line for line in entries)
    ws.load_ops(folder)
    assert {operator.recipe(each, target) for each in operator.variants(target) if each["group_size"] < 2048} == before


def test_folders_add_up_and_an_edit_takes_back(folder_with):
    wide, long = (
        folder_with("axes: {dtype: {values: [double]}}"),
        folder_with("axes: {group_size: {values: [2048]}}", "b"),
    )
    operator, target = ws.mx4_quantize.__globals__["OPERATOR"], ws._core.targets.TARGETS["sm_80"]
    ws.load_ops(wide)
    recipes = {operator.recipe(variant, target) for variant in operator.variants(target)}
    ws.load_ops(long)
    assert recipes < {operator.recipe(variant, target) for variant in operator.variants(target)}
    with ws.simulate(sanitize=True):
        assert torch.equal(ws.mx4_quantize(X, group_size=2048), oracle.quantize(X, 2048))
        edit(wide / "specs/more.yaml", "double", "float")
        ws.load_ops(wide)
        with pytest.raises(TypeError, match="add float64"):
            ws.mx4_quantize(X)
        edit(wide / "specs/more.yaml", "float", "double")
        ws.load_ops(wide)
        assert torch.equal(ws.mx4_quantize(X), oracle.quantize(X, 32))


@pytest.mark.slow
def test_a_tile_can_be_added(folder_with):
    a, b = torch.randint(-3, 4, (40, 64)).float(), torch.randint(-3, 4, (64, 70)).float()
    with ws.simulate(), ws.force_variant("tf32_mm", engine="mma", tile_m=32, tile_n=64, smem_tier="48KiB", splits=1):
        tile = "{engine: mma, tile_m: 32, tile_n: 64, stages: 1, cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}"
        ws.load_ops(folder_with(f"tiles:\n  - {tile}", op="tf32_mm"))
        assert torch.equal(ws.mm(a, b, precision="tf32"), a @ b)


@pytest.mark.slow
def test_a_bad_value_spares_the_others_and_is_blamed_by_its_line(folder_with):
    ws.load_ops(folder_with("axes:\n  group_size:\n    values:\n      - 2048\n      - 24"))
    with ws.simulate():
        assert torch.equal(ws.mx4_quantize(X.float(), group_size=2048), oracle.quantize(X.float(), 2048))
        with pytest.raises(ws.BuildError, match=r"^specs/more.yaml:7: group_size=24 of .* did not build:\n.*assert"):
            ws.mx4_quantize(X.float(), group_size=24)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("op", "axis", "value", "message"),
    [
        ("quantize_fp8_per_row", "dtype", "float64", "takes a dtype of float32"),
        ("quantize_fp8_per_row", "team", "48", "a power of two"),
        ("fp8_mm", "out_dtype", "float64", "one dtype: float32, float16 or bfloat16"),
        ("quantize_rows", "bits", "3", "8, 4, 2 or 1 bits"),
        ("dequantize_rows", "bits", "3", "8, 4, 2 or 1 bits"),
    ],
)
def test_a_value_that_the_kernel_would_get_wrong_does_not_build(folder_with, op, axis, value, message):
    operator = getattr(ws.load_ops(folder_with(f"axes: {{{axis}: {{values: [{value}]}}}}", op=op)), op).__globals__[
        "OPERATOR"
    ]
    target = ws._core.targets.simulated_target(32, sanitize=False)
    variant = next(each for each in operator.variants(target) if operator.labels(each)[axis] == value)
    with pytest.raises(ws.BuildError, match=message):
        find_or_build(operator.alone(variant, target))


@pytest.mark.parametrize(
    ("op", "text", "message"),
    [
        ("mx4_quantise", "axes: {dtype: {values: [double]}}", r":2: .*no operator 'mx4_quantise'\n.*'mx4_quantize'"),
        ("mx4_quantize", "", "adds nothing"),
        ("mx4_quantize", "axes: {dtyp: {values: [double]}}", r":3: .*no axis 'dtyp'\n.*'dtype'"),
        ("mx4_quantize", "axes: {scale_rule: {values: [rciel]}}", r":3: .*no 'rciel'\n.*'rceil'"),
        ("mx4_quantize", "axes: {smem_tier: {values: [999KiB]}}", r"more.yaml:3: no target can run"),
        ("mx4_quantize", "tiles: [{a: 1}]", "has no tiles"),
        ("mx4_quantize", "checks: []", "unknown key 'checks'"),
        ("tf32_mm", "axes: {tile_m: {values: [32]}}", "belongs to the tiles"),
        ("tf32_mm", "tiles: [{tile_m: 32}]", "give it engine, tile_m"),
    ],
)
def test_a_bad_extension_is_refused_and_changes_nothing(folder_with, op, text, message):
    with pytest.raises(ValueError, match=message):
        ws.load_ops(folder_with(text, op=op))
    assert not any(each.extensions for each in extensions._latest.values())


def test_each_shipped_spec_has_its_operators_name():
    assert {path.stem for path in ROOT.glob("specs/*.yaml")} == {"targets", *ws.generated.ops.__all__}
