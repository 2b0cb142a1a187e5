"""From an edit to a result: golden files, --compile, header templates, inspect, and what errors blame."""

import re
import shutil

import pytest
import torch

import warpsmith as ws
from fixtures.features.generated.ops import pad
from fixtures.grouped.generated.ops import polynomial
from support import GOLDEN_FIXTURE, ROOT, edit, run_python
from warpsmith._cli import main


@pytest.fixture
def folder(tmp_path):
    assert main(["new", str(tmp_path / "scale")]) == 0
    return tmp_path / "scale"


@pytest.fixture
def with_threads(folder):
    """Its kernel refuses a block of 48 threads."""
    edit(folder / "specs/scale.yaml", "axes:", "axes:\n  threads: {bind: call, values: [64, 48, 128]}")
    edit(folder / "templates/scale.h", "constexpr int kThreads = 256;", "")
    edit(folder / "templates/scale.h", "kThreads", "Call::threads")
    edit(
        folder / "templates/scale.h",
        "  if (i >=",
        '  static_assert(Call::threads % 32 == 0, "whole warps");\n  if (i >=',
    )
    return folder


def test_after_an_edit_the_scaffolds_golden_test_fails_until_the_folder_is_generated(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.parent)
    edit(folder / "specs/scale.yaml", "float16, bfloat16]", "float16]")
    assert pytest.main(["scale", "--import-mode=prepend", "-k", "generated", "-p", "no:cacheprovider"]) == 1
    output = capsys.readouterr().out
    assert "scale: -2 variants, with dtype=bfloat16" in output and f"run warpsmith generate {folder}" in output
    assert main(["generate", "scale"]) == 0
    ws.testing.check_generated("scale")


@pytest.mark.slow
def test_a_bad_variant_spares_the_others_and_is_blamed_by_its_line(with_threads):
    scale, x = ws.load_ops(with_threads).scale, torch.ones(3)
    blame = r"specs/scale.yaml:18: threads=48 of scale in .* for \w+ did not build:\n.*scale.h:\d+.*whole warps"
    with ws.simulate():
        assert scale(x).tolist() == [2, 2, 2]
        with ws.force_variant(scale, threads=48), pytest.raises(ws.BuildError, match=blame):
            scale(x)
    assert re.search(blame, run_python(ROOT / "build.py", with_threads, "--compile", status=2))


@pytest.mark.slow
def test_compile_follows_headers_and_blames_no_value_for_a_fault_of_all(folder, capfd):
    assert main(["generate", str(folder), "--compile"]) == 0
    assert "compiled: scale" in capfd.readouterr().out
    edit(folder / "templates/scale.h", "call.factor", "call.facter")
    assert main(["generate", str(folder), "--compile"]) == 2
    assert "facter" in (errors := capfd.readouterr().err) and "scale.yaml" not in errors


def test_a_header_template_is_rendered_for_each_library(kernel_target):
    ws.testing.check_operator(polynomial, sizes=[{"N": 70}], targets=[kernel_target])
    for degree in (2, 3):
        header = GOLDEN_FIXTURE / f"generated/headers/polynomial-float32-degree{degree}-warp64/polynomial.h"
        assert header.read_text().count("sum = (sum + 1)") == degree


@pytest.mark.parametrize(
    ("new", "problem"),
    [
        ("range(degree * threads)", "'threads' is undefined"),
        ("range(degree", "unexpected"),
        ("range(degree // 0)", "by zero"),
        ("degree.__class__.mro()", "unsafe"),
    ],
)
def test_a_mistake_in_a_header_template_names_its_line(tmp_path, new, problem):
    folder = shutil.copytree(GOLDEN_FIXTURE, tmp_path / "copy")
    edit(folder / "templates/polynomial.h.j2", "range(degree)", new)
    with pytest.raises(ValueError, match=rf"templates/polynomial.h.j2:14: .*cannot be rendered: .*{problem}"):
        ws.load_ops(folder)


@pytest.mark.slow
@pytest.mark.parametrize(
    "target", [pytest.param("sm_90a", marks=pytest.mark.nvcc), pytest.param("gfx942", marks=pytest.mark.hipcc)]
)
def test_inspect_gives_each_variant_its_own_kernels_resources(with_threads, target, capsys):
    edit(with_threads / "specs/scale.yaml", "48, ", "")
    uses = (
        "__shared__ float tile[Call::threads];\n  tile[threadIdx.x] = call.K, __syncthreads(), call.factor = tile[1];\n"
    )
    uses += "  if constexpr (Call::threads == 128) "
    uses += "{ volatile float own[50]; own[call.K] = 1, call.factor += own[call.rows]; }"
    edit(with_threads / "templates/scale.h", "if (i >=", f"{uses}\n  if (i >=")
    capsys.readouterr()
    assert main(["inspect", str(with_threads), "dtype=float16", "--target", target]) == 0
    head, small, large = (line.split() for line in capsys.readouterr().out.splitlines()[1:])
    assert head == ["threads", "kernel", "registers", "spills", "stack", "static", "smem"]
    assert small[:2] + small[3:] == ["64", "kernel", "0", "0", "256"] and 0 < int(small[2]) < 64
    assert large[0] == "128" and int(large[4]) >= 200 and large[5] == "512"


