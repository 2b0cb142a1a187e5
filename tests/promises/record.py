"""Store what a release's users could store, and its public surface: python -m promises.record FOLDER.

Run it once for each release, with that release's src/ and this tests/ on PYTHONPATH. Its output is never edited.
"""

import json
import shutil
import sys
from pathlib import Path

import torch
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import get_state_dict

import warpsmith as ws
from promises import surface
from warpsmith._cli import main

OPTIMIZERS = {
    "none": None,
    "sgd": ws.optim.SGD(0.1),
    "adagrad": ws.optim.Adagrad(0.1),
    "rowwise_adagrad": ws.optim.RowwiseAdagrad(lr=0.1, weight_decay=0.01),
    "adam": ws.optim.Adam(lr=0.1),
    "partial_rowwise_adam": ws.optim.PartialRowwiseAdam(lr=0.1),
    "lamb": ws.optim.Lamb(lr=0.1),
}
FORMATS = ("fp8_row", "fp8_block", "mxfp4")
BATCH = torch.tensor([1, 5, 5, 0, 2, 3, 1, 1]), torch.tensor([0, 1, 3, 4, 6, 6, 8])


def tables(optimizer):
    shapes = [ws.Table(6, 3), ws.Table(4, 9)]
    return ws.TableBatchedEmbedding(shapes, feature_table_map=[0, 1, 0], dtype=torch.float16, optimizer=optimizer)


def step(module, batch=BATCH):
    module.zero_grad()
    output = module(*batch)
    output.float().square().sum().backward()
    return output.detach()


def snapshot(module):
    return {name: tensor.clone() for name, tensor in module.state_dict().items()}


def whole_modules():
    fb = ws.compat.fbgemm
    mixed = [ws.Table(40, 5, "cached"), ws.Table(6, 8), ws.Table(7, 3, "host")]
    options = {"pooling": "mean", "dtype": torch.bfloat16, "output_dtype": torch.float16, "max_gradient": 0.5}
    options |= {"cache_rows": 32, "cache_policy": "lru", "on_bad_index": "ignore"}
    specs = [(8, 4, location, fb.ComputeDevice.CUDA) for location in fb.EmbeddingLocation if location.value < 3]
    compat = fb.SplitTableBatchedEmbeddingBagsCodegen(specs, optimizer=fb.OptimType.EXACT_ADAGRAD, device="cpu")
    compat.init_embedding_weights_uniform(-1, 1)
    return {
        "cached": ws.TableBatchedEmbedding(mixed, optimizer=OPTIMIZERS["partial_rowwise_adam"], **options),
        "parameters": tables(None),
        "fbgemm": compat,
    }


def served_tables():
    return ws.QuantizedTableBatchedEmbedding(
        [ws.Table(6, 3), ws.Table(4, 9, "host")], bits=[4, 8], feature_table_map=[0, 1, 0]
    )


def quantised_layers(format):
    up, down, weight = (ws.quantize_weight(torch.randn(shape), format) for shape in [(2, 64, 32), (2, 32, 32), (8, 32)])
    experts = ws.nn.QuantizedExperts(up, down, down_bias=torch.randn(2, 32))
    return torch.nn.ModuleList([experts, ws.nn.QuantizedLinear(weight, torch.randn(8))])


def run_layers(layers):
    x = torch.linspace(-1, 1, 64, dtype=torch.bfloat16).view(2, 32)
    return layers[1](layers[0](x, torch.tensor([[0, 1], [1, 0]]), torch.full((2, 2), 0.5)))


def stepped_run():
    """A model whose tables have update="step", and its two optimizers."""
    module = ws.TableBatchedEmbedding([ws.Table(6, 3)] * 3, optimizer=OPTIMIZERS["adam"], update="step")
    model = torch.nn.ModuleList([module, torch.nn.Linear(9, 1)])
    return model, [torch.optim.Adam(model.parameters()), ws.optim.TableOptimizer(model)]


