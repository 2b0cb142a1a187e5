"""QuantizedTableBatchedEmbedding."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import torch

from warpsmith._core.live_views import Keeper, current, live
from warpsmith._core.locks import Lock
from warpsmith._core.runtime.checks import check_dtype, check_tensor, expect
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.runtime.staging import write_back
from warpsmith._core.torch_private import is_exporting
from warpsmith._families.packed.conversion import ELEMENTS_AT_ONCE, packed_rows
from warpsmith._families.packed.lookups import Lookups
from warpsmith._families.packed.reference import as_packed, row_bytes
from warpsmith._families.packed.storage import Storage
from warpsmith._families.packed.turns import Turns
from warpsmith._families.tbe import bad_indices, checkpoint, exported
from warpsmith._families.tbe.aliases import apart
from warpsmith._families.tbe.exports import Placement, Rows
from warpsmith._families.tbe.exposure import Exposed
from warpsmith._families.tbe.key_map import checked_keyed, is_keyed
from warpsmith._families.tbe.layout import DEVICE, Keys, Layout, Table, checked_map, restored, stored
from warpsmith._families.tbe.module import TableBatchedEmbedding
from warpsmith._families.tbe.opaque import Handle
from warpsmith._families.tbe.row_access import RowIds, checked_ids, copy_on, rows_of_keys
from warpsmith.generated.ops import packed_lookup, tbe_find_keys
from warpsmith.generated.shared.tbe import BadIndices, Batch

_BITS = (16, 8, 4, 2)
_PICKLE_LAYOUT = 1
_REBUILT = ("_arguments", "_compiled_call_impl", "_getters", "_handle", "_importing", "_layout", "_lookups", "_storage")


class QuantizedTableBatchedEmbedding(Exposed):
    """Many tables of 16, 8, 4 or 2 bits for serving, looked up in one launch. Every value starts as zero.

    Args:
        tables: The tables, on the "device" or the "host".
        bits: 16, for float16 rows, or 8, 4 or 2: for all tables or for each.
        feature_table_map: The table of each feature. By default, feature t reads table t.
        pooling: "sum" or "mean" give [batch, sum of the features' dims]; "none" gives [indices, dim].
        output_dtype: The type of the result. Sums are taken in float32 either way.
        on_bad_index: "raise_later", "raise", "warn" or "ignore", as for TableBatchedEmbedding.
        device: By default, torch's default device.
        index_remapping: For each table None, or if it is pruned, the row of each id. An id with -1 reads as zeros.
    """

    _allows_holes = False  # an index of -1 is skipped in silence, as FBGEMM's interface needs
    _row_alignment: int | None = None  # with it, rows lie as in FBGEMM

    def __init__(
        self,
        tables: Sequence[Table],
        *,
        bits: int | Sequence[int] = 8,
        feature_table_map: Sequence[int] | None = None,
        pooling: str = "sum",
        output_dtype: torch.dtype = torch.float16,
        on_bad_index: str = "raise_later",
        device: torch.device | str | int | None = None,
        index_remapping: Sequence[torch.Tensor | None] | None = None,
    ) -> None:
        super().__init__()
        for name, value in [("pooling", pooling), ("output_dtype", output_dtype)]:
            OPERATORS["packed_lookup"].axes[name].check(value, name)
        bad_indices.check_mode(on_bad_index)
        tables = [expect("an item of tables", table, Table) for table in tables]
        if any(table.location == "cached" for table in tables):
            raise ValueError("a table's location is 'cached'; expected 'device' or 'host', which need no cache")
        tables = [
            dataclasses.replace(table, keys=table.keys and Keys()) for table in tables
        ]  # it admits and evicts none
        features = checked_map(feature_table_map, len(tables))
        self._layout = Layout(tables, features, torch.uint8, pooling != "none", slots=0)
        self._arguments: dict[str, Any] = {
            "tables": [stored(table) for table in tables],
            "bits": _checked_bits(bits, len(tables)),
            "feature_table_map": features,
            "pooling": pooling,
            "output_dtype": output_dtype,
            "on_bad_index": on_bad_index,
        }
        self._importing, remappings = Lock(), _checked_remappings(index_remapping, tables)
        self._layout.pruned_from = [0 if each is None else len(each) for each in remappings]
        self._place_on(torch.get_default_device() if device is None else torch.device(device))
        for table, remapping in enumerate(remappings):
            if remapping is not None:
                self._getters[f"remapping_{table}"]().copy_(remapping)

    @classmethod
    def from_float(
        cls,
        module: torch.nn.Module,
        *,
        bits: int | Sequence[int] = 8,
        output_dtype: torch.dtype = torch.float16,
        device: torch.device | str | int | None = None,
    ) -> "QuantizedTableBatchedEmbedding":
        """From a TableBatchedEmbedding, or from warpsmith.compat.fbgemm's module around one, a few rows at a time.

        Keys, features, pooling and on_bad_index stay, as by default does the device.
        A cached table is served from the host.
        """
        inner = module.tables if hasattr(module, "embedding_specs") else module
        source = expect("module", inner, TableBatchedEmbedding)
        if source._storage.weights.is_meta:
            raise ValueError("module is on the meta device; expected one that has weights")
        given = source._arguments
        tables = [
            dataclasses.replace(each, location=each.location.replace("cached", "host"))
            for each in map(restored, given["tables"])
        ]
        kept = {name: given[name] for name in ("feature_table_map", "pooling", "on_bad_index")}
        place = source._storage.device if device is None else device
        served = cls(tables, bits=bits, output_dtype=output_dtype, device=place, **kept)
        if source._allows_holes:
            served._allow_holes()
        for index, (weights, table) in enumerate(zip(source.table_weights(), tables, strict=True)):
            served._fill(index, weights.split(ELEMENTS_AT_ONCE // table.dim))
            if table.keys and (key_map := source._storage.key_map):
                keys, _, uses = key_map.by_row(index)
                served._set_keys(index, keys, uses)
        return served

    def forward(
        self, indices: torch.Tensor, offsets: torch.Tensor, per_sample_weights: torch.Tensor | None = None
    ) -> torch.Tensor:
        """With T features and a batch of B, bag (t, b) is indices[offsets[t * B + b] : offsets[t * B + b + 1]]."""
        weights, arguments = per_sample_weights, self._arguments
        if weights is not None and expect("per_sample_weights", weights, torch.Tensor).is_floating_point():
            weights = weights.float()
        batch, mode = Batch(indices, offsets, arguments["pooling"], weights), arguments["on_bad_index"]
        if not torch.compiler.is_compiling():
            return self._lookups.forward(batch)
        storage, dtype, holes = self._storage, arguments["output_dtype"], self._allows_holes
        if is_exporting():
            if storage.key_map:
                batch, holes = batch._replace(indices=tbe_find_keys(storage.key_map.operands, batch, holes)), True
            return exported.look_up(
                self, mode, "packed_lookup", storage.operands, batch, dtype, BadIndices(None, None, holes)
            )
        if mode != "ignore" or storage.key_map:
            return self._handle.forward(indices, offsets, weights, None)
        return packed_lookup(storage.operands, batch, dtype, BadIndices(storage.bad, None, holes))

    def write_rows(self, table: int, rows: RowIds, packed: torch.Tensor) -> None:
        """Replace rows with quantize_rows' result, without synchronising. Of a row named twice, the last counts.

        A keyed table takes keys, and a pruned one its own rows.
        """
        storage, alarm, layout = self._storage, self._lookups.alarm, self._layout
        takes_keys = is_keyed(layout, table)
        ids = checked_ids(layout, table, rows, alarm.checks_at_once(rows) and not takes_keys, storage.device)
        shape = len(ids), row_bytes(storage.tables[table].dim, storage.tables[table].bits)
        check_tensor("packed", expect("packed", packed, torch.Tensor), shape, torch.uint8, packed.device)
        with self._lookups.turns.writing() if takes_keys else nullcontext():
            if takes_keys and storage.key_map:
                ids = rows_of_keys(storage.key_map, layout, table, ids, alarm.raises_at_once)[1]
            alarm.count(storage.write(table, ids, copy_on(storage.device, packed, torch.uint8)))

    def import_rows(self, table: int, rows: Rows, *, replace: bool = False) -> None:
        """Apply a trainer's export to a keyed table, whole or not at all. Each lookup sees all of it or none.

        Other threads and streams go on with lookups while it is checked and quantised. This thread waits for its own.
        With `replace`, every key that `rows` lacks is removed.
        """
        storage, turns = self._storage, self._lookups.turns
        own = storage.tables[checked_keyed(self._layout, table, "import_rows")]
        assert storage.key_map
        with self._importing:
            with turns:  # which makes this stream wait for the last import
                storage.key_map.refresh()
            placement = Placement.of(storage.key_map, table, own.dim, rows, replace)
            count = ELEMENTS_AT_ONCE // own.dim
            pieces = [
                storage.as_stored(table, packed_rows(piece, own.bits, storage.device, table, index * count))
                for index, piece in enumerate(rows.weights.split(count))
            ]
            with turns.writing():
                placement.apply(storage.key_map)
                for places, piece in zip(placement.rows.split(count), pieces, strict=True):
                    storage.stored_rows_of(table, on_device=True).index_copy_(0, places, piece)

    def packed_weights(self) -> list[torch.Tensor]:
        """A live view of each table, as quantize_rows gives it. Those in host memory are CPU tensors."""
        return [_live_rows(self._storage, table) for table in range(len(self._layout.tables))]

    def bad_index_count(self) -> int:
        """How many bad indices and offsets all calls have met. This synchronises."""
        return int(self._storage.bad)

    def extra_repr(self) -> str:
        layout, bits = self._layout, sorted(set(self._arguments["bits"]))
        return f"{len(layout.tables)} tables, {layout.rows} rows, bits={bits}, pooling={self._arguments['pooling']}"

    def _fill(self, table: int, pieces: Iterable[torch.Tensor]) -> None:
        """With all its float rows, in order."""
        storage, first = self._storage, 0
        for piece in pieces:
            packed = packed_rows(piece, storage.tables[table].bits, storage.device, table, first)
            storage.stored_rows_of(table, on_device=True)[first : first + len(piece)] = storage.as_stored(table, packed)
            first += len(piece)

    def _set_keys(self, table: int, keys: torch.Tensor, uses: torch.Tensor) -> None:
        self._getters[f"keys_{table}"]().copy_(keys)
        self._getters[f"key_uses_{table}"]().copy_(uses)
        self._refresh()

    def _refresh(self) -> None:
        """At once, as neither a CUDA graph's replay nor an export would."""
        if key_map := self._storage.key_map:
            key_map.refresh()

    def _load_from_state_dict(self, *arguments: Any) -> None:
        super()._load_from_state_dict(*arguments)
        self._refresh()

    def _lay_out_as_fbgemm(self, row_alignment: int, device: torch.device) -> None:
        self._row_alignment = row_alignment
        self._place_on(device, self._storage)

    def _allow_holes(self) -> None:
        self._allows_holes = True
        self._connect()

    def _place_on(self, device: torch.device, earlier: Storage | None = None) -> None:
        self._storage = Storage(self._layout, self._arguments["bits"], self._row_alignment, device, earlier)
        self._connect()
        self._refresh()

    def _connect(self) -> None:
        storage, layout = self._storage, self._layout
        pooling, dtype, mode = (self._arguments[name] for name in ("pooling", "output_dtype", "on_bad_index"))
        with torch.inference_mode(False):
            alarm = bad_indices.Alarm(storage.bad, mode, self._allows_holes or storage.key_map is not None)
            of_keys = storage.key_map, Turns(storage.device), self._allows_holes
            self._lookups = lookups = Lookups(storage.operands, layout, pooling, dtype, alarm, *of_keys)
            self._handle = Handle(lookups, lookups.batch_of, layout.feature_dims, pooling, dtype, storage.device)
        described = {
            checkpoint.VERSION_KEY: checkpoint.FORMAT_VERSION,
            "bits": self._arguments["bits"],
            "dims": [table.dim for table in storage.tables],
        }
        self._getters = {name: partial(checkpoint.description, name, value) for name, value in described.items()}
        self._getters |= {f"weight_{i}": partial(_live_rows, storage, i, apart) for i in range(len(storage.tables))}
        self._getters |= storage.key_map.getters(exposed=True, trains=False) if storage.key_map else {}

    def _apply(
        self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True
    ) -> "QuantizedTableBatchedEmbedding":
        """It follows a move, but no cast."""
        sample = fn(self._storage.bad.clone())
        if sample.is_cpu and sample.is_shared():
            raise NotImplementedError("a QuantizedTableBatchedEmbedding cannot be shared; load it in each process")
        if sample.device != self._storage.device:
            self._place_on(sample.device, self._storage)
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in _REBUILT}
        entries = {name: current(entry) for name, entry in self._checkpoint().items()}
        pickled = {"layout": _PICKLE_LAYOUT, "arguments": self._arguments, "entries": entries, "bad": self._storage.bad}
        return state | {"_pickled": pickled}

    def __setstate__(self, state: dict[str, Any]) -> None:
        pickled = (state := dict(state)).pop("_pickled")
        if pickled["layout"] != _PICKLE_LAYOUT:
            raise RuntimeError(f"this pickle has layout {pickled['layout']}, which needs a newer release of Warpsmith")
        tables, entries = [restored(table) for table in pickled["arguments"]["tables"]], pickled["entries"]
        vars(self).update(
            vars(QuantizedTableBatchedEmbedding(**pickled["arguments"] | {"tables": tables}, device="meta"))
        )
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        self._layout.pruned_from = [len(entries.get(f"remapping_{table}", ())) for table in range(len(tables))]
        self._place_on(pickled["bad"].device)
        if not pickled["bad"].is_meta:
            checkpoint.load(self._checkpoint(), entries, "")
            self._storage.bad.copy_(pickled["bad"])
            self._refresh()