@pytest.mark.parametrize(
    ("options", "text"),
    [
        (["--source"], 'WS_VARIANT("float32"'),
        pytest.param(["--ptx", "--target", "sm_80"], ".target sm_80", marks=pytest.mark.nvcc),
        pytest.param(["--sass", "--target", "gfx942"], "v_mul_f32", marks=pytest.mark.hipcc),
        pytest.param(["--sass", "--target", "sm_80"], "FMUL", marks=pytest.mark.nvdisasm),
    ],
)
def test_inspect_prints_code(folder, options, text, capsys):
    assert main(["inspect", str(folder), "dtype=float32", *options]) == 0
    assert text in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["size=8"], "no 'size'; expected AXIS=VALUE"),
        (["--ptx", "--target", "gfx942"], "gfx942 has no PTX"),
        (["warp_size=64", "--target", "sm_80"], "no variant"),
    ],
)
def test_inspect_refuses(options, message, capsys):
    assert main(["inspect", "mx4_quantize", *options]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.nvcc
def test_what_a_specs_flags_make_the_compiler_say_is_shown(folder, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "cache"))
    edit(folder / "specs/scale.yaml", "scale.h,", "scale.h, flags: {cuda: [-Xptxas=-v]},")
    assert main(["prebuild", str(folder), "--target", "sm_80"]) == 0
    assert re.search(r"ptxas info +: Used \d+ registers", errors := capsys.readouterr().err) and "ninja" not in errors


@pytest.mark.slow
def test_check_operator_simulates_hopper_on_request(folder):
    edit(folder / "specs/scale.yaml", "axes:", "require: [{rule: wgmma in target.features, why: so}]\naxes:")
    edit(folder / "templates/scale.h", "(call.factor)", "(call.factor + (call.K == 37))")
    scale = ws.load_ops(folder).scale
    ws.testing.check_operator(scale, targets=["sm_90a"], sizes=[{"rows": 2, "K": 5}])
    with pytest.raises(AssertionError, match=r"simulated sm_90a.*y differs"):
        ws.testing.check_operator(scale, targets=["sm_90a"])


@pytest.mark.slow
def test_a_case_that_the_reference_refuses_is_blamed_with_the_remedy(folder):
    edit(folder / "reference.py", "    return x * factor", "    x[:, 0]\n    return x * factor")
    message = (
        r"^the case \(rows=2, K=0\), which check_operator made up, .* the reference raises IndexError.*\n.*`checks`"
    )
    with pytest.raises(AssertionError, match=message):
        ws.testing.check_operator(ws.load_ops(folder).scale, sizes=[{"rows": 2, "K": 5}], targets=["sm_80"])
    edit(folder / "specs/scale.yaml", "axes:", "checks: [{rule: K > 0, why: a row has a first column}]\naxes:")
    ws.testing.check_operator(ws.load_ops(folder).scale, sizes=[{"rows": 2, "K": 5}], targets=["sm_80"])


@pytest.mark.parametrize(
    ("view", "remedy"),
    [
        (lambda kv: kv[:, 0], "`layout: rows` would"),
        (lambda kv: kv[..., 0], "`layout: any` would"),
        (lambda kv: kv.flatten()[1:9].view(2, 4), "`align: 1` would"),
        (lambda kv: kv[:, 0, 1:], "`layout: rows` and `align: 1` would"),
    ],
)
def test_explain_names_each_copy_and_the_layout_that_avoids_it(project, view, remedy):
    edit(project / "specs/fill.yaml", "shape: [n]", "shape: [m, n]")
    fill, x = ws.load_ops(project).fill, view(torch.zeros(6, 2, 8))
    with ws.simulate():
        assert f"x is copied in and out at each call ({x.nbytes} bytes): a kernel for {remedy}" in str(
            ws.explain(fill, x, 1.0)
        )
        assert not ws.explain(fill, x.clone(memory_format=torch.contiguous_format), 1.0).copies
        assert list(ws.explain(pad, torch.ones(2, 5).t(), torch.arange(6)[::2], 1).copies) == ["offsets"]
