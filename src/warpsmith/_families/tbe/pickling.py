"""What a pickled TableBatchedEmbedding holds: its constructor's arguments, its checkpoint and its counters."""

from collections.abc import Mapping
from typing import Any

import torch

from warpsmith._families import migrations
from warpsmith._families.tbe import checkpoint
from warpsmith._families.tbe.storage import Storage
from warpsmith.generated.shared.tbe import Ledger

KEY = "_pickled"
LAYOUT = 2

Pickled = dict[str, Any]


def pickled(arguments: Mapping[str, Any], storage: Storage) -> Pickled:
    storage.flush()
    counts: dict[str, Any] = (
        {} if storage.weights.is_meta else {"bad": int(storage.bad), **storage.cache_stats()._asdict()}
    )
    if storage.key_map and counts:
        counts["keys"] = storage.key_map.operands.ledgers.tolist()
    return {"layout": LAYOUT, "arguments": dict(arguments), "counts": counts, **_packed(checkpoint.entries(storage))}


def take_from(state: dict[str, Any]) -> Pickled:
    """Leaves in `state` what is not ours: the attributes of any torch.nn.Module, and the user's."""
    if KEY not in state:
        arguments, counts, entries = migrations.take_first_layout(state)
        return {"layout": LAYOUT, "arguments": arguments, "counts": counts, **_packed(entries)}
    stored: Pickled = state.pop(KEY)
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
        if key_map := storage.key_map:
            key_map.operands.ledgers.copy_(torch.tensor(stored["counts"]["keys"], device="cpu"))
            for table in key_map.keyed:
                key_map.note_overwrite(table)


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
