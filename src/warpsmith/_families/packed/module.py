"""QuantizedTableBatchedEmbedding."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch

from warpsmith._core.live_views import Keeper, current, live
from warpsmith._core.runtime.checks import check_tensor, expect
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.torch_private import is_exporting
from warpsmith._families.packed.lookups import Lookups
from warpsmith._families.packed.storage import Storage
from warpsmith._families.tbe import bad_indices, checkpoint, exported
from warpsmith._families.tbe.aliases import apart
from warpsmith._families.tbe.exposure import Exposed
from warpsmith._families.tbe.layout import DEVICE, Layout, Table, checked_map
from warpsmith._families.tbe.module import TableBatchedEmbedding
from warpsmith._families.tbe.opaque import Handle
from warpsmith._families.tbe.row_access import RowIds, checked_ids, copy_on
from warpsmith.generated.ops import packed_lookup, quantize_rows
from warpsmith.generated.shared.tbe import BadIndices, Batch

_ELEMENTS_AT_ONCE = 2**22  # of a table that is being converted
_PICKLE_LAYOUT = 1
_REBUILT = ("_arguments", "_compiled_call_impl", "_getters", "_handle", "_layout", "_lookups", "_storage")


class QuantizedTableBatchedEmbedding(Exposed):
    """Many tables of 8, 4 or 2 bits for serving, looked up in one launch. Every value starts as zero.

    Args:
        tables: The tables, on the "device" or the "host".
        bits: 8, 4 or 2, for all tables or for each.
        feature_table_map: The table of each feature. By default, feature t reads table t.
        pooling: "sum" or "mean" give [batch, sum of the features' dims]; "none" gives [indices, dim].
        output_dtype: The type of the result. Sums are taken in float32 either way.
        on_bad_index: "raise_later", "raise", "warn" or "ignore", as for TableBatchedEmbedding.
        device: By default, torch's default device.
    """

    _allows_holes = False  # an index of -1 is skipped in silence, as FBGEMM's interface needs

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
    ) -> None:
        super().__init__()
        for name, value in [("pooling", pooling), ("output_dtype", output_dtype)]:
            OPERATORS["packed_lookup"].axes[name].check(value, name)
        bad_indices.check_mode(on_bad_index)
        tables = [expect("an item of tables", table, Table) for table in tables]
        if any(table.location == "cached" for table in tables):
            raise ValueError("a table's location is 'cached'; expected 'device' or 'host', which need no cache")
        features = checked_map(feature_table_map, len(tables))
        self._layout = Layout(tables, features, torch.uint8, pooling != "none", slots=0)
        self._arguments: dict[str, Any] = {
            "tables": [(int(table.rows), int(table.dim), table.location) for table in tables],
            "bits": _checked_bits(bits, len(tables)),
            "feature_table_map": features,
            "pooling": pooling,
            "output_dtype": output_dtype,
            "on_bad_index": on_bad_index,
        }
        self._place_on(torch.get_default_device() if device is None else torch.device(device))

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

        Features, pooling and on_bad_index stay, as by default does the device. A cached table is served from the host.
        """
        inner = module.tables if hasattr(module, "embedding_specs") else module
        source = expect("module", inner, TableBatchedEmbedding)
        if source._storage.weights.is_meta:
            raise ValueError("module is on the meta device; expected one that has weights")
        given = source._arguments
        tables = [Table(rows, dim, "device" if place == "device" else "host") for rows, dim, place in given["tables"]]
        kept = {name: given[name] for name in ("feature_table_map", "pooling", "on_bad_index")}
        place = source._storage.device if device is None else device
        served = cls(tables, bits=bits, output_dtype=output_dtype, device=place, **kept)
        if source._allows_holes:
            served._allow_holes()
        storage = served._storage
        for index, (weights, table) in enumerate(zip(source.table_weights(), storage.tables, strict=True)):
            count = _ELEMENTS_AT_ONCE // table.dim
            for rows, packed in zip(
                weights.split(count), storage.rows_of(index, on_device=True).split(count), strict=True
            ):
                quantize_rows(rows.detach().to(storage.device), table.bits, out=packed)
            _check_described(index, storage.rows_of(index, on_device=True))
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
        operands = self._storage.operands, batch, arguments["output_dtype"]
        if is_exporting():
            return exported.look_up(self, mode, "packed_lookup", *operands, BadIndices(None, None, self._allows_holes))
        if mode != "ignore":
            return self._handle.forward(indices, offsets, weights, None)
        return packed_lookup(*operands, BadIndices(self._storage.bad, None, self._allows_holes))

    def write_rows(self, table: int, rows: RowIds, packed: torch.Tensor) -> None:
        """Replace rows with quantize_rows' result, without synchronising. Of a row named twice, the last counts."""
        storage, alarm = self._storage, self._lookups.alarm
        ids = checked_ids(self._layout, table, rows, alarm.checks_at_once(rows), storage.device)
        shape = len(ids), storage.rows_of(table).shape[1]
        check_tensor("packed", expect("packed", packed, torch.Tensor), shape, torch.uint8, packed.device)
        alarm.count(storage.write(table, ids, copy_on(storage.device, packed, torch.uint8)))

    def packed_weights(self) -> list[torch.Tensor]:
        """A live view of each table, as quantize_rows gives it. Those in host memory are CPU tensors."""
        return [_live_rows(self._storage, table) for table in range(len(self._layout.tables))]

    def bad_index_count(self) -> int:
        """How many bad indices and offsets all calls have met. This synchronises."""
        return int(self._storage.bad)

    def extra_repr(self) -> str:
        layout, bits = self._layout, sorted(set(self._arguments["bits"]))
        return f"{len(layout.tables)} tables, {layout.rows} rows, bits={bits}, pooling={self._arguments['pooling']}"

    def _allow_holes(self) -> None:
        self._allows_holes = True
        self._connect()

    def _place_on(self, device: torch.device, earlier: Storage | None = None) -> None:
        self._storage = Storage(self._layout, self._arguments["bits"], device, earlier)
        self._connect()

    def _connect(self) -> None:
        storage, layout = self._storage, self._layout
        pooling, dtype, mode = (self._arguments[name] for name in ("pooling", "output_dtype", "on_bad_index"))
        with torch.inference_mode(False):
            alarm = bad_indices.Alarm(storage.bad, mode, self._allows_holes)
            self._lookups = lookups = Lookups(storage.operands, layout, pooling, dtype, alarm)
            self._handle = Handle(lookups, lookups.batch_of, layout.feature_dims, pooling, dtype, storage.device)
        described = {
            checkpoint.VERSION_KEY: checkpoint.FORMAT_VERSION,
            "bits": self._arguments["bits"],
            "dims": [table.dim for table in storage.tables],
        }
        self._getters = {name: partial(checkpoint.description, name, value) for name, value in described.items()}
        self._getters |= {f"weight_{i}": partial(_live_rows, storage, i, apart) for i in range(len(storage.tables))}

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
        stored = {"layout": _PICKLE_LAYOUT, "arguments": self._arguments, "entries": entries, "bad": self._storage.bad}
        return state | {"_pickled": stored}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored = (state := dict(state)).pop("_pickled")
        if stored["layout"] != _PICKLE_LAYOUT:
            raise RuntimeError(f"this pickle has layout {stored['layout']}, which needs a newer release of Warpsmith")
        arguments = stored["arguments"] | {"tables": [Table(*table) for table in stored["arguments"]["tables"]]}
        vars(self).update(vars(QuantizedTableBatchedEmbedding(**arguments, device="meta")))
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        self._place_on(stored["bad"].device)
        if not stored["bad"].is_meta:
            checkpoint.load(self._checkpoint(), stored["entries"], "")
            self._storage.bad.copy_(stored["bad"])


def _live_rows(
    storage: Storage, table: int, view: Callable[[torch.Tensor], torch.Tensor] = torch.detach
) -> torch.Tensor:
    on_host = storage.tables[table].location != DEVICE
    return live(view(storage.rows_of(table)), Keeper(before_use=storage.wait_for_host_memory) if on_host else None)


def _check_described(table: int, packed: torch.Tensor) -> None:
    """A row whose scale or bias float16 cannot hold is packed with NaN for both."""
    for part, rows in enumerate(packed.split(_ELEMENTS_AT_ONCE)):
        for row in rows[:, -2:].contiguous().view(torch.float16).isnan().nonzero()[:1, 0].tolist():
            raise ValueError(
                f"row {part * _ELEMENTS_AT_ONCE + row} of table {table} is not finite, or beyond the float16 that "
                "describes a packed row. Clamp the table to [-65504, 65504] first, through table_weights()"
            )


def _checked_bits(bits: int | Sequence[int], tables: int) -> list[int]:
    given = list(bits) if isinstance(bits, Sequence) and not isinstance(bits, str) else [bits] * tables
    if len(given) != tables:
        raise ValueError(f"bits has {len(given)} values; expected one, or one for each of the {tables} tables")
    checked = [expect("bits", each, int) for each in given]
    for each in checked:
        OPERATORS["quantize_rows"].axes["bits"].check(each, "bits")
    return checked
