"""A module's storage, anew, with another capacity for one keyed table."""

import torch

from warpsmith._families.tbe.layout import Layout
from warpsmith._families.tbe.storage import Storage

_ELEMENTS_AT_ONCE = 2**24


def resized(old: Storage, layout: Layout, table: int) -> Storage:
    """The table's keys move to its first rows, in the order that they had. The old storage stays as it is."""
    new = Storage(layout, old.optimizer, torch.device("meta"))
    assert old.key_map and new.key_map
    if old.weights.is_meta:
        return new
    kept = old.key_map.by_row(table)[2].nonzero()[:, 0]
    if len(kept) > (capacity := layout.tables[table].rows):
        raise ValueError(f"rows is {capacity}; expected at least {len(kept)}, as table {table} has that many keys")
    old.flush()
    new.take_over({}, old.device)
    for name in ("progress", "learning_rate", "bad", "ledger"):
        getattr(new, name).copy_(getattr(old, name))
    new.key_map.take_from(old.key_map, resized=table)
    new.key_map.note_overwrite(table)
    for index in range(len(layout.tables)):
        sources, targets = (each.plain_views(index) for each in (old, new))
        if index == table:
            sources, targets = [*sources, *old.key_map.by_row(table)], [*targets, *new.key_map.by_row(table)]
        for source, target in zip(sources, targets, strict=True):
            if index != table:
                target.copy_(source)
                continue
            count = max(_ELEMENTS_AT_ONCE // source[0].numel(), 1)
            for rows, part in zip(kept.split(count), target[: len(kept)].split(count), strict=True):
                part.copy_(source[rows.to(source.device)])
    new.key_map.refresh()
    return new
