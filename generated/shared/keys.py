# Generated from specs/shared/keys.yaml by build.py. Do not edit.
"""The declarations of keys, as Python has them."""

import enum as _enum
import typing as _typing

import torch

BUCKET_WORDS = 8
SET_WAYS = 8
MOST_USES = 63
GRADES = 4096


class Ids(_enum.IntEnum):
    ROWS = 0
    KEYS = 1
    PRUNED = 2


class Eviction(_enum.IntEnum):
    NEVER = 0
    LRU = 1
    LFU = 2


class MappedTable(_typing.NamedTuple):
    ids: int
    rows: int  # Its capacity, or the length of a pruned table's remapping.
    first_row: int  # Among those of all keyed tables, or among all remappings.
    first_bucket: int
    buckets: int
    row_bits: int  # Of an entry of the index, which hold its row plus one. The others are of the key's hash.
    admit_after: int
    eviction: int
    first_set: int
    sets: int


class KeyLedger(_typing.NamedTuple):
    filled: int  # No row from this one on has a key.
    inserts: int
    evictions: int
    refusals: int


class Grant(_typing.NamedTuple):
    """A row that a key has just been given."""

    table: int
    row: int  # It is -1 for a key that was refused.
    key: int


class KeyMap(_typing.NamedTuple):
    """Which key owns each row of a module's keyed tables. The kernels trust its layout."""

    mapped: torch.Tensor
    table_of_feature: torch.Tensor
    most_rows: int  # Of any keyed table.
    remappings: torch.Tensor
    keys: torch.Tensor
    stamps: torch.Tensor  # The tick at which each row was last used or changed.
    uses: torch.Tensor  # How many batches have used each row, or 0 if it is free.
    hash_index: torch.Tensor  # It follows from the keys and the uses.
    sightings: torch.Tensor  # How often keys without a row have been seen.
    ledgers: torch.Tensor
    tick: torch.Tensor  # Counts the lookups that can train.
