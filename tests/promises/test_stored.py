"""What users stored with a release opens, whole, and goes on as it would have then."""

import runpy
import shutil

import pytest
import torch
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import get_state_dict, set_state_dict

import warpsmith as ws
from promises import record
from promises.releases import RELEASES, each_release


def assert_goes_on(module, expected):
    found = {"output": record.step(module), "state": record.snapshot(module)}
    assert_alike(found["output"], expected["output"])
    assert_alike(found["state"], expected["state"])


def assert_alike(found, expected):
    """Within one rounding of each tensor's own dtype, since PyTorch's kernels differ from one CPU to the next."""
    if not isinstance(expected, torch.Tensor):
        assert found.keys() == expected.keys()
        return [assert_alike(found[name], expected[name]) for name in expected]
    rtol = {torch.bfloat16: 2**-7, torch.float16: 2**-10, torch.float32: 1e-5}.get(expected.dtype, 0)
    return torch.testing.assert_close(found, expected, rtol=rtol, atol=1e-7 if rtol else 0)


def each_release_with(folder):
    releases = [release for release in RELEASES if (release / folder).is_dir()]
    assert releases
    return pytest.mark.parametrize("release", releases, ids=lambda release: release.name)


@each_release_with("run")
@pytest.mark.parametrize("way", ["pickled", "state_dicts", "dcp"])
def test_a_run_with_a_table_optimizer(release, way):
    model, optimizers = run = record.stepped_run()
    if way == "pickled":
        run = torch.load(release / "run/pickled.pt", weights_only=False)
    elif way == "state_dicts":
        for each, state in zip((model, *optimizers), torch.load(release / "run/state_dicts.pt"), strict=True):
            each.load_state_dict(state)
    else:
        dcp.load(
            state := dict(zip(("model", "optimizers"), get_state_dict(*run), strict=True)),
            checkpoint_id=release / "run/dcp",
        )
        set_state_dict(*run, model_state_dict=state["model"], optim_state_dict=state["optimizers"])
    record.train(*run)
    assert_alike(record.snapshot(run[0]), torch.load(release / "run/next.pt"))


@each_release_with("quantised")
@pytest.mark.parametrize("name", ["tables", *record.FORMATS])
def test_quantised_modules(release, name):
    stored = torch.load(release / f"quantised/{name}.pt", weights_only=False)
    loaded = record.served_tables() if name == "tables" else record.quantised_layers(name)
    loaded.load_state_dict(stored["state"])
    for module in (stored["module"], loaded):
        torch.testing.assert_close(record.snapshot(module), stored["state"], rtol=0, atol=0)
        assert_alike(module(*record.BATCH) if name == "tables" else record.run_layers(module), stored["output"])


@each_release_with("grouped")
def test_shared_declarations(release, tmp_path):
    ops = ws.load_ops(shutil.copytree(release / "grouped", tmp_path / "grouped"))
    assert ops.Span._fields == ("begin", "end", "sign") and callable(ops.span_sums)


@each_release
@pytest.mark.parametrize("optimizer", record.OPTIMIZERS)
def test_checkpoints(release, optimizer):
    module, stored = record.tables(record.OPTIMIZERS[optimizer]), torch.load(release / f"checkpoints/{optimizer}.pt")
    module.load_state_dict(stored)
    torch.testing.assert_close(record.snapshot(module), dict(stored), rtol=0, atol=0)
    assert_goes_on(module, torch.load(release / f"checkpoints/{optimizer}.next.pt"))


@each_release
@pytest.mark.parametrize("name", ["cached", "parameters", "fbgemm"])
def test_pickled_modules(release, name):
    module = torch.load(release / f"modules/{name}.pt", weights_only=False)
    expected = torch.load(release / f"modules/{name}.next.pt")
    assert repr(module) == expected["repr"]
    if name == "cached":
        assert (module.bad_index_count(), *module.cache_stats()) == expected["counts"]
    assert_goes_on(module, expected)


@each_release
@pytest.mark.gpu
def test_a_pickled_module_loads_onto_a_gpu(release):
    module = torch.load(release / "modules/cached.pt", weights_only=False, map_location="cuda")
    output = record.step(module, [tensor.cuda() for tensor in record.BATCH])
    torch.testing.assert_close(output.cpu(), torch.load(release / "modules/cached.next.pt")["output"])


@each_release
def test_mx4_bytes(release, device):
    stored = torch.load(release / "mx4.pt", map_location=device)
    data, scales = stored["planar"]
    planar = data.view(torch.float4_e2m1fn_x2), scales.view(torch.float8_e8m0fnu)
    assert torch.equal(ws.mx4_dequantize(stored["packed"]), stored["from_packed"])
    assert torch.equal(ws.mxfp4_dequantize(*planar), stored["from_planar"])
    assert torch.equal(ws.mx4_quantize(stored["x"]), stored["packed"])
    assert torch.equal(ws.mxfp4_quantize(stored["x"])[0].view(torch.uint8), data)


@each_release
@pytest.mark.parametrize("name", ["scale", "every_primitive"])
@pytest.mark.slow
def test_a_users_folder_passes_its_own_test(release, name, tmp_path):
    folder = shutil.copytree(release / name, tmp_path / name)
    assert (folder / f"generated/ops/{name}.py").is_file()
    runpy.run_path(str(folder / f"test_{name}.py"))["test_every_variant_matches_the_reference"]()


@each_release
@pytest.mark.slow
def test_copies_of_the_shipped_specs(release, tmp_path):
    copies = ws.load_ops(shutil.copytree(release / "copied", tmp_path / "copied"))
    x, ids = torch.randn(2, 3, 64), torch.tensor([[0, 2, 2], [1, 2, 0]])
    xq, scale = ws.quantize_fp8_per_row(x)
    calls = {
        "embedding_dense_backward": (x, ids, 4),
        "f8f8bf16_rowwise_batched": (xq, xq, scale, scale),
        "mx4_dequantize": (ws.mx4_quantize(x),),
        "mx4_quantize": (x,),
        "mxfp4_dequantize": ws.mxfp4_quantize(x),
        "mxfp4_quantize": (x,),
        "quantize_fp8_per_row": (x,),
        "quantize_rows": (x, 4),
        "dequantize_rows": (ws.quantize_rows(x, 4), 4),
    }
    calls = {name: calls[name] for name in copies.__all__}

    def as_bytes(op, arguments):
        result = op(*arguments)
        return [each.view(torch.uint8).tolist() for each in (result if isinstance(result, tuple) else [result])]

    for name, arguments in calls.items():
        assert as_bytes(getattr(copies, name), arguments) == as_bytes(getattr(ws, name), arguments)
        with ws.simulate(sanitize=True), ws.force_variant(path="sorted"):
            assert as_bytes(getattr(copies, name), arguments) == as_bytes(getattr(ws, name), arguments)