def train(model, optimizers):
    model[1](model[0](*BATCH)).square().sum().backward()
    for optimizer in optimizers:
        optimizer.step()
        optimizer.zero_grad()


def _save(value, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(value, path)


def _record_tables(folder):
    for name, optimizer in OPTIMIZERS.items():
        step(module := tables(optimizer))
        _save(module.state_dict(), folder / f"checkpoints/{name}.pt")
        _save({"output": step(module), "state": snapshot(module)}, folder / f"checkpoints/{name}.next.pt")
    for name, module in whole_modules().items():
        step(module)
        if name == "cached":
            module.set_learning_rate(0.25)
            step(module, (BATCH[0] + 4, BATCH[1]))  # leaves dirty rows in the cache, and counts bad indices
        _save(module, folder / f"modules/{name}.pt")
        counts = (module.bad_index_count(), *module.cache_stats()) if name == "cached" else None
        after = {"counts": counts, "repr": repr(module), "output": step(module), "state": snapshot(module)}
        _save(after, folder / f"modules/{name}.next.pt")


def _record_run(folder):
    model, optimizers = run = stepped_run()
    optimizers[1].param_groups[0]["lr"] = 0.3
    train(*run)
    _save(run, folder / "run/pickled.pt")
    _save([each.state_dict() for each in (model, *optimizers)], folder / "run/state_dicts.pt")
    dcp.save(dict(zip(("model", "optimizers"), get_state_dict(*run), strict=True)), checkpoint_id=folder / "run/dcp")
    train(*run)
    _save(snapshot(model), folder / "run/next.pt")


def _record_quantised(folder):
    served = served_tables()
    for packed, dim, bits in zip(served.packed_weights(), (3, 9), (4, 8), strict=True):
        packed.copy_(ws.quantize_rows(torch.randn(len(packed), dim), bits))
    _save({"module": served, "state": snapshot(served), "output": served(*BATCH)}, folder / "quantised/tables.pt")
    for format in FORMATS:
        layers = quantised_layers(format)
        stored = {"module": layers, "state": snapshot(layers), "output": run_layers(layers)}
        _save(stored, folder / f"quantised/{format}.pt")


def _record_mx4(folder):
    x = torch.randn(3, 70) * torch.tensor([[1e-3], [1], [500]])
    packed, planar = ws.mx4_quantize(x), ws.mxfp4_quantize(x)
    stored = {"x": x, "packed": packed, "planar": [part.view(torch.uint8) for part in planar]}
    stored |= {"from_packed": ws.mx4_dequantize(packed), "from_planar": ws.mxfp4_dequantize(*planar)}
    _save(stored, folder / "mx4.pt")


def _record_folders(folder):
    main(["new", str(folder / "scale")])
    shutil.copytree(Path(__file__).with_name("every_primitive"), folder / "every_primitive")
    main(["generate", str(folder / "every_primitive")])
    grouped = Path(__file__).parents[1] / "fixtures/grouped"  # it has shared declarations
    shutil.copytree(grouped, folder / "grouped", ignore=shutil.ignore_patterns("generated"))
    for own in ("scale", "every_primitive"):
        (folder / own / "compile_flags.txt").unlink()  # it has this machine's paths
    # Users start their own specs from copies of ours.
    (folder / "copied/specs").mkdir(parents=True)
    for spec in (Path(ws.__file__).parent / "specs").glob("*.yaml"):
        if spec.stem != "targets" and not surface.PRIVATE_OPERATOR.search(spec.stem):
            shutil.copy(spec, folder / "copied/specs")


if __name__ == "__main__":
    torch.manual_seed(0)
    (release := Path(sys.argv[1])).mkdir()
    public = {"names": {suffix: surface.names(suffix) for suffix in surface.MODULES}, "schemas": surface.schemas()}
    public |= {"commands": surface.commands(), "spec_keys": surface.spec_keys()}
    (release / "surface.json").write_text(json.dumps(public, indent=1) + "\n")
    _record_tables(release)
    _record_run(release)
    _record_quantised(release)
    _record_mx4(release)
    _record_folders(release)