def _live_rows(
    storage: Storage, table: int, view: Callable[[torch.Tensor], torch.Tensor] = torch.detach
) -> torch.Tensor:
    own, rows = storage.tables[table], storage.stored_rows_of(table)
    wait = storage.wait_for_host_memory if own.location != DEVICE else None
    if not own.first_code and own.pitch == row_bytes(own.dim, own.bits):
        return live(view(rows), Keeper(before_use=wait) if wait else None)
    with torch.inference_mode(False):
        entry = rows.new_empty(own.rows, row_bytes(own.dim, own.bits))

    def before_use() -> None:
        storage.wait_for_host_memory()
        write_back(entry, as_packed(own, rows))

    def after_write() -> None:
        rows.copy_(storage.as_stored(table, entry))

    before_use()
    return live(entry, Keeper(before_use, after_write, is_copy=True))


def _checked_remappings(
    given: Sequence[torch.Tensor | None] | None, tables: Sequence[Table]
) -> list[torch.Tensor | None]:
    remappings: list[torch.Tensor | None] = [None] * len(tables) if given is None else list(given)
    if len(remappings) != len(tables):
        raise ValueError(f"index_remapping has {len(remappings)} items; expected one for each of {len(tables)} tables")
    for index, (rows, table) in enumerate(zip(remappings, tables, strict=True)):
        if rows is None:
            continue
        check_dtype(name := f"index_remapping[{index}]", expect(name, rows, torch.Tensor), torch.int32, torch.int64)
        if table.keys or rows.dim() != 1 or not len(rows):
            expected = "None, as the table has keys" if table.keys else "[ids]"
            raise ValueError(f"{name} has shape {list(rows.shape)}; expected {expected}")
        if not rows.is_meta and not -1 <= int(rows.min()) <= int(rows.max()) < min(table.rows, 2**31):
            raise ValueError(f"{name} has {int(rows.min())} to {int(rows.max())}; expected -1 to {table.rows - 1}")
    return remappings


def _checked_bits(bits: int | Sequence[int], tables: int) -> list[int]:
    given = list(bits) if isinstance(bits, Sequence) and not isinstance(bits, str) else [bits] * tables
    if len(given) != tables:
        raise ValueError(f"bits has {len(given)} values; expected one, or one for each of the {tables} tables")
    checked = [expect("bits", each, int) for each in given]
    for each in checked:
        if each not in _BITS:
            raise ValueError(f"bits is {each}; expected one of {', '.join(map(str, _BITS))}")
    return checked
