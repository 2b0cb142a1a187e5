"""What a pickled TableBatchedEmbedding holds: its constructor's arguments, its checkpoint and two counters.

The first layout held the module's own objects instead. Such a pickle names Layout and Placed in layout.py, Storage,
Settings and HostTensor, so those names stay, and take their attributes without running any code.
"""

from collections.abc import Mapping
from typing import Any

import torch

from warpsmith._tbe import checkpoint
from warpsmith._tbe.storage import Storage
from warpsmith.generated.shared.tbe import Ledger

KEY = "_pickled"
LAYOUT = 2

Pickled = dict[str, Any]

_FIRST_LAYOUT = ("_layout", "_optimizer", "_on_bad_index", "_settings", "_storage", "_addresses", "_keys")


def pickled(arguments: Mapping[str, Any], storage: Storage) -> Pickled:
    storage.flush()
    counts = {} if storage.weights.is_meta else {"bad": int(storage.bad), **storage.cache_stats()._asdict()}
    return {"layout": LAYOUT, "arguments": dict(arguments), "counts": counts, **_packed(checkpoint.entries(storage))}


def take_from(state: dict[str, Any]) -> Pickled:
    """Leaves in `state` what is not ours: the attributes of any torch.nn.Module, and the user's."""
    stored: Pickled = state.pop(KEY) if KEY in state else _from_first_layout({n: state.pop(n) for n in _FIRST_LAYOUT})
    if stored["layout"] != LAYOUT:
        raise RuntimeError(f"this pickle has layout {stored['layout']}, which needs a newer release of Warpsmith")
    return stored


def restore(storage: Storage, stored: Pickled) -> None:
    """Fill a storage that is on the meta device.

    Buffers that are laid out as ours would be are adopted. So loading needs no second copy of the tables on the GPU,
    and a module in shared memory is still shared with the process that it was sent to.
    """
    views = {
        name: stored["buffers"][index].as_strided(*geometry) for name, (index, *geometry) in stored["views"].items()
    }
    planned, adopted = _packed(checkpoint.entries(storage)), {}
    if planned["views"] == stored["views"]:
        for ours, theirs in zip(planned["buffers"], stored["buffers"], strict=True):
            for name, tensor in storage.trained().items():
                if tensor.untyped_storage() is ours.untyped_storage() and theirs.shape == ours.shape:
                    adopted[name] = theirs.view(tensor.shape)
    storage.take_over(adopted, views.get("step", views["weight_0"]).device)
    if not storage.weights.is_meta:
        checkpoint.load(checkpoint.entries(storage), views, "")
        storage.bad.fill_(stored["counts"]["bad"])
        storage.ledger.copy_(torch.tensor([stored["counts"].get(name, 0) for name in Ledger._fields], device="cpu"))


def _packed(entries: Mapping[str, torch.Tensor]) -> Pickled:
    """Each storage once, and the entries as views of those. Plain pickle would store one for each view."""
    buffers: list[torch.Tensor] = []
    views, indices = {}, dict[int, int]()
    for name, entry in entries.items():
        storage = entry.untyped_storage()
        index = indices.setdefault(id(storage) if entry.is_meta else storage.data_ptr(), len(buffers))
        if index == len(buffers):
            buffers.append(entry.new_empty(0).set_(storage))
        views[name] = (index, tuple(entry.shape), entry.stride(), entry.storage_offset())
    return {"buffers": buffers, "views": views}


def _from_first_layout(state: Mapping[str, Any]) -> Pickled:
    """Nothing here may rely on today's classes, which only lend their names to the stored attributes."""
    layout, settings, storage = (vars(state[name]) for name in ("_layout", "_settings", "_storage"))
    optimizer, per_line = state["_optimizer"], 16 // layout["dtype"].itemsize
    host, host_states = (vars(storage[name])["cpu"] for name in ("host", "host_states"))
    tables, weights = [], {}
    states: dict[str, torch.Tensor] = {}
    for index, (_, first_key, rows, dim, location, stored_line, *_) in enumerate(layout["tables"]):
        tables.append((rows, dim, ("device", "host", "cached")[location]))
        flats = [host, *host_states] if location else [storage["weights"], *storage["element_states"]]
        start, width = stored_line * per_line, -(-dim // per_line) * per_line
        weights[f"weight_{index}"], *own = (
            flat[start : start + rows * width].view(rows, width)[:, :dim] for flat in flats
        )
        if optimizer:
            own += [storage["row_states"][first_key : first_key + rows]] * len(optimizer._row_states)
            names = (*optimizer._element_states, *optimizer._row_states)
            states |= {f"{optimizer._variant}_{name}_{index}": view for name, view in zip(names, own, strict=True)}
    entries = {"format_version": torch.tensor(1, device="cpu"), **weights, **states}
    if optimizer:
        entries |= dict(
            zip(("step", "seed", "learning_rate"), (*storage["progress"], *storage["learning_rate"]), strict=True)
        )
    arguments = {
        **settings,
        "tables": tables,
        "feature_table_map": layout["table_of_feature"],
        "dtype": layout["dtype"],
        "optimizer": optimizer,
        "cache_rows": layout["slots"],
        "on_bad_index": state["_on_bad_index"],
        "update": "backward",
    }
    counts = {}
    if not storage["bad"].is_meta:
        names = ("bad", "hits", "misses", "no_slot", "evictions", "write_backs")
        counts = dict(zip(names, [int(storage["bad"][0]), *storage["ledger"][:5].tolist()], strict=True))
    return {"layout": LAYOUT, "arguments": arguments, "counts": counts, **_packed(entries)}
